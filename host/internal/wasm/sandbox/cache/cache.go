// Package cache keeps folders between runs: the native code of each module that
// has been admitted, and each bot's image. The code is run unchecked, so the
// folders are private to the user, and one is used only if it still matches the
// seal put on it when it was filled. Start at Find and NewDraft.
//
// Nothing here fails. Where there is no cache, or no room in it, a folder is just not found.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/cpu"
)

const (
	// Variable names the folder to use in place of the user's cache folder.
	Variable = "LUDUS_CACHE_DIR"

	sealFile = "seal"
)

// Key names an entry.
type Key string

// NewKey returns a key that holds for this very build of the program, on this
// kind of processor. So no entry outlives a change to the meter, the imports or the engine.
func NewKey(parts ...string) Key {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", Build(), parts) // a hash takes every write
	return Key(hex.EncodeToString(hash.Sum(nil)))
}

var program = sync.OnceValue(func() *os.File {
	file, err := os.Open("/proc/self/exe") // right even if an upgrade has replaced the file
	if err != nil {
		path, _ := os.Executable()
		file, _ = os.Open(path) // reading a nil file fails
	}
	return file
})

// Prepare opens what Build reads, for a process that is about to lose the right to.
func Prepare() { program() }

// Build names this program. Test programs replace it, to share compiled code.
var Build = sync.OnceValue(func() string {
	sum, err := checksumOf(program())
	if err != nil {
		sum = fmt.Sprint(os.Getpid(), time.Now()) // a build that cannot be named shares with no other process
	}
	return fmt.Sprint(sum, runtime.GOOS, runtime.GOARCH, cpu.X86, cpu.ARM64)
})

// Find returns a key's folder, or "" if it is missing or damaged.
func Find(key Key) (dir string) {
	root := privateRoot()
	if dir = filepath.Join(root, string(key)); root == "" || !sealed(dir, key) {
		return ""
	}
	// Writing the seal's first byte again tells prune of the use. A confined process cannot set a file's times.
	if seal, err := os.OpenFile(filepath.Join(dir, sealFile), os.O_WRONLY, 0); err == nil {
		_, _ = seal.WriteString(string(key[:1]))
		_ = seal.Close()
	}
	return dir
}

// Draft is an entry that is being filled.
type Draft struct {
	// Dir is the folder to fill, or "" if no disk has room for one.
	Dir  string
	root string // "" if the folder is outside the cache
}

// NewDraft returns an empty folder. Where there is no usable cache, it is a temporary one.
func NewDraft() *Draft {
	for _, root := range []string{privateRoot(), ""} {
		if dir, err := os.MkdirTemp(root, "ludus-new-"); err == nil {
			return &Draft{Dir: dir, root: root}
		}
	}
	return new(Draft)
}

// Finish files a filled draft under a key, if it can. It returns the folder that
// now has its files, until Close at least, or "" if it was not filled.
func (d *Draft) Finish(key Key, filled bool) (dir string) {
	if !filled {
		return ""
	}
	if d.root == "" {
		return d.Dir
	}
	sum, size, err := checksum(d.Dir, key)
	if err != nil || os.WriteFile(filepath.Join(d.Dir, sealFile), sum, 0o600) != nil {
		return d.Dir
	}
	noteGrowth(d.root, size)
	// Another process may have got there first, and be reading its entry now.
	kept := filepath.Join(d.root, string(key))
	if sealed(kept, key) || os.RemoveAll(kept) != nil || os.Rename(d.Dir, kept) != nil {
		return d.Dir
	}
	d.Dir = ""
	return kept
}

// Close removes the draft, unless it has become an entry.
func (d *Draft) Close() {
	if d.Dir != "" {
		_ = os.RemoveAll(d.Dir) // what is left over is pruned later, by us or by the system
	}
}

// privateRoot returns the folder of entries, or "".
func privateRoot() string { return Folder("modules") }

// Folder makes a folder in the cache. It returns "" if there can be none that only this user can write to.
func Folder(name string) string {
	base := os.Getenv(Variable)
	if base == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(userCache, "ludus")
	}
	root := filepath.Join(base, name)
	if os.MkdirAll(root, 0o700) != nil {
		return ""
	}
	if info, err := os.Lstat(root); err != nil || !info.IsDir() || !isPrivate(info) {
		return ""
	}
	return root
}

func sealed(dir string, key Key) bool {
	want, err := os.ReadFile(filepath.Join(dir, sealFile))
	if err != nil {
		return false
	}
	got, _, err := checksum(dir, key)
	return err == nil && bytes.Equal(got, want)
}

// checksum covers an entry's key, and the names and contents of its files. It also returns their size.
func checksum(dir string, key Key) (sum []byte, size int64, err error) {
	sum = fmt.Appendln(nil, key)
	err = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || path == filepath.Join(dir, sealFile) {
			return err
		}
		contents, err := checksumFile(path)
		sum, size = fmt.Appendln(sum, path[len(dir):], contents), size+info.Size()
		return err
	})
	return sum, size, err
}

func checksumFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return checksumOf(file)
}

// checksumOf guards against accident, not forgery: whoever can write an entry
// can write its seal. Two CRCs give 64 bits, several times faster than SHA-256.
func checksumOf(file io.Reader) (string, error) {
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	size, err := io.Copy(io.MultiWriter(first, second), file)
	return fmt.Sprintf("%d %08x%08x", size, first.Sum32(), second.Sum32()), err
}
