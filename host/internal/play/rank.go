package play

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"ludus/host/internal/contest/results"
)

// Rank plays a settled game and returns its standings.
func (g *Loaded) Rank(ctx context.Context, options Options) (results.Division, error) {
	result, err := g.NewResult(g.Shape.Seats)
	if err != nil {
		return result, err
	}
	table, digest, reader := g.Ranker(g.Shape).NewTable(), sha256.New(), g.NewBlockReader()
	if err := g.Play(ctx, g.Blocks(), options, func(block *Block) bool {
		for m := range reader.Matches(block) {
			for seat, bot := range m.Lineup {
				if m.Scores == nil {
					table.Tallies[bot].LeaveOut(seat)
				} else {
					table.Tallies[bot].AddScore(seat, m.Scores[seat])
				}
			}
			if m.Failed {
				result.AddFailed(m.Number)
			}
		}
		for bot, tally := range table.Tallies {
			tally.Usage.Add(&block.Bots[bot].Usage)
		}
		table.EndBlock()
		digest.Write(block.Digest)
		result.Blocks, result.Matches = result.Blocks+1, result.Matches+g.Shape.Matches
		return true
	}); err != nil {
		return results.Division{}, err
	}
	result.Digest = hex.EncodeToString(digest.Sum(nil))
	result.Standings = table.Standings(func(bot int, row *results.Standing) { g.Bots[bot].Describe(row, g.Languages[bot]) })
	return result, nil
}
