package archive

import (
	"bytes"
	"context"
	"slices"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
)

// renderReport records the matches that the report has room for, and returns the page.
func (o Output) renderReport(ctx context.Context, c *play.Contest, outcome *results.Results, found []*company.Findings) ([]byte, error) {
	contents := report.Contents{Games: c.Settled.Catalog(), Results: outcome, Company: found, DisplayName: o.DisplayName}
	contents.Record = func(game string, number int) (*replay.Replay, error) {
		g := c.Games[slices.IndexFunc(c.Games, func(g *play.Loaded) bool { return g.Name() == game })]
		recorded, err := g.Replay(ctx, number)
		if err == nil && o.EditReplay != nil {
			o.EditReplay(recorded)
		}
		return recorded, err
	}
	for _, g := range outcome.Games {
		if report.TooLong(g) {
			continue
		}
		for _, number := range report.Featured(g) {
			recorded, err := contents.Record(g.Game, number)
			if err != nil {
				return nil, err
			}
			contents.Replays = append(contents.Replays, recorded)
		}
	}
	var page bytes.Buffer
	err := report.Write(&page, contents)
	return page.Bytes(), err
}
