package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox/cache"
)

// converse plays one match with a program, and returns its replies and faults, and then its fuel.
func converse(t *testing.T, m *Image, lines ...string) (said []string, fuel []int64) {
	t.Helper()
	pool := NewPool(t.Context())
	defer pool.Close()
	in := testkit.Must(pool.Acquire(m, seatStream(), func(line string) { said = append(said, "log: "+line) }))
	defer pool.Release(in)
	for _, line := range lines {
		reply, used, fault := in.Move([]byte(line))
		if fuel = append(fuel, used); fault != nil {
			reply = fmt.Appendf(nil, "%s: %s %s", fault.Kind, fault.Reason, fault.Stack[:min(len(fault.Stack), 2)])
		}
		said = append(said, string(reply))
	}
	return said, fuel
}

func TestAProgramBeginsEveryMatchAtItsFirstRead(t *testing.T) {
	const keepReading = "; a program must keep reading stdin, and answer every line"
	for name, engine := range engines {
		t.Run(name, func(t *testing.T) {
			spec := testSpec()
			spec.Engine, spec.Limits.FuelPerMove = engine, 1_000_000
			m := load(t, fixture(t, "program"), spec)
			first, firstFuel := converse(t, m, "{}", "", "{}")
			if !m.IsProgram() || !slices.Equal(first, []string{"111", "222", "333"}) {
				t.Fatal(first)
			}
			for mischief, want := range map[string]string{
				"dive": "222", "grow": "222",
				"exit":   "trap: exited with code 3" + keepReading + " [play start]",
				"return": "trap: exited with code 0" + keepReading + " []",
				"trap":   "trap: unreachable [play start]",
				"spin":   "fuel: used up the fuel for one move [play start]",
				"flood":  "fuel: used up the fuel for one move [write play]",
				"none":   "illegal: read stdin again without a reply; write one line to stdout, and flush it []",
				"half":   `illegal: read stdin again after half a reply, "22"; end the line, and flush it []`,
				"long":   "illegal: wrote more than 64 KiB to stdout in one move; logs belong on stderr []",
				"print":  `illegal: wrote more than one line to stdout, beginning with "hello"; a reply is one line, and logs belong on stderr []`,
			} {
				if got, _ := converse(t, m, "{}", mischief); got[1] != want {
					t.Errorf("%s: got %s", mischief, got[1])
				}
				if got, fuel := converse(t, m, "{}", "", "{}"); !slices.Equal(got, first) || !slices.Equal(fuel, firstFuel) {
					t.Errorf("after %s: %q, %v", mischief, got, fuel)
				}
			}
			if got, _ := converse(t, m, "half", "{}", "long", "{}"); got[1] != "222" || got[3] != "444" {
				t.Errorf("an illegal reply spoilt the next: %q", got)
			}
		})
	}
}

func TestAProgramHasTheSameStackInEveryMatch(t *testing.T) {
	m := load(t, fixture(t, "program"), testSpec())
	first, _ := converse(t, m, "overflow")
	converse(t, m, "dive")
	if again, _ := converse(t, m, "overflow"); !strings.HasPrefix(first[0], "trap: stack limit reached") || again[0] != first[0] {
		t.Errorf("%q, and then %q", first, again)
	}
}

func TestAProgramsInstanceIsReusedAndThenRenewed(t *testing.T) {
	before := runtime.NumGoroutine()
	m, pool := load(t, fixture(t, "program"), testSpec()), NewPool(t.Context())
	instances := map[*Instance]bool{}
	for match := range 1000 {
		in := testkit.Must(pool.Acquire(m, seatStream(), nil))
		if reply, _, _ := in.Move(nil); string(reply) != "111" {
			t.Fatalf("match %d: %q", match, reply)
		}
		if instances[in] = true; match%7 == 0 {
			in.Move([]byte("trap"))
		}
		pool.Release(in)
	}
	pool.Close()
	if m.Close(); len(instances) != 3 || runtime.NumGoroutine() > before {
		t.Errorf("%d instances, and %d goroutines left", len(instances), runtime.NumGoroutine()-before)
	}
}

func TestAProgramsProfileKeepsTheCallsThatWait(t *testing.T) {
	_, plain := converse(t, load(t, fixture(t, "program"), testSpec()), "{}", "{}")
	spec := testSpec()
	spec.Profile = true
	s := sit(t, fixture(t, "program"), spec)
	for range 2 {
		s.reply([]byte("{}"))
		s.reply([]byte("{}"))
		var total int64
		var stacks []string
		for _, sample := range s.Profile() {
			total, stacks = total+sample.Fuel, append(stacks, strings.Join(sample.Stack, " "))
		}
		if total != plain[0]+plain[1] || !slices.Equal(stacks, []string{"play start", "read play start", "write play start"}) {
			t.Errorf("%d of %v in %q", total, plain, stacks)
		}
		s.Move([]byte("exit"))
		s.nextMatch()
	}
}

