// Package cache keeps a folder of native code for each module that has been
// admitted. The code is run unchecked, so the folders are private to the user,
// and one is used only if it still matches the seal put on it when it was filled.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	// Variable names the folder to use in place of the user's cache folder.
	Variable = "LUDUS_CACHE_DIR"

	sealFile = "seal"
	// maxBytes is where the entries that were used longest ago are removed.
	maxBytes = 2 << 30
)

// Key names an entry.
type Key string

// NewKey returns the key of a module under one engine, for this build's compiler.
func NewKey(engine string, module []byte) Key {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, engine, runtime.GOOS, runtime.GOARCH, compilerVersion()) // a hash takes every write
	hash.Write(module)
	return Key(hex.EncodeToString(hash.Sum(nil)))
}

var compilerVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if dependency.Path == "github.com/tetratelabs/wazero" {
				return dependency.Version
			}
		}
	}
	return ""
})

// Entry is a filled folder.
type Entry struct {
	Dir       string
	temporary bool
}

// Release says that the folder is no longer needed.
func (e Entry) Release() {
	if e.temporary {
		_ = os.RemoveAll(e.Dir) // what is left over is pruned later, by us or by the system
	}
}

// Get returns a key's folder, calling fill first if it is missing or damaged.
// Where there is no usable cache, the folder is a temporary one.
func Get(key Key, fill func(dir string) error) (Entry, error) {
	root := privateRoot()
	kept := filepath.Join(root, string(key))
	if root != "" && sealed(kept) {
		now := time.Now()
		_ = os.Chtimes(kept, now, now) // only steers pruning
		return Entry{Dir: kept}, nil
	}

	dir, err := os.MkdirTemp(root, "ludus-new-")
	if err != nil && root != "" {
		root = ""
		dir, err = os.MkdirTemp(root, "ludus-new-")
	}
	if err != nil {
		return Entry{}, fmt.Errorf("cannot make a folder to compile into: %w", err)
	}
	fresh := Entry{Dir: dir, temporary: true}
	if err := fill(dir); err != nil {
		fresh.Release()
		return Entry{}, err
	}
	if root == "" || seal(dir) != nil {
		return fresh, nil
	}
	prune(root, maxBytes, dir)
	// Another process may have got there first, and be reading its entry now.
	if sealed(kept) || os.RemoveAll(kept) != nil || os.Rename(dir, kept) != nil {
		return fresh, nil
	}
	return Entry{Dir: kept}, nil
}

// privateRoot returns the folder of entries, or "" if there can be none that only this user can write to.
func privateRoot() string {
	base := os.Getenv(Variable)
	if base == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(userCache, "ludus")
	}
	root := filepath.Join(base, "modules")
	if os.MkdirAll(root, 0o700) != nil {
		return ""
	}
	if info, err := os.Lstat(root); err != nil || !info.IsDir() || !isPrivate(info) {
		return ""
	}
	return root
}

func seal(dir string) error {
	sum, err := checksum(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sealFile), sum, 0o600)
}

func sealed(dir string) bool {
	want, err := os.ReadFile(filepath.Join(dir, sealFile))
	if err != nil {
		return false
	}
	got, err := checksum(dir)
	return err == nil && bytes.Equal(got, want)
}

// checksum covers the names and contents of a folder's files.
func checksum(dir string) ([]byte, error) {
	hash, files := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == sealFile {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		size, err := io.Copy(hash, file)
		_, _ = fmt.Fprintln(hash, name, size)
		return err
	})
	return hash.Sum(nil), err
}

// prune removes the oldest folders until the rest fit. It does what it can: a cache that is too large still works.
func prune(root string, limit int64, keep string) {
	type folder struct {
		path string
		used time.Time
		size int64
	}
	var folders []folder
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil
		}
		if info, err := entry.Info(); err != nil {
			return nil
		} else if filepath.Dir(path) == root {
			folders = append(folders, folder{path, info.ModTime(), info.Size()})
		} else if len(folders) > 0 {
			folders[len(folders)-1].size += info.Size()
		}
		return nil
	})
	slices.SortFunc(folders, func(a, b folder) int { return b.used.Compare(a.used) })
	for _, f := range folders {
		if limit -= f.size; limit < 0 && f.path != keep {
			_ = os.RemoveAll(f.path)
		}
	}
}
