package plugin

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/files"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// Read reads a game from its folder or a zip of it. Both give the same hash.
func Read(name string) (*Plugin, error) {
	if filepath.Base(name) == manifest.FileName {
		name = filepath.Dir(name)
	}
	read := readZip
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		read = readFolder
	}
	contents, err := read(name)
	if err != nil {
		return nil, err
	}
	g, err := assemble(filepath.ToSlash(name), contents)
	if err != nil {
		return nil, err
	}
	// A folder may hold what a zip may not, and the game must be able to travel.
	file, _ := g.File.Read() // it is at hand
	if _, err := pack.Unzip(file); err != nil {
		return nil, fmt.Errorf("%s %w", text.Printable(name), err)
	}
	return g, nil
}

func readZip(name string) (map[string][]byte, error) {
	file, err := files.Read(name, pack.MaxSize)
	if err != nil {
		return nil, err
	} else if pack.Extension(file) != ".zip" {
		return nil, fmt.Errorf("%s is not a game; give its folder, or a zip of that", text.Printable(name))
	}
	contents, err := pack.Unzip(file)
	if err != nil {
		return nil, fmt.Errorf("%s %w", text.Printable(name), err)
	}
	return contents, nil
}

func readFolder(dir string) (map[string][]byte, error) {
	contents, room := map[string][]byte{}, int64(pack.MaxUnpacked)
	return contents, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.HasPrefix(path.Base(name), ".") || pack.IsLitter(name)
		switch isModule := !strings.Contains(name, "/") && (path.Ext(name) == ".py" || path.Ext(name) == ".js"); {
		case err != nil:
			return fmt.Errorf("%s: %w", text.Printable(dir), err)
		case entry.IsDir() && (isHidden || !mayHoldParts(name)):
			return fs.SkipDir
		case entry.IsDir(), isHidden, !isModule && !isPart(name):
			return nil
		}
		file, err := files.Read(filepath.Join(dir, name), pack.MaxUnpacked)
		if room -= int64(len(file)); err == nil && (room < 0 || len(contents) == pack.MaxFiles) {
			err = fmt.Errorf("%s holds more than a game may: %d files, and %s", text.Printable(dir), pack.MaxFiles, text.Size(pack.MaxUnpacked))
		}
		contents[norm.NFC.String(name)] = file
		return err
	})
}

func mayHoldParts(dir string) bool {
	return dir == "." || strings.HasPrefix(dir+"/", filesFolder) || dir+"/" == botsFolder || path.Dir(dir)+"/" == botsFolder
}
