package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/web"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func keepBack(o *server.Options) { o.PublishResults = api.WhenTold }

func awaitKeptBack(s *servertest.Server) {
	s.Await("the final to be played", func(about api.Contest) bool { return about.KeptBack })
}

// everyAnswer reads every route as each visitor, plainly and by the number of a ranking.
func everyAnswer(t *testing.T, s *servertest.Server, ranking int64, visitors ...visitor) map[string]string {
	answers := map[string]string{}
	for _, pattern := range web.Patterns() {
		for _, v := range visitors {
			for _, v.query = range []string{"", fmt.Sprint("&ranking=", ranking)} {
				if strings.HasPrefix(pattern, "GET ") {
					status, shown := v.try(t, s, pattern)
					answers[fmt.Sprint(pattern, v.query, " for ", v.name)] = fmt.Sprint(status, shown)
				}
			}
		}
	}
	return answers
}

func TestAFinalThatIsKeptBackIsOnlyTheOrganisers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(keepBack)
		known := func(name, token string) visitor { return visitor{name: name, token: token, session: s.SignIn(token)} }
		alice, bob, boss := known("alice", s.AddEntrant("alice")), known("bob", s.AddEntrant("bob")), known("boss", s.AddOrganiser())
		asBoss, others := servertest.Bearer(boss.token), []visitor{{name: "a stranger"}, alice, bob}
		live := s.AwaitQuiet(s.Submit(alice.token, servertest.Variant("hero", "alice's code")))
		s.Expect(http.StatusOK, "POST", "/api/v1/rounds", `{"later": true}`, asBoss...)
		s.Expect(http.StatusNoContent, "PATCH", "/api/v1/season", `{"publish_code": "round"}`, asBoss...)
		s.Expect(http.StatusBadRequest, "POST", "/api/v1/publish", "", asBoss...)
		s.CloseRound()
		awaitKeptBack(s)

		const standings = "/rounds/1/games/" + servertest.Game + "/standings"
		final, about := servertest.Get[api.Standings](s, boss.token, standings), servertest.Get[api.Contest](s, boss.token, "/rounds/1/contest")
		if !final.Final || about.Secret == "" {
			t.Fatalf("the organiser is not shown the final: %+v", about)
		}
		signs := []string{about.Secret, about.Seed, final.Digest, fmt.Sprint("ranking=", final.Ranking), `"final":true`, "in the final</p>", "From the final", "final.zip", `"points"`}
		holdsBack := func(when string) {
			t.Helper()
			for asked, answer := range everyAnswer(t, s, final.Ranking, others...) {
				for _, sign := range signs {
					if strings.Contains(answer, sign) && !strings.Contains(asked, "/manual") && !strings.HasPrefix(answer, "401") { // the sign-in form repeats the address
						t.Errorf("%s, %s shows %s", when, asked, sign)
					}
				}
				isFile := strings.Contains(asked, "/final") || strings.Contains(asked, "/module") && !strings.HasSuffix(asked, "alice")
				if isFile && !strings.HasPrefix(answer, "404") {
					t.Errorf("%s, %s gives %.3s", when, asked, answer)
				}
			}
			if now := servertest.Get[api.Contest](s, "", "/contest"); now.Round != 1 || now.State != api.Closed || !now.KeptBack {
				t.Errorf("%s, the contest is %+v", when, now)
			}
			if shown := servertest.Get[api.Standings](s, alice.token, standings); shown.Ranking != live.Ranking {
				t.Errorf("%s, alice is shown ranking %d, and not the live one, %d", when, shown.Ranking, live.Ranking)
			}
			for _, path := range []string{"/", "/organiser", "/season", "/season.csv"} { // which may be on a projector
				if page := s.Expect(http.StatusOK, "GET", path, "", "Cookie", boss.session.Cookie).Body; slices.ContainsFunc(signs[:4], func(sign string) bool { return strings.Contains(page, sign) }) {
					t.Errorf("%s, %s spoils the final for the organiser", when, path)
				}
			}
			if archive := s.Expect(http.StatusOK, "GET", "/rounds/1/final.zip", "", "Cookie", boss.session.Cookie); archive.Header.Get("Cache-Control") != "no-store" {
				t.Errorf("%s, a proxy may keep the organiser's archive", when)
			}
		}
		everyAnswer(t, s, final.Ranking, boss) // fills every cache that there is
		holdsBack("once it is played")
		for _, v := range others {
			for _, pattern := range []string{"POST /publish", "POST /api/v1/publish"} {
				v.try(t, s, pattern)
			}
		}
		s.Expect(http.StatusBadRequest, "POST", "/api/v1/season/end", "", asBoss...)
		s.Expect(http.StatusOK, "POST", "/api/v1/rounds", `{}`, asBoss...)
		s.Stop()
		s.Serve(func(o *server.Options) { o.PublishResults = api.WhenPlayed })
		time.Sleep(time.Minute)
		holdsBack("after a restart")

		body, headers := boss.session.Form("round=1")
		s.Expect(http.StatusBadRequest, "POST", "/publish", body, headers...)
		for range 2 {
			servertest.WantRedirect(t, s.Do("POST", "/publish", body+"&sure=on", headers...), "/rounds/1/")
		}
		if shown := servertest.Get[api.Standings](s, "", standings); shown.Digest != final.Digest {
			t.Errorf("the final that was published is not the one that was shown")
		}
		// Now the search finds each sign, so it could have before.
		all := fmt.Sprint(everyAnswer(t, s, final.Ranking, others[0]))
		for _, sign := range signs {
			if !strings.Contains(all, sign) {
				t.Errorf("no answer shows %s of the published final", sign)
			}
		}
		s.Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
	})
}

func TestARemovalPlaysAFinalThatIsKeptBackAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve(keepBack)
		boss := s.AddOrganiser()
		s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
		s.CloseRound()
		final := func() api.Standings {
			awaitKeptBack(s)
			return servertest.Get[api.Standings](s, boss, "/rounds/1/games/"+servertest.Game+"/standings")
		}
		const alice = "/api/v1/games/" + servertest.Game + "/disqualifications/alice"
		first := final()
		s.Expect(http.StatusNoContent, "DELETE", alice, "", servertest.Bearer(boss)...)
		if final().Ranking != first.Ranking {
			t.Error("the final was played again, although nobody was put back")
		}
		s.Expect(http.StatusNoContent, "PUT", alice, `{"reason": "a copy"}`, servertest.Bearer(boss)...)
		s.Expect(http.StatusBadRequest, "POST", "/api/v1/publish", "", servertest.Bearer(boss)...)
		if second := final(); !second.Final || servertest.Standing(second, "alice").Bot != "" {
			t.Errorf("after alice's removal the final is %+v", second)
		}
		s.Expect(http.StatusNoContent, "DELETE", alice, "", servertest.Bearer(boss)...)
		if third := final(); third.Digest != first.Digest {
			t.Error("with alice put back, the final is not the first one")
		}

		// A backup is not held, as one with a final still to play is: it keeps this one back.
		s.WithStore(func(data *store.Store) error { return data.Backup(s.Path("copy")) })
		s.Stop()
		s.Serve(func(o *server.Options) { o.DataDir = s.Path("copy") })
		if about := testkit.Must(s.Client("").Contest(t.Context())); about.Held || !about.KeptBack || about.Secret != "" {
			t.Errorf("the backup is served as %+v", about)
		}
		s.Expect(http.StatusNoContent, "POST", "/api/v1/publish?round=1", "", servertest.Bearer(boss)...)
		s.Expect(http.StatusOK, "GET", "/final.zip", "")
	})
}
