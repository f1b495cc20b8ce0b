//go:build unix

package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

// Each hostile module is uploaded under the default limits, and those that get in are ranked together.
func TestServeTakesEveryHostileModule(t *testing.T) {
	testkit.OnlyInCI(t)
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

	var entered []api.Receipt
	for i, module := range hostile.All(t) {
		receipt, err := s.Client(s.AddEntrant(fmt.Sprint("hostile-", i))).Submit(t.Context(), servertest.Game, module.Binary)
		failure, _ := errors.AsType[*api.Failure](err)
		switch {
		case module.Outcome != "refused" && err == nil:
			entered = append(entered, receipt)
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

// This contest's final would take days with a bot that burns its fuel.
func TestServeRanksInSpiteOfAFuelBurner(t *testing.T) {
	const matchesPerBot = 100_000_000
	s := servertest.New(t, servertest.Contest(matchesPerBot)).Start("--live-time", "200ms")
	table := s.AwaitRanked(s.Submit(s.AddEntrant("burner"), hostile.Named(t, "endless-loop").Binary))
	if row := servertest.Standing(table, "burner"); row.Matches > 10_000 || !row.Disqualified() {
		t.Errorf("the burner has %+v", row)
	}
	match := func(number int) string {
		return fmt.Sprintf("/api/v1/games/weakest-link/matches/%d?ranking=%d", number, table.Ranking)
	}
	s.Expect(http.StatusOK, "GET", match(table.Matches-1), "")
	s.Expect(http.StatusNotFound, "GET", match(matchesPerBot), "")

	s.Ludus(0, "entrant", "disqualify", "burner", "--data", "data")
	s.AwaitStandings("standings without the burner", func(table api.Standings) bool { return len(table.Standings) == 3 })
	s.Await("the server to go quiet", func(about api.Contest) bool { return about.Games[0].Activity == api.Idle })
	s.Stop()
}
