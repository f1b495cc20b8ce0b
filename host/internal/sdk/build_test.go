package sdk_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/sandbox"
)

func newProject(t testing.TB, language sdk.Language, game string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my bots", "fox")
	if err := sdk.New(dir, language, game); err != nil {
		t.Fatal(err)
	}
	return dir
}

func writeFile(t testing.TB, dir, name, content string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o777)); err != nil {
		t.Fatal(err)
	}
}

func build(t testing.TB, dir string) []byte {
	t.Helper()
	module, err := sdk.Build(t.Context(), dir, t.Output())
	sdktest.Check(t, err)
	return []byte(readFile(t, module))
}

func requireMove(t *testing.T, wasm []byte) {
	t.Helper()
	exports, err := sandbox.Exports(wasm)
	if err != nil || !slices.Contains(exports, wl.Export) {
		t.Fatalf("the module exports %q: %v", exports, err)
	}
}

func TestReadmeSaysHowToBuildByHand(t *testing.T) {
	t.Parallel()
	recipe := regexp.MustCompile("(?s)## Building without Ludus.*?writes `(.*?)`.*?```sh\n(.*?)```")
	docs := readFile(t, testkit.Path(t, "docs/sdks.md"))
	forEachCompiler(t, func(t *testing.T, language sdk.Language) {
		shell := testkit.Require(t, "sh")
		if language.Name == "assemblyscript" {
			testkit.Require(t, "asc")
			testkit.Require(t, "npm")
		} else {
			sdktest.Starter(t, language.Name, "weakest-link") // skips without the toolchain
		}
		dir := newProject(t, language, "weakest-link")
		found := recipe.FindStringSubmatch(readFile(t, dir, "README.md"))
		if found == nil {
			t.Fatal("the README has no recipe")
		}
		if row := "| `" + strings.TrimSpace(found[2]) + "` | `" + found[1] + "` |"; !strings.Contains(docs, row) {
			t.Errorf("docs/sdks.md lacks %s", row)
		}
		cmd := exec.CommandContext(t.Context(), shell, "-ec", found[2])
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOPROXY=off", "CARGO_NET_OFFLINE=true", "npm_config_offline=true", "npm_config_update_notifier=false")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", found[2], err, output)
		}
		requireMove(t, []byte(readFile(t, dir, found[1])))
	})
}

func TestCHeadersServeCPlusPlusAndSeveralFiles(t *testing.T) {
	t.Parallel()
	requireCPlusPlus(t)
	language := findLanguage(t, "c")
	dir := newProject(t, language, "weakest-link")
	writeFile(t, dir, "probe.cpp", readFile(t, "testdata", "probe", "bot.c")+
		"\n#include <vector>\nstd::vector<int> constructed(9);\n")
	writeFile(t, dir, "bot.c", `#include "ludus/gladiators.h"
#include "ludus/weakest_link.h"
int new(const wl_turn *class) { return wl_my_last_vote(class); } // only C allows these names`)
	got := castVotes(t, load(t, build(t, dir), spec(wl.Export)))
	if want := castVotes(t, loadProbe(t, language, wl.Export)); !slices.Equal(got, want) {
		t.Errorf("votes differ from C's:\n got %v\nwant %v", got, want)
	}
}

func TestBuildFindsARenamedCrate(t *testing.T) {
	t.Parallel()
	dir := newProject(t, findLanguage(t, "rust"), "weakest-link")
	writeFile(t, dir, "Cargo.toml", strings.Replace(readFile(t, dir, "Cargo.toml"), `"bot"`, `"sly-fox"`, 1))
	writeFile(t, dir, ".cargo/config.toml", "[build]\ntarget-dir = \"elsewhere\"\n")
	requireMove(t, build(t, dir))
}

func TestBuildIgnoresAGoWorkspaceAround(t *testing.T) {
	t.Parallel()
	dir := newProject(t, findLanguage(t, "go"), "weakest-link")
	writeFile(t, dir, "../go.work", "go 1.24\n")
	requireMove(t, build(t, dir))
}

func TestMissingCompilerIsExplained(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for name, want := range map[string]string{
		"go":             "cannot find go: install Go",
		"rust":           "rustup target add wasm32-unknown-unknown",
		"c":              "apt install clang lld wasi-libc",
		"zig":            "cannot find zig: install Zig",
		"assemblyscript": "npm install -g assemblyscript",
	} {
		_, err := sdk.Build(t.Context(), newProject(t, findLanguage(t, name), "gladiators"), io.Discard)
		if !errors.As(err, new(*sdk.ToolchainError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestCompilerWithoutItsLibraryIsExplained(t *testing.T) {
	t.Parallel()
	sdktest.Starter(t, "c", "weakest-link")
	dir := newProject(t, findLanguage(t, "c"), "weakest-link")
	writeFile(t, dir, "compile_flags.txt", readFile(t, dir, "compile_flags.txt")+"-nostdlibinc\n")
	if _, err := sdk.Build(t.Context(), dir, t.Output()); err == nil || !strings.Contains(err.Error(), "wasi-libc") {
		t.Errorf("got %v, want advice to install wasi-libc", err)
	}
}

func TestProjectsOwnAssemblyScriptComesFirst(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in compiler is a shell script")
	}
	dir := newProject(t, findLanguage(t, "assemblyscript"), "gladiators")
	writeFile(t, dir, path.Join("node_modules", ".bin", "asc"), "#!/bin/sh\nprintf local >\"$4\"\n")
	if got := string(build(t, dir)); got != "local" {
		t.Errorf("the module is %.20q, not the local compiler's", got)
	}
}

func TestInterruptedBuildSaysSo(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := newProject(t, findLanguage(t, "go"), "gladiators")
	if _, err := sdk.Build(ctx, dir, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".ludus-*")); len(left) > 0 {
		t.Errorf("the build left %q", left)
	}
}
