//go:build unix

package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

// Each hostile module is uploaded under the default limits, and those that get in are ranked together.
func TestServeTakesEveryHostileModule(t *testing.T) {
	s := servertest.New(t, servertest.Contest(10_000)).Start("--live-time", "100ms", "--upload-mib", "32", "--uploads-per-hour", "1000")
	s.AwaitRanked()

	stop := make(chan struct{})
	var reader sync.WaitGroup
	defer reader.Wait()
	defer close(stop)
	reader.Go(func() {
		var slowest time.Duration
		for reads := 1; ; reads++ {
			started := time.Now()
			answer, err := s.Try("GET", "/", nil)
			if slowest = max(slowest, time.Since(started)); err != nil || answer.Status != http.StatusOK || !strings.Contains(answer.Body, "/bots/sniper") {
				t.Errorf("the standings page gave status %d, error %v", answer.Status, err)
				return
			}
			select {
			case <-stop:
				t.Logf("the standings page answered %d times, at the slowest in %s", reads, slowest)
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})

	// In CI each has an entrant of its own. Elsewhere they replace each other, which costs far less.
	entrants := 2
	if os.Getenv("CI") != "" {
		entrants = len(hostile.All(t))
	}
	tokens, entered := map[string]string{}, map[string]api.Receipt{}
	for i, module := range hostile.All(t) {
		name := fmt.Sprint("hostile-", i%entrants)
		if tokens[name] == "" {
			tokens[name] = s.AddEntrant(name)
		}
		receipt, err := s.Client(tokens[name]).Submit(t.Context(), servertest.Game, module.Binary)
		failure, _ := errors.AsType[*api.Failure](err)
		switch {
		case module.Outcome != "refused" && err == nil:
			entered[name] = receipt
		case module.Outcome != "refused", failure == nil, failure.Code != "refused", !strings.Contains(failure.Explanation, module.Detail):
			t.Errorf("%s: got %v, want %s: %s", module.Name, err, module.Outcome, module.Detail)
		}
	}
	for _, receipt := range entered {
		s.AwaitRanked(receipt)
	}
	s.Expect(http.StatusOK, "GET", "/games/weakest-link/matches/0", "")
	s.Expect(http.StatusOK, "GET", "/healthz", "")
}

// This contest would take days with a bot that burns its fuel.
func TestServeRanksInSpiteOfAFuelBurner(t *testing.T) {
	const matchesPerBot = 100_000_000
	s := servertest.New(t, servertest.Contest(matchesPerBot)).Start("--live-time", "200ms")
	table := s.AwaitRanked(s.Submit(s.AddEntrant("burner"), hostile.Named(t, "endless-loop").Binary))
	if row := servertest.Standing(table, "burner"); table.Blocks < 2 || row.Matches != 9*table.Blocks || row.Matches > 9000 || !row.Disqualified() {
		t.Errorf("after %d blocks, the burner has %+v", table.Blocks, row)
	}
	s.Expect(http.StatusOK, "GET", fmt.Sprint("/api/v1/games/weakest-link/matches/", table.Matches-1), "")
	s.Expect(http.StatusNotFound, "GET", fmt.Sprint("/api/v1/games/weakest-link/matches/", table.Matches), "")
	s.Stop()

	// With time to spare the run goes on, the old table stays up, and uploads meanwhile share one later run.
	s.Start("--live-time", "24h")
	s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1))
	running := s.Await("a run", func(about api.Contest) bool { return about.Games[0].Played > 0 }).Games[0]
	if page := s.Do("GET", "/", "").Body; running.Ranking != table.Ranking || !strings.Contains(page, "/bots/burner") || !strings.Contains(page, "<progress") {
		t.Errorf("during a run the contest has %+v, and the page is\n%.2000s", running, page)
	}
	for _, name := range []string{"bob", "carol"} {
		s.Submit(s.AddEntrant(name), servertest.Variant("hero", name))
	}
	if now := servertest.Get[api.Contest](s, "", "/contest").Games[0]; now.Matches != running.Matches || now.Played < running.Played {
		t.Errorf("uploads turned the run %+v into %+v", running, now)
	}
	s.Ludus(0, "entrant", "disqualify", "burner", "--data", "data")
	const botsThen = 6
	s.Await("a run without the burner", func(about api.Contest) bool {
		return about.Games[0].Matches != running.Matches && about.Games[0].Matches%botsThen == 0 && about.Games[0].Played > 0
	})
	s.Stop()
}
