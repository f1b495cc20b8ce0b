//go:build unix

package main

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

// downloadRound unpacks a round's archive into a new folder, and returns the final in it.
func downloadRound(t *testing.T, s *servertest.Server, round int) string {
	t.Helper()
	packed, dir := s.Expect(http.StatusOK, "GET", fmt.Sprintf("/rounds/%d/final.zip", round), "").Body, t.TempDir()
	if err := os.CopyFS(dir, testkit.Must(zip.NewReader(strings.NewReader(packed), int64(len(packed))))); err != nil {
		t.Fatal(err)
	}
	return dir + "/final"
}

// sheetByName returns a CSV's rows by their names, and each one's cells by their columns.
func sheetByName(t *testing.T, sheet string) map[string]map[string]string {
	t.Helper()
	records := testkit.Must(csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll())
	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		if rows[row["name"]] != nil {
			t.Errorf("%s has two rows", row["name"])
		}
		rows[row["name"]] = row
	}
	return rows
}

func TestASeasonOfThreeRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rosterSize, houseBots = 30, 3
		entering := testkit.SampleSize(6, rosterSize-1)
		s := inProcess(t, servertest.Contest(18)).Start("--publish-code", "round")
		roster := "Name,Email\nJosé Díaz,jose@example.org\n=1+1,sum@example.org\n"
		for i := range rosterSize - 2 {
			roster += fmt.Sprintf("Student %d,s%[1]d@example.org\n", 20+i)
		}
		s.WriteFile("roster.csv", []byte(roster))
		onData(s, "entrant", "import", "roster.csv")
		boss := s.AddOrganiser()
		session := s.SignIn(boss)
		var names []string
		tokens := map[string]string{}
		s.WithStore(func(data *store.Store) error {
			for _, e := range testkit.Must(data.Competitors()) {
				names, tokens[e.Name] = append(names, e.Name), testkit.Must(data.ReplaceToken(e.Name))
			}
			return nil
		})
		strategies := []string{"hero", "leech", "guard", "spy"}
		for i, name := range names[:entering] {
			s.Submit(tokens[name], servertest.Variant(strategies[i%len(strategies)], name))
		}
		slow, improver, idle := names[0], names[1], names[rosterSize-1]

		commitments := []string{s.Commitment}
		next := func(args ...string) {
			_, commitment, _ := strings.Cut(onData(s, append([]string{"round", "next"}, args...)...), "Commitment: ")
			commitments = append(commitments, commitment[:64])
			if about := servertest.Get[api.Contest](s, "", "/contest"); about.Round != len(commitments) || about.State != api.Open || about.Commitment != commitment[:64] {
				t.Fatalf("the released route answers %+v", about)
			}
		}
		wantWords(t, s.Ludus(1, "round", "next", "--data", "data"), "round 1 is still open")
		onData(s, "close")
		savedLink := fmt.Sprint("/games/weakest-link/matches/1?ranking=", s.AwaitFinal().Games[0].Ranking)

		s.WriteFile("week2.toml", []byte(servertest.Contest(18)+`rules.tie = "remove-smarter"`))
		next("week2.toml")
		s.Submit(s.AddEntrant("late"), servertest.Variant("hero", "late"))
		s.Submit(tokens[improver], servertest.Variant("sniper", improver))
		s.Stop()
		onData(s, "close")
		wantWords(t, onData(s, "entrant", "disqualify", slow, "--reason", "too slow"), "removed from the final of round 2")
		s.Start().AwaitFinal() // beside the contest file of round 1

		next()
		onData(s, "close")
		s.AwaitFinal()
		wantWords(t, s.Expect(http.StatusOK, "GET", savedLink, "").Body, "This is round 1")
		wantWords(t, s.Expect(http.StatusOK, "GET", "/rounds/2/", "").Body, "too slow", `href="/rounds/2/final.zip"`, `href="/rounds/2/games/weakest-link/bots/late"`)
		wantWords(t, s.Expect(http.StatusOK, "GET", "/organiser", "", "Cookie", session.Cookie).Body, `href="/final.zip"`)
		wantWords(t, s.Expect(http.StatusOK, "GET", "/season", "").Body, "<bdi>José Díaz</bdi>", "Place after each round", ". José Díaz</text>", "remove-smarter")
		s.Expect(http.StatusNotFound, "GET", "/rounds/4/", "")

		copies := testkit.Must(filepath.Glob(s.Path("data/final*/*/" + blob.Hash(servertest.Variant("guard", names[2])) + "*")))
		if len(copies) != 3 || !isSameFile(copies[0], copies[1]) || !isSameFile(copies[0], copies[2]) {
			t.Errorf("a bot of all three finals is not kept once: %v", copies)
		}

		totals := map[string]float64{}
		for i, want := range []struct {
			bots       int
			tie        bool
			slow, late string
		}{{entering, false, "ranked", "not joined"}, {entering, true, "removed", "ranked"}, {entering, true, "no bot", "ranked"}} {
			round, dir := strconv.Itoa(i+1), downloadRound(t, s, i+1)
			verdict := s.Ludus(0, "verify", dir, "--commitment", commitments[i])
			if strings.Contains(verdict, "removed after the close: "+slow) != (want.slow == "removed") || slices.Index(commitments, commitments[i]) != i {
				t.Errorf("round %s: %s", round, verdict)
			}
			played := readJSON[results.Results](t, dir+"/results.json").Games[0]
			sheet := onData(s, "round", "standings", round, "--format", "csv")
			if served := s.Expect(http.StatusOK, "GET", "/api/v1/rounds/"+round+"/standings.csv", "", servertest.Bearer(boss)...).Body; served != sheet {
				t.Errorf("round %s: the route gives\n%s\nand the command\n%s", round, served, sheet)
			}
			rows := sheetByName(t, sheet)
			if len(rows) != rosterSize+1+houseBots || len(played.Standings) != want.bots+houseBots || strings.Contains(string(played.Rules), "remove-smarter") != want.tie ||
				rows[slow]["status"] != want.slow || rows["late"]["status"] != want.late || rows[idle]["status"] != "no bot" || rows["spy"]["kind"] != "house" {
				t.Errorf("round %s had %d bots and the rules %s:\n%s", round, len(played.Standings), played.Rules, sheet)
			}
			for _, bot := range played.Standings {
				n, row := float64(len(played.Standings)), rows[bot.Bot]
				points := math.Round(1000*(n-float64(*bot.Rank)+1)/n) / 10
				totals[bot.Bot] += points
				for column, value := range map[string]float64{"rank": float64(*bot.Rank), "mean": bot.Mean, "ci95_low": bot.CI95[0], "matches": float64(bot.Matches), "points": points} {
					if got, err := strconv.ParseFloat(row[column], 64); err != nil || got != value || row["sha256"] != bot.SHA256 {
						t.Errorf("round %s: the %s of %s is %v, and its row is %v", round, column, bot.Bot, value, row)
					}
				}
			}
		}
		sheet := s.Expect(http.StatusOK, "GET", "/season.csv", "", "Cookie", session.Cookie).Body
		wantWords(t, sheet, "José Díaz,jose@example.org", "'=1+1")
		rows := sheetByName(t, sheet)
		for name, row := range rows {
			if row["points"] != strconv.FormatFloat(math.Round(10*totals[name])/10, 'f', -1, 64) {
				t.Errorf("%s earned %v, and has the row %v", name, totals[name], row)
			}
		}
		if len(rows) != rosterSize+1+houseBots || rows[slow]["round_2_status"] != "removed" || "\ufeff"+onData(s, "round", "standings", "--format", "csv") != sheet {
			t.Errorf("the season is\n%s", sheet)
		}

		call := func(status int, method, path, body string) {
			t.Helper()
			s.Expect(status, method, api.Prefix+path, body, servertest.Bearer(boss)...)
		}
		call(http.StatusBadRequest, "PATCH", "/season", `{"publish_code": "never"}`)
		call(http.StatusNoContent, "PATCH", "/season", `{"best_rounds": 1}`)
		call(http.StatusConflict, "POST", "/reopen", "")
		call(http.StatusNoContent, "PUT", "/season/schedule", `{"deadlines": ["2131-01-01T00:00:00Z", "2131-01-08T00:00:00Z"]}`)
		call(http.StatusBadRequest, "POST", "/season/end", "")
		if season := servertest.Get[api.Season](s, "", "/season"); season.Table[0].Points != 100 || len(season.Rounds) != 5 || season.Rounds[3].State != api.Open {
			t.Errorf("with the best round and a schedule, the season is %+v", season)
		}
	})
}

