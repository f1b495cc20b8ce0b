package archive

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/files"
	"ludus/host/internal/wasm/pack"
)

// Bots, games, cases and runtimes are named by their hashes, which every file system can spell, unlike a bot's name.
const (
	botsDir     = "bots"
	gamesDir    = "games"
	runtimesDir = "runtimes"
	casesDir    = "cases"
)

var blobDirs = []string{botsDir, gamesDir, runtimesDir, casesDir}

// blobPaths lists where a folder may have the contents with a hash: a module, a package, a runtime, a game or a case.
func blobPaths(dir, sha256 string) map[string]string {
	return map[string]string{
		".wasm":    filepath.Join(dir, botsDir, sha256+".wasm"),
		".zip":     filepath.Join(dir, botsDir, sha256+".zip"),
		".runtime": filepath.Join(dir, runtimesDir, sha256+".runtime"),
		gamesDir:   filepath.Join(dir, gamesDir, sha256+".zip"),
		casesDir:   filepath.Join(dir, casesDir, sha256+".txt"),
	}
}

func readBlob(dir, sha256 string) ([]byte, error) {
	paths := blobPaths(dir, sha256)
	for _, kind := range []string{".wasm", ".zip", ".runtime", gamesDir, casesDir} {
		if files.Exists(paths[kind]) {
			return files.Read(paths[kind], pack.MaxRuntimeSize)
		}
	}
	return nil, fmt.Errorf("%s has no file named %s, in %s", dir, sha256, strings.Join(blobDirs, ", "))
}

// eachBlob visits a contest's bots, its own games, their cases and the runtimes that they need, each with its kind in blobPaths.
func eachBlob(c *contest.Contest, visit func(sha256, kind string, file []byte) error) error {
	seen := map[string]bool{}
	for _, g := range c.Games {
		languages := map[pack.Language]bool{} // as ScriptLanguages gives them, without reading each bot twice
		if own := g.Plugin(); own != nil {
			languages[own.Referee.Language] = true
			file, _ := own.File.Read() // it is at hand
			if err := visit(own.File.SHA256, gamesDir, file); err != nil {
				return err
			}
		}
		for _, listed := range g.Files() {
			file, err := listed.Read()
			if err != nil {
				return fmt.Errorf("%s: a case %w", g.Name(), err)
			} else if err := visit(listed.SHA256, casesDir, file); err != nil {
				return err
			}
		}
		for _, bot := range g.Entered() {
			file, err := bot.Read()
			if err != nil {
				return fmt.Errorf("%s: bot %q %w", g.Name(), bot.Name, err)
			}
			languages[contest.LanguageOf(file)] = true
			if err := visit(bot.SHA256, pack.Extension(file), file); err != nil {
				return err
			}
		}
		for _, language := range g.Runtimes.Languages() {
			runtime := g.Runtimes[language]
			if seen[runtime.SHA256] || !languages[language] {
				continue
			}
			seen[runtime.SHA256] = true
			file, err := runtime.Read()
			if err != nil {
				return fmt.Errorf("%s: the runtime for %s %w", g.Name(), language, err)
			}
			if err := visit(runtime.SHA256, ".runtime", file); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeBlobs returns the paths of all the files that the contest needs.
func writeBlobs(dir string, c *contest.Contest) (needed map[string]bool, err error) {
	needed = map[string]bool{}
	err = eachBlob(c, func(sha256, kind string, file []byte) error {
		path := blobPaths(dir, sha256)[kind]
		needed[path] = true
		if present, err := files.Read(path, pack.MaxRuntimeSize); err == nil && blob.Hash(present) == sha256 {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return files.WriteAtomically(path, file)
	})
	for _, folder := range blobDirs {
		files.SyncDir(filepath.Join(dir, folder))
	}
	return needed, err
}

// removeOtherBlobs clears away an earlier contest's bots, which the folder's owner may not mean to publish.
func removeOtherBlobs(dir string, needed map[string]bool) {
	for _, folder := range blobDirs {
		kept, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, file := range kept {
			hash, _, _ := strings.Cut(file.Name(), ".")
			if path := filepath.Join(dir, folder, file.Name()); blob.IsHash(hash) && !needed[path] && slices.Contains(slices.Collect(maps.Values(blobPaths(dir, hash))), path) {
				os.Remove(path)
			}
		}
		os.Remove(filepath.Join(dir, folder)) // if it is empty
	}
}
