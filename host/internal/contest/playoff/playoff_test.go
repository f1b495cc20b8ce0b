package playoff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/testkit"
)

// hold seeds bots named by letters, and checks what every play-off must keep to.
func hold(t *testing.T, settings Settings, seeds string, seats int, score func(m *results.Match, seat int) float64) *results.Playoff {
	const first = 100
	next := first
	stage := Stage{Settings: settings, Seeds: strings.Split(seeds, ""), Seats: func(int) int { return seats }, Next: first}
	stage.Play = func(due []*results.Match) error {
		for _, m := range due {
			if next++; m.Number != next-1 {
				t.Errorf("match %d is played in place of %d", m.Number, next-1)
			}
			for seat := range m.Scores {
				m.Scores[seat] = score(m, seat)
			}
		}
		return nil
	}
	held := testkit.Must(stage.Hold())
	if listed := (&results.Division{Matches: first, Playoff: held}).AllMatches(); listed != next {
		t.Errorf("matches up to %d are listed, and up to %d were played", listed, next)
	}
	return held
}

func laterLetterWins(m *results.Match, seat int) float64 { return float64(m.Bots[seat][0] - 'a') }

func placesOf(p *results.Playoff) (bots string) {
	for _, place := range p.Places {
		bots += place.Bot
	}
	return bots
}

func TestAKnockoutOfSixGivesTheBestTwoByes(t *testing.T) {
	held := hold(t, Settings{Format: results.Knockout, BestOf: 7}, "abcdef", 2, laterLetterWins)
	var got []string
	for _, round := range held.Rounds {
		for _, s := range round.Series {
			got = append(got, fmt.Sprint(round.Name, s.Bots, s.Wins, s.Winner, " by ", s.DecidedBy))
		}
	}
	want := []string{
		"Quarter-finals[a] [0]a by bye", "Quarter-finals[d e] [0 4]e by wins", "Quarter-finals[b] [0]b by bye", "Quarter-finals[c f] [0 4]f by wins",
		"Semi-finals[a e] [0 4]e by wins", "Semi-finals[b f] [0 4]f by wins", "Final[e f] [0 4]f by wins",
	}
	if !slices.Equal(got, want) || held.Champion != "f" || placesOf(held) != "feabcd" {
		t.Errorf("got %q, and the places %s", got, placesOf(held))
	}
}

func TestASeriesAlternatesSidesAndEndsWhenItIsDecided(t *testing.T) {
	for _, c := range []struct {
		bestOf     int
		leads      []float64 // of b over a, in each match that is needed
		winner, by string
	}{
		{1, []float64{1}, "b", results.ByWins},
		{7, []float64{1, -1, 1, -1, 1, -1, -1}, "a", results.ByWins},
		{7, []float64{0, 0, 1, 1, 1}, "b", results.ByWins},
		{4, []float64{1, 1, -1, -9}, "a", results.ByScore},
		{3, []float64{-1, 5, 0}, "b", results.ByScore},
		{3, []float64{0, 0, 0}, "a", results.BySeed},
	} {
		series := hold(t, Settings{Format: results.Knockout, BestOf: c.bestOf}, "ab", 2, func(m *results.Match, seat int) float64 {
			return laterLetterWins(m, seat) * c.leads[m.Number-100]
		}).Rounds[0].Series[0]
		if len(series.Matches) != len(c.leads) || series.Winner != c.winner || series.DecidedBy != c.by {
			t.Errorf("%v: got %+v", c.leads, series)
		}
		for i, m := range series.Matches {
			if m.Bots[i%2] != "a" || m.Dice != m.Number-i%2 {
				t.Errorf("%v: match %d is %+v", c.leads, i, m)
			}
		}
	}
}

func TestARoundRobinGivesEveryBotEverySeatEquallyOften(t *testing.T) {
	for _, c := range []struct{ seats, series, each int }{{2, 10, 16}, {3, 10, 18}, {5, 1, 2}, {9, 1, 2}} {
		held := hold(t, Settings{Format: results.RoundRobin, BestOf: 7}, "abcde", c.seats, laterLetterWins)
		seats := map[string]int{}
		for m := range (&results.Division{Playoff: held}).Paired() {
			for seat, bot := range m.Bots {
				seats[fmt.Sprint(bot, seat)]++
			}
		}
		for seat, count := range seats {
			if count != c.each {
				t.Errorf("%d seats: %s is held %d times", c.seats, seat, count)
			}
		}
		if len(seats) != 5*c.seats || len(held.Rounds[0].Series) != c.series || placesOf(held) != "edcba" || held.Places[0].Mean != 4 {
			t.Errorf("%d seats: got %+v", c.seats, held.Places)
		}
	}
}

func TestTooFewSeedsPlayNothing(t *testing.T) {
	for _, format := range []results.Pairing{results.Knockout, results.RoundRobin} {
		for _, seeds := range []string{"", "a"} {
			if held := hold(t, Settings{Format: format, BestOf: 3}, seeds, 2, nil); held.Champion != seeds || len(held.Rounds) > 0 {
				t.Errorf("got %+v", held)
			}
		}
	}
}
