package folder

import (
	"bytes"
	"context"

	"ludus/host/internal/replay"
	"ludus/host/internal/report"
	"ludus/host/internal/results"
	"ludus/host/internal/runner"
)

// longestFeatured is the most moves in a match that a report could have room
// for. Recording far longer ones would only fill the memory.
const longestFeatured = 500_000

// renderReport records the matches that the report features, and returns the page.
func (o Output) renderReport(ctx context.Context, arena *runner.Arena, outcome *results.Results) ([]byte, error) {
	var replays []*replay.Replay
	for i, field := range arena.Fields {
		if movesPerMatch(outcome.Games[i]) > longestFeatured {
			continue
		}
		seating := field.Division.Plan(field.Seed).NewSeating()
		for _, number := range report.Featured(outcome.Games[i]) {
			recorded, err := field.Record(ctx, number, seating.Lineup(number))
			if err != nil {
				return nil, err
			}
			if o.EditReplay != nil {
				o.EditReplay(recorded)
			}
			replays = append(replays, recorded)
		}
	}
	var page bytes.Buffer
	err := report.Write(&page, outcome, replays)
	return page.Bytes(), err
}

func movesPerMatch(g results.Game) (moves int64) {
	for _, s := range g.Standings {
		moves += s.Moves
	}
	return moves / int64(g.Matches)
}
