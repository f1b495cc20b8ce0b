package live_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/server/live"
	"ludus/host/internal/testkit"
)

type coverage struct{ held, all int }

func (c *coverage) add(holds bool) {
	if c.all++; holds {
		c.held++
	}
}

func (c coverage) percent() float64 { return 100 * float64(c.held) / float64(c.all) }

// truths returns the true mean of each bot, by hash, among the opponents that the standings give it.
func (g *simulatedGame) truths(standings *live.Standings) map[string]float64 {
	truths := map[string]float64{}
	for _, ring := range standings.Draw.Rings {
		var bots []contest.Bot
		for _, i := range ring.Bots {
			bots = append(bots, standings.Draw.Bots[i])
		}
		for i, edge := range g.world.edges(bots) {
			if ring.Slow == "" || ring.Slow == bots[i].Name {
				truths[bots[i].SHA256] = g.mean(edge)
			}
		}
	}
	return truths
}

// Bots arrive, leave and are replaced, some of them slow ones. The standings are read at random moments, so many
// are in the middle of a change. Every interval counts, also those of bots that are marked as still being measured.
func TestIntervalsCoverTheTrueMeansAsBotsComeAndGo(t *testing.T) {
	seasons := testkit.SampleSize(15, 300)
	for _, c := range []struct {
		name                string
		model               model
		bots, matchesPerBot int
		thought             time.Duration
	}{
		{"nine seats and skewed scores", pot, 30, 450, 100 * time.Microsecond},
		{"two seats and shared dice", duel, 20, 200, time.Millisecond},
		{"everyone in every match", melee, 12, 200, 500 * time.Microsecond},
	} {
		t.Run(c.name, func(t *testing.T) {
			var intervals, measuring, ranges coverage
			for seed := range seasons {
				w := newWorld(t, uint64(seed), 2)
				g := w.addGame(c.model, c.matchesPerBot)
				g.fill(c.bots, c.thought)
				w.settle()
				for change := range 10 {
					switch someone := g.entered[w.random.IntN(len(g.entered))].Name; w.random.IntN(7) {
					case 0, 1:
						g.leave(someone)
					case 2, 3:
						g.enter(w.newBot(someone, c.thought))
					case 4, 5:
						g.enter(w.newBot(fmt.Sprint("new-", change), c.thought))
					case 6:
						g.enter(w.newBot(fmt.Sprint("slow-", change), 2*time.Second))
					}
					w.run(time.Duration(1+w.random.IntN(100)) * live.Slice)
					standings := g.standings()
					truths := g.truths(standings)
					for _, row := range standings.Result.Standings {
						truth, isPresent := truths[row.SHA256]
						if !isPresent || row.CI95 == nil {
							continue
						}
						holds := row.CI95[0] <= truth && truth <= row.CI95[1]
						if intervals.add(holds); slices.Contains(standings.Notes.Measuring, row.Bot) {
							measuring.add(holds)
						}
						rank := 1
						for _, other := range standings.Result.Standings {
							if theirs, ok := truths[other.SHA256]; ok && theirs > truth {
								rank++
							}
						}
						ranges.add(row.RankRange[0] <= rank && rank <= row.RankRange[1])
					}
				}
			}
			t.Logf("%.1f%% of %d intervals, %.1f%% of the %d still being measured; %.1f%% of ranges of ranks",
				intervals.percent(), intervals.all, measuring.percent(), measuring.all, ranges.percent())
			if got := intervals.percent(); got < 93 || got > 97 || measuring.all == 0 {
				t.Errorf("%.1f%% of the intervals hold the true mean, want 93%% to 97%%", got)
			}
			if ranges.percent() < 95 {
				t.Errorf("%.1f%% of the ranges hold the true rank", ranges.percent())
			}
		})
	}
}

func TestLiveRatingsAndHeadToHeadCountEachMatchOfThePresentBotsOnce(t *testing.T) {
	w := newWorld(t, 1, 2)
	g := w.addGame(duel, 200)
	g.fill(12, time.Millisecond)
	w.settle()
	g.leave(g.entered[0].Name)
	g.enter(w.newBot(g.entered[0].Name, time.Millisecond), w.newBot("slow", 2*time.Second))
	w.settle()
	standings := g.standings()
	rows, table, matches := standings.Result.Standings, standings.Result.HeadToHead, 0
	for _, p := range table.Pairs {
		matches += int(p.Matches())
	}
	if len(table.Bots) != 12 || matches != standings.Notes.Played {
		t.Errorf("%d bots have %d matches head to head, of %d", len(table.Bots), matches, standings.Notes.Played)
	}
	if first, last := rows[0], rows[len(rows)-1]; first.RatingCI95[0] <= last.RatingCI95[1] {
		t.Errorf("the first is rated %v, and the last %v", *first.RatingCI95, *last.RatingCI95)
	}
}
