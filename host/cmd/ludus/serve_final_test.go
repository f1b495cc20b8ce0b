//go:build unix

package main

import (
	"archive/zip"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/sandbox"
)

// downloadFinal unpacks the server's archive, as the folder "final".
func downloadFinal(t *testing.T, s *servertest.Server) {
	t.Helper()
	packed := s.Expect(http.StatusOK, "GET", "/final.zip", "").Body
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err == nil {
		err = os.RemoveAll(s.Path("final"))
	}
	if err == nil {
		err = os.CopyFS(s.Dir, archive)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestServedFinalCanBeChecked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(90)).Start()
		alice, bob, boss := s.AddEntrant("alice"), s.AddEntrant("bob"), s.AddOrganiser()
		replaced, chatty := s.Submit(alice, servertest.Variant("hero", 1)), s.Submit(alice, servertest.Chatty(t))
		bobs, barred := s.Submit(bob, servertest.Variant("leech", 1)), s.Submit(s.AddEntrant("eve"), servertest.Variant("guard", 1))
		live := s.AwaitRanked(chatty, bobs, barred)
		s.Expect(http.StatusNoContent, "PUT", "/api/v1/games/weakest-link/disqualifications/eve", "", servertest.Bearer(boss)...)
		s.Expect(http.StatusNoContent, "POST", "/api/v1/close", "", servertest.Bearer(boss)...)
		s.Expect(http.StatusConflict, "POST", servertest.Uploads, "junk", servertest.Bearer(bob)...)
		s.Expect(http.StatusConflict, "DELETE", "/api/v1/games/weakest-link/disqualifications/eve", "", servertest.Bearer(boss)...)
		about := s.AwaitFinal()

		// The formulas of docs/server.md.
		hash := func(lines ...string) string {
			return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
		}
		if want := hash(about.Secret, s.Do("GET", "/api/v1/terms", "").Body); s.Commitment != want {
			t.Errorf("the commitment is %s, want %s", s.Commitment, want)
		}
		if want := hash(about.Secret, min(chatty.SHA256, bobs.SHA256), max(chatty.SHA256, bobs.SHA256), ""); about.Seed != want {
			t.Errorf("the seed is %s, want %s", about.Seed, want)
		}

		for receipt, status := range map[api.Receipt]int{chatty: http.StatusOK, replaced: http.StatusNotFound, barred: http.StatusNotFound} {
			s.Expect(status, "GET", fmt.Sprintf("/submissions/%d/module", receipt.ID), "")
			s.Expect(status, "GET", "/final/bots/"+receipt.SHA256+".wasm", "")
		}
		s.Expect(http.StatusNotFound, "GET", "/final/..%2fludus.db", "")
		for _, path := range []string{"/final/report.html", "/games/weakest-link/matches/0"} {
			shown := servertest.WithMatchesUnpacked(s.Expect(http.StatusOK, "GET", path, "").Body)
			wantWords(t, shown, `"kind":"illegal"`, `"seed":"`+about.Seed)
			if strings.Contains(shown, servertest.ChattyLog) || strings.Contains(shown, servertest.ChattyTrap) {
				t.Errorf("%s shows alice's log or trap", path)
			}
		}
		if old := s.Expect(http.StatusOK, "GET", fmt.Sprint("/api/v1/games/weakest-link/matches/0?ranking=", live.Ranking), "").Body; strings.Contains(old, `"seed"`) || !strings.Contains(old, `"eve"`) {
			t.Errorf("a match of the live standings is %.600s", old)
		}

		downloadFinal(t, s)
		wantWords(t, s.Ludus(0, "verify", "final", "--commitment", strings.ToUpper(s.Commitment)), "is verified", s.Commitment+" holds")
		wantWords(t, s.Ludus(1, "verify", "final", "--commitment", hash("another")), "give the commitment "+s.Commitment)
		wantWords(t, s.Ludus(2, "verify", "final", "--commitment", "abc"), "64 hexadecimal digits")
		checkForgedFinals(t, s, about.Seed)

		// A restart shows the final at once. So, after playing it again, does a folder that has lost it.
		archive := s.Do("GET", "/final.zip", "").Body
		s.Stop()
		if got := s.Start().Expect(http.StatusOK, "GET", "/final.zip", "").Body; got != archive {
			t.Error("a restart changed the final")
		}
		restored := inProcess(t, "")
		s.Ludus(0, "backup", restored.Path("data"), "--data", "data")
		restored.Start("--as-opened").AwaitFinal()
		if restored.Do("GET", "/final.zip", "").Body != archive {
			t.Error("a backup gives another final")
		}
	})
}

