package server_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/buggytest"
	"ludus/host/internal/testkit/servertest"
)

func TestTrippingTheRefereeGainsNothingLiveOrInTheFinal(t *testing.T) {
	for _, referee := range buggytest.Referees[:3] {
		t.Run(referee.Name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				// No bot is disqualified, so that the scores alone are tested.
				s := servertest.New(t, "games.bids = { path = 'bids', bots = ['house:*'], matches_per_bot = 100, limits.max_fault_rate = 1 }")
				testkit.Must(0, os.MkdirAll(s.Path("bids/bots"), 0o777))
				for name, content := range referee.Files() {
					s.WriteFile("bids/"+name, []byte(content))
				}
				s.Serve()
				for name, source := range map[string]string{"twin": buggytest.Honest, "dodger": referee.Tripper} {
					testkit.Must(s.Client(s.AddEntrant(name)).SubmitFile(t.Context(), buggytest.Name, "bot.js", api.EnterCrashing, botfile.Canonical("bot.js", []byte(source))))
				}
				var table api.Standings
				read := func() { table = servertest.Get[api.Standings](s, "", "/games/bids/standings") }
				s.Await("a first measure", func(about api.Contest) bool {
					if about.Games[0].Ranking != 0 {
						read()
					}
					return len(table.Standings) == 4 && len(table.Live.Measuring) == 0
				})
				wantNoGain(t, table)
				s.CloseRound()
				s.AwaitFinal()
				read()
				wantNoGain(t, table)
				if page := s.Do("GET", "/games/bids/bots/dodger", "").Body; !strings.Contains(page, "Made the referee fail") {
					t.Errorf("the dodger's page is %s", page)
				}
			})
		})
	}
}

// wantNoGain allows for luck, since the two bots have different dice under a secret seed. Leaving the failed matches out gave the dodger 1.
func wantNoGain(t *testing.T, table api.Standings) {
	t.Helper()
	twin, dodger := servertest.Standing(table, "twin"), servertest.Standing(table, "dodger")
	figures := fmt.Sprintf("final: %v, %+v", table.Final, table.Standings)
	if dodger.Mean > twin.Mean+0.3 || dodger.Failed < dodger.Matches/3 || int(dodger.Faults.Referee) < dodger.Failed*9/10 {
		t.Error(figures)
	}
	total, seats := 0.0, 0
	for _, row := range table.Standings {
		if total, seats = total+row.Total, seats+row.Matches; row.Bot != "dodger" && row.Faults.Total() > 0 {
			t.Errorf("%s is blamed: %s", row.Bot, figures)
		}
	}
	// A match lacks a winner if the dodger would have won it even without its reply.
	if table.Final && float64(seats/2)-total > float64(table.Failed)/5 {
		t.Errorf("opponents lost their wins: %s", figures)
	}
}
