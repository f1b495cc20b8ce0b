package audit

import (
	"context"
	"sync"

	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// Seat is what a seat is worth: the mean score of whoever holds it.
type Seat struct {
	Mean float64     `json:"mean"`
	CI95 *[2]float64 `json:"ci95"` // nil with a single block
}

// valueSeats plays the contest's first blocks: at most as many as the game's default.
func (g *Game) valueSeats(ctx context.Context, field *play.Field, options Options) error {
	d := field.Division
	usual := d.Clone()
	usual.MatchesPerBot = 0
	byBlock := make([][]float64, min(d.Blocks(), usual.Blocks()))
	g.Matches = len(byBlock) * len(d.Bots)

	var mu sync.Mutex
	played := 0
	err := play.Local{Jobs: options.Jobs}.Play(ctx, field, []play.Span{{To: len(byBlock)}}, func(block *play.Block) error {
		mu.Lock()
		defer mu.Unlock()
		byBlock[block.Number] = seatMeans(block, d.Seats())
		if played += len(d.Bots); options.Progress != nil {
			options.Progress(play.Progress{Game: g.Game, Played: played, Matches: g.Matches})
		}
		return nil
	})
	if err != nil {
		return err
	}

	sample := stats.NewSample(d.Seats())
	totals := make([]float64, d.Seats())
	for _, means := range byBlock {
		sample.Add(means)
		for seat, mean := range means {
			totals[seat] += mean
		}
	}
	for seat, total := range totals {
		worth := Seat{Mean: total / float64(len(byBlock))}
		if margin, ok := sample.Margin(seat); ok {
			worth.CI95 = &[2]float64{worth.Mean - margin, worth.Mean + margin}
		}
		g.Seats = append(g.Seats, worth)
	}
	return nil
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
