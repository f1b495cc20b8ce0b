package sdk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ludus/abi"
	"ludus/host/internal/files"
)

const cFlagsFile = "compile_flags.txt"

// cTargets are two names of WASI preview 1. wasi-sdk 34 has a library only under the first, and Debian 12 only under the second.
var cTargets = []string{"wasm32-wasip1", "wasm32-wasi"}

// hasLibrary reports whether the clang on the PATH finds a C library for a target.
func hasLibrary(ctx context.Context, dir, target string, flags ...string) bool {
	const startFile = "crt1-reactor.o" // unlike libc.a, no library for this machine has one
	return hasFile(ctx, dir, startFile, append(flags, "--target="+target)...)
}

// hasFile reports whether clang finds a file among the libraries for WebAssembly.
func hasFile(ctx context.Context, dir, name string, flags ...string) bool {
	cmd := exec.CommandContext(ctx, "clang", append(flags, "-print-file-name="+name)...)
	cmd.Dir = dir
	found, err := cmd.Output()
	return err == nil && bytes.Contains(found, []byte("wasm32"))
}

// CTarget is the target that a new project names, so that its command works by hand.
func (*project) CTarget() string {
	choose, _ := cTargetByPath.LoadOrStore(os.Getenv("PATH"), sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		return cTargets[max(0, slices.IndexFunc(cTargets, func(target string) bool { return hasLibrary(ctx, "", target) }))]
	}))
	return choose.(func() string)()
}

// cTargetByPath keeps a server, which makes a project for each download, from running clang each time.
var cTargetByPath sync.Map

// linkOnly is a flag that newer clangs refuse when they only compile.
var linkOnly = regexp.MustCompile(`-mexec-model=\w+`)

// cFlags returns the project's flags, with the other name of its target if this machine's clang knows only that.
func cFlags(ctx context.Context, j *job) (compiling, linking []string, err error) {
	written, err := files.ReadText(filepath.Join(j.dir, cFlagsFile), 1<<20)
	if err != nil {
		return nil, nil, err
	}
	shortened := filepath.Join(filepath.Dir(j.output), cFlagsFile)
	if err := os.WriteFile(shortened, []byte(linkOnly.ReplaceAllString(written, "")), 0o666); err != nil {
		return nil, nil, err
	}
	compiling = []string{"@" + shortened, "-Qunused-arguments"}
	for i, target := range cTargets {
		other := cTargets[1-i]
		if slices.Contains(strings.Fields(written), "--target="+target) &&
			!hasLibrary(ctx, j.dir, target, compiling...) && hasLibrary(ctx, j.dir, other, compiling...) {
			compiling = append(compiling, "--target="+other)
			break
		}
	}
	return compiling, slices.Concat(compiling, linkOnly.FindAllString(written, -1), []string{"-O0"}), nil
}

// unwinding is what a bot needs in order to throw or to jump. A bot gets it only once clang has asked
// for it, so that others keep their code and their fuel.
type unwinding struct {
	asked  *regexp.Regexp // by clang's errors
	flags  []string
	source string // in the SDK. Its folder has any headers
}

var (
	cExceptions = unwinding{
		regexp.MustCompile(`with exceptions disabled`), []string{"-fexceptions", "-fwasm-exceptions"}, "exceptions/exceptions.cpp",
	}
	cJumps = unwinding{
		regexp.MustCompile(`setjmp|longjmp|jmp_buf`),
		[]string{"-mexception-handling", "-mllvm", "-wasm-enable-sjlj"}, "setjmp/setjmp.c",
	}
)

// compileC tries again with what clang asks for, and shows only what it said the last time.
func compileC(ctx context.Context, j *job) error {
	var needed []unwinding
	for offered := []unwinding{cExceptions, cJumps}; ; {
		var said bytes.Buffer
		attempt := *j
		attempt.messages = &said
		err := attempt.compileC(ctx, needed)
		i := slices.IndexFunc(offered, func(u unwinding) bool { return u.asked.Match(said.Bytes()) })
		if err == nil || i < 0 {
			_, _ = said.WriteTo(j.messages) // the build stands whether or not they are shown
			return err
		}
		needed, offered = append(needed, offered[i]), slices.Delete(offered, i, i+1)
	}
}

// add returns the flags for an unwinding, and puts its source beside the output, since an older project's SDK lacks it.
func (u unwinding) add(ctx context.Context, j *job, compiling []string) (flags, sources []string, err error) {
	if u.source == cExceptions.source && hasFile(ctx, j.dir, "libunwind.a", slices.Concat(compiling, u.flags)...) {
		// wasi-sdk 33 and later have their own, with the standard form of exceptions.
		return append(u.flags, "-mllvm", "-wasm-use-legacy-eh=false", "-lunwind"), nil, nil
	}
	source := filepath.Join(filepath.Dir(j.output), u.source)
	if folder := filepath.Dir(source); !files.Exists(folder) {
		sdk, _ := fs.Sub(abi.Sources, "sdk/c/"+path.Dir(u.source)) // the name is valid
		err = os.CopyFS(folder, sdk)
	}
	return append(u.flags, "-isystem", filepath.Dir(source)), []string{source}, err
}

// compileC links in a step of its own, at -O0. At any other level clang
// also runs wasm-opt if that is on the PATH, which drops the function names.
func (j *job) compileC(ctx context.Context, needed []unwinding) error {
	entries, err := os.ReadDir(j.dir)
	if err != nil {
		return err
	}
	compiling, linking, err := cFlags(ctx, j)
	if err != nil {
		return err
	}
	var sources, objects []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && (isCPlusPlus(name) || filepath.Ext(name) == ".c") {
			sources = append(sources, "./"+name) // so that no name reads as an option
		}
	}
	if len(sources) == 0 {
		return errors.New("the folder has no .c or .cpp file")
	}
	for _, u := range needed {
		flags, more, err := u.add(ctx, j, compiling)
		if err != nil {
			return err
		}
		compiling, linking, sources = slices.Concat(compiling, flags), slices.Concat(linking, flags), append(sources, more...)
	}
	linker := "clang"
	for _, source := range sources {
		var language []string
		if isCPlusPlus(source) {
			linker, language = "clang++", []string{"-std=gnu++17"} // clang 14 would take C++14; the project's flags may say otherwise
		}
		object := filepath.Join(filepath.Dir(j.output), fmt.Sprint(len(objects), ".o"))
		if err := j.run(j.command(ctx, "clang", slices.Concat(language, compiling, []string{"-c", source, "-o", object})...)); err != nil {
			return err
		}
		objects = append(objects, object)
	}
	return j.run(j.command(ctx, linker, slices.Concat(objects, linking, []string{"-o", j.output})...))
}

func isCPlusPlus(name string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx"}, filepath.Ext(name))
}
