package native

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/files"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/sandbox"
)

// TestOnlyTheFlagCanStartAProcess reads the imports of every file, whatever system it is built for.
func TestOnlyTheFlagCanStartAProcess(t *testing.T) {
	root, importers := testkit.Path(t, "host"), map[string][]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.Name() == "testdata" || entry.Name() == "testkit" {
			return fs.SkipDir
		} else if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		// Package main counts by file, since one file holds one command or flag.
		importer := filepath.ToSlash(testkit.Must(filepath.Rel(root, path)))
		if strings.HasPrefix(importer, "internal/") {
			importer = strings.TrimSuffix(importer, "/"+entry.Name())
		}
		for _, imported := range testkit.Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)).Imports {
			name := strings.Trim(imported.Path.Value, `"`)
			importers[name] = slices.Compact(append(importers[name], importer))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string][]string{
		"ludus/host/internal/play/native":   {"cmd/ludus/playexec.go"},
		"ludus/host/internal/play/training": {"cmd/ludus/env.go"},
		// The others run a compiler for "ludus build", Ludus itself as a child, and npm for "ludus runtime install".
		"os/exec": {"internal/play/native", "internal/sdk", "internal/wasm/child", "internal/wasm/script"},
	} {
		if !slices.Equal(importers[name], want) {
			t.Errorf("%s is imported by %q, and only %q may", name, importers[name], want)
		}
	}
}

func TestParse(t *testing.T) {
	got, err := Parse(`LUDUS_PARAM_depth=3 python3 "my bot.py" x=1 $HOME`)
	if want := (Command{Words: []string{"python3", "my bot.py", "x=1", "$HOME"}, Env: []string{"LUDUS_PARAM_depth=3"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for line, reason := range map[string]string{"": "must name", "A=1": "must name", `a "b`: "unclosed", "a | b": "sh -c", "a 2> log": "sh -c", "a; b": "sh -c"} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func TestOnlyDebuggersGetOtherArguments(t *testing.T) {
	for given, want := range map[string]string{
		"-m pdb -c continue bot.py":       "-m ludus_debugger -c continue bot.py",
		"-m debugpy --listen 5678 bot.py": "-m debugpy --listen 5678 -m ludus_script bot.py",
		"bot.py -m pdb":                   "bot.py -m pdb",
		"-m cProfile bot.py":              "-m cProfile bot.py",
		"-m":                              "-m",
	} {
		if got := strings.Join(forDebuggers(strings.Fields(given)), " "); got != want {
			t.Errorf("%q became %q", given, got)
		}
	}
}

func startShell(ctx context.Context, t *testing.T, script string) *Process {
	terminal := Terminal{Log: io.Discard, Note: t.Logf}
	return testkit.Must(Start(ctx, Command{Words: []string{testkit.Require(t, "sh"), "-c", script}}, 7, terminal))
}

func TestMoves(t *testing.T) {
	for script, want := range map[string][]string{
		`while read m; do printf '\n%s\r\n' "[$m,$LUDUS_SEED]"; done`: {"[1,7]", "[2,7]"},
		`read m; echo 5; exit 3`:                                       {"5", "trap: ended without a reply (exit status 3)"},
		`read m; printf 'thinking\n1\n'; read m; echo 2; read m`:       {"thinking", "2"},
		`read m; dd if=/dev/zero bs=1024 count=65 | tr '\0' 1; read m`: {"trap: wrote a line of more than 64KiB"},
	} {
		p := startShell(t.Context(), t, script)
		for i, want := range want {
			reply, fault := p.Move(fmt.Append(nil, i+1))
			if fault != nil {
				reply = fmt.Appendf(nil, "%s: %s", fault.Kind, fault.Reason)
			}
			if !strings.HasPrefix(string(reply), want) {
				t.Errorf("%s: move %d gave %q, not %q", script, i+1, reply, want)
			}
		}
		if p.Close(); files.Exists(p.support) {
			t.Errorf("%s is left", p.support)
		}
	}
}

func TestInterruptionEndsAProcessThatNeverReads(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := startShell(ctx, t, "exec sleep 600")
	go cancel()
	if _, fault := p.Move(make([]byte, 1<<20)); fault == nil || fault.Kind != sandbox.FaultCancelled {
		t.Errorf("got %v", fault)
	}
	if p.Close(); p.cmd.Process.Signal(os.Kill) == nil {
		t.Error("the process lives on")
	}
}
