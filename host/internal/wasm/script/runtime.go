package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"ludus/abi"
	"ludus/host/internal/blob"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// A runtime's blob is a zip of these. All but the first two are optional, and format 2 added bulkFile, numPyFolder and libraryFolder.
const (
	runtimeFormat = 2
	aboutFile     = "runtime.json"
	moduleFile    = "module.wasm"
	memoryFolder  = "memory/" // a file for each piece, named by its address
	numPyFolder   = "numpy/"  // the same, for a script that imports NumPy
	bulkFile      = "bulk"    // the shares of meter.Bulk
	filesFolder   = "files/"
	libraryFolder = "library/" // an added language's files
)

// about is the contents of aboutFile.
type about struct {
	Format     int           `json:"format"`
	Language   pack.Language `json:"language"`
	Title      string        `json:"title"`
	Args       []string      `json:"args,omitempty"`
	MemorySize int64         `json:"memory_size,omitempty"`
	// NumPyMemorySize is set if there is a second memory, in which NumPy has been imported.
	NumPyMemorySize int64 `json:"numpy_memory_size,omitempty"`
	// Recipe says what it was built from, if building takes long enough to keep the result.
	Recipe string   `json:"recipe,omitempty"`
	Env    []string `json:"env,omitempty"`
	Added  *Added   `json:"added,omitempty"`
}

// Runtime is an interpreter with a launcher and an SDK. It never changes, and goroutines may share it.
type Runtime struct {
	Language pack.Language
	Title    string // such as "CPython 3.12.0"
	Hash     string // of its blob: SHA-256, in hex
	Added    *Added // nil for a built-in language

	blob, module        []byte
	args, env           []string
	launcher, withNumPy sandbox.Launcher
	recipe, bulk        string
	frame               int64 // see measuredFrames
}

// measuredFrames has, by hash, every interpreter's module that a release has made, with its
// sandbox.Spec.MeasuredFrame. Any other is a stranger's, whose frames are estimated. Old results
// depend on these lines, so none is ever changed or removed.
var measuredFrames = map[string]int64{
	"5b58248dff394b69b090df92bf2dfc454d0d1102ca30738f3d1bf96c66b1e2eb": quickJSFrame,
	"b443c3d2492afec0d3fdeb221b797983d8945d4931dc489251af4790a5383765": pythonFrame,
	"c830f693c0b06f310d1d530c4ee2ac1cf6ef3be0ac41bc328d979e63932fc353": quickJSFrame,
	"79e45335b8a2d06e242c2b852ea7bea995a5b72d9ab20e93990841cf0c95e811": pythonFrame,
	"82752db57aa85f74dfa7242d0d9bb24f2180ea41aea68c950ba185e07aab4b31": pythonFrame, // the full runtime
}

const quickJSFrame, pythonFrame = 12 << 10, 16 << 10

// HasNumPy reports whether this is Python's full runtime.
func (r *Runtime) HasNumPy() bool { return r.withNumPy.Memory.Size > 0 }

// Blob returns the runtime as one file. It must not be changed.
func (r *Runtime) Blob() []byte { return r.blob }

// Open reads a runtime's blob, which may be a stranger's: it runs in the sandbox
// as any program does. An error reads on from the file's name.
func Open(data []byte) (*Runtime, error) { return OpenAs(blob.Hash(data), data) }

// OpenAs is Open for a blob whose hash is known.
func OpenAs(sha256 string, data []byte) (*Runtime, error) {
	parts, err := pack.UnzipRuntime(data)
	if err != nil {
		return nil, err
	}
	var a about
	if json.Unmarshal(parts[aboutFile], &a) != nil || a.Format < 1 {
		return nil, errors.New("is not a runtime: it has no valid " + aboutFile)
	} else if a.Format > runtimeFormat {
		return nil, fmt.Errorf("is a runtime in format %d, which needs a newer ludus", a.Format)
	} else if a.Language == pack.Python || a.Language == pack.JavaScript {
		a.Added = nil
	} else if !a.Language.IsAdded() || !a.Added.hasValidFactor() {
		return nil, fmt.Errorf("is a runtime for %s, which needs a newer ludus", text.Quote(string(a.Language)))
	}
	if len(parts[moduleFile]) == 0 {
		return nil, errors.New("is not a runtime: it has no " + moduleFile)
	}
	r := &Runtime{
		Language: a.Language, Title: text.Shorten(text.Printable(a.Title), 100), Hash: sha256, Added: a.Added,
		blob: data, module: parts[moduleFile], args: a.Args, env: a.Env, recipe: a.Recipe,
		launcher: sandbox.Launcher{Memory: sandbox.Snapshot{Size: a.MemorySize, Pieces: map[int64][]byte{}}, Files: map[string][]byte{}, Library: map[string][]byte{}},
		bulk:     string(parts[bulkFile]),
	}
	r.launcher.ModuleHash = blob.Hash(r.module)
	r.frame = measuredFrames[r.launcher.ModuleHash]
	r.withNumPy = r.launcher
	r.withNumPy.Memory = sandbox.Snapshot{Size: a.NumPyMemorySize, Pieces: map[int64][]byte{}}
	memories := map[string]*sandbox.Snapshot{memoryFolder: &r.launcher.Memory, numPyFolder: &r.withNumPy.Memory}
	for name, data := range parts {
		if file, isFile := strings.CutPrefix(name, filesFolder); isFile {
			r.launcher.Files[strings.TrimSuffix(file, aliasSuffix)] = data
		} else if file, isFile := strings.CutPrefix(name, libraryFolder); isFile {
			r.launcher.Library[file] = data
		} else if folder, number := path.Split(name); memories[folder] != nil {
			address, err := strconv.ParseInt(number, 10, 64)
			if err != nil || strconv.FormatInt(address, 10) != number {
				return nil, fmt.Errorf("is not a runtime: %s is not an address", text.Quote(name))
			}
			memories[folder].Pieces[address] = data
		}
	}
	if r.Added != nil {
		r.Added.SDKSource = string(r.launcher.Library[r.Added.SDK])
	}
	return r, nil
}

// aliasSuffix is dropped from a file's name, so that "ludus" can be a file and a folder at once.
const aliasSuffix = ".alias"

func assemble(a about, parts map[string][]byte) (*Runtime, error) {
	a.Format = runtimeFormat
	var err error
	if parts[aboutFile], err = json.Marshal(a); err != nil {
		return nil, err
	}
	return Open(pack.Zip(parts))
}

// sdkFiles returns an SDK's sources, by their paths within a folder of abi.
func sdkFiles(folder, extension string) (map[string][]byte, error) {
	return sourceFiles(abi.Sources, folder, extension)
}

func sourceFiles(source fs.FS, folder, extension string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if within, ok := strings.CutPrefix(name, folder+"/"); ok && err == nil && path.Ext(name) == extension {
			files[within], err = fs.ReadFile(source, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return files, pack.CleanScripts(files) // a checkout on Windows may have other line ends
}
