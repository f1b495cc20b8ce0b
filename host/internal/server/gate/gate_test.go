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
		g := New("things", slots)
		var entered, gaveUp atomic.Int32
		waiting, giveUp := context.WithCancel(t.Context())
		finish := make(chan struct{})
		for range slots * (1 + WaitingPerSlot) {
			go func() {
				if leave, err := g.Enter(waiting); errors.Is(err, context.Canceled) {
					gaveUp.Add(1)
				} else if err == nil {
					entered.Add(1)
					<-finish
					leave()
				}
			}()
		}
		synctest.Wait()
		if _, err := g.Enter(t.Context()); entered.Load() != slots || !denial.Is(err, denial.OverLimit) {
			t.Errorf("%d are working, and one too many got %v", entered.Load(), err)
		}
		finish <- struct{}{}
		synctest.Wait()
		giveUp()
		synctest.Wait()
		close(finish)
		synctest.Wait()
		if entered.Load() != slots+1 || gaveUp.Load() != slots*WaitingPerSlot-1 || g.present != 0 {
			t.Errorf("%d worked, %d gave up, and %d are still counted", entered.Load(), gaveUp.Load(), g.present)
		}
	})
}

func TestAllowanceCountsTheLastHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := NewAllowance(2)
		use := func(caller string, want time.Duration) {
			t.Helper()
			if wait := a.Use(caller); wait != want {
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
