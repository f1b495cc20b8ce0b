package archive

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
)

// renderReport records the matches that the report has room for, and returns the page.
func (o Output) renderReport(ctx context.Context, c *play.Contest, outcome *results.Results, found []*company.Findings) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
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
			wait := sync.OnceValues(func() (*replay.Replay, error) { return contents.Record(g.Game, number) })
			contents.Replays = append(contents.Replays, report.Pending{Game: g.Game, Number: number, Wait: wait})
		}
	}
	var ahead sync.WaitGroup // another core records while this one writes
	defer ahead.Wait()
	defer cancel()
	ahead.Go(func() {
		for _, match := range contents.Replays {
			_, _ = match.Wait() // the report meets the same error
		}
	})
	var page bytes.Buffer
	err := report.Write(&page, contents)
	return page.Bytes(), err
}
