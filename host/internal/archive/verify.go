package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

const (
	inResults   = "in " + ResultsFile
	playedAgain = "when played again"
)

// MismatchError lists where a folder's results are not those of its contest.
type MismatchError struct {
	Dir         string
	Differences []string
}

func (e *MismatchError) Error() string {
	return e.Dir + " does not verify:" + Indent(e.Differences)
}

// VerifyOptions says what to check of a folder.
type VerifyOptions struct {
	// Commitment, as seen at a served contest's opening, has the final's terms, seed and entries checked too.
	Commitment string
	// NoPlay checks only that, as for a final whose bots are withheld.
	NoPlay   bool
	Progress func(play.Progress)
}

// Verified is a folder that has passed.
type Verified struct {
	// Results is nil for a final in which no game had two bots.
	Results *results.Results
	// IsFinal says that it is a served contest's, which then has Entries, and lists those that were Removed after the close.
	IsFinal bool
	Entries int
	Removed []commitment.Removal
}

// Verify checks a result folder or a final, and returns a *MismatchError if it does not hold.
func Verify(ctx context.Context, loader *play.Loader, executor play.Executor, dir string, options VerifyOptions) (*Verified, error) {
	promise := options.Commitment
	if options.NoPlay && promise == "" {
		return nil, errors.New("without playing or a commitment, there is nothing to check")
	}
	reveal, noReveal := commitment.Read(dir)
	verified := &Verified{IsFinal: !errors.Is(noReveal, commitment.ErrNoReveal), Entries: len(reveal.Entries), Removed: reveal.Removed}
	if noReveal == nil && !files.Exists(filepath.Join(dir, ResultsFile)) {
		return verified, checkUnplayed(loader.Games, reveal, dir, cmp.Or(promise, commitment.Of(reveal.Secret, reveal.Terms)))
	}
	f, err := Open(loader.Games, dir)
	if err == nil && promise != "" {
		if err = noReveal; err == nil {
			err = cmp.Or(f.CheckFinal(loader.Games, reveal, promise), f.CheckAgreement())
		}
	}
	if err != nil {
		return nil, err
	}
	if verified.Results = f.Results; options.NoPlay {
		return verified, nil
	} else if withheld := f.withheld(reveal); withheld > 0 {
		return nil, fmt.Errorf("%s cannot be played again yet: the organiser withholds %s until the season ends.\n"+
			"Download it again then. --no-play with --commitment checks its terms, seed and entries now", dir, text.Plural(withheld, "bot", "bots"))
	}
	if err := f.playAgain(ctx, loader, play.Options{Executor: executor, Progress: options.Progress}); err != nil {
		return verified, err
	}
	return verified, f.ReadHeadToHead()
}

// playAgain returns a *MismatchError unless the folder's contest gives its results. It tries the quick checks first.
func (f *ResultFolder) playAgain(ctx context.Context, loader *play.Loader, options play.Options) error {
	if err := cmp.Or(f.checkBots(), f.CheckAgreement()); err != nil {
		return err
	}
	admitted, err := loader.Admit(ctx, reenterRefused(f.Contest), true)
	if err != nil {
		return err
	}
	defer admitted.Close()
	if err := f.checkContest(admitted.Settled, "when admitted again"); err != nil {
		return err
	}
	played, err := admitted.Run(ctx, options)
	if err != nil {
		return err
	}
	return cmp.Or(f.mismatch(differences(outcomeFacts(f.Results), inResults, outcomeFacts(played), playedAgain)), f.checkHeadToHead(played))
}

// CheckAgreement returns a *MismatchError unless the results claim to be those of the folder's contest. It plays nothing, and needs no bot.
func (f *ResultFolder) CheckAgreement() error {
	return cmp.Or(f.checkSpelling(), f.checkContest(f.Contest, "in "+ContestFile))
}

func (f *ResultFolder) mismatch(differences []string) error {
	if len(differences) == 0 {
		return nil
	}
	return &MismatchError{Dir: f.Dir, Differences: differences}
}

// checkBots reads every file that the contest needs, which a loader that has them already would not.
func (f *ResultFolder) checkBots() error {
	if err := eachBlob(f.Contest, func(string, string, []byte) error { return nil }); err != nil {
		return f.Contest.Explain(err)
	}
	return nil
}

func (f *ResultFolder) checkContest(c *contest.Contest, side string) error {
	settings, err := stored.Of(c)
	if err != nil {
		return err
	}
	return f.mismatch(Changes(claimedContest(f.Results), inResults, settings, side))
}

// checkSpelling makes sure that other programs read the same results as this
// one. Go takes "Mean" for "mean", so a file with both could show one and have the other verified.
func (f *ResultFolder) checkSpelling() error {
	understood, err := f.Results.Encode()
	if err != nil {
		return err
	}
	var theirs, ours any
	if json.Unmarshal(f.rawResults, &theirs) != nil || json.Unmarshal(understood, &ours) != nil || !reflect.DeepEqual(theirs, ours) {
		return f.mismatch([]string{ResultsFile + " has fields added to its format, or missing from it"})
	}
	return nil
}

// reenterRefused gives refused bots another chance, so that nobody can drop a rival by calling it refused.
func reenterRefused(c *contest.Contest) *contest.Contest {
	again := *c
	again.Games = nil
	for _, g := range c.Games {
		entered := g.Entering(g.Entered()...)
		entered.Refused = slices.DeleteFunc(slices.Clone(g.Refused), func(r contest.Refused) bool { return r.SHA256 != "" })
		again.Games = append(again.Games, entered)
	}
	return &again
}

func outcomeFacts(r *results.Results) facts {
	f := facts{}
	for _, g := range r.Games {
		f.addFields(g.Game+": all matches'", map[string]any{"digest": g.Digest, "count": g.Matches, "blocks": g.Blocks, "seats": g.Seats, "failed": g.Failed, "first failed": g.FirstFailed, "rulings": g.Rulings})
		f.addFields(g.Game+":", map[string]any{"adjusted": g.Adjusted, "exact": g.Exact, "sides": g.Sides, "lower is better": g.LowerIsBetter})
		for round, matches := range g.Swiss {
			f.addMatches(fmt.Sprintf("%s: Swiss round %d,", g.Game, round+1), matches)
		}
		if g.Playoff != nil {
			f.addPlayoff(g.Game+": the play-off's", *g.Playoff)
		}
		for row, s := range g.Standings {
			prefix := botFact(g.Game, s.Bot) + ":"
			for i, c := range s.Cases {
				f.addFields(fmt.Sprintf("%s case %d:", prefix, i+1), c)
			}
			s.Cases = nil
			f.addFields(prefix, s)
			f[prefix+" row"] = strconv.Itoa(row + 1)
		}
	}
	return f
}

func (f facts) addPlayoff(prefix string, p results.Playoff) {
	f.addFields(prefix, map[string]any{"champion": p.Champion, "format": p.Format, "best of": p.BestOf})
	for i, place := range p.Places {
		f.addFields(fmt.Sprintf("%s place %d:", prefix, i+1), place)
	}
	for i, round := range p.Rounds {
		f[fmt.Sprintf("%s round %d", prefix, i+1)] = round.Name
		for j, series := range round.Series {
			where := fmt.Sprintf("%s round %d, series %d,", prefix, i+1, j+1)
			f.addMatches(where, series.Matches)
			series.Matches = nil
			f.addFields(where, series)
		}
	}
}

func (f facts) addMatches(prefix string, matches []results.Match) {
	for i, m := range matches {
		f.addFields(fmt.Sprintf("%s entry %d:", prefix, i+1), m)
	}
}
