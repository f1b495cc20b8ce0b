package sdk_test

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm"
)

// firstVote returns a module's reply in a match's first turn.
func firstVote(t *testing.T, module []byte, match int) (vote int32) {
	t.Helper()
	withSeat(t, load(t, module, spec(wl.Export)), match, func(s *seat) {
		var reply wl.Reply
		s.ask(firstTurn(45), &reply)
		vote = reply.Vote
	})
	return vote
}

func TestCHasAClockAndCPlusPlus17(t *testing.T) {
	t.Parallel()
	requireCPlusPlus(t)
	dir := newProject(t, findLanguage(t, "c"), "weakest-link")
	writeFile(t, dir, "bot.c", `#include <time.h>
#include "ludus/weakest_link.h"
int pick(int);
int weakest_link_vote(const wl_turn *turn) {
    int64_t before = ludus_fuel();
    for (clock_t start = clock(); clock() - start < 2 * CLOCKS_PER_SEC / 1000;) {}
    return turn->smartness + pick((int)((before - ludus_fuel()) / 1000000));
}`)
	writeFile(t, dir, "pick.cpp", "#include <optional>\nextern \"C\" int pick(int n) { return std::optional(n).value_or(0); }\n")
	if vote := firstVote(t, build(t, dir), 0); vote != 4+2 {
		t.Errorf("two milliseconds took %d million fuel", vote-4)
	}
}

