// Package audit questions a contest: which bots have the same strategy,
// whatever their bytes, and how much each seat is worth. Start with Run.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/play"
)

// Format is the version of a report's JSON.
const Format = 1

// Report is what an audit found.
type Report struct {
	Format    int        `json:"format"`
	Prices    int        `json:"prices"`
	Seed      string     `json:"seed"`
	Threshold float64    `json:"threshold"` // the least agreement that is listed
	Games     []Findings `json:"games"`
}

// Findings are the audit of one game.
type Findings struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
	SHA256  string `json:"game_sha256,omitempty"`
	Bots    int    `json:"bots"`
	Moves   int    `json:"moves"` // in the quiz
	Pairs   []Pair `json:"pairs"` // the closest first
	// Groups join the pairs, but for the Starters, which play as an unchanged starter does.
	Groups   []Group  `json:"groups"`
	Starters []string `json:"starters"`
	// Unjudged are the bots that gave too few replies to be compared with any other.
	Unjudged []string `json:"unjudged"`
	// Matches is how many of the contest's own were played to value the seats.
	Matches int    `json:"matches"`
	Seats   []Seat `json:"seats"`
	// Company is who helps whom.
	Company *company.Findings `json:"company"`
}

// Pair is two bots that play alike.
type Pair struct {
	Bots [2]string `json:"bots"`
	Agreement
	Share      float64 `json:"agreement"`
	SameModule bool    `json:"same_module"`
}

// Options says how to audit. The zero value is ready.
type Options struct {
	Threshold float64 // CopyShare by default
	Jobs      int     // one for each core by default; it changes no finding
	// Starters, unless nil, lets unchanged starters be told from copies.
	Starters Starters
	// Progress follows the matches that value the seats. It may be nil.
	Progress func(play.Progress)
}

// Run audits a contest that the loader has admitted.
func Run(ctx context.Context, loader *play.Loader, c *play.Contest, options Options) (*Report, error) {
	options.Threshold = cmp.Or(options.Threshold, CopyShare)
	options.Jobs = cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	report := &Report{Format: Format, Prices: c.Settled.Prices(), Seed: c.Settled.Seed, Threshold: options.Threshold}
	for _, played := range c.Games {
		g := Findings{Game: played.Name(), Version: played.Info().Version, SHA256: played.Info().SHA256, Bots: len(played.Bots), Pairs: []Pair{}, Starters: []string{}, Unjudged: []string{}}
		err := g.findCopies(ctx, loader, played, options)
		if err != nil {
			return nil, err
		}
		if g.Seats, g.Matches, g.Company, err = playMatches(ctx, played, options); err != nil {
			return nil, err
		}
		report.Games = append(report.Games, g)
	}
	return report, nil
}

func (g *Findings) findCopies(ctx context.Context, loader *play.Loader, played *play.Loaded, options Options) error {
	quiz, err := NewQuiz(ctx, loader, played.Division, played.Seed)
	if err != nil {
		return err
	}
	g.Moves = quiz.Moves
	prints, err := quiz.fingerprintAll(ctx, played, options.Jobs)
	if err != nil {
		return err
	}
	isStarter, err := quiz.findStarters(ctx, loader, played, prints, options.Starters)
	if err != nil {
		return err
	}
	for i, bot := range played.Bots {
		if isStarter[i] {
			g.Starters = append(g.Starters, bot.Name)
		}
		if !Compare(prints[i], prints[i]).IsCopy() {
			g.Unjudged = append(g.Unjudged, bot.Name)
		}
	}
	links, err := findLinks(ctx, played.Bots, prints, options.Threshold)
	for _, l := range links {
		g.Pairs = append(g.Pairs, l.Pair)
	}
	g.Groups = groupsOf(played.Bots, links, isStarter)
	return err
}

// fingerprintAll asks each file once, however many bots have it.
func (q *Quiz) fingerprintAll(ctx context.Context, played *play.Loaded, jobs int) ([]Fingerprint, error) {
	prints, first := make([]Fingerprint, len(played.Bots)), map[string]int{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i, bot := range played.Bots {
		if _, asked := first[bot.Identity()]; asked {
			continue
		}
		first[bot.Identity()] = i
		group.Go(func() (err error) {
			if prints[i], err = q.Fingerprint(ctx, played, i); err != nil {
				return fmt.Errorf("%s: %w", bot.Label(), err)
			}
			return nil
		})
	}
	err := group.Wait()
	for i, bot := range played.Bots {
		prints[i] = prints[first[bot.Identity()]]
	}
	return prints, err
}
