package audit

import (
	"context"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// Seat is what a seat is worth: the mean score of whoever holds it.
type Seat struct {
	Mean float64     `json:"mean"`
	CI95 *[2]float64 `json:"ci95"` // nil with a single block
}

// ValueSeats plays the contest's first blocks: at most as many as the game's default.
func ValueSeats(ctx context.Context, played *play.Game, options Options) (worths []Seat, matches int, err error) {
	return valueSeats(ctx, played, options, 0, nil)
}

// playMatches values the seats, and finds who helps whom in the very matches that a report would.
func playMatches(ctx context.Context, played *play.Game, options Options) (worths []Seat, matches int, _ *company.Findings, err error) {
	tallies := company.Tallies{}
	worths, matches, err = valueSeats(ctx, played, options, company.Blocks(played), tallies.Observe)
	return worths, matches, tallies.Of(played).Findings(), err
}

// valueSeats plays on for an observer that wants more blocks than the seats need.
func valueSeats(ctx context.Context, played *play.Game, options Options, observed int, observe func(*play.Game, *play.Block)) (worths []Seat, matches int, err error) {
	usual := *played.Game
	usual.MatchesPerBot = 0
	blocks, seats := min(played.Blocks(), usual.Blocks()), played.Seats()

	sample, totals := stats.NewSample(seats), make([]float64, seats)
	how := play.Options{Executor: play.Local{Jobs: options.Jobs}, Progress: options.Progress, Observe: observe}
	err = played.Play(ctx, max(blocks, observed), how, func(block *play.Block) bool {
		if block.Number >= blocks {
			return true
		}
		means := seatMeans(block, seats)
		sample.Add(means)
		for seat, mean := range means {
			totals[seat] += mean
		}
		return true
	})
	if err != nil {
		return nil, 0, err
	}
	for seat, total := range totals {
		worth := Seat{Mean: total / float64(blocks)}
		if margin, ok := sample.Margin(seat); ok {
			worth.CI95 = &[2]float64{worth.Mean - margin, worth.Mean + margin}
		}
		worths = append(worths, worth)
	}
	return worths, blocks * len(played.Bots), nil
}

func seatMeans(block *play.Block, seats int) []float64 {
	means := make([]float64, seats)
	for seat := range means {
		for _, bot := range block.Bots {
			means[seat] += bot.Scores[seat]
		}
		means[seat] /= float64(len(block.Bots))
	}
	return means
}
