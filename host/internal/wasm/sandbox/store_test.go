package sandbox

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox/cache"
)

func longBot(t *testing.T) []byte { return lengthened(t, "start-up") }

// lengthened gives a module enough code to be stored as a shell, and enough memory to be mapped.
func lengthened(t *testing.T, name string) []byte {
	m, err := wasm.Decode(fixture(t, name))
	if err != nil {
		t.Fatal(err)
	}
	m.Memories[0].Bounds = wasm.Bounds{Min: 8}
	body := wasm.EncodeBody(nil, append(bytes.Repeat([]byte("\x41\x00\x41\x00\x28\x02\x00\x36\x02\x00"), shellFrom/200), byte(wasm.End)))
	m.Types = append(m.Types, wasm.Signature{})
	m.Funcs = append(m.Funcs, slices.Repeat([]wasm.Func{{Type: uint32(len(m.Types) - 1), Body: body}}, 25)...)
	return m.Encode()
}

func forbidChild(t *testing.T) {
	t.Setenv(child.WrapperVariable, filepath.Join("no", "such", "program"))
}

// ranStartUp tells by the instance that start-up leaves behind.
func ranStartUp(t *testing.T, binary []byte, spec Spec) bool {
	m := load(t, binary, spec)
	defer m.Close()
	return len(m.instances) > 0
}

func cachedFiles() []string { return filesIn(os.Getenv(cache.Variable)) }

func TestStartUpRunsOnce(t *testing.T) {
	binary, spec := longBot(t), strangerSpec(t)
	if ranStartUp(t, binary, spec) {
		t.Error("the parent ran start-up again after its child")
	}
	forbidChild(t)
	spec.Limits.FuelPerMove--
	if ranStartUp(t, binary, spec) {
		t.Error("start-up ran with a warm cache")
	}
	// Another start-up of known code needs no child, and is kept too.
	spec.Limits.FuelAtStart--
	if first, second := ranStartUp(t, binary, spec), ranStartUp(t, binary, spec); !first || second {
		t.Errorf("under another fuel_at_start, start-up ran: %t, then %t", first, second)
	}
}

func TestCodeIsKeptThoughItsStartUpIsRefused(t *testing.T) {
	binary, spec := longBot(t), strangerSpec(t)
	starved := spec
	starved.Limits.FuelAtStart = 10
	var reasons []string
	for range 2 {
		_, err := Load(t.Context(), binary, starved)
		if !errors.As(err, new(*Refusal)) {
			t.Fatal(err)
		}
		reasons = append(reasons, err.Error())
		forbidChild(t)
	}
	if playOnce(t, binary, spec, nil); reasons[0] != reasons[1] {
		t.Errorf("the child and the parent give different reasons: %q", reasons)
	}
}

func TestNoDamageToTheCacheChangesAResult(t *testing.T) {
	binary := longBot(t)
	want, spec := playOnce(t, binary, testSpec(), nil), strangerSpec(t)
	playOnce(t, binary, spec, nil)
	paths := cachedFiles()
	if len(paths) < 7 {
		t.Fatalf("the cache holds only %q", paths)
	}
	for _, path := range paths {
		contents, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents[0]++
		for _, damaged := range [][]byte{contents, contents[:len(contents)/2]} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if got := playOnce(t, binary, spec, nil); !bytes.Equal(got, want) {
				t.Errorf("after damage to %s: got %x, want %x", path, got, want)
			}
		}
	}
	if forbidChild(t); ranStartUp(t, binary, spec) {
		t.Error("the cache was not mended")
	}
}

// A program's imports have native code of their own, in a file that may sort before or after the module's.
func TestProgramsLoadFromTheCache(t *testing.T) {
	for pages := range int64(6) {
		binary, spec := lengthened(t, "program"), strangerSpec(t)
		spec.Limits.Memory -= pages * wasm.PageSize // for another name
		t.Setenv(child.WrapperVariable, "")
		load(t, binary, spec).Close()
		forbidChild(t)
		m := load(t, binary, spec)
		if said, _ := converse(t, m, "{}"); !slices.Equal(said, []string{"111"}) {
			t.Errorf("got %q", said)
		}
		m.Close()
	}
}

// Native code can go missing after its seal has been checked. The shell must then never play.
func TestShellWithoutItsNativeCodeIsNotLoaded(t *testing.T) {
	binary, spec := longBot(t), strangerSpec(t)
	m := load(t, binary, spec)
	c, dir := &code{key: m.key}, cache.Find(m.codeEntry())
	defer c.unload()
	native := filesIn(filepath.Join(dir, nativeDir))
	if len(native) == 0 {
		t.Skip("the engine has no compiler here")
	}
	if !c.openCode(t.Context(), dir) || len(c.metered.Binary) > shellFrom/10 {
		t.Fatal("the module was not stored as a shell")
	}
	c.unload()
	if err := os.Remove(native[0]); err != nil || c.openCode(t.Context(), dir) {
		t.Errorf("the shell was loaded: %v", err)
	}
}

func TestFullDiskStopsNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no ulimit")
	}
	binary := longBot(t)
	want := playOnce(t, binary, testSpec(), nil)
	// The child can write no byte; or small files, and not the native code.
	for _, blocks := range []string{"0", "16"} {
		spec, script := strangerSpec(t), filepath.Join(t.TempDir(), "full.sh")
		if err := os.WriteFile(script, []byte("ulimit -f "+blocks+` && exec "$@"`), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv(child.WrapperVariable, "sh "+script)
		if got := playOnce(t, binary, spec, nil); !bytes.Equal(got, want) {
			t.Errorf("got %x, want %x", got, want)
		}
		for _, path := range cachedFiles() {
			if strings.Contains(path, nativeDir) || strings.Contains(path, "ludus-new") {
				t.Errorf("left %s", path)
			}
		}
	}

	// Nor can any folder be made.
	spec, file := strangerSpec(t), filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(child.WrapperVariable, "")
	t.Setenv(cache.Variable, file)
	t.Setenv("TMPDIR", file)
	if got := playOnce(t, binary, spec, nil); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
