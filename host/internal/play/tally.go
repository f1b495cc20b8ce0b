package play

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"maps"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/contest/stats"
)

// tally adds up a division's blocks. They may arrive in any order and more
// than once, but are counted once and in order, because sums of floats depend on it.
type tally struct {
	division *contest.Division
	plan     schedule.Plan
	blocks   int

	counted int            // blocks before this one are in the sums
	early   map[int]*Block // arrived before their turn
	totals  []Totals
	sample  *stats.Sample
	means   []float64 // scratch for sample
	digest  hash.Hash
}

func newTally(d *contest.Division, seed string) *tally {
	plan := d.Plan(seed)
	return &tally{
		division: d, plan: plan, blocks: d.Blocks(),
		early:  map[int]*Block{},
		totals: newBlock(plan, 0).Bots,
		sample: stats.NewSample(plan.Bots),
		means:  make([]float64, plan.Bots),
		digest: sha256.New(),
	}
}

// add takes a block, and reports whether it is new.
func (t *tally) add(block *Block) (isNew bool, err error) {
	if err := block.check(t.plan, t.blocks); err != nil {
		return false, err
	}
	if block.Number < t.counted || t.early[block.Number] != nil {
		return false, nil
	}
	t.early[block.Number] = block
	for next := t.early[t.counted]; next != nil; next = t.early[t.counted] {
		for i := range next.Bots {
			t.totals[i].addBlock(&next.Bots[i])
			t.means[i] = next.Bots[i].Mean()
		}
		t.sample.Add(t.means)
		t.digest.Write(next.Digest)
		delete(t.early, t.counted)
		t.counted++
	}
	return true, nil
}

func (t *tally) progress() Progress {
	return Progress{Game: t.plan.Game, Played: (t.counted + len(t.early)) * t.plan.Bots, Matches: t.blocks * t.plan.Bots}
}

// missing returns the blocks that have not arrived.
func (t *tally) missing() []Span {
	var spans []Span
	from := t.counted
	for _, present := range append(slices.Sorted(maps.Keys(t.early)), t.blocks) {
		if present > from {
			spans = append(spans, Span{From: from, To: present})
		}
		from = present + 1
	}
	return spans
}

// result describes a complete tally.
func (t *tally) result() (results.Game, error) {
	d := t.division
	rules, err := json.Marshal(d.Rules)
	result := results.Game{
		Game: d.Name(), Version: d.Game.Info().Version, Rules: rules, Limits: d.Limits,
		Seats: t.plan.Seats, Blocks: t.blocks, Matches: d.Matches(),
		Digest:    hex.EncodeToString(t.digest.Sum(nil)),
		Standings: t.standings(),
	}
	for _, refused := range d.Refused {
		result.Refused = append(result.Refused, results.Refused{Bot: refused.Name, SHA256: refused.SHA256, Reason: refused.Reason})
	}
	return result, err
}

func (t *tally) standings() []results.Standing {
	byBot := make([]results.Standing, t.plan.Bots)
	var ranked, disqualified []int
	for bot := range byBot {
		byBot[bot] = t.unranked(bot)
		if t.division.Limits.Disqualifies(byBot[bot].Faults, byBot[bot].Matches) {
			disqualified = append(disqualified, bot)
		} else {
			ranked = append(ranked, bot)
		}
	}
	// The bots are in order of name, which a stable sort keeps among equal means.
	byMean := func(a, b int) int { return cmp.Compare(byBot[b].Mean, byBot[a].Mean) }
	slices.SortStableFunc(ranked, byMean)
	slices.SortStableFunc(disqualified, byMean)

	ranking := t.sample.Rank(ranked)
	var standings []results.Standing
	for place, bot := range ranked {
		s := byBot[bot]
		s.Rank = new(place + 1)
		if place > 0 && standings[place-1].Mean == s.Mean {
			s.Rank = standings[place-1].Rank
		}
		s.RankRange = new(ranking.Range(bot))
		s.CloseToNext = place+1 < len(ranked) && !ranking.Apart(bot, ranked[place+1])
		standings = append(standings, s)
	}
	for _, bot := range disqualified {
		standings = append(standings, byBot[bot])
	}
	return standings
}

// unranked returns the part of a bot's standing that does not depend on the others.
func (t *tally) unranked(bot int) results.Standing {
	totals := &t.totals[bot]
	s := results.Standing{
		Bot: t.division.Bots[bot].Name, SHA256: t.division.Bots[bot].SHA256,
		Matches: t.blocks * t.plan.Seats, Total: sum(totals.Scores),
		Faults: totals.Faults, FirstFaults: totals.FirstFaults,
		Moves: totals.Moves,
		Fuel:  results.Fuel{Mean: float64(totals.Fuel) / float64(max(totals.Moves, 1)), Max: totals.MaxFuel},
	}
	s.Mean = s.Total / float64(s.Matches)
	if margin, ok := t.sample.Margin(bot); ok {
		s.CI95 = &[2]float64{s.Mean - margin, s.Mean + margin}
	}
	for _, total := range totals.Scores {
		s.SeatMeans = append(s.SeatMeans, total/float64(t.blocks))
	}
	return s
}