// checkForgedFinals plays other contests into the final's folder. Each is true
// to itself, so that only the commitment can give it away.
func checkForgedFinals(t *testing.T, s *servertest.Server, seed string) {
	s.WriteFile("alice.wasm", servertest.Chatty(t))
	s.WriteFile("bob.wasm", servertest.Variant("leech", 1))
	honest := fmt.Sprintf("seed = %q\n%s", seed, strings.Replace(servertest.Contest(90), `"house:spy"`, `"house:spy", "alice.wasm", "bob.wasm"`, 1))
	for _, forgery := range []struct{ old, new, complaint string }{
		{"", "", ""},
		{seed, "lucky", "the seed is"},
		{"= 90", "= 99", "matches_per_bot is 90"},
		{`, "bob.wasm"`, "", `bot "bob" is module`},
		{`"house:spy"`, `"house:spy", "house:hero"`, `bot "hero" is absent`},
		{"[games", "[limits]\nfuel_per_move = 999\n[games", "limit fuel_per_move"},
		{`"bob.wasm"]`, "\"bob.wasm\"]\nrules.tie = \"remove-smarter\"", "rule tie"},
	} {
		s.WriteFile("forged.toml", []byte(strings.Replace(honest, forgery.old, forgery.new, 1)))
		s.Ludus(0, "run", "forged.toml", "--out", "final", "--force")
		wantWords(t, s.Ludus(min(1, len(forgery.complaint)), "verify", "final", "--commitment", s.Commitment), forgery.complaint)
	}
	s.Ludus(0, "run", "forged.toml", "--out", "plain")
	wantWords(t, s.Ludus(1, "verify", "plain", "--commitment", s.Commitment), "not the final of a served contest")
}

func TestServeRefusesToRestartChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		original := strings.Replace(servertest.Contest(90), `"house:spy"`, `"fox.wasm"`, 1)
		s := inProcess(t, original)
		s.WriteFile("fox.wasm", []byte("junk"))
		wantWords(t, s.Ludus(1, servertest.ServeArgs()...), "fox.wasm is not WebAssembly")
		s.WriteFile("fox.wasm", servertest.Variant("hero", 1))
		commitment := s.Start().Commitment
		wantWords(t, s.Ludus(1, servertest.ServeArgs()...), "another server is using data")
		s.Stop()

		for changed, complaint := range map[string]string{
			original + "limits.memory = \"1MiB\"":         "limit memory is 67108864 at the opening, and 1048576 now",
			original + "rules.tie = \"remove-smarter\"":   "rule tie",
			original + "exclude = [\"coward\"]":           `bot "coward"`,
			original + "[games.gladiators]":               "the list of games",
			strings.Replace(original, "= 90", "= 900", 1): "matches_per_bot",
		} {
			s.WriteFile("contest.toml", []byte(changed))
			wantWords(t, s.Ludus(1, servertest.ServeArgs()...), "not the one that was committed to", complaint)
		}
		s.WriteFile("contest.toml", []byte("seed = 7\n"+strings.Replace(original, "Spring open", "<i>Summer</i>", 1)))
		if s.Start().Commitment != commitment {
			t.Error("a new name and seed changed the commitment")
		}
		wantWords(t, s.Do("GET", "/", "").Body, "<h1>&lt;i&gt;Summer&lt;/i&gt;</h1>")
		s.Stop()
		s.WriteFile("fox.wasm", servertest.Variant("hero", 2))
		wantWords(t, s.Ludus(1, servertest.ServeArgs()...), `bot "fox" is module`)

		database, err := sql.Open("sqlite", s.Path("data/ludus.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer database.Close()
		if _, err := database.Exec(`UPDATE rounds SET terms = CAST(replace(terms, ?, '"prices": 999') AS BLOB)`, fmt.Sprint(`"prices": `, sandbox.DefaultPrices)); err != nil {
			t.Fatal(err)
		}
		wantWords(t, s.Ludus(1, servertest.ServeArgs("--as-opened")...), "opened by another release", "price table 999")
	})
}

