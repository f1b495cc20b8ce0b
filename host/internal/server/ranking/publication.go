package ranking

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/files"
)

// finalName is the result folder's name, in the data folder and in the archive.
const finalName = "final"

// FinalDir returns the final's result folder. It holds secrets until Status has a Reveal.
func (r *Ranker) FinalDir() string { return filepath.Join(r.Store.Dir(), finalName) }

// FinalArchive returns the path of the zip archive of FinalDir.
func (r *Ranker) FinalArchive() string { return r.FinalDir() + ".zip" }

func (r *Ranker) hasPublication() bool {
	for _, file := range []string{r.FinalArchive(), filepath.Join(r.FinalDir(), commitment.RevealFile)} {
		if _, err := os.Stat(file); err != nil {
			return false
		}
	}
	return true
}

// writePublication adds the reveal to the finished result folder, and packs it.
func (r *Ranker) writePublication(reveal commitment.Reveal) error {
	for name, data := range reveal.Files() {
		if err := files.WriteAtomically(filepath.Join(r.FinalDir(), name), data); err != nil {
			return err
		}
	}
	return files.StreamAtomically(r.FinalArchive(), func(w io.Writer) error { return pack(w, os.DirFS(r.FinalDir())) })
}

// pack writes a zip archive that has no time in it, so that equal finals give equal archives.
func pack(w io.Writer, folder fs.FS) error {
	zipped := zip.NewWriter(w)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		member, err := zipped.Create(path.Join(finalName, name))
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	})
	if err != nil {
		return err
	}
	return zipped.Close()
}
