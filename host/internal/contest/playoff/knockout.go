package playoff

import (
	"cmp"
	"fmt"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// bracket returns seeds, from 0, in the order of the usual bracket: the best two can meet only in the final,
// the best four only in the semi-finals, and so on. It has a power of two places, so some may be past the last seed.
func bracket(seeds int) []int {
	order := []int{0}
	for len(order) < seeds {
		var wider []int
		for _, seed := range order {
			wider = append(wider, seed, 2*len(order)-1-seed)
		}
		order = wider
	}
	return order
}

func roundName(places int) string {
	return cmp.Or(map[int]string{2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}[places], fmt.Sprintf("Round of %d", places))
}

func (s *Stage) knockout(held *results.Playoff) error {
	reached := map[string]int{} // how many rounds each bot came through
	for left := bracket(len(s.Seeds)); len(left) > 1; {
		round := results.Round{Name: roundName(len(left))}
		for pair := range slices.Chunk(left, 2) {
			series := newSeries(s.Seeds[slices.Min(pair)])
			if worse := slices.Max(pair); worse < len(s.Seeds) {
				series = newSeries(series.Bots[0], s.Seeds[worse])
			}
			round.Series = append(round.Series, series)
		}
		for played := true; played; {
			var err error
			if played, err = s.playOn(round.Series, s.needed); err != nil {
				return err
			}
		}
		records := recordsIn(round)
		left = left[:0]
		for i := range round.Series {
			series := &round.Series[i]
			series.Winner, series.DecidedBy = decide(series, records)
			left = append(left, slices.Index(s.Seeds, series.Winner))
			reached[series.Winner]++
		}
		held.Rounds = append(held.Rounds, round)
	}
	setMeans(held)
	slices.SortStableFunc(held.Places, func(a, b results.Place) int { return reached[b.Bot] - reached[a.Bot] })
	return nil
}

// needed returns how many more matches a series is sure to need. It ends when a lead can no longer be made up.
func (s *Stage) needed(series *results.Series) int {
	if len(series.Bots) == 1 {
		return 0
	}
	left, lead := s.BestOf-len(series.Matches), slices.Max(series.Wins)-slices.Min(series.Wins)
	if lead > left {
		return 0
	}
	return min(left, (left-lead)/2+1)
}

func decide(series *results.Series, records map[string]record) (winner, by string) {
	if len(series.Bots) == 1 {
		return series.Bots[0], results.ByBye
	}
	better, worse := records[series.Bots[0]], records[series.Bots[1]]
	order, by := cmp.Compare(better.wins, worse.wins), results.ByWins
	if order == 0 {
		order, by = stats.CompareSums(better.total, worse.total), results.ByScore
	}
	if order == 0 {
		by = results.BySeed
	} else if order < 0 {
		return series.Bots[1], by
	}
	return series.Bots[0], by
}
