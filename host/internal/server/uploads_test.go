//go:build unix

package server_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

func TestServeCountsAnUploadThatWasWholeBeforeTheClose(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := s.HoldAdmissions()
	s.Serve()
	status, lateStatus := make(chan int, 1), make(chan int, 1)
	s.UploadInBackground("alice", status)
	awaitHeld()

	// Bob begins in time, and sends his last byte too late.
	bob, module := s.AddEntrant("bob"), servertest.Variant("hero", "bob")
	body, send := io.Pipe()
	go func() {
		answer, _ := s.Try("POST", servertest.Uploads, body, append(servertest.Bearer(bob), "Expect", "100-continue")...)
		lateStatus <- answer.Status
	}()
	_, err := send.Write(module[:10])
	s.CloseRound()
	s.Await("the final to wait", func(about api.Contest) bool {
		return about.State == api.Closed && about.Games[0].Activity == api.Waiting
	})
	release()
	_, lateErr := send.Write(module[10:])
	if err := errors.Join(err, lateErr, send.Close()); err != nil {
		t.Fatal(err)
	}
	if alice, bob := <-status, <-lateStatus; alice != http.StatusCreated || bob != http.StatusConflict {
		t.Errorf("alice got %d, and bob %d", alice, bob)
	}
	s.AwaitFinal()
	if final := s.AwaitRanked(); len(final.Standings) != 4 || servertest.Standing(final, "alice").Matches == 0 {
		t.Errorf("the final has %+v", final.Standings)
	}
}

// A machine that cannot admit a module has said nothing about the module.
func TestServeDropsNoBotWhenAdmissionFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.New(t, servertest.Contest(90)).Serve()
		token := s.AddEntrant("alice")
		entered := s.Submit(token, servertest.Chatty(t))
		s.Stop()

		release := s.JamAdmissions()
		s.Serve()
		answer := s.Expect(http.StatusServiceUnavailable, "POST", servertest.Uploads, string(servertest.Variant("hero", 1)), servertest.Bearer(token)...)
		if answer.Header.Get("Retry-After") == "" {
			t.Error("the uploader is not told when to try again")
		}
		s.CloseRound()
		s.Await("a delayed final", func(about api.Contest) bool {
			return about.State == api.Closed && about.Games[0].Activity == api.Delayed
		})
		release()
		s.AwaitFinal()
		if final := s.AwaitRanked(entered); !final.Final || len(final.Refused) > 0 {
			t.Errorf("the final is %+v", final)
		}
	})
}

// Each hostile module is uploaded under the default limits, and those that get in are ranked together.
func TestServeTakesEveryHostileModule(t *testing.T) {
	testkit.OnlyInCI(t)
	s := servertest.New(t, servertest.Contest(10_000)).Serve(liveTime(100*time.Millisecond), func(o *server.Options) {
		o.Site.Limits.UploadBytes, o.Site.Limits.UploadsPerHour = 32<<20, 1000
	})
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
		receipt, err := servertest.Upload(t.Context(), s.Client(s.AddEntrant(fmt.Sprint("hostile-", i))), servertest.Game, module.Binary)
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
