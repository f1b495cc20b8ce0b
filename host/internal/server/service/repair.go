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
	"sync"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/files"
	"ludus/host/internal/server/store"
)

// archiveFolder is the result folder's name in every round's archive.
const archiveFolder = "final"

// zipLife is how long an old round's archive stays after its last download. Each has a copy of the runtimes.
const zipLife = time.Hour

// wholeCopies remembers the files that were found whole, so that only a changed one is read again.
type wholeCopies struct {
	mu     sync.Mutex
	byPath map[string]wholeCopy
}

type wholeCopy struct {
	info   fs.FileInfo
	sha256 string
}

// recall returns a file's hash, if it has not changed since it was noted.
func (w *wholeCopies) recall(path string) (sha256 string) {
	known := w.byPath[path]
	if info, err := os.Stat(path); err == nil && known.info != nil && os.SameFile(info, known.info) && info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known.sha256
	}
	return ""
}

func (w *wholeCopies) note(path, sha256 string) error {
	info, err := os.Stat(path)
	if w.byPath == nil {
		w.byPath = map[string]wholeCopy{}
	}
	w.byPath[path] = wholeCopy{info, sha256}
	return err
}

// link makes path one more name of an earlier final's file, and reports whether it is. It is not if that file is damaged, or the disk has no links.
func (w *wholeCopies) link(earlier, path, sha256 string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.recall(earlier) != sha256 {
		if found, _ := hashOf(fileAt(earlier)); found != sha256 || w.note(earlier, sha256) != nil {
			return false
		}
	}
	if info, err := os.Stat(path); err == nil && os.SameFile(info, w.byPath[earlier].info) {
		return true
	}
	draft := path + ".link"
	os.Remove(draft) // which a kill may have left
	defer os.Remove(draft)
	return os.MkdirAll(filepath.Dir(path), 0o777) == nil && os.Link(earlier, draft) == nil && os.Rename(draft, path) == nil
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
		in := func(round int) string { return filepath.Join(r.store.FinalDir(round), filepath.FromSlash(file.Name)) }
		wanted := copyOf{path: in(r.Opening.Round), sha256: file.SHA256, contents: func(w io.Writer) error { return write(w, file.Blob) }}
		if file.FirstRound < r.Opening.Round && path.Dir(file.Name) != "." {
			wanted.earlier = in(file.FirstRound)
		}
		_, failed := r.keep(p, wanted)
		err = errors.Join(err, failed)
	}
	later, failed := r.store.InRound(r.Opening.Round + 1).Phase()
	if failed != nil || !later.Published() {
		_, failed = r.keep(p, copyOf{path: r.dir() + ".zip", contents: func(w io.Writer) error { return writeZip(w, p.files) }})
	} else if time.Since(time.Unix(p.zipped.Load(), 0)) > zipLife {
		_, _ = os.Remove(r.dir()+".zip"), os.Remove(r.dir()+withoutCode) // they may not be there
	}
	return errors.Join(err, failed)
}

const withoutCode = "-without-code.zip"

// copyOf says what a file must hold. Giving the hash saves working it out, and earlier may name a file to share.
type copyOf struct {
	path, sha256, earlier string
	contents              func(io.Writer) error
}

// keep makes a file whole, and returns its hash.
func (r *Round) keep(p *publication, c copyOf) (_ string, err error) {
	p.copies.mu.Lock()
	defer p.copies.mu.Unlock()
	if known := p.copies.recall(c.path); known != "" {
		return known, nil
	} else if c.earlier != "" && r.service.shared.link(c.earlier, c.path, c.sha256) {
		return c.sha256, p.copies.note(c.path, c.sha256)
	}
	found, missing := hashOf(fileAt(c.path)) // one that cannot be read is damaged too
	if c.sha256 == "" && missing == nil {
		if c.sha256, err = hashOf(c.contents); err != nil {
			return "", err
		}
	}
	if missing != nil || found != c.sha256 {
		if _, checked := p.copies.byPath[c.path]; checked && c.sha256 != "" || files.Exists(c.path) {
			r.log.Warn("a file of a published final was damaged or lost, and has been repaired", "file", c.path)
		}
		if err := replace(c.path, c.contents); err != nil {
			return "", err
		} else if found, err = hashOf(fileAt(c.path)); err != nil {
			return "", err
		}
	}
	return found, p.copies.note(c.path, found)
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
		path = r.dir() + withoutCode
		shown = append(shown, store.PublishedFile{Name: commitment.WithheldFile, Blob: blob.Of([]byte(commitment.WithheldNote))})
	}
	var opened Archive
	p.zipped.Store(time.Now().Unix())
	if opened.SHA256, err = r.keep(p, copyOf{path: path, contents: func(w io.Writer) error { return writeZip(w, shown) }}); err == nil {
		opened.File, err = os.Open(path)
	}
	return opened, err
}
