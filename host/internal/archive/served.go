package archive

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/play"
)

// DatabaseFile marks a server's data folder.
const DatabaseFile = "ludus.db"

var finalName = regexp.MustCompile(`(?i)^final(-\d+)?$`)

// isServersFinal reports whether a path leads, by any way, to where a server keeps a round's final, or into it.
func isServersFinal(dir string) bool {
	dir, _ = filepath.Abs(dir) // without a working folder, nothing can be written either
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			resolved = dir
		}
		if finalName.MatchString(filepath.Base(resolved)) && files.Exists(filepath.Join(filepath.Dir(resolved), DatabaseFile)) {
			return true
		}
	}
	return false
}

// keepUnchangedGames makes another contest's checkpoint into this one's, with the blocks of the games that both play alike.
func keepUnchangedGames(path string, c *stored.Contest) error {
	old, err := openCheckpoint(path)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to keep
	}
	defer old.file.Close()
	if len(Changes(old.contest, "", c, "")) == 0 {
		return nil
	}
	header, err := headerLine(c)
	if err != nil {
		return err
	}
	next := checkpoint{salt: saltOf(header)}
	return files.StreamAtomically(path, func(w io.Writer) error {
		defer old.file.Close() // Windows replaces no open file
		_, err := w.Write(header)
		for _, g := range c.Games {
			if err != nil || len(Changes(onlyGame(old.contest, g.Game), "", onlyGame(c, g.Game), "")) > 0 {
				continue
			}
			err = old.Restore(g.Game, func(block *play.Block) error {
				line, err := next.line(block)
				if err == nil {
					_, err = w.Write(line)
				}
				return err
			})
		}
		return err
	})
}

func onlyGame(c *stored.Contest, name string) *stored.Contest {
	only := *c
	only.Games = slices.DeleteFunc(slices.Clone(c.Games), func(g stored.Division) bool { return g.Game != name })
	return &only
}
