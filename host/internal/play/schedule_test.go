package play

import (
	"testing"

	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit"
)

// allPairs has every bot meet every other from both sides in each block.
type allPairs struct{ bots int }

func (s allPairs) Shape() schedule.Shape {
	return schedule.Shape{Bots: s.bots, Seats: 2, Matches: s.bots * (s.bots - 1), Repeats: s.bots - 1}
}

func (s allPairs) Dice(match int) dice.Source { return dice.Source{Scope: dice.Match, Number: match} }

func (s allPairs) NewSeating() schedule.Seating { return s }

func (s allPairs) Lineup(match int) []int {
	first := match % s.bots
	return []int{first, (first + 1 + match/s.bots%(s.bots-1)) % s.bots}
}

func TestAnotherScheduleIsPlayedAndRankedAsItStands(t *testing.T) {
	g := admit(t, &loader, "1", entered("gladiators", 4)).Games[0]
	g.Schedule = allPairs{len(g.Bots)}
	g.Shape = g.Schedule.Shape()
	got := testkit.Must(g.Rank(t.Context(), Options{}))

	job, totals := g.NewJob(t.Context()), map[string][2]float64{}
	defer job.Close()
	for number := range got.Matches {
		lineup := g.Schedule.NewSeating().Lineup(number)
		for seat, outcome := range testkit.Must(job.PlayMatch(number, lineup, match.Watch{})) {
			sums := totals[g.Bots[lineup[seat]].Name]
			sums[seat] += outcome.Score
			totals[g.Bots[lineup[seat]].Name] = sums
		}
	}
	for _, row := range got.Standings {
		each := float64(got.Blocks * g.Shape.Repeats)
		if want := totals[row.Bot]; row.Matches != 2*int(each) || row.SeatMeans[0] != want[0]/each || row.SeatMeans[1] != want[1]/each || row.CI95 == nil {
			t.Errorf("got %+v, want the totals %v by seat", row, want)
		}
	}
}
