package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/files"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// DirVariable names the environment variable that moves the user's runtimes.
const DirVariable = "LUDUS_RUNTIME_DIR"

// A runtime's file is named LANGUAGE-RECIPE-HASH.runtime. One that came with a contest has
// foreignRecipe there, so that it is found only by its hash, whatever it claims to be.
const (
	extension     = ".runtime"
	foreignRecipe = "guest"
	addedRecipe   = "added" // that of an added language's own
)

// Store is the runtimes on this machine. JavaScript's is always there.
type Store struct {
	// Dirs are searched in order. Only the first is written to.
	Dirs []string
}

// DefaultStore is the user's folder, and then the folder "runtimes" beside this program.
func DefaultStore() Store {
	own := os.Getenv(DirVariable)
	if cache, err := os.UserCacheDir(); own == "" && err == nil {
		own = filepath.Join(cache, "ludus", "runtimes")
	}
	s := Store{Dirs: []string{own}}
	if program, err := os.Executable(); err == nil {
		if target, err := filepath.EvalSymlinks(program); err == nil {
			s.Dirs = append(s.Dirs, filepath.Join(filepath.Dir(target), "runtimes"))
		}
	}
	return s
}

// Missing is the error for a runtime that a Store does not have. One of its fields is set.
type Missing struct {
	Language pack.Language
	Hash     string
}

func (m *Missing) Error() string {
	if m.Hash != "" {
		return fmt.Sprintf("the runtime %s is not installed; run: ludus runtime install python, "+
			"and name the contest's own runtime file if it is from another release", text.Shorten(text.Printable(m.Hash), 64))
	} else if m.Language.IsAdded() {
		return fmt.Sprintf("no runtime for %[1]s has been added; run: ludus runtime add DIR, or: ludus runtime install %[1]s --server URL", m.Language)
	}
	return fmt.Sprintf("the runtime for %[1]s is not installed; run: ludus runtime install %[1]s", m.Language)
}

// Default returns this release's runtime for a language: Python's full one if that is installed. Reading
// it takes some milliseconds and 70 MiB, so keep it for all the bots that need it.
func (s Store) Default(ctx context.Context, language pack.Language) (*Runtime, error) {
	if language == pack.JavaScript {
		return javaScript()
	} else if language.IsAdded() {
		if r := s.find(prefixOf(language, addedRecipe), extension); r != nil && r.Language == language {
			return r, nil
		}
		return nil, &Missing{Language: language}
	} else if language != pack.Python {
		return nil, unknownLanguage(language)
	}
	r, err := s.python(ctx, full)
	if errors.As(err, new(*Missing)) {
		return s.QuickPython(ctx)
	}
	return r, err
}

// AddedLanguages returns those that this machine has, in order.
func (s Store) AddedLanguages() (languages []pack.Language) {
	for _, dir := range s.Dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read has no runtimes
		for _, entry := range entries {
			name, _, isAdded := strings.Cut(entry.Name(), prefixOf("", addedRecipe))
			if isAdded && pack.Language(name).IsAdded() && strings.HasSuffix(entry.Name(), extension) {
				languages = append(languages, pack.Language(name))
			}
		}
	}
	slices.Sort(languages)
	return slices.Compact(languages)
}

// RemoveLanguage undoes AddLanguage. Result folders and served contests keep their own copies.
func (s Store) RemoveLanguage(language pack.Language) error {
	if !slices.Contains(Store{Dirs: s.Dirs[:1]}.AddedLanguages(), language) {
		return fmt.Errorf("%s is not a language that you have added", text.Quote(string(language)))
	}
	entries, err := os.ReadDir(s.Dirs[0])
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), string(language)+"-") && strings.HasSuffix(entry.Name(), extension) {
			err = errors.Join(err, os.Remove(filepath.Join(s.Dirs[0], entry.Name())))
		}
	}
	return err
}

// QuickPython returns the runtime that is made from npm's build, even if the full one is installed.
func (s Store) QuickPython(ctx context.Context) (*Runtime, error) { return s.python(ctx, quick) }

func (s Store) python(ctx context.Context, kind pythonKind) (*Runtime, error) {
	recipe, err := kind.recipe()
	if err != nil {
		return nil, err
	}
	if r := s.find(prefixOf(pack.Python, recipe), extension); r != nil {
		return r, nil
	}
	for _, dir := range s.Dirs {
		if build := filepath.Join(dir, string(kind)); dir != "" && files.Exists(build) {
			return s.Install(ctx, pack.Python, build)
		}
	}
	return nil, &Missing{Language: pack.Python}
}

func unknownLanguage(language pack.Language) error {
	return fmt.Errorf("there is no runtime for %s; there are %s and %s, and 'ludus runtime add' makes others", text.Quote(string(language)), pack.Python, pack.JavaScript)
}

// Find returns the runtime with this hash.
func (s Store) Find(hash string) (*Runtime, error) {
	if r := s.find("", "-"+hash+extension); r != nil && r.Hash == hash {
		return r, nil
	}
	if r, err := javaScript(); err != nil || r.Hash == hash {
		return r, err
	}
	return nil, &Missing{Hash: hash}
}

// find passes over damaged files, which installing again replaces.
func (s Store) find(prefix, suffix string) *Runtime {
	for _, dir := range s.Dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read has no runtimes
		for _, entry := range entries {
			name := entry.Name()
			if !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, suffix) {
				continue
			}
			data, err := files.Read(filepath.Join(dir, name), pack.MaxRuntimeSize)
			if err != nil {
				continue
			}
			if r, err := Open(data); err == nil && strings.HasSuffix(name, r.Hash+extension) {
				return r
			}
		}
	}
	return nil
}

// Add keeps a runtime that came with a contest, for Find. It never becomes a Default.
func (s Store) Add(r *Runtime) error { return s.keep(r, foreignRecipe) }

// keep makes a runtime the only one under its recipe. An earlier one stays, as a foreign one.
func (s Store) keep(r *Runtime, recipe string) error {
	prefix, foreign := prefixOf(r.Language, recipe), prefixOf(r.Language, foreignRecipe)
	if err := s.write(prefix+r.Hash+extension, r.blob); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.Dirs[0])
	for _, entry := range entries {
		if rest, rival := strings.CutPrefix(entry.Name(), prefix); rival && rest != r.Hash+extension && strings.HasSuffix(rest, extension) {
			err = errors.Join(err, os.Rename(filepath.Join(s.Dirs[0], entry.Name()), filepath.Join(s.Dirs[0], foreign+rest)))
		}
	}
	return err
}

func prefixOf(language pack.Language, recipe string) string {
	return fmt.Sprintf("%s-%s-", language, recipe)
}

func (s Store) write(name string, data []byte) error {
	if len(s.Dirs) == 0 || s.Dirs[0] == "" {
		return fmt.Errorf("there is no folder for runtimes; set %s", DirVariable)
	}
	err := os.MkdirAll(s.Dirs[0], 0o755)
	if err == nil {
		err = files.WriteAtomically(filepath.Join(s.Dirs[0], name), data)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the runtime (%s names another folder): %w", DirVariable, err)
	}
	return nil
}
