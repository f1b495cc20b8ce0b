package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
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

// Verify plays the folder's contest again, and returns a *MismatchError unless
// that gives its results. It tries the quick checks first.
func (f *ResultFolder) Verify(ctx context.Context, loader *play.Loader, options play.Options) error {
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
	return f.mismatch(differences(outcomeFacts(f.Results), inResults, outcomeFacts(played), playedAgain))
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
		entered := g.With(g.Entered()...)
		entered.Refused = slices.DeleteFunc(slices.Clone(g.Refused), func(r contest.Refused) bool { return r.SHA256 != "" })
		again.Games = append(again.Games, entered)
	}
	return &again
}

func outcomeFacts(r *results.Results) facts {
	f := facts{}
	for _, g := range r.Games {
		f.addFields(g.Game+": all matches'", map[string]any{"digest": g.Digest, "count": g.Matches, "blocks": g.Blocks, "seats": g.Seats, "failed": g.Failed, "first failed": g.FirstFailed, "rulings": g.Rulings})
		for row, s := range g.Standings {
			prefix := botFact(g.Game, s.Bot) + ":"
			f.addFields(prefix, s)
			f[prefix+" row"] = strconv.Itoa(row + 1)
		}
	}
	return f
}
