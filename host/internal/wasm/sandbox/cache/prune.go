package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// maxBytes is where the entries that were used longest ago are removed.
	maxBytes = 4 << 30
	// Finding them means walking the whole cache, so that is done once for each pruneEvery bytes added.
	pruneEvery = maxBytes / 16

	// growthFile has a byte for each growthUnit added since then. Any number of processes can append to it at once.
	growthFile = "growth"
	growthUnit = 64 << 10
)

// noteGrowth counts a new entry, and prunes the cache if it is time to.
func noteGrowth(root string, size int64) {
	file, err := os.OpenFile(filepath.Join(root, growthFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	_, _ = file.Write(make([]byte, size/growthUnit+1)) // the count need not be exact
	info, err := file.Stat()
	_ = file.Close()
	if err == nil && info.Size() >= pruneEvery/growthUnit && os.Remove(file.Name()) == nil {
		prune(root, maxBytes-pruneEvery)
	}
}

// prune removes the oldest folders until the rest fit. It does what it can: a cache that is too large still works.
func prune(root string, limit int64) {
	type folder struct {
		path string
		used time.Time
		size int64
	}
	var folders []folder
	_ = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || path == root:
		case filepath.Dir(path) == root:
			folders = append(folders, folder{path, info.ModTime(), info.Size()})
		case len(folders) > 0:
			last := &folders[len(folders)-1]
			if last.size += info.Size(); info.Name() == sealFile {
				last.used = info.ModTime()
			}
		}
		return nil
	})
	slices.SortFunc(folders, func(a, b folder) int { return b.used.Compare(a.used) })
	for _, f := range folders {
		if limit -= f.size; limit < 0 {
			_ = os.RemoveAll(f.path)
		}
	}
}
