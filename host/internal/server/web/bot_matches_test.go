package web

import (
	"testing"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/service"
)

func TestABotThatBeatNobodyIsSaidToBeLast(t *testing.T) {
	for want, scores := range map[string][4]float64{
		"Joint last": {0, 9, 0, 0}, "Last": {0, 9, 1, 1}, "Lost to 1 of 3": {1, 9, 0, 1}, "Drew": {9, 9, 0, 0}, "Won": {9, 0, 0, 0},
	} {
		m := live.Match{Bots: []string{"own", "a", "b", "c"}}
		for _, score := range scores {
			m.Seats = append(m.Seats, rank.Outcome{Score: score})
		}
		if got := rowOfMatch(new(service.Ranking), service.Match{Match: m}, "own").Result; got != want {
			t.Errorf("%v is %q, want %q", scores, got, want)
		}
	}
}
