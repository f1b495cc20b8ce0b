package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/game/plugin"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func TestTheOrganisersPageAsksBeforeWhatCannotBeUndone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(9)).Serve()
		token := s.AddOrganiser()
		boss := s.SignIn(token)
		post := func(status int, path, fields string) string {
			t.Helper()
			body, headers := boss.Form(fields)
			return s.Expect(status, "POST", path, body, headers...).Body
		}
		wantRounds := func(want string) {
			t.Helper()
			var got []string
			for _, round := range servertest.Get[api.Season](s, token, "/season").Rounds {
				got = append(got, fmt.Sprint(round.State, round.Games))
			}
			if strings.Join(got, " ") != want {
				t.Fatalf("the rounds are %v, want %s", got, want)
			}
		}
		const schedule, three = "zone=UTC&deadline=2031-05-01T18:00&days=7&", "open[weakest-link] planned[weakest-link] planned[weakest-link]"
		testkit.WantWords(t, post(http.StatusOK, "/season/schedule", schedule+"rounds=3"), "Round 3 closes on Thu 15 May 2031, 18:00 UTC")
		wantRounds("open[weakest-link]")
		post(http.StatusSeeOther, "/season/schedule", schedule+"rounds=3&sure=on")
		post(http.StatusSeeOther, "/season/deadline", "of=1&zone=UTC&deadline=2031-05-02T18:00")
		testkit.WantWords(t, post(http.StatusOK, "/season/schedule", schedule+"rounds=1"), "Rounds 2 to 3 are no longer planned")
		wantRounds(three)
		post(http.StatusSeeOther, "/season/schedule", "cancel=&sure=on")
		s.CloseRound()
		s.AwaitFinal()
		testkit.WantWords(t, post(http.StatusOK, "/season/schedule", schedule+"rounds=1"), "Round 2 opens at once, with the games and rules of round 1")

		offer := func(status int, file []byte) {
			t.Helper()
			body, headers := boss.Fields("file", string(file))
			s.Expect(status, "POST", "/season/games", body, headers...)
		}
		offer(http.StatusBadRequest, []byte("no zip"))
		offer(http.StatusSeeOther, testkit.Must(testkit.Must(plugin.Read(testkit.Path(t, "examples/prisoners-dilemma"))).File.Read()))
		testkit.WantWords(t, s.Do("GET", "/organiser", "", "Cookie", boss.Cookie).Body,
			`name="game" value="prisoners-dilemma"`, `<select name="weakest-link.rules.tie">`, "<option>remove-smarter</option>")
		const next = "round=1&name=Week+2&game=prisoners-dilemma&prisoners-dilemma.rules.turns=5&prisoners-dilemma.matches_per_bot=2"
		testkit.WantWords(t, post(http.StatusOK, "/rounds", next), "Round 2 opens at once", "turns becomes 5")
		wantRounds("finished[weakest-link]")
		post(http.StatusSeeOther, "/rounds", next+"&sure=on")
		s.Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
		testkit.WantWords(t, post(http.StatusConflict, "/close", "round=1&sure=on"), "this form is from round 1")
		wantRounds("finished[weakest-link] open[prisoners-dilemma]")
		testkit.WantWords(t, s.Do("GET", "/season", "").Body, "<h1>Spring open: the season", "Week 2")
	})
}
