//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

// ledger is what uploaders were told, to hold a restarted server to.
type ledger struct {
	tokens map[string]string // by entrant
	sent   atomic.Int64

	mu       sync.Mutex
	receipts []api.Receipt
}

func newLedger(s *servertest.Server, names ...string) *ledger {
	l := &ledger{tokens: map[string]string{}}
	for _, name := range names {
		l.tokens[name] = s.AddEntrant(name)
	}
	return l
}

func (l *ledger) upload(t *testing.T, client api.Client) error {
	receipt, err := servertest.Upload(t.Context(), client, servertest.Game, servertest.Padded(100_000, l.sent.Add(1)))
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.receipts = append(l.receipts, receipt)
	}
	return err
}

func (l *ledger) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.receipts)
}

// audit checks that every acknowledged upload is there, and that all that is there is whole.
func (l *ledger) audit(t *testing.T, s *servertest.Server) (stored int) {
	t.Helper()
	found := map[int64]api.Receipt{}
	for _, token := range l.tokens {
		for _, r := range servertest.Get[api.Entrant](s, token, "/me").Submissions {
			found[r.ID] = r
			module := s.Expect(http.StatusOK, "GET", fmt.Sprintf("/api/v1/submissions/%d/module", r.ID), "", servertest.Bearer(token)...)
			if blob.Hash([]byte(module.Body)) != r.SHA256 {
				t.Fatalf("submission %d is not whole", r.ID)
			}
		}
	}
	for _, want := range l.receipts {
		if got := found[want.ID]; got.SHA256 != want.SHA256 || got.Entrant != want.Entrant || got.Version != want.Version {
			t.Fatalf("acknowledged %+v, and now has %+v", want, got)
		}
	}
	return len(found)
}

func upTo(dice *rand.Rand, longest time.Duration) time.Duration {
	return time.Duration(dice.Int64N(int64(longest)))
}

func TestServeSurvivesTwentyKills(t *testing.T) {
	testkit.OnlyInCI(t)
	t.Parallel()
	const duringUploads, duringRanking, duringFinal = 7, 6, 7
	args := []string{"--uploads-per-hour", "100000", "--jobs", "1"}
	s := servertest.New(t, servertest.Contest(200_000)).Start(args...)
	commitment := s.Commitment
	book, dice := newLedger(s, "alice", "bob", "carol"), rand.New(rand.NewPCG(1, 2))
	restart := func() {
		t.Helper()
		if s.Start(args...); s.Commitment != commitment {
			t.Fatalf("the commitment changed from %s to %s", commitment, s.Commitment)
		}
	}

	for range duringUploads {
		var uploaders sync.WaitGroup
		before := book.count()
		for _, token := range book.tokens {
			client := s.Client(token)
			uploaders.Go(func() {
				var err error
				for err == nil {
					err = book.upload(t, client)
				}
				if errors.As(err, new(*api.Failure)) {
					t.Errorf("an upload was denied: %v", err)
				}
			})
		}
		s.Until("an upload", func() bool { return book.count() > before })
		time.Sleep(upTo(dice, 100*time.Millisecond))
		s.Kill()
		uploaders.Wait()
		restart()
		book.audit(t, s)
	}

	// progress waits for a run to pass a share of its matches.
	progress := func(state string, share float64) api.ServedGame {
		t.Helper()
		return s.Await("progress", func(about api.Contest) bool {
			g := about.Games[0]
			if about.State == api.Finished && share < 1 {
				t.Fatal("the final ended before its kills; make it longer")
			}
			return about.State == api.Finished || about.State == state && g.Matches > 0 && float64(g.Played) >= share*float64(g.Matches)
		}).Games[0]
	}
	for range duringRanking {
		if err := book.upload(t, s.Client(book.tokens["alice"])); err != nil {
			t.Fatal(err)
		}
		progress(api.Open, dice.Float64()/10)
		s.Kill()
		restart()
	}
	book.audit(t, s)

	calm := servertest.New(t, servertest.Contest(200_000))
	s.Ludus(0, "backup", calm.Path("data"), "--data", "data")
	s.Kill()
	s.Ludus(0, "close", "--data", "data")
	restart()
	for kill := range duringFinal {
		share := (float64(kill) + dice.Float64()) / 10
		if kill == duringFinal-1 {
			share = 1 // while it is being published
		}
		before := progress(api.Closed, share)
		s.Kill()
		restart()
		const unsavedBlock = 6 // matches
		if share == 1 {
			break
		} else if after := progress(api.Closed, 0); after.Played < before.Played-unsavedBlock {
			t.Errorf("the final went back from match %d to %d", before.Played, after.Played)
		}
	}
	s.AwaitFinal()
	t.Logf("%d uploads were acknowledged, and %d stored", book.count(), book.audit(t, s))

	calm.Ludus(0, "close", "--data", "data")
	calm.Start().AwaitFinal()
	if s.Expect(http.StatusOK, "GET", "/final.zip", "").Body != calm.Expect(http.StatusOK, "GET", "/final.zip", "").Body {
		t.Error("the final differs from an uninterrupted one")
	}
}

