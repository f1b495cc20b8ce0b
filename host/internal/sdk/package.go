package sdk

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// What a script's project holds that its bot does not need, as patterns of names.
var (
	unneededAnywhere = []string{"node_modules", "*.pyc", "*~", "test_*.py", "*_test.py", "conftest.py", "*.test.js", "*.test.mjs", "*.test.ts"}
	unneededAtTop    = []string{
		"ludus", "test", "tests", "README.md", "package.json", "package-lock.json", "jsconfig.json", "tsconfig.json", "pyproject.toml",
		"*.zip", "*.wasm", "*.html", "contest.toml", // earlier builds, and what goes with trying them
	}
	// unneededFolders are files that mark a virtual environment or a contest's results.
	unneededFolders = []string{"pyvenv.cfg", "contest.json"}
)

// packScript is a script's compiler: it zips the project.
func packScript(_ context.Context, j *job) error {
	b := bundle{dir: j.dir, files: fileSet{}}
	if err := b.add(".", b.isUnneeded); err != nil {
		return err
	}
	if b.files[typeScriptEntry] != nil {
		fmt.Fprintf(j.messages, "Note: the bot is %s as it stands. To have %s built in its place, remove it.\n", j.language.Strategy, typeScriptEntry)
	}
	return b.write(j)
}

// packModule zips the module that a job has compiled, and makes that zip the job's output.
func packModule(j *job) error {
	module, err := os.ReadFile(j.output)
	if err != nil {
		return err
	}
	j.output = strings.TrimSuffix(j.output, moduleExtension) + packageExtension
	b := bundle{dir: j.dir, files: fileSet{pack.Language("").Entry(): module}, size: int64(len(module))}
	return b.write(j)
}

// bundle gathers a package's files from a project.
type bundle struct {
	dir   string
	files fileSet
	size  int64
}

// write adds the files that the author asked for, and tells all that went in.
func (b *bundle) write(j *job) error {
	for _, name := range j.with {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s is not inside the bot's folder; give its path from there", text.Quote(name))
		}
		if err := b.add(path.Clean(filepath.ToSlash(name)), isHidden); err != nil {
			return err
		}
	}
	blob, err := pack.Canonical(j.output, pack.Zip(b.files))
	if err != nil {
		return fmt.Errorf("the package %w", err)
	}
	b.tell(j.messages)
	return os.WriteFile(j.output, blob, 0o666)
}

// add takes a file, or all that is in a folder except what is to be left out.
func (b *bundle) add(root string, leaveOut func(name string) bool) error {
	return fs.WalkDir(os.DirFS(b.dir), root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case os.IsNotExist(err):
			return fmt.Errorf("there is no %s in the bot's folder", text.Quote(name))
		case err != nil:
			return err
		case name != root && leaveOut(name):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir() || b.files[name] != nil:
			return nil
		}
		return b.read(name)
	})
}

// read follows a link to a file, so that projects can share one.
func (b *bundle) read(name string) error {
	file := filepath.Join(b.dir, filepath.FromSlash(name))
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	const advice = "move what the bot does not need out of its folder, or begin its name with a dot"
	switch b.size += info.Size(); {
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is neither a file nor a link to one; %s", text.Quote(name), advice)
	case b.size > pack.MaxUnpacked:
		return fmt.Errorf("with %s the package is over %s, which is the limit; %s", text.Quote(name), text.Size(pack.MaxUnpacked), advice)
	case len(b.files) == pack.MaxFiles:
		return fmt.Errorf("with %s the package has over %d files, which is the limit; %s", text.Quote(name), pack.MaxFiles, advice)
	}
	b.files[name], err = os.ReadFile(file)
	return err
}

func isHidden(name string) bool {
	return strings.HasPrefix(path.Base(name), ".") || pack.IsLitter(name)
}

func (b *bundle) isUnneeded(name string) bool {
	matches := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name) // the patterns are valid, and * stops at a slash
			return matched
		})
	}
	return isHidden(name) || matches(unneededAtTop, name) || matches(unneededAnywhere, path.Base(name)) ||
		slices.ContainsFunc(unneededFolders, func(mark string) bool {
			_, err := os.Stat(filepath.Join(b.dir, filepath.FromSlash(name), mark))
			return err == nil
		})
}

// tell lists the package's files, since others will get them.
func (b *bundle) tell(messages io.Writer) {
	const mostShown = 20
	names := slices.Sorted(maps.Keys(b.files))
	list := strings.Join(names[:min(len(names), mostShown)], ", ")
	if len(names) > mostShown {
		list += fmt.Sprintf(" and %d more", len(names)-mostShown)
	}
	fmt.Fprintf(messages, "Packed %s.\n", text.Printable(list))
}