// inFrontOfPath puts a shell script in a program's place.
func inFrontOfPath(t *testing.T, program, script string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	writeFile(t, dir, program, "#!/bin/sh\n"+script)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestCTargetIsChosenByTheCompiler(t *testing.T) {
	sdktest.Starter(t, "c", "weakest-link")
	c, clang := findLanguage(t, "c"), testkit.Require(t, "clang")
	targetOf := func(dir string) string { return strings.Fields(readFile(t, dir, "compile_flags.txt"))[0] }
	moved := newProject(t, c, "weakest-link")
	known, other := targetOf(moved), "--target=wasm32-wasi"
	if known == other {
		other += "p1"
	}
	// This clang has a library only under the other name, and refuses -mexec-model with -c, as clang 21 does.
	inFrontOfPath(t, "clang", `all=$(for word; do case $word in @*) cat "${word#@}";; *) echo "$word";; esac; done)
case $all in *-mexec-model*) echo "$all" | grep -qx -e -c && exit 1;; esac
[ "$(echo "$all" | grep -e --target= | tail -n 1)" = `+other+` ] && exec '`+clang+`' "$@" `+known+`
exec '`+clang+`' "$@" --target=wasm32-nowhere`)
	if got := targetOf(newProject(t, c, "weakest-link")); got != other {
		t.Errorf("a new project has %s, want %s", got, other)
	}
	requireMove(t, build(t, moved))
}

func TestCKeepsItsNamesWithWasmOptOnThePath(t *testing.T) {
	sdktest.Starter(t, "c", "weakest-link")
	inFrontOfPath(t, "wasm-opt", "echo wasm-opt was run >&2; exit 1")
	module := testkit.Must(wasm.Decode(build(t, newProject(t, findLanguage(t, "c"), "weakest-link"))))
	if !slices.Contains(slices.Collect(maps.Values(module.Names)), "weakest_link_v1") {
		t.Errorf("its functions are named %v", module.Names)
	}
}

func TestAssemblyScriptProjectNeedNotImportTheSDK(t *testing.T) {
	t.Parallel()
	module := sdktest.Bot(t, "assemblyscript", `const buffer = memory.data(16384, 8);
export function ludus_buffer(size: i32): usize { return buffer; }
export function weakest_link_v1(length: i32): i32 {
  console.log("thinking");
  store<i32>(buffer, Date.now() >= 946684800000 && Math.random() < 1 ? 3 : 0);
  return 4;
}`)
	if vote := firstVote(t, module, 0); vote != 3 {
		t.Errorf("it votes for %d", vote)
	}
}

// TestRandCrate builds the recipes of docs/sdks.md from Debian's copy of the crates.
func TestRandCrate(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	const registry = "/usr/share/cargo/registry"
	if found, _ := filepath.Glob(registry + "/rand-0.8.*"); len(found) == 0 {
		testkit.Missing(t, "librust-rand-dev")
	}
	dir := newProject(t, findLanguage(t, "rust"), "weakest-link")
	writeFile(t, dir, "../.cargo/config.toml", "[source]\ncrates-io.replace-with = 'debian'\ndebian.directory = '"+registry+"'\n")
	manifest := readFile(t, dir, "Cargo.toml")
	write := func(dependencies, source, generator string) {
		writeFile(t, dir, "Cargo.toml", strings.Replace(manifest, "[dependencies]\n", "[dependencies]\n"+dependencies, 1))
		writeFile(t, dir, "src/lib.rs", source+`
ludus::play_weakest_link!(Strategy);
impl ludus::weakest_link::Bot for Strategy {
    fn vote(&mut self, _: &ludus::weakest_link::Turn) -> usize { rand::RngCore::next_u32(&mut `+generator+`) as usize }
}`)
	}
	const stateless = "#[derive(Default)]\nstruct Strategy;\n"
	write("rand = '0.8'\n", stateless, "rand::thread_rng()")
	if _, err := sdk.Build(t.Context(), dir, io.Discard); err == nil || !strings.Contains(err.Error(), `default-features = false, features = ["std_rng"]`) {
		t.Errorf("with the default features, got %v", err)
	}

	recipes := regexp.MustCompile("(?s)```toml\n(rand =.*?)```\n\n```rust\n(.*?)```").FindAllStringSubmatch(readFile(t, testkit.Path(t, "docs/sdks.md")), -1)
	for i, use := range []struct{ source, generator string }{{"", "self.rng"}, {stateless, "rand::thread_rng()"}} {
		write(recipes[i][1], recipes[i][2]+use.source, use.generator)
		module := build(t, dir)
		if first := firstVote(t, module, 0); first != firstVote(t, module, 0) || first == firstVote(t, module, 1) {
			t.Errorf("%s does not follow the seat's stream", use.generator)
		}
	}
}

// The advice goes by what the compilers' runtimes say and name, so it is held against real builds.
func TestCheckAdvisesOnARuntimesFaults(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	const rustBot = "use ludus::weakest_link::*;\nludus::play_weakest_link!(S);\n#[derive(Default)] struct S;\nimpl Bot for S { fn vote(&mut self, _: &Turn) -> Player { %s } }"
	const goBot = "package main\nimport (%s; \"ludus/abi/sdk/go/weakestlink\")\nfunc main() {}\nfunc init() { weakestlink.Play(vote) }\n%s"
	const collected = `var words, board = map[int]*int{}, []byte{}
func init() { for i := range 50000 { words[i] = new(int) }; %s }
func vote(t *weakestlink.Turn) int32 { board = make([]byte, 2<<20); return t.Opponents()[0] }`
	for _, c := range []struct{ language, source, want string }{
		{"rust", fmt.Sprintf(rustBot, "std::time::Instant::now().elapsed().as_secs() as usize"), "Stop the search when ludus::fuel() is low"},
		{"rust", fmt.Sprintf(rustBot, "std::hint::black_box([1; 30_000])[ludus::random_below(9)]"), "a stack of 64 KiB"},
		{"go", fmt.Sprintf(goBot, `"time"`, `func vote(*weakestlink.Turn) int32 {
	for late := time.After(time.Millisecond); len(late) == 0; {}
	return 1
}`), "never fire while a loop is busy"},
		{"go", fmt.Sprintf(goBot, `"runtime"`, fmt.Sprintf(collected, "runtime.GC()")), "call debug.SetGCPercent(-1) in init"},
		{"go", fmt.Sprintf(goBot, `"runtime/debug"`, fmt.Sprintf(collected, "debug.SetGCPercent(-1)")), "no faults"},
	} {
		var loader play.Loader
		bot := contest.NewBot("fox", sdktest.Bot(t, c.language, c.source))
		report := testkit.Must(check.Run(t.Context(), &loader, bot, check.Options{Matches: 10}, contesttest.Game("weakest-link")))
		if told := findings.Check(report); !strings.Contains(told, c.want) {
			t.Errorf("want %q in:\n%s", c.want, told)
		}
		loader.Close()
	}
}
