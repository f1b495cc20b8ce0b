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
		played, err := fixtures.PlayedIn(g, block)
		if err != nil {
			return err
		}
		return deliver(block.Number, played)
	})
}

// batchPlayer returns a batch's blocks, in order.
type batchPlayer func(ctx context.Context, batch play.Span) ([]*play.Block, error)

func (r *joinedRun) playerFor(streams *streams, g *play.Loaded) (batchPlayer, error) {
	oneJob := play.Local{Jobs: 1}
	if !r.hasFixtures {
		return func(ctx context.Context, batch play.Span) (blocks []*play.Block, _ error) {
			err := oneJob.Play(ctx, g, []play.Span{batch}, func(block *play.Block) error {
				blocks = append(blocks, block)
				return nil
			})
			return blocks, err
		}, nil
	}
	var all play.Fixtures
	data, err := streams.get(r.ctx, fixturesObject, maxDocument)
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err == nil {
		err = all.Check(g)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read its matches: %w", err)
	}
	return func(ctx context.Context, batch play.Span) (blocks []*play.Block, _ error) {
		if batch.From < 0 || batch.From > batch.To || batch.To > len(all.Matches) {
			return nil, fmt.Errorf("there are no matches %d to %d among %d", batch.From, batch.To-1, len(all.Matches))
		}
		err := oneJob.PlayFixtures(ctx, g, play.Fixtures{Matches: all.Matches[batch.From:batch.To], Patience: all.Patience}, func(i int, played play.Played) error {
			encoded, err := json.Marshal(played)
			blocks = append(blocks, &play.Block{Number: batch.From + i, Played: encoded})
			return err
		})
		return blocks, err
	}, nil
}
