package service

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/testkit"
)

// wantFinal checks who the current round's published final ranks, and that it is the one promised.
func (b *bench) wantFinal(names ...string) {
	b.t.Helper()
	r := b.Current()
	status := r.Status()
	if status.Reveal == nil {
		b.t.Fatalf("no final is published: %+v", status)
	}
	var ranked []string
	for _, row := range status.Games[0].Ranking.Result.Standings {
		ranked = append(ranked, row.Bot)
	}
	if slices.Sort(ranked); !slices.Equal(ranked, names) || !status.Games[0].Ranking.Final {
		b.t.Errorf("the final ranks %q, want %q", ranked, names)
	}
	loader := &play.Loader{Games: b.Games}
	defer loader.Close()
	if _, err := archive.Verify(b.t.Context(), loader, nil, r.dir(), archive.VerifyOptions{Commitment: r.Opening.Commitment()}); err != nil {
		b.t.Error(err)
	}
}

func (b *bench) wantUnpublished(activity string) {
	b.t.Helper()
	about := testkit.Must(b.Current().About(b.Current().Status()))
	_, err := b.Current().OpenArchive()
	if about.State != api.Closed || about.Secret != "" || about.Games[0].Activity != activity || !denial.Is(err, denial.NotFound) {
		b.t.Errorf("the contest is %+v, and its archive gives %v", about, err)
	}
}

func TestTheFinalFollowsTheDeadlineAndWaitsForEarlierUploads(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.launch.Deadline = new(time.Now().Add(10 * time.Second))
		testkit.Must(b.start().upload("alice", variant("hero", 1)))
		pass(9 * time.Second)
		if status := b.Current().Status(); status.Reveal != nil || status.Games[0].Ranking.Row("alice") == nil {
			t.Fatalf("before the deadline, the standings are %+v", status)
		}
		b.far.beforeCheck = func(context.Context) error {
			pass(5 * time.Second)
			b.wantUnpublished(api.Waiting)
			return nil
		}
		testkit.Must(b.upload("bob", variant("leech", 1)))
		_, err := b.upload("alice", variant("hero", 2))
		wantDenial(t, err, denial.Closed)
		pass(time.Second)
		b.wantFinal("alice", "bob", "sniper")
	})
}

func TestAFinalThatFailsIsTriedAgainEverLessOften(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		var tried []time.Time
		b.far.beforeFinal = func(context.Context) error {
			if tried = append(tried, time.Now()); len(tried) <= 7 {
				return errors.New("the machine's trouble")
			}
			return nil
		}
		testkit.Must(b.start().upload("alice", variant("hero", 1)))
		testkit.Must(0, b.CloseRound(0))
		pass(time.Minute)
		b.wantUnpublished(api.Delayed)
		pass(time.Minute)
		b.wantFinal("alice", "sniper")
		var waits []time.Duration
		for i := range tried[1:] {
			waits = append(waits, tried[i+1].Sub(tried[i]))
		}
		if got := fmt.Sprint(waits); got != "[1s 2s 4s 8s 16s 30s 30s]" {
			t.Errorf("it waited %s", got)
		}
	})
}

func TestARemovalStopsTheFinalWhichKeepsItsSeed(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		released, begun := make(chan struct{}), 0
		b.far.beforeFinal = func(ctx context.Context) error {
			begun++
			return until(released)(ctx)
		}
		testkit.Must(b.start().upload("alice", variant("hero", 1)))
		testkit.Must(b.upload("bob", variant("leech", 1)))
		testkit.Must(0, b.CloseRound(0))
		pass(2 * time.Second)
		seed := testkit.Must(b.store.Reveal()).Seed()
		testkit.Must(0, b.Disqualify("bob", "", "too slow"))
		pass(2 * time.Second)
		close(released)
		pass(time.Second)
		if b.wantFinal("alice", "sniper"); begun != 2 || b.Current().Status().Reveal.Seed() != seed {
			t.Errorf("it began %d times, and its seed is %s, not %s", begun, b.Current().Status().Reveal.Seed(), seed)
		}
		wantDenial(t, b.Reinstate("bob", ""), denial.Closed)
	})
}

func TestAServedBackupPublishesNothingAtTheDeadline(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.launch.Deadline = new(time.Now().Add(10 * time.Second))
		testkit.Must(b.start().upload("alice", variant("hero", 1)))
		spare := t.TempDir()
		testkit.Must(0, errors.Join(b.Backup(spare), b.Close()))
		backup := openBench(t, spare).start()
		testkit.Must(backup.upload("bob", variant("leech", 1)))
		pass(20 * time.Second)
		backup.wantUnpublished(api.Waiting)
		testkit.Must(0, backup.CloseRound(0))
		pass(time.Second)
		backup.wantFinal("alice", "bob", "sniper")
	})
}

func TestNoWayLeadsToASeasonsCodeUntilItEnds(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		entered := testkit.Must(b.start().upload("alice", variant("hero", 1)))
		file := "bots/" + entered.SHA256 + ".wasm"
		wantPublic := func(want bool) {
			t.Helper()
			for number := 1; number <= 2; number++ {
				r := testkit.Must(b.Numbered(number))
				packed := testkit.Must(r.OpenArchive())
				_, inArchive := fs.Stat(testkit.Must(zip.NewReader(packed, testkit.Must(packed.Stat()).Size())), "final/"+file)
				packed.Close()
				_, alone := r.PublicFile(file)
				_, asSubmission := b.Downloadable(Entrant{Name: "bob"}, entered.ID)
				if (inArchive == nil) != want || (alone == nil) != want || (asSubmission == nil) != want {
					t.Errorf("in round %d, her bot gives %v, %v and %v", number, inArchive, alone, asSubmission)
				}
			}
		}
		testkit.Must(0, b.Schedule(t.Context(), []time.Time{time.Now().Add(5 * time.Second), time.Now().Add(10 * time.Second)}))
		pass(15 * time.Second)
		wantPublic(false)
		testkit.Must(0, b.EndSeason())
		wantPublic(true)
	})
}
