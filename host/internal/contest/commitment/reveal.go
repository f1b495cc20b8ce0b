package commitment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
)

// The files that a final adds to its result folder.
const (
	RevealFile = "final.json"
	TermsFile  = "terms.json"
)

// The versions of RevealFile, and of the hashes in this package. A final without
// removals keeps the first, so that earlier releases can verify it.
const (
	plainFormat    = 1
	removalsFormat = 2
)

const maxFileSize = 16 << 20

// ErrNoReveal says that a result folder is not a served contest's final.
var ErrNoReveal = errors.New("it has no " + RevealFile + ", so it is not the final of a served contest")

type revealFile struct {
	Format  int       `json:"format"`
	Secret  string    `json:"secret"`
	Entries []Entry   `json:"entries"`
	Removed []Removal `json:"removed,omitempty"`
}

// Files returns the contents of the files that publish a reveal, by name.
func (r Reveal) Files() map[string][]byte {
	file := revealFile{plainFormat, r.Secret, append([]Entry{}, r.Entries...), r.Removed}
	if len(r.Removed) > 0 {
		file.Format = removalsFormat
	}
	revealed, _ := json.MarshalIndent(file, "", "  ") // strings and times always have an encoding
	return map[string][]byte{RevealFile: append(revealed, '\n'), TermsFile: r.Terms}
}

// Read returns a result folder's reveal, or ErrNoReveal.
func Read(dir string) (Reveal, error) {
	data, err := files.Read(filepath.Join(dir, RevealFile), maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return Reveal{}, fmt.Errorf("%s: %w", dir, ErrNoReveal)
	} else if err != nil {
		return Reveal{}, err
	}
	file, err := results.DecodeFormat[revealFile](data, plainFormat, removalsFormat)
	// A secret of any other length could take in the first line of the terms.
	if err == nil && !blob.IsHash(file.Secret) {
		err = errors.New("the secret is not 64 hexadecimal digits")
	}
	if err != nil {
		return Reveal{}, fmt.Errorf("%s: %w", filepath.Join(dir, RevealFile), err)
	}
	terms, err := files.Read(filepath.Join(dir, TermsFile), maxFileSize)
	return Reveal{Secret: file.Secret, Terms: terms, Entries: file.Entries, Removed: file.Removed}, err
}

// WithheldFile marks a final that was handed out without the entrants' bots, and holds WithheldNote.
const WithheldFile = "withheld.txt"

// WithheldNote tells the reader of such a final what it lacks.
const WithheldNote = `The organiser publishes the entrants' bots when the season ends, so this final lacks them and cannot be played again yet.
Keep it: its other files must be the same, byte for byte, in the whole final.
`
