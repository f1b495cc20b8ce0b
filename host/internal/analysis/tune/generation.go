package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// generation is some candidates that play the same blocks.
type generation struct {
	bots   []contest.Bot
	blocks int
	totals []play.Totals
	gaps   *stats.Gaps
	varied bool // two of them have scored differently
}

// rank plays a generation, and returns the indices of its points, the best first.
func (t *tuner) rank(ctx context.Context, points []point) ([]int, error) {
	bots, err := t.botsAt(points)
	if err != nil {
		return nil, err
	}
	left := Stages*t.search.generations() - t.generations
	t.generations++
	var g *generation
	if err := withoutRefused(bots, func(admitted []contest.Bot) error {
		// What a generation does not need is left for the later ones, whose candidates are closer.
		blocks := max(1, (t.share(searchShare)-t.matches())/left/len(admitted)/t.game.Seats())
		if cases := len(t.game.Cases); t.game.IsSolo() && cases > 0 {
			blocks = max(1, blocks/cases) * cases // or every generation would be fitted to the first few
		}
		g = &generation{bots: admitted, totals: make([]play.Totals, len(admitted)), gaps: stats.NewGaps(len(admitted))}
		return t.field.Play(ctx, t.seedOf(fmt.Sprint("generation ", t.generations)), admitted, blocks, func(played []*play.CandidateTotals) bool {
			g.add(played)
			t.report()
			return !g.isClear() || t.game.IsSolo() && g.blocks < len(t.game.Cases)
		})
	}); err != nil {
		return nil, err
	}
	t.result.Candidates += len(g.bots)
	t.varied = t.varied || g.varied

	places, matches := map[string]int{}, g.blocks*t.game.Seats()
	standing := g.standing()
	t.middle.score, t.middle.matches = t.middle.score+g.totals[standing[len(standing)/2]].Sum(), t.middle.matches+matches
	for place, i := range standing {
		if places[g.bots[i].Identity()] = place - len(standing); !t.game.Limits.Disqualifies(g.totals[i].Faults, matches) {
			places[g.bots[i].Identity()] -= len(standing)
		}
	}
	// Those that crash too often come after the rest, and refused ones, whose place is 0, last.
	return sortedIndices(len(bots), func(a, b int) int { return cmp.Compare(places[bots[a].Identity()], places[bots[b].Identity()]) }), nil
}

func sortedIndices(count int, order func(a, b int) int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, order)
	return indices
}

// withoutRefused calls use with each of the bots once. If some fail at start-up, as a wild value can make them, it tries again without those.
func withoutRefused(bots []contest.Bot, use func([]contest.Bot) error) error {
	var distinct []contest.Bot
	for _, bot := range bots {
		if !slices.ContainsFunc(distinct, func(b contest.Bot) bool { return b.Identity() == bot.Identity() }) {
			distinct = append(distinct, bot)
		}
	}
	err := use(distinct)
	refusal, ok := errors.AsType[*play.RefusedError](err)
	if !ok {
		return err
	}
	admitted := slices.DeleteFunc(distinct, func(bot contest.Bot) bool {
		return slices.ContainsFunc(refusal.Bots, func(refused contest.Refused) bool { return refused.Identity() == bot.Identity() })
	})
	if len(admitted) == 0 {
		return fmt.Errorf("none of a generation's values can play, so check the ranges: %w", &play.RefusedError{Bots: refusal.Bots[:1]})
	}
	return use(admitted)
}

func (g *generation) add(played []*play.CandidateTotals) {
	sums := make([]float64, len(played))
	for i, block := range played {
		g.totals[i].Add(&block.Totals)
		sums[i] = block.Sum()
		g.varied = g.varied || sums[i] != sums[0]
	}
	g.gaps.Add(sums)
	g.blocks++
}

func (g *generation) standing() []int {
	return sortedIndices(len(g.bots), func(a, b int) int { return cmp.Compare(g.totals[b].Sum(), g.totals[a].Sum()) })
}

// isClear reports whether more blocks would teach the search little, because the upper quarter of the
// candidates is ahead of the lower by more than chance explains. It looks each time that the blocks have doubled.
func (g *generation) isClear() bool {
	if looks := g.blocks / stats.FewestLooks; g.blocks%stats.FewestLooks != 0 || looks&(looks-1) != 0 {
		return false
	}
	standing := g.standing()
	if len(standing) == 1 {
		return true
	}
	quarter := len(standing) / 4
	gap, margin := g.gaps.Between(standing[quarter], standing[len(standing)-1-quarter], len(standing)-1)
	return gap > margin
}
