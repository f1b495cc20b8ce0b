package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
)

func (b *bench) entry(name string) Entry { return testkit.Must(b.Account(name)).Entry(testGame) }

func repeatable(u *Upload) { u.Repeatable = true }

func TestACrashingUploadWaitsForItsAuthor(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.start()
		good, bad, g := variant("hero", 1), hostile.Named(t, "trap").Binary, b.Current().Terms.Games[0]
		if first := testkit.Must(b.upload("bob", bad)); first.Status() != "crashes" {
			t.Errorf("with no working bot to replace, it is %+v", first)
		}
		testkit.Must(b.upload("alice", good))
		decide := func(file []byte, enter bool) int {
			return testkit.Must(b.Decide(t.Context(), Entrant{Name: "alice"}, g, blob.Hash(file), enter)).Version
		}
		for _, enter := range []bool{false, true} {
			_, err := b.upload("alice", bad)
			wantDenial(t, err, denial.Crashing)
			if e := b.entry("alice"); e.Latest.Version != 1 || e.NotEntered.Status() != "held back" || decide([]byte("another file"), true) != 0 {
				t.Fatalf("her entry is %+v", e)
			}
			want := map[bool]int{true: 2}[enter]
			if first, again := decide(bad, enter), decide(bad, enter); first != want || again != want || b.entry("alice").NotEntered != nil {
				t.Errorf("with enter %t, she got versions %d and %d", enter, first, again)
			}
		}
		for range 2 {
			testkit.Must(0, b.Restore(t.Context(), Entrant{Name: "alice"}, g, b.entry("alice").Versions[len(b.entry("alice").Versions)-1].ID))
		}
		if latest := b.entry("alice").Latest; latest.Version != 3 || latest.SHA256 != blob.Hash(good) {
			t.Errorf("after going back twice, she has %+v", latest)
		}
		wantDenial(t, b.Restore(t.Context(), Entrant{Name: "bob"}, g, b.entry("alice").Latest.ID), denial.NotFound)
		testkit.Must(b.upload("alice", bad, func(u *Upload) { u.EnterCrashing = true }))
	})
}

func TestOnlyAnUploadThatIsJudgedCounts(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		b.settings.Limits.UploadsPerHour = 2
		b.start().cancel() // an hour of background work would be slow
		check := b.far.beforeCheck
		b.far.beforeCheck = func(context.Context) error { return errors.New("the machine's trouble") }
		_, err := b.upload("alice", variant("hero", 1))
		wantDenial(t, err, denial.Unavailable)
		b.far.beforeCheck = check

		for range 3 {
			testkit.Must(b.upload("alice", variant("hero", 1), repeatable))
		}
		time.Sleep(time.Minute)
		_, err = b.upload("alice", []byte("no module"))
		wantDenial(t, err, denial.Refused)
		if e := b.entry("alice"); len(e.Versions) != 1 || e.NotEntered.Status() != "refused" {
			t.Errorf("her entry is %+v", e)
		}
		_, err = b.upload("alice", variant("hero", 2))
		if denied, ok := errors.AsType[*denial.Error](err); !ok || denied.RetryAfter != 59*time.Minute {
			t.Fatalf("a third upload gives %v", err)
		}
		time.Sleep(59 * time.Minute)
		testkit.Must(b.upload("alice", variant("hero", 2)))
	})
}

func TestAnEntrantHasOneUploadAtATime(t *testing.T) {
	onBench(t, func(t *testing.T, b *bench) {
		released, file := make(chan struct{}), variant("hero", 1)
		b.start().far.beforeCheck = until(released)
		var sent sync.WaitGroup
		send := func() {
			if got, err := b.upload("alice", file, repeatable); got.Version != 1 {
				t.Errorf("a form that was sent twice gave %+v, %v", got, err)
			}
		}
		sent.Go(send)
		synctest.Wait()
		for patience, change := range map[time.Duration]func(*Upload){0: func(*Upload) {}, 10 * time.Second: repeatable} {
			began := time.Now()
			if _, err := b.upload("alice", file, change); !denial.Is(err, denial.OverLimit) || time.Since(began) != patience {
				t.Errorf("after %s, a second upload gave %v", time.Since(began), err)
			}
		}
		sent.Go(send)
		pass(time.Second)
		close(released)
		sent.Wait()
	})
}

func TestHealthFollowsTheRoomOnTheDisk(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	onBench(t, func(t *testing.T, b *bench) {
		wantFull := func(what string, err error) {
			t.Helper()
			if err == nil || !strings.Contains(b.Explain(err).Message, "disk is full") {
				t.Errorf("%s gives %v", what, err)
			}
		}
		testkit.Must(0, os.Symlink("/dev/full", filepath.Join(b.start().Dir(), ".probe")))
		wantFull("before any upload, the check", b.Health(t.Context()))
		time.Sleep(5 * time.Second)
		testkit.Must(0, b.Health(t.Context()))

		testkit.Must(0, os.Symlink("/dev/full", filepath.Join(b.spool(), blob.Hash([]byte("alice")))))
		_, err := b.upload("alice", variant("hero", 1))
		wantFull("an upload", err)
		wantFull("right after it, the check", b.Health(t.Context()))
		time.Sleep(5 * time.Second)
		testkit.Must(0, b.Health(t.Context()))
	})
}
