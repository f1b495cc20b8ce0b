package commitment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// The files that a final adds to its result folder.
const (
	RevealFile = "final.json"
	TermsFile  = "terms.json"
)

// format is the version of RevealFile, and of the hashes in this package.
const format = 1

const maxFileSize = 16 << 20

// ErrNoReveal says that a result folder is not a served contest's final.
var ErrNoReveal = errors.New("it has no " + RevealFile + ", so it is not the final of a served contest")

type revealFile struct {
	Format  int     `json:"format"`
	Secret  string  `json:"secret"`
	Entries []Entry `json:"entries"`
}

// Files returns the contents of the files that publish a reveal, by name.
func (r Reveal) Files() map[string][]byte {
	revealed, _ := json.MarshalIndent(revealFile{format, r.Secret, append([]Entry{}, r.Entries...)}, "", "  ") // strings always have an encoding
	return map[string][]byte{RevealFile: append(revealed, '\n'), TermsFile: r.Terms}
}

// Read returns a result folder's reveal, or ErrNoReveal.
func Read(dir string) (Reveal, error) {
	read := func(name string) ([]byte, error) {
		return contest.ReadFile(filepath.Join(dir, name), maxFileSize, fmt.Errorf("is larger than the limit of %s", contest.FormatSize(maxFileSize)))
	}
	data, err := read(RevealFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Reveal{}, fmt.Errorf("%s: %w", dir, ErrNoReveal)
	} else if err != nil {
		return Reveal{}, err
	}
	var file revealFile
	if err = results.CheckFormat(data, format); err == nil {
		err = json.Unmarshal(data, &file)
	}
	// A secret of any other length could take in the first line of the terms.
	if err == nil && !contest.IsHash(file.Secret) {
		err = errors.New("the secret is not 64 hexadecimal digits")
	}
	if err != nil {
		return Reveal{}, fmt.Errorf("%s: %w", filepath.Join(dir, RevealFile), err)
	}
	terms, err := read(TermsFile)
	return Reveal{Secret: file.Secret, Terms: terms, Entries: file.Entries}, err
}

// Check returns a *archive.MismatchError unless the reveal opens the commitment,
// and the folder's contest is the final that follows from it. It plays nothing.
func (r Reveal) Check(f *archive.Folder, commitment string) error {
	mismatch := func(differences ...string) error { return &archive.MismatchError{Dir: f.Dir, Differences: differences} }
	if found := Of(r.Secret, r.Terms); found != commitment {
		return mismatch(fmt.Sprintf("its secret and terms give the commitment %s, not %s", found, commitment))
	}
	promised, err := r.Final(f.Contest.Name, modulesOf(f.Contest))
	if errors.As(err, new(*results.VersionError)) {
		return fmt.Errorf("%s: %w", filepath.Join(f.Dir, TermsFile), err)
	} else if err != nil {
		return mismatch(err.Error())
	}
	for _, d := range promised.Divisions {
		if played, err := f.Contest.Division(d.Name()); err == nil {
			setRefusedApart(d, played.Refused)
		}
		d.MatchesPerBot = d.Blocks() * d.Seats()
	}
	want, err := promised.Store()
	if err != nil {
		return err
	}
	got, err := f.Contest.Store()
	if err != nil {
		return err
	}
	if differences := archive.Changes(want, "by the commitment and the entries", got, "in "+archive.ContestFile); len(differences) > 0 {
		return mismatch(differences...)
	}
	return nil
}

func modulesOf(c *contest.Contest) func(sha256 string) ([]byte, error) {
	modules := map[string][]byte{}
	for _, d := range c.Divisions {
		for bot := range d.Modules() {
			modules[bot.SHA256] = bot.Wasm
		}
	}
	return func(sha256 string) ([]byte, error) {
		if wasm, found := modules[sha256]; found {
			return wasm, nil
		}
		return nil, fmt.Errorf("its module %s should have played, and did not", sha256)
	}
}

// setRefusedApart takes the folder's word for who was refused: playing it again tests that.
func setRefusedApart(d *contest.Division, refused []contest.Refused) {
	d.Bots = slices.DeleteFunc(d.Bots, func(bot contest.Bot) bool {
		out := slices.ContainsFunc(refused, func(r contest.Refused) bool { return r.Name == bot.Name })
		if out {
			d.Refused = append(d.Refused, contest.Refused{Bot: bot})
		}
		return out
	})
}
