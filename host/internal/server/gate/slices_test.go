package gate

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/testkit"
)

func sliced(slots int) *Gate {
	return &Gate{All: Limit{slots, 100}, Each: Limit{AtOnce: 100}, Overruns: 3 * slots}
}

// work plays for a time in moves of one length, as a try does, and returns when it was done.
func work(ctx context.Context, g *Gate, rested bool, total, move time.Duration) (done time.Time) {
	p := testkit.Must(g.Enter(ctx, ""))
	defer p.Leave()
	if rested {
		p.Rest()
	}
	for ; total > 0 && p.Yield(ctx) == nil; total -= move {
		time.Sleep(move)
	}
	return time.Now()
}

func TestAQuickTryIsNotHeldUpBySlowOnes(t *testing.T) {
	const ms = time.Millisecond
	for name, slow := range map[string]struct {
		count      int
		move, want time.Duration
		hasShown   bool
	}{
		"many moves":        {count: 20, move: 10 * ms, want: slice},
		"playing for score": {count: 20, move: 10 * ms, want: slice, hasShown: true},
		"endless start-ups": {count: 4, move: 30 * time.Second, want: overrun},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q := sliced(2)
				var others sync.WaitGroup
				for range slow.count {
					others.Go(func() { work(t.Context(), q, slow.hasShown, 30*time.Second, slow.move) })
				}
				arrival := 5 * time.Second
				if slow.hasShown {
					arrival = ms // before most have played at all
				}
				time.Sleep(arrival)
				began := time.Now()
				if waited := work(t.Context(), q, false, 50*ms, 10*ms).Sub(began) - 50*ms; waited > slow.want {
					t.Errorf("it waited %s, want at most %s", waited, slow.want)
				}
				others.Wait()
				if len(q.passes) > 0 {
					t.Errorf("the queue is left with %d", len(q.passes))
				}
			})
		})
	}
}

func TestACrowdIsServedInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := sliced(2), time.Now()
		var all sync.WaitGroup
		took := make([]time.Duration, 30)
		for i := range took {
			all.Go(func() { took[i] = work(t.Context(), q, false, time.Second, 10*time.Millisecond).Sub(began) })
			synctest.Wait()
		}
		all.Wait()
		// Each has a slice, which takes 3 s, and then they finish in pairs.
		if took[0] > 4*time.Second || took[14] > 10*time.Second || took[29] != 15*time.Second {
			t.Errorf("they took %v", took)
		}
	})
}

func TestOverrunsAreBoundedAndWaitersMayLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := sliced(1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var all sync.WaitGroup
		began := make([]bool, 10)
		for i := range began {
			all.Go(func() {
				p, err := q.Enter(ctx, "")
				if began[i] = err == nil; began[i] {
					time.Sleep(time.Hour)
					p.Leave()
				}
			})
			synctest.Wait()
		}
		all.Wait()
		want := slices.Concat(slices.Repeat([]bool{true}, 1+q.Overruns), make([]bool, 9-q.Overruns))
		if fmt.Sprint(began) != fmt.Sprint(want) || len(q.passes) > 0 {
			t.Errorf("began: %v, want %v; %d are left", began, want, len(q.passes))
		}
	})
}
