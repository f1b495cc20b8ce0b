//go:build unix

package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/servertest"
)

// An entrant finds a reply that trips the referee, and the contest goes on with a ruling on each of those matches.
func TestAServedGameTravelsAndOutlivesItsRefereesFailures(t *testing.T) {
	t.Parallel()
	s, hub := servertest.New(t, "[games.nim]\npath = 'nim'\nbots = ['house:*']\nmatches_per_bot = 20\n"), natstest.Start(t)
	for _, file := range testkit.Must(txtar.ParseFile("testdata/script/own-game.txtar")).Files {
		if strings.HasPrefix(file.Name, "nim/") {
			testkit.Must(0, os.MkdirAll(filepath.Dir(s.Path(file.Name)), 0o777))
			s.WriteFile(file.Name, bytes.Replace(file.Data, []byte("history.push"), []byte("if (count === 3 && stones === 21) throw new Error('tripped'); history.push"), 1))
		}
	}
	worker := startInBackground(t, t.TempDir(), nil, "worker", "--nats", hub.URL)
	s.Start("--nats", hub.URL)
	organiser := s.AddOrganiser()
	s.WriteFile("token", []byte(s.AddEntrant("alice")))
	s.WriteFile("three.js", []byte("for (let line; (line = readline()) !== null; ) console.log(Math.min(3, JSON.parse(line).stones));"))

	// The entrant has only the address.
	testkit.Must(0, os.RemoveAll(s.Path("nim")))
	wantWords(t, s.Ludus(0, "game", "fetch", "--server", s.URL), "nim.zip")
	wantWords(t, s.Ludus(1, "check", "--game", "nim.zip", "three.js"), "tripped", "To watch it: ludus play --game nim.zip")
	wantWords(t, s.Ludus(0, "submit", "three.js", "--server", s.URL, "--token-file", "token"), "made the referee fail: Error: tripped", "Entered as version 1 of alice in nim")

	s.Ludus(0, "close", "--data", "data")
	s.AwaitFinal()
	worker.awaitNote("blocks played")
	final := servertest.Get[api.Standings](s, "", "/games/nim/standings")
	alice := servertest.Standing(final, "alice")
	if !final.Final || final.Failed != 10 || alice.Failed != 10 || alice.Matches != 20 || alice.Faults.Referee != 10 || alice.Disqualified() {
		t.Errorf("the final is %+v", final)
	}
	wantWords(t, s.Log(), "the referee failed", `seated="[alice `)
	wantWords(t, s.Expect(http.StatusOK, "GET", fmt.Sprint("/api/v1/games/nim/matches/", final.FirstFailed[0]), "", servertest.Bearer(organiser)...).Body, "tripped")
	wantWords(t, s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment), "is verified")

	s.Stop()
	s.Start("--as-opened")
	wantWords(t, s.Do("GET", "/", "").Body, "Nim", "/bots/alice")
}