func TestServeNeverAcknowledgesAFailedWrite(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(90)).Start()
	book := newLedger(s, "alice")
	s.Stop()
	s.Wrapper = []string{"sh", "-c", `ulimit -f 1000 && exec "$@"`, "sh"} // as a full disk, for files past 500 or 1000 KiB
	s.Start()

	var err error
	for err == nil {
		err = book.upload(t, s.Client(book.tokens["alice"]))
	}
	_, spoolErr := servertest.Upload(t.Context(), s.Client(book.tokens["alice"]), servertest.Game, servertest.Padded(1_100_000, ""))
	for _, err := range []error{err, spoolErr} {
		if failure, ok := errors.AsType[*api.Failure](err); !ok || failure.Code != "unavailable" || !strings.Contains(failure.Message, "disk is full") || strings.Contains(failure.Message, "/") {
			t.Fatalf("a failed write gave %v, want to hear of a full disk, and of no path", err)
		}
	}
	s.Expect(http.StatusOK, "GET", "/", "")
	wantWords(t, s.Expect(http.StatusServiceUnavailable, "GET", "/healthz", "").Body, "disk is full")
	wantWords(t, s.Log(), "the disk that holds data is full")
	s.Kill()

	// With no room at all, SQLite cannot even open the database.
	opening, _ := s.Command("sh", "-c", `ulimit -f 1 && exec ludus entrant list --data data`).CombinedOutput()
	wantWords(t, string(opening), "the disk that holds data is full")

	s.Wrapper = nil
	if stored := book.audit(t, s.Start()); stored != book.count() || stored == 0 {
		t.Errorf("%d uploads were acknowledged, and %d stored", book.count(), stored)
	}
}

// The wait is longer than the client's timeout, which must not run while the server works.
func TestServeFinishesAnUploadAtSIGTERM(t *testing.T) {
	s := servertest.New(t, servertest.Contest(90))
	awaitHeld, release := s.HoldAdmissions()
	s.Start("--client-timeout", "1s")
	status := make(chan int, 1)
	s.UploadInBackground("alice", status)
	awaitHeld()
	time.Sleep(1200 * time.Millisecond)
	awaitExit := s.Terminate()
	s.Until("the stop to begin", func() bool { return strings.Contains(s.Log(), "msg=stopping") })
	release()
	if got := <-status; got != http.StatusCreated {
		t.Errorf("the upload got %d", got)
	}
	awaitExit()
}

func TestLiveMatchesOutlastAKill(t *testing.T) {
	t.Parallel()
	// A match that is given up on a busy machine would make a bot slow for a while, and change what is played.
	patient := []string{"--live-time", "24h"}
	s := servertest.New(t, servertest.Contest(90)).Start(patient...)
	table := s.AwaitQuiet(s.Submit(s.AddEntrant("alice"), servertest.Variant("hero", 1)))
	played := s.SeatsPlayed()
	s.Kill()
	if restarted := s.Start(patient...).AwaitQuiet(); !reflect.DeepEqual(restarted, table) || s.SeatsPlayed() != played || played == 0 {
		t.Errorf("a restart made ranking %d of %d, and took the seats played from %d to %d", restarted.Ranking, table.Ranking, played, s.SeatsPlayed())
	}
}
