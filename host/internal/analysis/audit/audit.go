// Package audit questions a contest: which bots have the same strategy,
// whatever their bytes, and how much each seat is worth. Start with Run.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/play"
)

// Format is the version of a report's JSON.
const Format = 1

// Report is what an audit found.
type Report struct {
	Format    int     `json:"format"`
	Prices    int     `json:"prices"`
	Seed      string  `json:"seed"`
	Threshold float64 `json:"threshold"` // the least agreement that is listed
	Games     []Game  `json:"games"`
}

// Game is the audit of one game.
type Game struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
	SHA256  string `json:"game_sha256,omitempty"`
	Bots    int    `json:"bots"`
	Moves   int    `json:"moves"` // in the quiz
	Pairs   []Pair `json:"pairs"` // the closest first
	// Unjudged are the bots that gave too few replies to be compared with any other.
	Unjudged []string `json:"unjudged"`
	// Matches is how many of the contest's own were played to value the seats.
	Matches int    `json:"matches"`
	Seats   []Seat `json:"seats"`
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
	// Progress follows the matches that value the seats. It may be nil.
	Progress func(play.Progress)
}

// Run audits a contest that the loader has admitted.
func Run(ctx context.Context, loader *play.Loader, c *play.Contest, options Options) (*Report, error) {
	options.Threshold = cmp.Or(options.Threshold, CopyShare)
	options.Jobs = cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	report := &Report{Format: Format, Prices: c.Settled.Prices(), Seed: c.Settled.Seed, Threshold: options.Threshold}
	for _, played := range c.Games {
		g := Game{Game: played.Name(), Version: played.Info().Version, SHA256: played.Info().SHA256, Bots: len(played.Images), Pairs: []Pair{}, Unjudged: []string{}}
		err := g.findCopies(ctx, loader, played, options)
		if err != nil {
			return nil, err
		}
		if g.Seats, g.Matches, err = ValueSeats(ctx, played, options); err != nil {
			return nil, err
		}
		report.Games = append(report.Games, g)
	}
	return report, nil
}

func (g *Game) findCopies(ctx context.Context, loader *play.Loader, played *play.Game, options Options) error {
	quiz, err := NewQuiz(ctx, loader, played.Game, played.Schedule.Seed)
	if err != nil {
		return err
	}
	g.Moves = quiz.moves
	prints, err := quiz.fingerprintAll(ctx, played, options.Jobs)
	if err != nil {
		return err
	}
	bots := played.Bots
	for i, bot := range bots {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !Compare(prints[i], prints[i]).IsCopy() {
			g.Unjudged = append(g.Unjudged, bot.Name)
		}
		for j := i + 1; j < len(bots); j++ {
			agreement, sameModule := Compare(prints[i], prints[j]), bot.SHA256 == bots[j].SHA256
			if sameModule {
				g.Pairs = append(g.Pairs, Pair{[2]string{bot.Name, bots[j].Name}, agreement, 1, true})
			} else if agreement.reaches(options.Threshold) {
				g.Pairs = append(g.Pairs, Pair{[2]string{bot.Name, bots[j].Name}, agreement, agreement.Share(), false})
			}
		}
	}
	slices.SortStableFunc(g.Pairs, func(a, b Pair) int { return cmp.Compare(b.Share, a.Share) })
	return nil
}

func (q *Quiz) fingerprintAll(ctx context.Context, played *play.Game, jobs int) ([]Fingerprint, error) {
	prints := make([]Fingerprint, len(played.Images))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := range played.Bots {
		group.Go(func() (err error) {
			if prints[i], err = q.Fingerprint(ctx, played, i); err != nil {
				return fmt.Errorf("%s: %w", played.Bots[i].Label(), err)
			}
			return nil
		})
	}
	return prints, group.Wait()
}
