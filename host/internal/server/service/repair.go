package service

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/files"
	"ludus/host/internal/server/store"
)

// archiveFolder is the result folder's name in every round's archive.
const archiveFolder = "final"

type wholeCopy struct {
	info   fs.FileInfo
	sha256 string
}

// repair writes again each file of the published final that is missing or damaged.
func (r *Round) repair() error {
	if p := r.publication(); p != nil {
		return r.writeCopies(p)
	} else if preview := r.preview.Load(); preview != nil {
		return preview.repair()
	}
	return nil
}

func (r *Round) writeCopies(p *publication) (err error) {
	for _, file := range p.files {
		_, failed := r.keep(p, filepath.Join(r.dir(), filepath.FromSlash(file.Name)), file.SHA256, func(w io.Writer) error { return write(w, file.Blob) })
		err = errors.Join(err, failed)
	}
	_, failed := r.keep(p, r.dir()+".zip", "", func(w io.Writer) error { return writeZip(w, p.files) })
	return errors.Join(err, failed)
}

// keep makes the file at a path hold what contents writes, and returns its hash. Giving the hash saves working it out.
func (r *Round) keep(p *publication, path, wanted string, contents func(io.Writer) error) (_ string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	known, checked := p.whole[path]
	info, missing := os.Stat(path)
	if checked && missing == nil && os.SameFile(info, known.info) && info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known.sha256, nil
	}
	if wanted == "" {
		if wanted, err = hashOf(contents); err != nil {
			return "", err
		}
	}
	if found, _ := hashOf(fileAt(path)); found != wanted { // one that cannot be read is damaged too
		if err := replace(path, contents); err != nil {
			return "", err
		}
		if checked || missing == nil {
			r.log.Warn("a file of a published final was damaged or lost, and has been repaired", "file", path)
		}
		if info, err = os.Stat(path); err != nil {
			return "", err
		}
	}
	p.whole[path] = wholeCopy{info, wanted}
	return wanted, nil
}

func replace(path string, contents func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		os.Remove(path) // if it is empty; otherwise the next step says what is in the way
	}
	return files.StreamAtomically(path, contents)
}

func fileAt(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

func hashOf(contents func(io.Writer) error) (string, error) {
	hash := sha256.New()
	if err := contents(hash); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

func write(w io.Writer, contents blob.Blob) error {
	data, err := contents.Read()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// writeZip writes a zip archive that has no time in it, so that equal finals give equal archives.
func writeZip(w io.Writer, members []store.PublishedFile) error {
	zipped := zip.NewWriter(w)
	for _, file := range members {
		member, err := zipped.Create(path.Join(archiveFolder, file.Name))
		if err == nil {
			err = write(member, file.Blob)
		}
		if err != nil {
			return err
		}
	}
	return zipped.Close()
}

// Archive is an open zip of what anyone may have of a final.
type Archive struct {
	*os.File
	SHA256 string
}

// OpenArchive returns the final's zip, without the entrants' bots while they are withheld, or a denial.
func (r *Round) OpenArchive() (Archive, error) {
	p, shown, withheld, err := r.public()
	if err != nil {
		return Archive{}, err
	}
	path := r.dir() + ".zip"
	if withheld {
		path = r.dir() + "-without-code.zip"
		shown = append(shown, store.PublishedFile{Name: commitment.WithheldFile, Blob: blob.Of([]byte(commitment.WithheldNote))})
	}
	var opened Archive
	if opened.SHA256, err = r.keep(p, path, "", func(w io.Writer) error { return writeZip(w, shown) }); err == nil {
		opened.File, err = os.Open(path)
	}
	return opened, err
}
