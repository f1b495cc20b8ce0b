package sdk_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/sandbox"
)

// compileStock runs a compiler's command line, which writes bot.wasm, in a copy of testdata/stock.
func compileStock(t *testing.T, language, command string) []byte {
	t.Helper()
	args := strings.Fields(command)
	testkit.Require(t, args[0])
	switch language {
	case "rust", "c": // a compiler on PATH may lack its WebAssembly parts
		sdktest.Starter(t, language, "weakest-link")
	case "c++":
		requireCPlusPlus(t)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "stock"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return []byte(readFile(t, dir, "bot.wasm"))
}

func requireCPlusPlus(t *testing.T) {
	t.Helper()
	sdktest.Starter(t, "c", "weakest-link")
	cmd := exec.CommandContext(t.Context(), testkit.Require(t, "clang++"),
		"--target=wasm32-wasi", "-fno-exceptions", "-xc++", "-", "-o", filepath.Join(t.TempDir(), "empty.wasm"))
	cmd.Stdin = strings.NewReader("#include <new>\nint main() {}")
	if cmd.Run() != nil {
		testkit.Missing(t, "libc++ for WebAssembly")
	}
}

func TestStockOutputWorksUnchanged(t *testing.T) {
	t.Parallel()
	for language, command := range map[string]string{
		"go":             "go build -buildmode=c-shared -o bot.wasm bot.go",
		"rust":           "rustc --edition 2021 --target wasm32-unknown-unknown --crate-type cdylib -O bot.rs",
		"c":              "clang --target=wasm32-wasi -mexec-model=reactor -O2 -o bot.wasm bot.c",
		"c++":            "clang++ --target=wasm32-wasi -mexec-model=reactor -fno-exceptions -O2 -o bot.wasm bot.cpp",
		"zig":            "zig build-exe -target wasm32-wasi -mexec-model=reactor -rdynamic -O ReleaseSmall bot.zig",
		"assemblyscript": "asc bot.ts --outFile bot.wasm",
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			module := load(t, compileStock(t, language, command), spec(wl.Export))
			withSeat(t, module, 0, func(s *seat) {
				for move := int32(1); move <= wl.Turns; move++ {
					var reply wl.Reply
					s.ask(firstTurn(45), &reply)
					want := []string{fmt.Sprintf("move %d: 100 squares end in 6", move)}
					if reply.Vote != move || !slices.Equal(s.log, want) {
						t.Fatalf("got %d and the log %q, want %d and %q", reply.Vote, s.log, move, want)
					}
				}
			})
		})
	}
}

func TestCommandIsToldWhichFlagToUse(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, command, flag string }{
		{"go", "go build -o bot.wasm bot.go", "-buildmode=c-shared"},
		{"c", "clang --target=wasm32-wasi -o bot.wasm bot.c", "-mexec-model=reactor"},
		{"zig", "zig build-exe -target wasm32-wasi -O ReleaseSmall bot.zig", "-rdynamic"},
	} {
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			_, err := sandbox.Load(t.Context(), compileStock(t, c.language, c.command), spec(wl.Export))
			if refusal, ok := errors.AsType[*sandbox.Refusal](err); !ok || !strings.Contains(refusal.Reason, c.flag) {
				t.Errorf("got %v, want a refusal that names %s", err, c.flag)
			}
		})
	}
}
