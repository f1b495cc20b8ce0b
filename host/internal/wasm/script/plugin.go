package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ludus/host/internal/files"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// pluginFile describes a folder that makes an added language. docs/scripts.md has its keys.
const pluginFile = "runtime.toml"

// The range of a fuel factor.
const LeastFuelFactor, MostFuelFactor = 0.001, 100_000

// Added is what the runtime of an added language says of it. It is a stranger's word.
type Added struct {
	// FuelFactor holds in a contest that sets none.
	FuelFactor float64 `json:"fuel_factor"`
	// Comment begins one, in the editor.
	Comment string `json:"comment,omitempty"`
	// SDK is the path of a file of the library, which the editor shows, and SDKSource is what it holds.
	SDK       string `json:"sdk,omitempty"`
	SDKSource string `json:"-"`
	// Starters are by their games' names, or anyGame.
	Starters map[string]string `json:"starters,omitempty"`
}

const anyGame = "any"

// Starter returns what the editor begins with, which may be nothing.
func (a *Added) Starter(game string) string { return cmp.Or(a.Starters[game], a.Starters[anyGame]) }

func (a *Added) hasValidFactor() bool {
	return a != nil && a.FuelFactor >= LeastFuelFactor && a.FuelFactor <= MostFuelFactor
}

// AddLanguage makes a runtime of a plugin's folder, and keeps it as its language's. Nothing in the folder runs outside the sandbox.
func (s Store) AddLanguage(ctx context.Context, dir string) (*Runtime, error) {
	if filepath.Base(dir) == pluginFile {
		dir = filepath.Dir(dir)
	}
	r, err := readPlugin(dir)
	if err != nil {
		return nil, err
	} else if err := r.try(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return r, s.keep(r, addedRecipe)
}

func readPlugin(dir string) (*Runtime, error) {
	file := filepath.Join(dir, pluginFile)
	source, err := files.ReadText(file, 1<<20)
	if err != nil {
		return nil, fmt.Errorf("%w; a language is a folder with an interpreter and a %s", err, pluginFile)
	}
	// No link may lead out of a stranger's folder, since what goes into a runtime is published with results.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	p := plugin{folder: root.FS(), about: about{Added: &Added{}}, parts: map[string][]byte{}}
	if err := p.read(source); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	r, err := assemble(p.about, p.parts)
	if err != nil {
		return nil, fmt.Errorf("%s makes a runtime that %w", dir, err)
	}
	return r, nil
}

// plugin gathers a runtime's parts from a folder.
type plugin struct {
	folder fs.FS
	about  about
	parts  map[string][]byte
	size   int64
}

func (p *plugin) read(source string) error {
	top, err := tomlfile.Parse(source)
	if err != nil {
		return err
	}
	var extension, module, library, starters string
	a, get := &p.about, func(key string, target any) error { return top.Child(key).Get(target) }
	if err := cmp.Or(
		top.AllowOnly("title", "extension", "module", "args", "env", "library", "fuel_factor", "starters", "sdk", "comment"),
		top.Require("title", "extension", "module", "args", "fuel_factor"),
		get("title", &a.Title), get("extension", &extension), get("module", &module), get("args", &a.Args), get("env", &a.Env), get("library", &library),
		get("fuel_factor", &a.Added.FuelFactor), get("starters", &starters), get("sdk", &a.Added.SDK), get("comment", &a.Added.Comment),
	); err != nil {
		return err
	}
	if a.Language = pack.Language(strings.TrimPrefix(extension, ".")); !a.Language.IsAdded() {
		return top.Child("extension").Errorf("cannot be %s: it is up to 12 small letters and digits, and not that of a built-in or compiled language or of data", text.Quote(extension))
	} else if !a.Added.hasValidFactor() {
		return top.Child("fuel_factor").MustBe(fmt.Sprintf("from %v to %v", LeastFuelFactor, MostFuelFactor))
	}
	if p.parts[moduleFile], err = p.file(path.Clean(module)); err != nil {
		return top.Child("module").Errorf("%v", err)
	}
	if err := p.each(library, func(name string, data []byte) error {
		p.parts[libraryFolder+name] = data
		return nil
	}); err != nil {
		return top.Child("library").Errorf("%v", err)
	} else if a.Added.SDK != "" && p.parts[libraryFolder+a.Added.SDK] == nil {
		return top.Child("sdk").MustBe("the path of a file within the library")
	}
	a.Added.Starters = map[string]string{}
	if err := p.each(starters, func(name string, data []byte) (err error) {
		if game, isScript := strings.CutSuffix(name, "."+string(a.Language)); isScript {
			a.Added.Starters[game], err = text.Decode(data)
		}
		return err
	}); err != nil {
		return top.Child("starters").Errorf("%v", err)
	}
	return nil
}

// each visits the files in a folder, if one is named, by their paths from there.
func (p *plugin) each(folder string, visit func(name string, data []byte) error) error {
	if folder == "" {
		return nil
	}
	folder = path.Clean(folder)
	if info, err := fs.Stat(p.folder, folder); err != nil || !info.IsDir() {
		return fmt.Errorf("must name a folder within this one, and %s does not", text.Quote(folder))
	}
	return fs.WalkDir(p.folder, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || pack.IsLitter(name) {
			return err
		}
		data, err := p.file(name)
		if err != nil {
			return err
		}
		return visit(strings.TrimPrefix(name, folder+"/"), data)
	})
}

func (p *plugin) file(name string) ([]byte, error) {
	info, err := fs.Stat(p.folder, name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("needs %s, which is not a file within this folder", text.Quote(name))
	} else if p.size += info.Size(); p.size > pack.MaxRuntimeSize {
		return nil, fmt.Errorf("passes the limit of %s with %s", text.Size(pack.MaxRuntimeSize), text.Quote(name))
	}
	return fs.ReadFile(p.folder, name)
}

// try finds what would have every bot refused: a module that the sandbox does not admit, or a starter that does not start.
func (r *Runtime) try(ctx context.Context) error {
	limits := sandbox.DefaultLimits()
	limits.FuelAtStart = int64(max(1, r.Added.FuelFactor) * float64(limits.FuelAtStart))
	starter := r.Added.Starter(anyGame)
	bot := &pack.Bot{Language: r.Language, Files: map[string][]byte{r.Language.Entry(): []byte(starter)}}
	image, err := Load(ctx, bot, r, sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: limits})
	refusal, isRefused := errors.AsType[*sandbox.Refusal](err)
	switch {
	case err == nil:
		image.Close()
	case !isRefused:
		return err
	case refusal.LacksMove:
		return errors.New("the interpreter is not a WASI program: it exports no _start")
	case !strings.HasPrefix(refusal.Reason, "cannot start"):
		return fmt.Errorf("the interpreter %s", refusal.Reason)
	case starter != "": // an empty script is right to end
		return errors.New(strings.Join(append([]string{"the starter " + refusal.Reason}, refusal.Log...), "\n"))
	}
	return nil
}
