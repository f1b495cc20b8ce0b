package play

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
)

// ranking is one call of Loaded.Rank.
type ranking struct {
	game    *Loaded
	options Options
	result  results.Division
	table   *rank.Table
	digest  hash.Hash
	paired  map[int]Played // by number: matches of Swiss rounds and the play-off, until they are counted
}

// Rank plays a settled game, with its play-off if it has one, and returns its results.
func (g *Loaded) Rank(ctx context.Context, options Options) (_ results.Division, err error) {
	r := &ranking{game: g, options: options, table: g.Ranker(g.Shape).NewTable(g.MainPairing(), g.Blocks()), digest: sha256.New()}
	if r.result, err = g.NewResult(g.Shape.Seats); err != nil {
		return results.Division{}, err
	}
	playMain := r.playBlocks
	if g.MainPairing() == results.Swiss {
		playMain = r.playSwiss
	}
	if err := playMain(ctx); err != nil {
		return results.Division{}, err
	}
	r.result.Pairing, r.result.Adjusted, r.result.Exact = g.Pairing, r.table.Adjusted(), r.table.Exact
	r.result.Standings = r.table.Standings(func(bot int, row *results.Standing) { g.Bots[bot].Describe(row, g.Languages[bot]) })
	var names []string
	for _, bot := range g.Bots {
		names = append(names, bot.Name)
	}
	r.result.HeadToHead = r.table.Cross.HeadToHead(names)
	if g.Playoff != nil {
		if err := r.playOff(ctx); err != nil {
			return results.Division{}, err
		}
	}
	r.result.Digest = hex.EncodeToString(r.digest.Sum(nil))
	return r.result, nil
}

func (r *ranking) playBlocks(ctx context.Context) error {
	g, reader := r.game, r.game.NewBlockReader()
	cycles := cycles{length: g.Shape.Cycle, varied: g.Shape.Cycle == 0 || len(g.Cases) > 1 || g.Blocks() < g.Shape.Cycle}
	err := g.Play(ctx, g.Blocks(), r.options, func(block *Block) bool {
		for m := range reader.Matches(block) {
			if r.table.Add(m.Lineup, m.Scores); m.Failed {
				r.result.AddFailed(m.Number)
			}
			if len(g.Cases) > 0 {
				r.table.AddCase(g.Schedule.Dice(m.Number).Case, m.Number, m.Lineup, m.Scores)
			}
		}
		for bot, tally := range r.table.Tallies {
			tally.Usage.Add(&block.Bots[bot].Usage)
		}
		r.digest.Write(block.Digest)
		r.endBlock(g.Shape.Matches)
		cycles.add(block)
		return true
	})
	if err != nil {
		return err
	}
	// A short contest plays a few matches more to find that out, which do not count.
	const enoughRepeats = 40
	if more := (Span{g.Blocks(), cycles.length + (enoughRepeats+g.Shape.Matches-1)/g.Shape.Matches}); !cycles.varied && more.From < more.To {
		err = g.playSpan(ctx, more, Options{Executor: r.options.Executor}, cycles.add)
	}
	if r.table.Exact = !cycles.varied && err == nil; errors.As(err, new(*FailedError)) {
		return nil
	}
	return err
}

func (r *ranking) endBlock(matches int) {
	r.table.EndBlock()
	r.result.Blocks, r.result.Matches = r.result.Blocks+1, r.result.Matches+matches
}

// cycles finds out whether a round robin leaves anything to chance: whether its
// meetings, played again with other dice, differ in a score, a move or a unit of fuel.
type cycles struct {
	length int
	first  [][]byte // the digests of the first cycle's blocks
	varied bool
}

func (c *cycles) add(block *Block) (same bool) {
	if c.varied {
		return false
	} else if block.Number < c.length {
		c.first = append(c.first, block.Digest)
	}
	c.varied = !bytes.Equal(block.Digest, c.first[block.Number%c.length])
	return !c.varied
}
