package playoff

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// roundRobin has a series for every group of seeds that fills a match, and ends with the best. Places go by mean, then by wins, then by seed.
func (s *Stage) roundRobin(held *results.Playoff) error {
	size, round := min(len(s.Seeds), s.Seats(len(s.Seeds))), results.Round{Name: "Round robin"}
	for _, group := range slices.Backward(combin.Combinations(len(s.Seeds), size)) {
		var bots []string
		for _, seed := range group {
			bots = append(bots, s.Seeds[seed])
		}
		round.Series = append(round.Series, newSeries(bots...))
	}
	if _, err := s.playOn(round.Series, func(*results.Series) int { return s.rotations(size) * size }); err != nil {
		return err
	}
	held.Rounds = append(held.Rounds, round)
	records := setMeans(held)
	slices.SortStableFunc(held.Places, func(a, b results.Place) int {
		return cmp.Or(stats.CompareSums(b.Mean, a.Mean), records[b.Bot].wins-records[a.Bot].wins)
	})
	return nil
}
