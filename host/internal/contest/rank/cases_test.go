package rank

import (
	"math"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
)

func TestBotsThatPlayAloneAreRankedCaseByCase(t *testing.T) {
	// The last bot has the extreme scores, and crashes in every match.
	scores := [][]float64{{10, 1000, 0}, {20, 800, 0}, {1, 9000, 5}}
	for _, c := range []struct {
		relative, lower bool
		order           string
		means           []float64
	}{
		{false, false, "abc", []float64{1010.0 / 3, 820.0 / 3}},
		{false, true, "bac", []float64{820.0 / 3, 1010.0 / 3}},
		{true, false, "bac", []float64{2.8 / 3, 2.5 / 3}},
		{true, true, "abc", []float64{2.8 / 3, 2.5 / 3}},
	} {
		ranker := Ranker{
			Format: results.Format, Limits: results.Limits{MaxFaultRate: 0.5}, Most: 1e9, Shape: schedule.Shuffled{Bots: 3, Seats: 1}.Shape(), SharedDice: true,
			Cases: make([]game.CaseFile, 3), Relative: c.relative, LowerIsBetter: c.lower,
		}
		table := ranker.NewTable(results.Shuffled, 6)
		for block := range 6 {
			for bot := range scores {
				score := scores[bot][block%3:][:1]
				table.Add([]int{bot}, score)
				table.AddCase(block, 3*block+bot, []int{bot}, score)
			}
			table.Tallies[2].Faults.Trap++
			table.EndBlock()
		}
		rows, order := table.Standings(func(bot int, row *results.Standing) { row.Bot = "abc"[bot : bot+1] }), ""
		for i, row := range rows {
			if order += row.Bot; i < 2 && (math.Abs(row.Mean-c.means[i]) > 1e-9 || row.CI95[0] > row.Mean || row.CI95[1] < row.Mean || row.Rating != nil) {
				t.Errorf("%+v: %+v", c, row)
			}
		}
		if order != c.order || !rows[0].CloseToNext || rows[2].Cases[1].Match != 5 {
			t.Errorf("%+v: the standings are %+v", c, rows)
		}
	}
}
