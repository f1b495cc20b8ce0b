package sdk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"ludus/abi"
	"ludus/bots/starters"
)

// plainName matches names that need no quoting in a project's README and scripts.
var plainName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.-]*$`)

// New writes a self-contained project for a built-in game into dir, which must
// be new, empty, or an empty Git repository.
func New(dir string, language Language, game string) error {
	p := project{Language: language, Game: game, GameFlag: game, Stack: smallStack}
	return p.write(dir, p.builtInFiles)
}

func (p *project) write(dir string, list func() (fileSet, error)) error {
	name, err := botName(dir)
	if err != nil {
		return err
	}
	if !plainName.MatchString(name) {
		return fmt.Errorf("%q cannot name a bot: use letters, digits, '_', '-' and '.', and begin with a letter or digit", name)
	}
	p.Name = name
	files, err := list()
	if err != nil {
		return err
	}
	if err := requireEmpty(dir); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err := createFile(filepath.Join(dir, filepath.FromSlash(file)), files[file]); err != nil {
			return err
		}
	}
	return nil
}

// botName returns the name of the bot that dir holds: the folder's own, also when dir is ".".
func botName(dir string) (string, error) {
	if dir == "" {
		return "", errors.New(`the folder's name is empty; the current folder is "."`)
	}
	absolute, err := filepath.Abs(dir)
	return filepath.Base(absolute), err
}

func requireEmpty(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and a new project overwrites nothing: choose another name", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return fmt.Errorf("%s already holds %q, and a new project overwrites nothing: choose a new or empty folder", dir, entry.Name())
		}
	}
	return nil
}

func createFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// project is what the starters' templates see.
type project struct {
	Name      string
	Language  Language
	Game      string
	GameFlag  string // what --game takes, in the project's folder
	Server    string // the address of the contest that it is for, if there is one
	Messages  string // the generated file that declares a plugin's messages
	GameTitle string // set only in a game's own project
	Stack     int    // in bytes, where the build file sets it
}

// smallStack keeps a bot's memory small, and so quick to reset.
const smallStack = 64 << 10

// fileSet holds files' contents by their slash-separated paths.
type fileSet map[string][]byte

func (p *project) builtInFiles() (fileSet, error) {
	strategy := path.Join(p.Language.Name, p.Game)
	if _, err := fs.Stat(starters.Files, strategy); err != nil {
		return nil, fmt.Errorf("there is no %s starter for %s", p.Language.Title, p.Game)
	}
	files, err := p.commonFiles()
	return files, errors.Join(err, files.add(starters.Files, strategy, "."))
}

// commonFiles returns the README, the build files and the SDK.
func (p *project) commonFiles() (fileSet, error) {
	sources := fileSet{}
	errs := []error{
		sources.add(starters.Files, "README.md.tmpl", "README.md.tmpl"),
		sources.add(starters.Files, path.Join(p.Language.Name, "project"), "."),
	}
	for from, to := range p.Language.sdk {
		errs = append(errs, sources.add(abi.Sources, from, path.Join("ludus", to)))
	}
	files := fileSet{}
	return files, errors.Join(append(errs, p.renderInto(files, sources))...)
}

// renderInto copies sources to files, and fills in those that are templates.
func (p *project) renderInto(files, sources fileSet) error {
	var errs []error
	for name, content := range sources {
		name, isTemplate := strings.CutSuffix(name, ".tmpl")
		if isTemplate {
			var err error
			content, err = p.render(string(content))
			errs = append(errs, err)
		}
		files[name] = content
	}
	return errors.Join(errs...)
}

// add copies a file or a folder, without its tests.
func (s fileSet) add(source fs.FS, from, to string) error {
	return fs.WalkDir(source, from, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		s[path.Join(to, strings.TrimPrefix(name, from))], err = fs.ReadFile(source, name)
		return err
	})
}

func (p *project) render(source string) ([]byte, error) {
	t, err := template.ParseFS(starters.Files, path.Join(p.Language.Name, "by-hand.md.tmpl"))
	if err != nil {
		return nil, err
	}
	if t, err = t.New("file").Parse(source); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}
