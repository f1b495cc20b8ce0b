package archive

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/files"
	"ludus/host/internal/wasm/pack"
)

// Bots and runtimes are named by their hashes, which every file system can spell, unlike a bot's name.
const (
	botsDir     = "bots"
	runtimesDir = "runtimes"
)

// blobPaths lists where a folder may have the contents with a hash: a module, a package or a runtime.
func blobPaths(dir, sha256 string) map[string]string {
	return map[string]string{
		".wasm":    filepath.Join(dir, botsDir, sha256+".wasm"),
		".zip":     filepath.Join(dir, botsDir, sha256+".zip"),
		".runtime": filepath.Join(dir, runtimesDir, sha256+".runtime"),
	}
}

func readBlob(dir, sha256 string) ([]byte, error) {
	paths := blobPaths(dir, sha256)
	for _, kind := range []string{".wasm", ".zip", ".runtime"} {
		if files.Exists(paths[kind]) {
			return files.Read(paths[kind], pack.MaxSize)
		}
	}
	return nil, fmt.Errorf("%s has no file named %s, in %s or %s", dir, sha256, botsDir, runtimesDir)
}

// eachBlob visits a contest's bots, and the runtimes that they need, each with its file and that file's extension.
func eachBlob(c *contest.Contest, visit func(sha256, extension string, file []byte) error) error {
	seen := map[string]bool{}
	for _, g := range c.Games {
		for _, bot := range g.Entered() {
			file, err := bot.Read()
			if err != nil {
				return fmt.Errorf("%s: bot %q %w", g.Name(), bot.Name, err)
			}
			if err := visit(bot.SHA256, pack.Extension(file), file); err != nil {
				return err
			}
			language := contest.LanguageOf(file)
			if runtime, needed := g.Runtimes[language]; needed && !seen[runtime.SHA256] {
				seen[runtime.SHA256] = true
				if file, err = runtime.Read(); err != nil {
					return fmt.Errorf("%s: the runtime for %s %w", g.Name(), language, err)
				}
				if err := visit(runtime.SHA256, ".runtime", file); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// writeBlobs returns the paths of all the files that the contest needs.
func writeBlobs(dir string, c *contest.Contest) (needed map[string]bool, err error) {
	needed = map[string]bool{}
	err = eachBlob(c, func(sha256, extension string, file []byte) error {
		path := blobPaths(dir, sha256)[extension]
		needed[path] = true
		if present, err := files.Read(path, pack.MaxSize); err == nil && blob.Hash(present) == sha256 {
			return nil
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return files.WriteAtomically(path, file)
	})
	files.SyncDir(filepath.Join(dir, botsDir))
	files.SyncDir(filepath.Join(dir, runtimesDir))
	return needed, err
}

// removeOtherBlobs clears away an earlier contest's bots, which the folder's owner may not mean to publish.
func removeOtherBlobs(dir string, needed map[string]bool) {
	for _, folder := range []string{botsDir, runtimesDir} {
		kept, _ := os.ReadDir(filepath.Join(dir, folder))
		for _, file := range kept {
			hash, _, _ := strings.Cut(file.Name(), ".")
			if path := blobPaths(dir, hash)[filepath.Ext(file.Name())]; blob.IsHash(hash) && !needed[path] {
				os.Remove(path)
			}
		}
	}
	os.Remove(filepath.Join(dir, runtimesDir)) // if it is empty
}
