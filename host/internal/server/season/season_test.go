package season

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
)

// finalOf scores a round whose games ranked these bots in order. The bot "house" is the organiser's.
func finalOf(games ...[]string) *Record {
	r := &Record{Played: len(games)}
	for _, names := range games {
		final, lines := new(store.Ranking), []Line(nil)
		for i, name := range names {
			final.Result.Standings = append(final.Result.Standings, results.Standing{Bot: name, Rank: new(i + 1), Matches: 1})
			lines = append(lines, Line{Name: name, Kind: map[bool]string{false: Entrant, true: House}[name == "house"], Status: Entered})
		}
		score(lines, final)
		r.Lines = append(r.Lines, lines...)
	}
	return r
}

func TestTheTableFollowsItsRule(t *testing.T) {
	rounds := []*Record{
		finalOf([]string{"ann", "house", "bob"}),                         // 100, 66.7, 33.3
		finalOf([]string{"bob", "cy", "ann", "house"}),                   // 100, 75, 50, 25
		finalOf([]string{"cy", "bob", "house"}, []string{"house", "cy"}), // cy (100+50)/2, bob 66.7/2, house (33.3+100)/2
	}
	entrants := []store.Entrant{{Name: "ann"}, {Name: "bob"}, {Name: "cy"}, {Name: "idle"}}
	for best, want := range map[int][]string{
		0: {"1 bob 166.7 [2 2 1]", " house 158.4 [  ]", "2 ann 150 [1 1 2]", "2 cy 150 [ 3 2]"},
		1: {"1 ann 100 [1 1 1]", "1 bob 100 [2 1 1]", "3 cy 75 [ 3 3]", " house 66.7 [  ]"},
	} {
		var got []string
		for _, row := range tableOf(rounds, entrants, best, false) {
			var places []string
			for _, round := range row.Rounds {
				places = append(places, optional(round.Place))
			}
			got = append(got, fmt.Sprintf("%s %s %v %v", optional(row.Rank), row.Name, row.Points, places))
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the best %d rounds, the table is\n%q, want\n%q", best, got, want)
		}
	}
	if all := tableOf(rounds, entrants, 0, true); all[len(all)-1].Name != "idle" || all[len(all)-1].Rank != nil {
		t.Errorf("with everyone, the last row is %+v", all[len(all)-1])
	}
}

func TestPointsFollowThePlayoff(t *testing.T) {
	final, lines := new(store.Ranking), []Line(nil)
	for i, name := range []string{"ann", "bob", "cy", "dee", "eve"} {
		final.Result.Standings = append(final.Result.Standings, results.Standing{Bot: name, Rank: new([]int{1, 2, 3, 3, 5}[i]), Matches: 1})
		lines = append(lines, Line{Name: name, Status: Entered})
	}
	final.Result.Playoff = &results.Playoff{Places: []results.Place{{Place: 1, Bot: "cy"}, {Place: 2, Bot: "ann"}, {Place: 3, Bot: "bob"}}}
	score(lines, final)
	var got []string
	for _, line := range lines {
		got = append(got, fmt.Sprint(line.Name, " ", line.Points()))
	}
	if want := []string{"cy 100", "ann 80", "bob 60", "dee 40", "eve 20"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryBotGetsAStatus(t *testing.T) {
	final := &store.Ranking{Result: results.Division{
		Standings: []results.Standing{{Bot: Ranked, Rank: new(1), Matches: 9}, {Bot: Crashed, Matches: 9}, {Bot: Unscored}},
		Refused:   []results.Refused{{Bot: Refused}},
	}}
	lines := []Line{{Name: Removed, Status: Removed}}
	for _, name := range []string{Unplayed, Refused, Unscored, Crashed, Ranked} {
		lines = append(lines, Line{Name: name, Status: Entered})
	}
	score(lines, final)
	for i, line := range lines {
		if line.Status != line.Name || (line.Tenths > 0) != (i == 0) {
			t.Errorf("line %d is %+v", i, line)
		}
	}
}

func TestDeadlinesKeepToTheirZonesClocks(t *testing.T) {
	london := testkit.Must(ParseZone("Europe/London"))
	for _, c := range []struct {
		first string
		zone  *time.Location
		want  string
	}{
		{"2031-03-27 18:00", london, "2031-04-03T17:00:00Z"},
		{"2031-03-27T18:00:00Z", london, "2031-04-03T17:00:00Z"},
		{"2031-03-27T18:00+01:00", nil, "2031-04-03T17:00:00Z"},
		{"2031-03-27T18:00:00Z", nil, "2031-04-03T18:00:00Z"},
	} {
		if got := Repeat(testkit.Must(ParseDeadline(c.first, c.zone)), 7, 2)[1].UTC().Format(time.RFC3339); got != c.want {
			t.Errorf("a week after %s in %v is %s, want %s", c.first, c.zone, got, c.want)
		}
	}
	for _, wrong := range []string{"", "2031-03-27T18:00", "2031-02-30T18:00Z", "friday"} {
		if _, err := ParseDeadline(wrong, nil); err == nil {
			t.Errorf("%q is taken for a deadline", wrong)
		}
	}
}
