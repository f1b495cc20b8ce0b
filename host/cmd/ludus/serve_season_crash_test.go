//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

// diary is what an organiser was told of each round, to hold a restarted server to.
type diary struct {
	commitments map[int]string
	seeds       map[int]string
	closed      map[int]bool
	removed     map[int]bool
	planned     int // the last round that was asked for

	dice        *rand.Rand // for when to close
	uploads     *ledger
	lastUploads int // how many had been acknowledged at the last close
}

// step does the organiser's next thing: to close a round, remove carol's bot, plan the next round, or just look.
func (d *diary) step(t *testing.T, client api.Client) error {
	var about api.Contest
	if err := client.Call(t.Context(), "GET", "/contest", nil, &about); err != nil {
		return err
	}
	round := about.Round
	if known := d.commitments[round]; known != "" && known != about.Commitment || round < len(d.commitments) ||
		d.closed[round] && about.State == api.Open || d.seeds[round] != "" && d.seeds[round] != about.Seed || about.Held {
		t.Errorf("the organiser was told %+v, and now %+v", d, about)
	}
	d.commitments[round], d.seeds[round] = about.Commitment, about.Seed
	switch {
	case about.State == api.Open && d.uploads.count() == d.lastUploads: // every round is to have new bots
	case about.State == api.Open:
		time.Sleep(upTo(d.dice, 200*time.Millisecond))
		if err := client.Call(t.Context(), "POST", "/close", nil, nil); err != nil {
			return err
		}
		d.closed[round], d.lastUploads = true, d.uploads.count()
	case about.State == api.Closed && !d.removed[round] && round%2 == 0:
		err := client.Call(t.Context(), "PUT", "/games/weakest-link/disqualifications/carol", nil, nil)
		if d.removed[round] = err == nil; !isClosed(err) {
			return err
		}
	case d.planned <= round:
		next := api.NextRound{After: round, Games: []api.GameChange{{Game: servertest.Game, MatchesPerBot: 900 + 9*round}}}
		if err := client.Call(t.Context(), "POST", "/rounds", testkit.Must(json.Marshal(next)), nil); err != nil {
			return err
		}
		d.planned = round + 1
	}
	time.Sleep(10 * time.Millisecond)
	return nil
}

func isClosed(err error) bool {
	failure, ok := errors.AsType[*api.Failure](err)
	return ok && failure.Code == "closed"
}

func TestASeasonSurvivesKills(t *testing.T) {
	t.Parallel()
	kills := testkit.SampleSize(6, 50)
	args := []string{"--uploads-per-hour", "100000", "--jobs", "1"}
	s := servertest.New(t, servertest.Contest(900)).Start(args...)
	boss, book := s.AddOrganiser(), newLedger(s, "alice", "carol")
	told := &diary{dice: rand.New(rand.NewPCG(3, 4)), uploads: book, commitments: map[int]string{}, seeds: map[int]string{}, closed: map[int]bool{}, removed: map[int]bool{}}
	dice := rand.New(rand.NewPCG(1, 2))

	// Each kill comes a seeded time after one of these has been logged again.
	moments := []string{"upload accepted", "playing the final", "the final is published", "path=/api/v1/rounds", "path=/api/v1/close", "msg=serving"}
	for kill := range kills {
		var users sync.WaitGroup
		keepAt := func(client api.Client, act func(*testing.T, api.Client) error) {
			users.Go(func() {
				var err error
				for ; err == nil || isClosed(err); err = act(t, client) {
					time.Sleep(20 * time.Millisecond)
				}
				if errors.As(err, new(*api.Failure)) {
					t.Errorf("a request was denied: %v", err)
				}
			})
		}
		moment := moments[kill%len(moments)]
		before := strings.Count(s.Log(), moment)
		keepAt(s.Client(boss), told.step)
		for _, token := range book.tokens {
			keepAt(s.Client(token), book.upload)
		}
		s.Until(moment, func() bool { return strings.Count(s.Log(), moment) > before })
		time.Sleep(upTo(dice, []time.Duration{10 * time.Millisecond, 600 * time.Millisecond}[dice.IntN(2)]))
		s.Kill()
		users.Wait()
		s.Start(args...)
	}

	s.Await("the last planned round", func(about api.Contest) bool { return about.Round >= told.planned })
	onData(s, "round", "schedule", "none")
	s.Do("POST", "/api/v1/close", "", servertest.Bearer(boss)...)
	last := s.AwaitFinal()
	onData(s, "round", "end")
	t.Logf("%d kills in %d rounds: %d uploads were acknowledged, and %d stored", kills, last.Round, book.count(), book.audit(t, s))
	for round := 1; round <= last.Round; round++ {
		about, dir := servertest.Get[api.Contest](s, "", fmt.Sprintf("/rounds/%d/contest", round)), downloadRound(t, s, round)
		s.Ludus(0, "verify", dir, "--commitment", cmp.Or(told.commitments[round], about.Commitment))
		reveal := testkit.Must(commitment.Read(dir))
		if seed := told.seeds[round]; seed != "" && seed != reveal.Seed() || told.removed[round] && len(reveal.Removed) == 0 {
			t.Errorf("round %d ended as %+v, and the organiser was told %+v", round, about, told)
		}
		if terms := s.Expect(http.StatusOK, "GET", fmt.Sprintf("/api/v1/rounds/%d/terms", round), "").Body; !strings.Contains(terms, fmt.Sprint(`"matches_per_bot": `, 900+9*(round-1))) {
			t.Errorf("round %d has the terms %s", round, terms)
		}
		// Alice is never removed, so her last bot from before the close plays. The audit found all that she was told of.
		var want api.Receipt
		for _, receipt := range servertest.Get[api.Entrant](s, book.tokens["alice"], "/me").Submissions {
			if want.ID == 0 && receipt.ReceivedAt.Before(*about.ClosedAt) {
				want = receipt
			}
		}
		if want.ID != 0 && !slices.Contains(reveal.Entries, commitment.Entry{Game: want.Game, Bot: "alice", SHA256: want.SHA256}) {
			t.Errorf("round %d lacks %+v", round, want)
		}
	}
}