func TestServeClosesAtTheDeadline(t *testing.T) {
	in := func(wait time.Duration) string { return time.Now().Add(wait).Format(time.RFC3339Nano) }
	for _, serverIs := range []string{"up", "down"} {
		t.Run("while the server is "+serverIs, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := inProcess(t, servertest.Contest(90))
				wantWords(t, s.Ludus(1, servertest.ServeArgs("--deadline", in(-time.Minute))...), "has passed")
				entered := s.Start("--deadline", in(time.Hour)).Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
				s.Stop()
				deadline := *servertest.Get[api.Contest](s.Start("--deadline", in(time.Minute)), "", "/contest").Deadline
				if serverIs == "down" {
					s.Stop()
					time.Sleep(time.Until(deadline))
					wantWords(t, s.Ludus(1, "close", "--data", "data"), "entries closed at")
					wantWords(t, s.Ludus(1, servertest.ServeArgs("--deadline", in(time.Hour))...), "cannot move the deadline")
					s.Start("--deadline", deadline.Format(time.RFC3339Nano))
				}
				if about := s.AwaitFinal(); !about.ClosedAt.Equal(deadline) || !s.AwaitRanked(entered).Final {
					t.Errorf("with the deadline %s, the contest ended as %+v", deadline, about)
				}
			})
		})
	}
}

func TestServeSeveralGamesWithFewBots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const threeGames = `[games.weakest-link]
matches_per_bot = 9
[games.water-balloon]
matches_per_bot = 2
bots = ["house:chaser"]
rules.steps = 20
[games.gladiators]
matches_per_bot = 2
bots = ["house:a-star"]
`
		s := inProcess(t, threeGames).Start()
		s.WriteFile("token", []byte(s.AddEntrant("alice")+"\n"))
		for _, game := range []string{"weakest-link/hero", "water-balloon/lobber"} {
			wantWords(t, s.Ludus(0, "submit", testkit.Path(t, "bots/"+game+".wasm"), "--server", s.URL, "--token-file", "token"),
				"version 1 of alice in "+strings.Split(game, "/")[0])
		}
		s.Await("one table", func(about api.Contest) bool {
			return about.Games[1].Ranking > 0 && !slices.ContainsFunc(about.Games, func(g api.ServedGame) bool { return g.Activity != api.Idle })
		})
		wantWords(t, s.Do("GET", "/", "").Body, "begin when two bots have entered", "/games/water-balloon/bots/alice")
		wantWords(t, s.Do("GET", "/rules", "").Body, "Weakest Link", "Water Balloon Wars", "Gladiators")
		s.Expect(http.StatusOK, "GET", "/games/water-balloon/matches/0", "")
		s.Expect(http.StatusNotFound, "GET", "/games/gladiators/matches/0", "")

		empty := inProcess(t, threeGames)
		for _, s := range []*servertest.Server{s, empty.Start()} {
			s.Ludus(0, "close", "--data", "data")
			s.AwaitFinal()
			wantWords(t, s.Do("GET", "/", "").Body, "fewer than two bots")
			downloadFinal(t, s)
		}
		s.Ludus(0, "verify", "final", "--commitment", s.Commitment)
	})
}
