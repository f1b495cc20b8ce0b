package script

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ludus/host/internal/wasm"
)

// The full runtime is made from what scripts/build-python builds: a zip of these, of bulkFile and of tests.
const (
	fullModule  = "python.wasm"
	fullLibrary = "python313.zip"
	noticesFile = "NOTICES.txt"
	fullTitle   = "CPython 3.13.5 with NumPy 2.2.4"
)

func fullPython(file []byte, parts map[string][]byte) (*cpython, error) {
	m, err := wasm.Decode(parts[fullModule])
	if err != nil {
		return nil, fmt.Errorf("has a %s that %w", fullModule, err)
	}
	names := functionNames(m)
	heap := allocator{malloc: names.find("dlmalloc"), realloc: names.find("realloc"), free: names.find("dlfree")}
	run, collect, later := names.find("PyRun_SimpleStringFlags"), names.find("PyGC_Collect"), names.find("Py_AddPendingCall")
	// The stack comes first in memory. The boot ends with calls in progress at its top, and a bot's go below those.
	const bootStack = wasm.PageSize
	if names.err != nil || len(m.Memories) == 0 || len(m.Globals) == 0 || len(m.Tables) == 0 || m.Globals[stackPointer].Init.Bits < 2*bootStack {
		return nil, errors.New("is not what scripts/build-python builds; run that again")
	} else if err := m.CheckSegments(); err != nil {
		return nil, err
	}
	watchHeap(m, heap, call(collect), func(function code) code { return slices.Concat(function, i32(0), call(later), drop) })
	top := int(m.Globals[stackPointer].Init.Bits) - bootStack
	return &cpython{
		kind: full, file: file, title: fullTitle, module: m, runSimpleString: run, stackTop: top,
		library: map[string][]byte{"usr/local/lib/" + fullLibrary: parts[fullLibrary]}, bulk: parts[bulkFile], notices: parts[noticesFile],
		afterBoot: func(memory []byte) { clear(memory[:top+commandsSize]) },
	}, nil
}

var numPyImport = regexp.MustCompile(`(?m)(^|[;:])[ \t]*(from[ \t]+|import[ \t]+([\w. \t]+,[ \t]*)*)numpy\b`)

// importsNumPy decides which memory a script begins from. If it is wrong, the script only pays for the import or for the memory.
func importsNumPy(files map[string][]byte) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(files)), func(name string) bool {
		return strings.HasSuffix(name, ".py") && strings.Contains(string(files[name]), "numpy") && numPyImport.Match(files[name])
	})
}
