package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"ludus/host/internal/blob"
	"ludus/host/internal/play"
)

// fixturesObject holds the play.Fixtures of a run that has them. Its blocks are then those matches, one each.
const fixturesObject = "fixtures.json"

// PlayFixtures is Play for matches that no schedule gives.
func (c Coordinator) PlayFixtures(ctx context.Context, g *play.Loaded, fixtures play.Fixtures, deliver func(index int, played play.Played) error) error {
	objects, err := objectsOf(g)
	if err != nil {
		return err
	}
	document, err := json.Marshal(fixtures)
	if err != nil {
		return err
	}
	objects[fixturesObject] = blob.Of(document)
	return c.runAll(ctx, objects, 0, []play.Span{{To: len(fixtures.Matches)}}, func(block *play.Block) error {
		var played play.Played
		err := json.Unmarshal(block.Played, &played)
		if seats := len(fixtures.Matches[block.Number].Lineup); err != nil || len(played.Thought) != seats || played.Seats != nil && len(played.Seats) != seats {
			return fmt.Errorf("a worker's outcome does not fit match %d of %s", block.Number, g.Name())
		}
		return deliver(block.Number, played)
	})
}

// blockJob plays a run's blocks on one goroutine.
type blockJob interface {
	PlayBlock(number int) (*play.Block, error)
	Close()
}

// jobsFor returns what makes the run's jobs.
func (r *joinedRun) jobsFor(streams *streams, g *play.Loaded) (func(context.Context) blockJob, error) {
	if !r.hasFixtures {
		return func(ctx context.Context) blockJob { return g.NewJob(ctx) }, nil
	}
	var fixtures play.Fixtures
	data, err := streams.get(r.ctx, fixturesObject, maxDocument)
	if err == nil {
		err = json.Unmarshal(data, &fixtures)
	}
	if err == nil {
		err = fixtures.Check(g)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read its matches: %w", err)
	}
	return func(ctx context.Context) blockJob { return fixtureJob{g.NewFixtureJob(ctx, fixtures)} }, nil
}

type fixtureJob struct{ *play.FixtureJob }

func (j fixtureJob) PlayBlock(number int) (*play.Block, error) {
	played, err := j.Play(number)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(played)
	return &play.Block{Number: number, Played: encoded}, err
}
