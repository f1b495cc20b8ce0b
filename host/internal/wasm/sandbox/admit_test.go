package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox/cache"
)

func strangerSpec(t *testing.T) Spec {
	t.Setenv(cache.Variable, t.TempDir())
	spec := testSpec()
	spec.Trusted = false
	return spec
}

func lowerCaps(t *testing.T, lower childCaps) {
	usual := caps
	caps = func(admission) childCaps { return lower }
	t.Cleanup(func() { caps = usual })
}

func expectRetryable(t *testing.T, binary []byte, spec Spec, cause string) {
	t.Helper()
	_, err := Load(t.Context(), binary, spec)
	if _, refused := errors.AsType[*Refusal](err); err == nil || refused || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, refusal %t; want a passing error about %q", err, refused, cause)
	}
}

// playOnce loads a bot, makes one move, and leaves nothing loaded.
func playOnce(t *testing.T, binary []byte, spec Spec, message []byte) []byte {
	t.Helper()
	m, pool := load(t, binary, spec), NewPool(t.Context())
	defer m.Close()
	defer pool.Close()
	in, err := pool.Acquire(m, seatStream(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Release(in)
	reply, _, fault := in.Move(message)
	if fault != nil {
		t.Fatalf("fault %+v", fault)
	}
	return slices.Clone(reply)
}

func TestChildCapsAreErrorsNotRefusals(t *testing.T) {
	endless, spec := hostile.Named(t, "endless-start").Binary, strangerSpec(t)
	spec.Limits.FuelAtStart = MaxFuel
	lowerCaps(t, childCaps{Time: 200 * time.Millisecond, Memory: 1 << 30})
	expectRetryable(t, endless, spec, "took more than 200ms")
	lowerCaps(t, childCaps{Time: time.Minute, Memory: 1 << 20})
	expectRetryable(t, endless, spec, "more than 1 MiB of memory")
}

func TestAdmissionCanBeCancelled(t *testing.T) {
	spec := strangerSpec(t)
	spec.Limits.FuelAtStart = MaxFuel
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Load(ctx, hostile.Named(t, "endless-start").Binary, spec); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAModuleNotSeenBeforeNeedsTheChild(t *testing.T) {
	binary, spec := fixture(t, "worker"), strangerSpec(t)
	noChild := filepath.Join("no", "such", "program")
	t.Setenv(child.WrapperVariable, noChild)
	expectRetryable(t, binary, spec, noChild)

	t.Setenv(child.WrapperVariable, "")
	load(t, binary, spec).Close()
	t.Setenv(child.WrapperVariable, noChild)
	playOnce(t, binary, spec, work(1, 1))

	// Damaged native code is never run: the module counts as new again.
	damaged := 0
	err := filepath.WalkDir(os.Getenv(cache.Variable), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(path, nativeDir) {
			return err
		}
		code, err := os.ReadFile(path)
		slices.Reverse(code[len(code)/2:])
		damaged++
		return errors.Join(err, os.WriteFile(path, code, 0o600))
	})
	if err != nil || damaged != 1 {
		t.Fatalf("damaged %d files: %v", damaged, err)
	}
	expectRetryable(t, binary, spec, noChild)
	t.Setenv(child.WrapperVariable, "")
	sit(t, binary, spec).reply(work(1, 1))
}

func TestRefusalAtStartUpExplainsItself(t *testing.T) {
	_, err := Load(t.Context(), hostile.Named(t, "trap-at-start").Binary, strangerSpec(t))
	if refusal, ok := errors.AsType[*Refusal](err); !ok || !slices.Equal(refusal.Log, []string{"last words"}) || !slices.Equal(refusal.Stack, []string{"_initialize"}) {
		t.Errorf("got %#v", err)
	}
}

func TestModuleSizeLimit(t *testing.T) {
	bot := hostile.Bot(nil, "")
	bot.Memories[0].Min = MaxModuleSize / wasm.PageSize
	bot.Data = []wasm.Data{{Offset: wasm.Instr{Op: wasm.I32Const}, Bytes: make([]byte, MaxModuleSize-200)}}
	sit(t, bot.Encode(), strangerSpec(t)).reply(nil)

	bot.Data[0].Bytes = make([]byte, MaxModuleSize)
	if _, err := Load(t.Context(), bot.Encode(), testSpec()); err == nil || !strings.Contains(err.Error(), "the limit is 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestContractRefusals(t *testing.T) {
	for want, change := range map[string]func(*wasm.Module){
		"does not export the function weakest_link_v1(i32) -> i32": func(m *wasm.Module) { m.Exports[2].Name = "gladiators_v1" },
		"does not export the function ludus_buffer(i32) -> i32":    func(m *wasm.Module) { m.Exports[1].Name = "buffer" },
		`does not export its memory as "memory"`:                   func(m *wasm.Module) { m.Exports[0].Name = "mem" },
		"exports weakest_link_v1 as (); it must be (i32) -> i32":   func(m *wasm.Module) { m.Funcs[1].Type = 1 },
		"imports env.memory, which is not a function":              func(m *wasm.Module) { m.Memories[0].Import = &wasm.Import{Module: "env", Name: "memory"} },
		"did you mean ludus.random?":                               func(m *wasm.Module) { importing(m, importNamed("env.random")) },
		"build with GOOS=wasip1":                                   func(m *wasm.Module) { importing(m, importNamed("gojs.debug")) },
	} {
		bot := hostile.Bot(nil, "")
		change(bot)
		_, err := Load(t.Context(), bot.Encode(), testSpec())
		if refusal, ok := errors.AsType[*Refusal](err); !ok || !strings.Contains(refusal.Reason, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
