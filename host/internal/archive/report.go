package archive

import (
	"bytes"
	"context"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
)

// renderReport records the matches that the report features, and returns the page.
func (o Output) renderReport(ctx context.Context, c *play.Contest, outcome *results.Results) ([]byte, error) {
	var replays []*replay.Replay
	for i, g := range c.Games {
		if report.TooLong(outcome.Games[i]) {
			continue
		}
		for _, number := range report.Featured(outcome.Games[i]) {
			recorded, err := g.Replay(ctx, number)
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
	err := report.Write(&page, c.Settled.Catalog(), outcome, replays)
	return page.Bytes(), err
}
