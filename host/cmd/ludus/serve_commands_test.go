//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

func TestSubmitExplainsAsCheckDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(90)).Start()
		s.WriteFile("token", []byte(s.Ludus(0, "entrant", "add", "alice", "--data", "data")))
		submit := []string{"submit", "alice.wasm", "--server", s.URL + "/", "--token-file", "token"}
		otherGame := contesttest.Bot("house:a-star")
		for _, c := range []struct {
			wasm []byte
			code int
		}{{hostile.Named(t, "trap-at-start").Binary, 1}, {contesttest.File(otherGame), 1}, {servertest.Chatty(t), 0}} {
			s.WriteFile("alice.wasm", c.wasm)
			checked, _ := s.Command("ludus", "check", "alice.wasm", "--game", servertest.Game).Output()
			if got := s.Ludus(c.code, submit...); len(checked) == 0 || !strings.HasPrefix(got, string(checked)) {
				t.Errorf("submit says\n%s\nand check\n%s", got, checked)
			}
		}
		var receipt api.Receipt
		if err := json.Unmarshal([]byte(s.Ludus(0, append(submit, "--json")...)), &receipt); err != nil || receipt.Version != 2 || receipt.SHA256 != blob.Hash(servertest.Chatty(t)) {
			t.Errorf("the receipt is %+v (%v)", receipt, err)
		}
		wantWords(t, s.Ludus(1, append(submit, "--game", "gladiators")...), `the contest has no game "gladiators"; it has weakest-link`)
		s.Ludus(0, "entrant", "revoke", "alice", "--data", "data")
		wantWords(t, s.Ludus(1, submit...), "unknown, or has been revoked")
		s.Stop()
		wantWords(t, s.Ludus(1, submit...), "no answer from "+s.URL)
	})
}

func TestSubmitTrustsNoOtherKindOfServer(t *testing.T) {
	s := inProcess(t, "")
	s.WriteFile("token", []byte("ludus_x"))
	for complaint, answer := range map[string]http.HandlerFunc{
		"redirects to /elsewhere":     http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
		"not as a Ludus server does":  http.NotFound,
		"the receipt is for the file": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"sha256": "0"}`)) },
		`\x1b[2J`: func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"code": "refused", "explanation": "\u001b[2J"}`, http.StatusUnprocessableEntity)
		},
	} {
		impostor := httptest.NewServer(answer)
		wantWords(t, s.Ludus(1, "submit", "house:spy", "--game", servertest.Game, "--server", impostor.URL, "--token-file", "token"), complaint)
		impostor.Close()
	}
}

func TestServeFlagsCopies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, servertest.Contest(90)).Start()
		boss := s.AddOrganiser()
		alice := s.AddEntrant("alice")
		s.Submit(alice, servertest.Variant("anarchist", 1))
		s.Submit(alice, servertest.Variant("anarchist", 2))
		s.Submit(s.AddEntrant("bob"), servertest.Variant("max-player", 1))
		s.Submit(s.AddEntrant("carol"), servertest.Variant("anarchist", 1))
		s.Submit(s.AddEntrant("dave"), servertest.Variant("sniper", 1))
		last := s.Submit(s.AddEntrant("erin"), servertest.Variant("hero", 1))
		s.Until("the search for copies", func() bool { return servertest.Get[api.Copies](s, boss, "/copies").Pending == 0 })

		var got []string
		date := regexp.MustCompile(`\d{4}-\d\d-\d\dT\S+Z`)
		for line := range strings.Lines(s.Ludus(0, "entrant", "copies", "--data", "data")) {
			got = append(got, date.ReplaceAllString(strings.Join(strings.Fields(line), " "), "DATE"))
		}
		want := []string{
			"weakest-link: one strategy, in the order of upload",
			"sniper first, in the contest file",
			"dave v1 DATE 100.0% of moves plays it now",
			"",
			"weakest-link: one strategy, in the order of upload",
			"alice v1 DATE first",
			"bob v1 DATE 100.0% of moves plays it now",
			"carol v1 DATE the same bytes plays it now",
		}
		if !slices.Equal(got, want) {
			t.Errorf("the copies are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		var released []string
		for _, c := range servertest.Get[api.Copies](s, boss, "/copies").Copies {
			released = append(released, fmt.Sprint(c.Submission.Entrant, " ", c.Original, " ", c.Identical, " ", c.Agreement))
		}
		if want := []string{"dave sniper false 1", "carol alice true 1", "bob alice false 1"}; !slices.Equal(released, want) {
			t.Errorf("the API's copies are %q, want %q", released, want)
		}
		if table := s.AwaitRanked(last); len(table.Standings) != 8 {
			t.Errorf("%d bots play, want all 8: a flag takes none out", len(table.Standings))
		}
	})
}

// The folder was made by the first release, and must never be made again.
func TestServeOpensDataOfVersion1(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const (
			commitment  = "30bffd1d6cd44703f8e11b46547b6484e24b69de77b7a5c65b6439c874568318"
			alicesToken = "ludus_PN4LB7S6PX7UM3HEM754MYIGHR"
		)
		s := inProcess(t, "")
		if err := os.CopyFS(s.Path("data"), os.DirFS(testkit.Path(t, "host/internal/server/store/testdata/version-1"))); err != nil {
			t.Fatal(err)
		}
		if s.Start("--as-opened").Commitment != commitment {
			t.Errorf("the commitment is %s", s.Commitment)
		}
		wantWords(t, strings.Join(strings.Fields(s.Ludus(0, "entrant", "list", "--data", "data")), " "),
			"alice entrant valid weakest-link v2 bob entrant valid weakest-link v1 boss organiser valid eve entrant revoked weakest-link v1 (disqualified)")
		wantWords(t, s.Ludus(0, "entrant", "copies", "--data", "data"), "the same bytes")
		wantWords(t, s.Ludus(1, "entrant", "add", "A1ICE", "--data", "data"), "looks too like")
		wantWords(t, servertest.Get[api.Receipt](s, alicesToken, "/submissions/1").Explanation, servertest.ChattyLog)
		wantWords(t, s.Do("GET", "/", "").Body, "Spring open", "/bots/alice")
		s.Expect(http.StatusOK, "GET", "/games/weakest-link/matches/0?ranking=1", "")

		if third := s.Submit(alicesToken, servertest.Variant("hero", 3)); third.Version != 3 {
			t.Errorf("the next upload is %+v", third)
		}
		s.Ludus(0, "close", "--data", "data")
		s.AwaitFinal()
		s.Ludus(0, "verify", "data/final", "--commitment", commitment)
	})
}
