package sdk

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ludus/host/internal/files"
	"ludus/host/internal/wasm/pack"
)

const (
	typeScriptEntry = "bot.ts"
	// originsFile tells the launcher where each part of bot.js came from, in a form that it can search without
	// reading it all. It has a count, that many origins in order, and files' names, each ending a line.
	originsFile = "bot.origins"
)

// origin says that from a place in the bundle on, the code is from a line of a file. Lines and columns count from 1.
type origin struct{ Line, Column, NameOffset, SourceLine uint32 }

// bundleTypeScript makes a JavaScript package. The sources go with it, so that a fault can quote them.
func bundleTypeScript(ctx context.Context, j *job) error {
	// Esbuild checks no types. A project that has not installed the compiler goes without.
	if tsc := j.npmProgram("tsc"); tsc != "tsc" && files.Exists(filepath.Join(j.dir, "tsconfig.json")) {
		if err := j.run(j.command(ctx, tsc, "--noEmit")); err != nil {
			return err
		}
	}
	entry := pack.JavaScript.Entry()
	output := filepath.Join(filepath.Dir(j.output), entry)
	err := j.run(j.command(ctx, j.npmProgram("esbuild"), typeScriptEntry, "--bundle", "--format=esm", "--platform=node", "--target=es2023",
		"--external:ludus", "--external:qjs:*", "--sourcemap=external", "--sources-content=false", "--log-level=warning", "--outfile="+output))
	if err != nil {
		return err
	}
	b := bundle{dir: j.dir, files: fileSet{}}
	if err := b.add(".", b.isUnneeded); err != nil {
		return err
	}
	if b.files[entry], err = os.ReadFile(output); err != nil {
		return err
	}
	sourceMap, err := os.ReadFile(output + ".map")
	if err != nil {
		return err
	}
	if b.files[originsFile], err = origins(sourceMap); err != nil {
		return fmt.Errorf("esbuild's source map %w", err)
	}
	return b.write(j)
}

// origins converts the source map of a bundle that lies one folder below its project.
func origins(sourceMap []byte) ([]byte, error) {
	var m struct {
		Sources  []string
		Mappings string
	}
	if err := json.Unmarshal(sourceMap, &m); err != nil {
		return nil, fmt.Errorf("is not JSON: %w", err)
	}
	var rows []origin // whose NameOffset is at first an index of Sources
	source, sourceLine := 0, 0
	for line, segments := range strings.Split(m.Mappings, ";") {
		column := 0
		for segment := range strings.SplitSeq(segments, ",") {
			steps := decodeVLQ(segment)
			if len(steps) < 4 {
				continue
			}
			column, source, sourceLine = column+steps[0], source+steps[1], sourceLine+steps[2]
			if source < 0 || source >= len(m.Sources) {
				return nil, fmt.Errorf("has no source %d", source)
			}
			row := origin{uint32(line + 1), uint32(column + 1), uint32(source), uint32(sourceLine + 1)}
			if len(rows) == 0 || rows[len(rows)-1].Line != row.Line {
				row.Column = 0
			} else if steps[1] == 0 && steps[2] == 0 {
				continue
			}
			rows = append(rows, row)
		}
	}
	var names []byte
	offsets, start := make([]uint32, len(m.Sources)), 4+binary.Size(rows)
	for i, name := range m.Sources {
		offsets[i] = uint32(start + len(names))
		names = append(names, strings.TrimPrefix(name, "../")+"\n"...)
	}
	for i := range rows {
		rows[i].NameOffset = offsets[rows[i].NameOffset]
	}
	table, err := binary.Append(binary.LittleEndian.AppendUint32(nil, uint32(len(rows))), binary.LittleEndian, rows)
	return append(table, names...), err
}

// decodeVLQ reads a source map's numbers: five bits in each letter, lowest first, and the very first bit is the sign.
func decodeVLQ(segment string) (numbers []int) {
	const letters, more = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 32
	value, shift := 0, 0
	for _, letter := range segment {
		digit := strings.IndexRune(letters, letter)
		if value, shift = value|digit%more<<shift, shift+5; digit < more {
			numbers = append(numbers, value>>1*(1-value&1*2))
			value, shift = 0, 0
		}
	}
	return numbers
}
