package audit

import (
	"context"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/play"
)

// Seat is what a seat is worth: the mean score of whoever holds it.
type Seat struct {
	Mean float64     `json:"mean"`
	CI95 *[2]float64 `json:"ci95"` // nil with a single block
}

// ValueSeats plays the contest's first blocks: at most as many as the game's default.
func ValueSeats(ctx context.Context, played *play.Loaded, options Options) (worths []Seat, matches int, err error) {
	return valueSeats(ctx, played, options, 0, nil)
}

// playMatches values the seats, and finds who helps whom in the very matches that a report would.
func playMatches(ctx context.Context, played *play.Loaded, options Options) (worths []Seat, matches int, _ *company.Findings, err error) {
	tallies := company.Tallies{}
	worths, matches, err = valueSeats(ctx, played, options, company.Blocks(played), tallies.Observe)
	return worths, matches, tallies.Of(played).Findings(), err
}

// valueSeats plays on for an observer that wants more blocks than the seats need.
func valueSeats(ctx context.Context, played *play.Loaded, options Options, observed int, observe func(*play.Loaded, *play.Block)) (worths []Seat, matches int, err error) {
	usual := *played.Division
	usual.MatchesPerBot = 0
	blocks, seats := min(played.Blocks(), usual.Blocks()), played.Seats()

	// Each seat is ranked as if it were a bot.
	ranker, reader := played.Ranker(played.Shape), played.NewBlockReader()
	var tallies []*rank.Tally
	for range seats {
		tallies = append(tallies, rank.NewTally(1))
	}
	how := play.Options{Executor: play.Local{Jobs: options.Jobs}, Progress: options.Progress, Observe: observe}
	err = played.Play(ctx, max(blocks, observed), how, func(block *play.Block) bool {
		if block.Number >= blocks {
			return true
		}
		for m := range reader.Matches(block) {
			for seat, score := range m.Scores {
				tallies[seat].AddScore(0, score)
			}
		}
		for _, tally := range tallies {
			tally.EndBlock()
		}
		return true
	})
	if err != nil {
		return nil, 0, err
	}
	for _, figures := range ranker.Figures(tallies...) {
		worths = append(worths, Seat{figures.Mean, figures.CI95})
	}
	return worths, blocks * played.Shape.Matches, nil
}
