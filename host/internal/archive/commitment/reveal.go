package commitment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"ludus/host/internal/archive"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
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

func (r Reveal) checkOpens(dir, commitment string) error {
	if found := Of(r.Secret, r.Terms); found != commitment {
		return &archive.MismatchError{Dir: dir, Differences: []string{fmt.Sprintf("its secret and terms give the commitment %s, not %s", found, commitment)}}
	}
	return nil
}

// CheckUnplayed is Check for a final without results, which is right if no game had two bots.
func (r Reveal) CheckUnplayed(games game.Catalog, dir, commitment string) error {
	if err := r.checkOpens(dir, commitment); err != nil {
		return err
	}
	promised, err := r.Final(games, "", func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	if err != nil || len(promised.Games) > 0 {
		return &archive.MismatchError{Dir: dir, Differences: []string{"it has no " + archive.ResultsFile + ", though its entries make a game"}}
	}
	return nil
}

// Check returns a *archive.MismatchError unless the reveal opens the commitment,
// and the folder's contest is the final that follows from it. It plays nothing.
func (r Reveal) Check(games game.Catalog, f *archive.ResultFolder, commitment string) error {
	mismatch := func(differences ...string) error { return &archive.MismatchError{Dir: f.Dir, Differences: differences} }
	if err := r.checkOpens(f.Dir, commitment); err != nil {
		return err
	}
	promised, err := r.Final(games, f.Contest.Name, f.Fetch)
	if errors.As(err, new(*results.VersionError)) {
		return fmt.Errorf("%s: %w", filepath.Join(f.Dir, TermsFile), err)
	} else if err != nil {
		return mismatch(err.Error())
	}
	for i, g := range promised.Games {
		// This takes the folder's word for who was refused: playing it again tests that.
		if played, err := f.Contest.Game(g.Name()); err == nil {
			if promised.Games[i], err = g.Settle(played.Refused); err != nil {
				return mismatch(err.Error())
			}
		}
	}
	want, err := stored.Of(promised)
	if err != nil {
		return err
	}
	got, err := stored.Of(f.Contest)
	if err != nil {
		return err
	}
	for i, g := range f.Contest.Games[:min(len(got.Games), len(want.Games))] {
		used, err := g.ScriptLanguages()
		if err != nil && r.Withheld(f) == 0 {
			return mismatch(err.Error())
		}
		// Without the bots, nobody can tell which runtimes they need, so all that are named must be right.
		unused := func(language pack.Language, _ string) bool {
			_, named := g.Runtimes[language]
			return err == nil && !used[language] || err != nil && !named
		}
		maps.DeleteFunc(want.Games[i].Runtimes, unused)
		maps.DeleteFunc(got.Games[i].Runtimes, unused)
	}
	if differences := archive.Changes(want, "by the commitment and the entries", got, "in "+archive.ContestFile); len(differences) > 0 {
		return mismatch(differences...)
	}
	return nil
}
