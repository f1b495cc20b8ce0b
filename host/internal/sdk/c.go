package sdk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/files"
)

const cFlagsFile = "compile_flags.txt"

// cTargets are two names of WASI preview 1. wasi-sdk 34 has a library only under the first, and Debian 12 only under the second.
var cTargets = []string{"wasm32-wasip1", "wasm32-wasi"}

// hasLibrary reports whether the clang on the PATH finds a C library for a target.
func hasLibrary(ctx context.Context, dir, target string, flags ...string) bool {
	const startFile = "crt1-reactor.o" // unlike libc.a, no library for this machine has one
	cmd := exec.CommandContext(ctx, "clang", append(flags, "--target="+target, "-print-file-name="+startFile)...)
	cmd.Dir = dir
	found, err := cmd.Output()
	return err == nil && strings.TrimSpace(string(found)) != startFile
}

// CTarget is the target that a new project names, so that its command works by hand.
func (*project) CTarget() string {
	choose, _ := cTargetByPath.LoadOrStore(os.Getenv("PATH"), sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		return cTargets[max(0, slices.IndexFunc(cTargets, func(target string) bool { return hasLibrary(ctx, "", target) }))]
	}))
	return choose.(func() string)()
}

// cTargetByPath keeps a server, which makes a project for each download, from running clang each time.
var cTargetByPath sync.Map

// linkOnly is a flag that newer clangs refuse when they only compile.
var linkOnly = regexp.MustCompile(`-mexec-model=\w+`)

// cFlags returns the project's flags, with the other name of its target if this machine's clang knows only that.
func cFlags(ctx context.Context, j *job) (compiling, linking []string, err error) {
	written, err := files.ReadText(filepath.Join(j.dir, cFlagsFile), 1<<20)
	if err != nil {
		return nil, nil, err
	}
	shortened := filepath.Join(filepath.Dir(j.output), cFlagsFile)
	if err := os.WriteFile(shortened, []byte(linkOnly.ReplaceAllString(written, "")), 0o666); err != nil {
		return nil, nil, err
	}
	compiling = []string{"@" + shortened, "-Qunused-arguments"}
	for i, target := range cTargets {
		other := cTargets[1-i]
		if slices.Contains(strings.Fields(written), "--target="+target) &&
			!hasLibrary(ctx, j.dir, target, compiling...) && hasLibrary(ctx, j.dir, other, compiling...) {
			compiling = append(compiling, "--target="+other)
			break
		}
	}
	return compiling, slices.Concat(compiling, linkOnly.FindAllString(written, -1), []string{"-O0"}), nil
}

// compileC links in a step of its own, at -O0. At any other level clang
// also runs wasm-opt if that is on the PATH, which drops the function names.
func compileC(ctx context.Context, j *job) error {
	entries, err := os.ReadDir(j.dir)
	if err != nil {
		return err
	}
	compiling, linking, err := cFlags(ctx, j)
	if err != nil {
		return err
	}
	linker := "clang"
	var objects []string
	for _, entry := range entries {
		var language []string
		switch extension := filepath.Ext(entry.Name()); {
		case entry.IsDir() || entry.Name()[0] == '.':
			continue
		case extension == ".cpp" || extension == ".cc" || extension == ".cxx":
			linker, language = "clang++", []string{"-std=gnu++17"} // clang 14 would take C++14; the project's flags may say otherwise
		case extension != ".c":
			continue
		}
		source := "./" + entry.Name() // so that no name reads as an option
		object := filepath.Join(filepath.Dir(j.output), fmt.Sprint(len(objects), ".o"))
		if err := j.run(j.command(ctx, "clang", slices.Concat(language, compiling, []string{"-c", source, "-o", object})...)); err != nil {
			return err
		}
		objects = append(objects, object)
	}
	if len(objects) == 0 {
		return errors.New("the folder has no .c or .cpp file")
	}
	return j.run(j.command(ctx, linker, slices.Concat(objects, linking, []string{"-o", j.output})...))
}