func TestABotIsRemovedFromARunningFinal(t *testing.T) {
	const endless = `[games.weakest-link]
matches_per_bot = 100_000_000
bots = ["house:spy"]
[games.gladiators]
matches_per_bot = 2
bots = ["house:a-star", "house:shortest"]
rules.max_iterations = 3
`
	s := inProcess(t, endless).Start()
	boss := s.SignIn(s.AddOrganiser())
	entered := s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
	onData(s, "close")
	s.Await("the final to run", func(about api.Contest) bool {
		return about.State == api.Closed && about.Games[0].Matches >= 100_000_000/9 && about.Games[0].Played > 0 && strings.Contains(s.Log(), "playing the final")
	})
	wantWords(t, s.Do("GET", "/organiser", "", "Cookie", boss.Cookie).Body, `value="weakest-link/alice"`)
	body, headers := boss.Form("round=1&bot=weakest-link/alice&reason=%3Cb%3Eslow")
	s.Expect(http.StatusSeeOther, "POST", "/removals", body, headers...)

	about := s.AwaitFinal()
	if want := hashOfLines(about.Secret, entered.SHA256); about.Seed != want || len(about.Removed) != 1 {
		t.Errorf("the contest ended as %+v, want the seed %s", about, want)
	}
	wantWords(t, s.Do("GET", "/", "").Body, "&lt;b&gt;slow")
	s.Expect(http.StatusNotFound, "GET", fmt.Sprintf("/submissions/%d/module", entered.ID), "")
	s.Expect(http.StatusConflict, "POST", "/removals", body, headers...)
	dir := downloadRound(t, s, 1)
	wantWords(t, s.Ludus(0, "verify", dir, "--commitment", s.Commitment), "removed after the close: alice, from weakest-link", "<b>slow")

	hidden := fmt.Sprintf(`{"format": 1, "secret": %q, "entries": [{"game": "weakest-link", "bot": "alice", "sha256": %q}]}`, about.Secret, entered.SHA256)
	if err := os.WriteFile(dir+"/final.json", []byte(hidden), 0o600); err != nil {
		t.Fatal(err)
	}
	wantWords(t, s.Ludus(1, "verify", dir, "--commitment", s.Commitment), "does not verify")
}

