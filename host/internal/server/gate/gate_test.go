package gate

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/server/denial"
)

func TestGateWorksAFewQueuesSomeAndDeniesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const slots = 2
		g := &Gate{All: Limit{slots, slots * WaitingPerSlot}, Each: Limit{AtOnce: 100}}
		var entered, gaveUp atomic.Int32
		waiting, giveUp := context.WithCancel(t.Context())
		finish := make(chan struct{})
		for range slots * (1 + WaitingPerSlot) {
			go func() {
				if p, err := g.Enter(waiting, ""); errors.Is(err, context.Canceled) {
					gaveUp.Add(1)
				} else if err == nil {
					entered.Add(1)
					<-finish
					p.Leave()
				}
			}()
		}
		synctest.Wait()
		if _, err := g.Enter(t.Context(), ""); entered.Load() != slots || !denial.Is(err, denial.OverLimit) {
			t.Errorf("%d are working, and one too many got %v", entered.Load(), err)
		}
		finish <- struct{}{}
		synctest.Wait()
		giveUp()
		synctest.Wait()
		close(finish)
		synctest.Wait()
		if entered.Load() != slots+1 || gaveUp.Load() != slots*WaitingPerSlot-1 || len(g.passes) != 0 {
			t.Errorf("%d worked, %d gave up, and %d are still counted", entered.Load(), gaveUp.Load(), len(g.passes))
		}
	})
}

func TestOneCallersRequestsTakeTurnsWithTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &Gate{All: Limit{1, 1}, Each: Limit{1, 2}}
		served := make(chan string, 10)
		// The queue for all has two places, of which a's three requests take one.
		for _, caller := range []string{"a", "a", "a", "a", "b", "c"} {
			go func() {
				p, err := g.Enter(t.Context(), caller)
				if err != nil {
					served <- "not " + caller
					return
				}
				time.Sleep(time.Second)
				served <- caller
				p.Leave()
			}()
			synctest.Wait()
		}
		for i, want := range []string{"not a", "not c", "a", "b", "a", "a"} {
			if got := <-served; got != want {
				t.Errorf("answer %d is %q, want %q", i, got, want)
			}
		}
	})
}

func TestAllowanceCountsTheLastHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &Allowance{PerHour: 2, Denial: "%d are the limit"}
		use := func(caller string, want time.Duration) {
			t.Helper()
			var wait time.Duration
			if denied, ok := errors.AsType[*denial.Error](a.Use(caller)); ok {
				wait = denied.RetryAfter
			}
			if wait != want {
				t.Errorf("%s must wait %s, want %s", caller, wait, want)
			}
		}
		use("alice", 0)
		time.Sleep(40 * time.Minute)
		use("alice", 0)
		use("alice", 20*time.Minute)
		use("bob", 0)
		a.Refund("alice")
		use("alice", 0)
		time.Sleep(20 * time.Minute)
		use("alice", 0)
		use("alice", 40*time.Minute)
		time.Sleep(time.Hour)
		if use("carol", 0); len(a.uses) != 1 {
			t.Errorf("idle callers are remembered: %v", a.uses)
		}
	})
}
