package cache

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func get(t *testing.T, module string) (dir string, filled bool) {
	t.Helper()
	if dir = Find(NewKey(module)); dir != "" {
		return dir, false
	}
	draft := NewDraft()
	defer draft.Close()
	err := os.WriteFile(filepath.Join(draft.Dir, "code"), make([]byte, 100_000), 0o600)
	dir = draft.Finish(NewKey(module), true)
	if _, missing := os.Stat(filepath.Join(dir, "code")); err != nil || missing != nil {
		t.Fatal(err, missing)
	}
	return dir, true
}

func TestEntryIsFilledOnceUnlessDamaged(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	for name, damage := range map[string]func(dir string) error{
		"cut": func(dir string) error { return os.Truncate(filepath.Join(dir, "code"), 5) },
		"changed": func(dir string) error {
			return os.WriteFile(filepath.Join(dir, "code"), append(make([]byte, 99_999), 1), 0o600)
		},
		"another's": func(dir string) error {
			other, _ := get(t, "other")
			return errors.Join(os.RemoveAll(dir), os.Rename(other, dir))
		},
		"unsealed": func(dir string) error { return os.Remove(filepath.Join(dir, sealFile)) },
		"added to": func(dir string) error { return os.WriteFile(filepath.Join(dir, "more"), nil, 0o600) },
	} {
		entry, first := get(t, name)
		_, second := get(t, name)
		if err := damage(entry); err != nil {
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
	draft := NewDraft()
	dir := draft.Finish("key", false)
	draft.Close()
	if left, _ := os.ReadDir(privateRoot()); dir != "" || len(left) > 0 {
		t.Errorf("got %q, and left %v", dir, left)
	}
}

func TestAnotherBuildFindsNothing(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if sum, err := checksumFile(program); err != nil || !strings.Contains(Build(), sum) {
		t.Fatalf("%q does not name the program's own bytes, %q: %v", Build(), sum, err)
	}
	get(t, "module")
	defer func(usual func() string) { Build = usual }(Build)
	Build = func() string { return "the next release" }
	if _, filled := get(t, "module"); !filled {
		t.Error("an entry outlived its build")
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
	if _, err := os.Stat(entry); !filled || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("filled %t; the temporary folder: %v", filled, err)
	}
}

func TestPruneRemovesTheLeastRecentlyUsed(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	for i, module := range []string{"old but used", "old", "new"} {
		entry, _ := get(t, module)
		if err := os.Chtimes(entry, time.Time{}, time.Now().Add(time.Duration(i-3)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	get(t, "old but used")
	prune(privateRoot(), 250_000)
	for module, want := range map[string]bool{"old but used": false, "old": true, "new": false} {
		if _, filled := get(t, module); filled != want {
			t.Errorf("%s: filled again: %t", module, filled)
		}
	}
}

// An old entry past the limit outlasts a miss only if the miss has not walked the cache.
func TestCacheIsWalkedOnlyAfterMuchIsAdded(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file with a hole takes its full size there")
	}
	t.Setenv(Variable, t.TempDir())
	huge, _ := get(t, "huge")
	if err := errors.Join(os.Truncate(filepath.Join(huge, "code"), maxBytes), os.Chtimes(huge, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
		t.Fatal(err)
	}
	get(t, "small")
	if _, err := os.Stat(huge); err != nil {
		t.Fatal("one small entry set off pruning")
	}
	noteGrowth(privateRoot(), pruneEvery)
	if _, filled := get(t, "small"); filled {
		t.Error("the recent entry was removed")
	}
	if _, err := os.Stat(huge); err == nil {
		t.Error("the cache was never pruned")
	}
}