func hashOfLines(lines ...string) string { return blob.Hash([]byte(strings.Join(lines, "\n") + "\n")) }

func TestASeasonIsRunFromThePageWithCodeWithheld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(18)).Start("--publish-code", "season")
		token := s.AddOrganiser()
		boss := s.SignIn(token)
		send := func(status int, path, fields string) string {
			t.Helper()
			body, headers := boss.Form(fields)
			return s.Expect(status, "POST", path, body, headers...).Body
		}
		entered := s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
		wantCode := func(status int) {
			t.Helper()
			s.Expect(status, "GET", fmt.Sprintf("/submissions/%d/module", entered.ID), "")
			s.Expect(status, "GET", "/rounds/1/final/bots/"+entered.SHA256+".wasm", "")
		}

		const schedule = "round=1&deadline=2131-03-20T18:00&zone=Europe/Paris&days=7&rounds=2" // summer time begins on the 25th
		wantWords(t, send(http.StatusOK, "/season/schedule", schedule), "Nothing has changed yet", "Round 2 closes on Tue 27 Mar 2131, 18:00 CEST")
		send(http.StatusSeeOther, "/season/schedule", schedule+"&sure=on")
		const plan = "round=1&later=&name=Week+2&game=weakest-link&weakest-link.limits.fuel_per_move=900000&weakest-link.rules.tie="
		wantWords(t, send(http.StatusBadRequest, "/rounds", plan+"toss"), "weakest-link: ", "tie")
		wantWords(t, send(http.StatusBadRequest, "/rounds", "round=1&later="), "at least one game")
		send(http.StatusSeeOther, "/rounds", plan+"remove-smarter")
		for cookie, shown := range map[string]bool{boss.Cookie: true, "": false} {
			if strings.Contains(s.Do("GET", "/season", "", "Cookie", cookie).Body, "remove-smarter") != shown {
				t.Errorf("the planned rules should be shown: %t", shown)
			}
		}
		send(http.StatusSeeOther, "/close", "round=1&sure=on")
		about := s.Await("round 2", func(about api.Contest) bool { return about.Round == 2 })
		wantWords(t, send(http.StatusConflict, "/close", "round=1&sure=on"), "round 1") // a page of round 1 closes no other
		s.Expect(http.StatusConflict, "POST", api.Prefix+"/close?round=1", "", servertest.Bearer(token)...)
		s.Expect(http.StatusBadRequest, "POST", api.Prefix+"/close?round=one", "", servertest.Bearer(token)...)
		wantWords(t, s.Do("GET", "/start", "").Body, "becomes public when the season ends")
		if again := servertest.Get[api.Contest](s, "", "/contest"); again.State != api.Open || about.Name != "Week 2" || about.Deadline.Format(time.RFC3339) != "2131-03-27T16:00:00Z" {
			t.Errorf("round 2 is %+v", again)
		}
		wantWords(t, s.Do("GET", "/api/v1/terms", "").Body, "remove-smarter", `"fuel_per_move": 900000`)

		wantWords(t, s.Do("GET", "/", "").Body, `href="/rounds/1/"`)
		wantCode(http.StatusNotFound)
		early := downloadRound(t, s, 1)
		wantWords(t, s.Ludus(1, "verify", early, "--commitment", s.Commitment), "withholds 1 bot until the season ends")
		wantWords(t, s.Ludus(0, "verify", early, "--no-play", "--commitment", s.Commitment), "NOT verified", "holds")
		s.Ludus(1, "verify", early, "--no-play", "--commitment", about.Commitment)
		s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment)

		send(http.StatusBadRequest, "/season/end", "round=2&sure=on")
		send(http.StatusSeeOther, "/close", "round=2&sure=on")
		s.AwaitFinal()
		send(http.StatusSeeOther, "/season/end", "round=2&sure=on")
		wantCode(http.StatusOK)
		whole := downloadRound(t, s, 1)
		s.Ludus(0, "verify", whole, "--commitment", s.Commitment)
		if !slices.Equal(testkit.Must(os.ReadFile(early+"/results.json")), testkit.Must(os.ReadFile(whole+"/results.json"))) {
			t.Error("the results changed when the code was published")
		}
	})
}
