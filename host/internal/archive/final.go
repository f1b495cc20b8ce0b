package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
)

func checkOpens(r commitment.Reveal, dir, promise string) error {
	if found := commitment.Of(r.Secret, r.Terms); found != promise {
		return &MismatchError{Dir: dir, Differences: []string{fmt.Sprintf("its secret and terms give the commitment %s, not %s", found, promise)}}
	}
	return nil
}

// checkUnplayed is CheckFinal for a final without results, which is right if no game had two bots.
func checkUnplayed(games game.Catalog, r commitment.Reveal, dir, promise string) error {
	if err := checkOpens(r, dir, promise); err != nil {
		return err
	}
	promised, err := r.Final(games, "", func(string) ([]byte, error) { return nil, fs.ErrNotExist })
	if err != nil || len(promised.Games) > 0 {
		return &MismatchError{Dir: dir, Differences: []string{"it has no " + ResultsFile + ", though its entries make a game"}}
	}
	return nil
}

// CheckFinal returns a *MismatchError unless the reveal opens the promised commitment,
// and the folder's contest is the final that follows from it. It plays nothing.
func (f *ResultFolder) CheckFinal(games game.Catalog, r commitment.Reveal, promise string) error {
	mismatch := func(differences ...string) error { return &MismatchError{Dir: f.Dir, Differences: differences} }
	if err := checkOpens(r, f.Dir, promise); err != nil {
		return err
	}
	promised, err := r.Final(games, f.Contest.Name, f.Fetch)
	if errors.As(err, new(*results.VersionError)) {
		return fmt.Errorf("%s: %w", filepath.Join(f.Dir, commitment.TermsFile), err)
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
		if err != nil && f.withheld(r) == 0 {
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
	if differences := Changes(want, "by the commitment and the entries", got, "in "+ContestFile); len(differences) > 0 {
		return mismatch(differences...)
	}
	return nil
}

// withheld counts the bots that a final was handed out without.
func (f *ResultFolder) withheld(r commitment.Reveal) (count int) {
	if !files.Exists(filepath.Join(f.Dir, commitment.WithheldFile)) {
		return 0
	}
	for _, entry := range r.Playing() {
		if _, err := f.Fetch(entry.SHA256); err != nil {
			count++
		}
	}
	return count
}
