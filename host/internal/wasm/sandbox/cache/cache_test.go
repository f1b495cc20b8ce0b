package cache

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func get(t *testing.T, module string) (entry Entry, filled bool) {
	t.Helper()
	entry, err := Get(NewKey("engine", []byte(module)), func(dir string) error {
		filled = true
		return os.WriteFile(filepath.Join(dir, "code"), make([]byte, 100_000), 0o600)
	})
	if _, missing := os.Stat(filepath.Join(entry.Dir, "code")); err != nil || missing != nil {
		t.Fatal(err, missing)
	}
	entry.Release()
	return entry, filled
}

func TestEntryIsFilledOnceUnlessDamaged(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	for name, damage := range map[string]func(dir string) error{
		"cut":      func(dir string) error { return os.Truncate(filepath.Join(dir, "code"), 5) },
		"unsealed": func(dir string) error { return os.Remove(filepath.Join(dir, sealFile)) },
		"added to": func(dir string) error { return os.WriteFile(filepath.Join(dir, "more"), nil, 0o600) },
	} {
		entry, first := get(t, name)
		_, second := get(t, name)
		if err := damage(entry.Dir); err != nil {
			t.Fatal(err)
		}
		_, third := get(t, name)
		if _, fourth := get(t, name); !first || second || !third || fourth {
			t.Errorf("%s: filled %t, %t, %t, %t", name, first, second, third, fourth)
		}
	}
}

func TestFailedFillLeavesNothing(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	failure := errors.New("refused")
	_, err := Get("key", func(string) error { return failure })
	if left, _ := os.ReadDir(privateRoot()); !errors.Is(err, failure) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}

func TestFolderThatOthersCanWriteIsNotUsed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no mode bits")
	}
	t.Setenv(Variable, t.TempDir())
	get(t, "module")
	if err := os.Chmod(privateRoot(), 0o777); err != nil {
		t.Fatal(err)
	}
	entry, filled := get(t, "module")
	if _, err := os.Stat(entry.Dir); !filled || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("filled %t; the temporary folder: %v", filled, err)
	}
}

func TestPruneRemovesTheLeastRecentlyUsed(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	for i, module := range []string{"old but used", "old", "new"} {
		entry, _ := get(t, module)
		if err := os.Chtimes(entry.Dir, time.Time{}, time.Now().Add(time.Duration(i-3)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	get(t, "old but used")
	prune(privateRoot(), 250_000, "")
	for module, want := range map[string]bool{"old but used": false, "old": true, "new": false} {
		if _, filled := get(t, module); filled != want {
			t.Errorf("%s: filled again: %t", module, filled)
		}
	}
}
