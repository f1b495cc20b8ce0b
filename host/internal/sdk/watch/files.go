// Package watch serves "ludus play --watch": Sources.Repeat does some work again whenever
// a file is saved, and a Page shows the latest match to a browser on this machine.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"ludus/host/internal/files"
	"ludus/host/internal/wasm/pack"
)

// settle is how long saving must pause before the work begins, since an editor saves in several steps.
const settle = 100 * time.Millisecond

var (
	// What tools write into a project, as patterns of names.
	generated = []string{".*", "*~", "#*#", "4913", "target", "node_modules", "zig-out", "zig-cache"}
	// foreignFolders are files that mark a virtual environment or a contest's results.
	foreignFolders = []string{"pyvenv.cfg", "contest.json"}
)

// Sources are the files that some work depends on. The zero value has none.
type Sources struct {
	files, folders, outputs []string // absolute paths
	families                []string // each a file's folder and extension
	streams                 []fs.FileInfo
}

// Add adds a file, which need not exist yet, or all that is in a folder.
func (s *Sources) Add(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		s.folders = append(s.folders, resolve(path))
	} else {
		s.files = append(s.files, resolve(path))
	}
}

// AddFamily adds a file, and those beside it that have its extension, as a script's modules do.
func (s *Sources) AddFamily(path string) {
	if s.Add(path); filepath.Ext(path) != "" {
		s.families = append(s.families, familyOf(resolve(path)))
	}
}

func familyOf(path string) string { return filepath.Join(filepath.Dir(path), "*"+filepath.Ext(path)) }

// Ignore leaves out a file that the work itself writes.
func (s *Sources) Ignore(path string) { s.outputs = append(s.outputs, resolve(path)) }

// IgnoreStream leaves out the file, if any, that a stream is redirected to.
func (s *Sources) IgnoreStream(stream *os.File) {
	if info, err := stream.Stat(); err == nil {
		s.streams = append(s.streams, info)
	}
}

// IsEmpty reports whether there is nothing to watch.
func (s *Sources) IsEmpty() bool { return len(s.files)+len(s.folders) == 0 }

// resolve gives a path the one spelling that events have, with links followed as far as it exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path) // fails only if the working folder is gone, and then so does the watch
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// Repeat calls work, and again after every change, until ctx ends. A change cancels the work that is under way.
func (s *Sources) Repeat(ctx context.Context, work func(context.Context)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	for {
		if err := s.register(watcher); err != nil {
			return err
		}
		round, cancel := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			work(round)
		}()
		err := s.awaitChange(ctx, watcher)
		cancel()
		if <-done; ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// register watches folders and not files, because many editors save by replacing a file.
func (s *Sources) register(watcher *fsnotify.Watcher) error {
	var dirs []string
	for _, file := range s.files {
		dirs = append(dirs, filepath.Dir(file))
	}
	for _, folder := range s.folders {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil // the build will say what it cannot read
			} else if path != folder && isGenerated(path) {
				return fs.SkipDir
			}
			dirs = append(dirs, path)
			return nil
		})
	}
	for _, dir := range dirs {
		if err := watcher.Add(dir); err != nil {
			return fmt.Errorf("cannot watch the folder %s: %w", dir, err)
		}
	}
	return nil
}

func isGenerated(path string) bool {
	name := filepath.Base(path)
	return pack.IsLitter(name) ||
		slices.ContainsFunc(generated, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, name) // the patterns are valid
			return matched
		}) ||
		slices.ContainsFunc(foreignFolders, func(mark string) bool { return files.Exists(filepath.Join(path, mark)) })
}

func (s *Sources) awaitChange(ctx context.Context, watcher *fsnotify.Watcher) error {
	var settled <-chan time.Time
	for {
		select {
		case event := <-watcher.Events:
			if event.Op != fsnotify.Chmod && s.includes(event.Name) {
				settled = time.After(settle)
			}
		case err := <-watcher.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
			settled = time.After(settle)
		case <-settled:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Sources) includes(path string) bool {
	if slices.Contains(s.outputs, path) {
		return false
	} else if slices.Contains(s.files, path) {
		return true
	}
	if info, err := os.Stat(path); err == nil && slices.ContainsFunc(s.streams, func(stream fs.FileInfo) bool { return os.SameFile(stream, info) }) {
		return false
	}
	inside := func(folder string) bool { return strings.HasPrefix(path, folder+string(filepath.Separator)) }
	return !isGenerated(path) && (slices.Contains(s.families, familyOf(path)) || slices.ContainsFunc(s.folders, inside))
}