// The engine names native code by a hash, so the relay's file comes first for some programs and last for others.
func TestProgramsAreFoundInTheCache(t *testing.T) {
	spec := testSpec()
	spec.Trusted = false
	for _, name := range []string{"fd_close", "fd_sync", "fd_datasync", "proc_raise", "proc_exit", "sched_yield", "args_get", "random_get"} {
		m := testkit.Must(wasm.Decode(fixture(t, "program")))
		// It imports the function in place of fd_write and proc_exit, and only reads. Padding makes it large enough for a shell.
		imported := importNamed(name)
		m.Types = append(m.Types, hostFunctions[imported].signature)
		m.Funcs[1] = wasm.Func{Import: &imported, Type: uint32(len(m.Types) - 1)}
		m.Funcs[2] = m.Funcs[1]
		for _, unused := range []int{3, 5, 7} {
			m.Funcs[unused].Body = wasm.EncodeBody(nil, []byte("\x00\x0b"))
		}
		m.Funcs[8].Body = wasm.EncodeBody(nil, []byte(strings.Repeat("\x41\x00\x1a", shellFrom/3)+"\x10\x04\x1a\x0b"))
		first := load(t, m.Encode(), spec)
		entry := first.codeEntry()
		first.Close()

		cached := newImage(m.Encode(), spec)
		if !cached.openCode(t.Context(), cache.Find(entry)) {
			t.Errorf("with %s, its code is not in the cache", name)
		}
		cached.Close()
	}
}

func TestProgramsThatCannotStart(t *testing.T) {
	changed := func(change func(*wasm.Module)) []byte {
		m := testkit.Must(wasm.Decode(fixture(t, "program")))
		change(m)
		return m.Encode()
	}
	const start, play = 8, 7
	starting := func(code string) []byte {
		return changed(func(m *wasm.Module) { m.Funcs[start].Body = wasm.EncodeBody(nil, []byte(code+"\x0b")) })
	}
	const ends = "trapped in the code before its first read of stdin: exited with code 0; a program must keep reading stdin, and answer every line"
	for want, binary := range map[string][]byte{
		"ran out of fuel in the code before its first read of stdin: start-up may use 100000 (fuel_at_start)": starting("\x03\x40\x0c\x00\x0b"),
		ends + ". Has it a move function instead? " + reactorFlags:                                            starting(""),
		"trapped in its start section: read stdin outside _start":                                             changed(func(m *wasm.Module) { m.Start = new(uint32(play)) }),
		"exports _start as () -> i32; it must be ()":                                                          changed(func(m *wasm.Module) { m.Exports[1].Index = 4 }),
	} {
		spec := testSpec()
		spec.Limits.FuelAtStart = 100_000
		if _, err := Load(t.Context(), binary, spec); !errors.As(err, new(*Refusal)) || err.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	_, err := Load(t.Context(), fixture(t, "program"), specUnder(1, Compiler))
	if err == nil || !strings.HasPrefix(err.Error(), "is built as a command: it exports _start, which Ludus never calls. Build it with") {
		t.Errorf("under table 1: %v", err)
	}
}

func TestStockProgramsPlay(t *testing.T) {
	for language, command := range map[string]string{
		"Go": "go build -o OUT ./testdata/programs/go",
		"C":  "clang --target=wasm32-wasi -O2 -o OUT testdata/programs/main.c",
		// Debian's, since conda-forge has no library for WASI. Newer releases call the target wasm32-wasip1.
		"Rust": "/usr/bin/rustc --edition 2021 --target wasm32-wasi -O -o OUT testdata/programs/main.rs",
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			out, words := filepath.Join(t.TempDir(), "bot.wasm"), strings.Fields(command)
			words[slices.Index(words, "OUT")] = out
			build := exec.CommandContext(t.Context(), testkit.Require(t, words[0]), words[1:]...)
			build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
			if said, err := build.CombinedOutput(); err != nil && language == "Go" {
				t.Fatalf("%s", said)
			} else if err != nil {
				testkit.Missing(t, fmt.Sprintf("%s's library for WASI (%.200s)", language, said))
			}
			spec := testSpec()
			spec.World.Files = map[string][]byte{"data/book.txt": []byte("xyz")}
			m := load(t, testkit.Must(os.ReadFile(out)), spec)
			first, firstFuel := converse(t, m, "{}", "[1,2]")
			if want := []string{"log: thinking", "1 2 x", "log: thinking", "2 5 y"}; !slices.Equal(first, want) {
				t.Fatalf("%q", first)
			}
			for range 100 {
				if got, fuel := converse(t, m, "{}", "[1,2]"); !reflect.DeepEqual(got, first) || !slices.Equal(fuel, firstFuel) {
					t.Fatalf("%q for %v, after %v", got, fuel, firstFuel)
				}
			}
		})
	}
}
