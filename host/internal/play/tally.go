package play

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// tally adds up a game's blocks, which come in order.
type tally struct {
	game   *Game
	blocks int
	totals []Totals
	sample *stats.Sample
	means  []float64 // scratch for sample
	digest hash.Hash

	// The referee failed in some matches. missed counts, by bot and seat, those that a bot sat in.
	failed      int
	firstFailed []int
	missed      [][]int
}

const failedListed = 20

// Rank plays a settled game and returns its standings. After each block it asks
// whether to go on: every block is fair on its own, so any number of them is too.
func (g *Game) Rank(ctx context.Context, options Options, goOn func(blocks int) bool) (results.Game, error) {
	t := &tally{game: g, totals: make([]Totals, len(g.Bots)), sample: stats.NewSample(len(g.Bots)), means: make([]float64, len(g.Bots)), digest: sha256.New()}
	for range g.Bots {
		t.missed = append(t.missed, make([]int, g.Seats()))
	}
	if err := g.Play(ctx, g.Blocks(), options, func(block *Block) bool {
		t.add(block)
		return goOn(t.blocks)
	}); err != nil {
		return results.Game{}, err
	}
	rules, err := json.Marshal(g.Rules)
	result := results.Game{
		Game: g.Name(), Version: g.Info().Version, SHA256: g.Info().SHA256, Rules: rules, Limits: g.Limits, Runtimes: g.Runtimes.Hashes(),
		Seats: g.Seats(), Blocks: t.blocks, Matches: t.blocks * len(g.Bots), Failed: t.failed, FirstFailed: t.firstFailed,
		Digest:    hex.EncodeToString(t.digest.Sum(nil)),
		Standings: t.standings(),
	}
	for _, refused := range g.Refused {
		result.Refused = append(result.Refused, results.Refused{Bot: refused.Name, SHA256: refused.SHA256, Params: refused.Params, Reason: refused.Reason})
	}
	return result, err
}

func (t *tally) add(block *Block) {
	for i := range block.Bots {
		t.means[i] = block.Bots[i].Sum()
	}
	for _, failed := range block.Failed {
		// For the interval only, a missing score is taken to be the bot's mean so far.
		for _, bot := range failed.Lineup {
			t.means[bot] += t.totals[bot].Sum() / float64(max(1, t.held(bot)))
		}
	}
	for _, failed := range block.Failed {
		for seat, bot := range failed.Lineup {
			t.missed[bot][seat]++
		}
		if t.failed++; t.failed <= failedListed {
			t.firstFailed = append(t.firstFailed, failed.Match)
		}
	}
	for i := range block.Bots {
		t.totals[i].Add(&block.Bots[i])
		t.means[i] /= float64(t.game.Schedule.Seats)
	}
	t.sample.Add(t.means)
	t.digest.Write(block.Digest)
	t.blocks++
}

// held counts the seats that a bot has held in matches with a result.
func (t *tally) held(bot int) (seats int) {
	for _, missed := range t.missed[bot] {
		seats += t.blocks - missed
	}
	return seats
}

func (t *tally) standings() []results.Standing {
	byBot := make([]results.Standing, len(t.totals))
	var ranked, disqualified []int
	for bot := range byBot {
		byBot[bot] = t.unranked(bot)
		if byBot[bot].Matches == 0 || t.game.Limits.Disqualifies(byBot[bot].Faults, byBot[bot].Matches) {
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
		Bot: t.game.Bots[bot].Name, SHA256: t.game.Bots[bot].SHA256, Params: t.game.Bots[bot].Params, Language: t.game.Languages[bot],
		Matches: t.held(bot), Failed: t.blocks*t.game.Seats() - t.held(bot), Total: totals.Sum(),
		Faults: totals.Faults, FirstFaults: totals.FirstFaults,
		Moves: totals.Moves,
		Fuel:  totals.FuelUsed(),
	}
	s.Mean = s.Total / float64(max(1, s.Matches))
	if margin, ok := t.sample.Margin(bot); ok && s.Matches > 0 {
		margin = float64(margin * (float64(s.Matches+s.Failed) / float64(s.Matches))) // the stand-ins added no spread
		s.CI95 = &[2]float64{s.Mean - margin, s.Mean + margin}
	}
	for seat, total := range totals.Scores {
		s.SeatMeans = append(s.SeatMeans, total/float64(max(1, t.blocks-t.missed[bot][seat])))
	}
	return s
}
