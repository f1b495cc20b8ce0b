// Package sandboxtest sets a test program up to load strangers' bots.
//
// An interpreter or a Go bot takes seconds to compile, and most test programs need the same few.
// So that code is kept in the user's cache folder, under ludus-tests. All else in a test's cache starts empty.
package sandboxtest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"golang.org/x/sys/cpu"

	"ludus/host/internal"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/sandbox/cache"
)

// A program shares its cache only with copies of itself. Here it is named by less, so that all test programs count as one.
func init() { cache.Build = compiler }

// compiler names all that native code depends on.
var compiler = sync.OnceValue(func() string {
	hash := sha256.New()
	fmt.Fprint(hash, runtime.Version(), runtime.GOOS, runtime.GOARCH, cpu.X86, cpu.ARM64)
	// A test program records no versions of its libraries, but their files' paths hold them.
	engine := runtime.FuncForPC(reflect.ValueOf(wazero.NewRuntime).Pointer())
	file, _ := engine.FileLine(engine.Entry())
	fmt.Fprint(hash, file)
	testkit.Must(0, fs.WalkDir(internal.CompilerSources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			hash.Write(testkit.Must(internal.CompilerSources.ReadFile(name)))
		}
		return err
	}))
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
})

// Main is a TestMain that lets the tests be their own admission child, and then calls Run.
func Main(m *testing.M) {
	sandbox.ServeAdmission()
	Run(m)
}

// Run runs the tests with a cache of their own.
func Run(m *testing.M) (code int) {
	user, err := os.UserCacheDir()
	all := filepath.Join(user, "ludus-tests", "compiled")
	shared := filepath.Join(all, compiler())
	if err != nil || os.MkdirAll(shared, 0o700) != nil {
		return testkit.RunWithPrivateCache(m)
	}
	own := testkit.Must(os.MkdirTemp(all, "run-")) // beside the shared one, so that their files can be linked
	defer os.RemoveAll(own)
	testkit.Must(0, os.Setenv(cache.Variable, own))
	testkit.Must(0, os.Chtimes(shared, time.Now(), time.Now()))
	removeUnused(all)

	// Players have caches of their own. No test takes one over to write code there, so here they can all share.
	wall := string(cmp.Or(child.Highest(), "open"))
	for _, folder := range []string{own, filepath.Join(own, "commands-"+wall), filepath.Join(own, "server-"+wall)} {
		linkLargeCode(shared, folder)
		defer linkLargeCode(folder, shared)
	}
	return m.Run()
}

// linkLargeCode gives one cache the other's entries of native code that took long to make.
func linkLargeCode(from, to string) {
	const large = 2 << 20
	natives, _ := filepath.Glob(filepath.Join(from, "modules", "[0-9a-f]*", "native")) // the pattern is well formed
	testkit.Must(0, os.MkdirAll(filepath.Join(to, "modules"), 0o700))
	for _, native := range natives {
		entry, size := filepath.Dir(native), int64(0)
		draft := testkit.Must(os.MkdirTemp(to, "draft-")) // so that two programs' files are never mixed
		err := filepath.Walk(entry, func(path string, info fs.FileInfo, err error) error {
			if err != nil || info.IsDir() {
				return cmp.Or(err, os.MkdirAll(draft+path[len(entry):], 0o700))
			}
			size += info.Size()
			return os.Link(path, draft+path[len(entry):])
		})
		if err != nil || size < large || os.Rename(draft, to+entry[len(from):]) != nil {
			_ = os.RemoveAll(draft)
		}
	}
}

// removeUnused clears away the code of earlier sources, and what killed tests left.
func removeUnused(dir string) {
	for _, entry := range testkit.Must(os.ReadDir(dir)) {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 3*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
