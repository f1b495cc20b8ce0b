package web_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/testkit/servertest"
)

func TestAPlannedRoundMustSuitItsTournament(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, `games.gladiators = {bots = ["house:wanderer"], pairing = "swiss", matches_per_bot = 4}`).Serve()
		boss := servertest.Bearer(s.AddOrganiser())
		plan := func(status int, change string) string {
			t.Helper()
			return s.Expect(status, "POST", "/api/v1/rounds", `{"later": true, "games": [{"game": "gladiators", `+change+`}]}`, boss...).Body
		}
		for change, want := range map[string]string{`"matches_per_bot": 201`: "at most 200", `"pairing": "shuffled"`: "pairing"} {
			if got := plan(http.StatusBadRequest, change); !strings.Contains(got, want) {
				t.Errorf("%s is answered with %s", change, got)
			}
		}
		plan(http.StatusOK, `"matches_per_bot": 200`)
	})
}
