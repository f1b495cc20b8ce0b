package gate

import (
	"maps"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/server/denial"
)

const window = time.Hour

// Allowance lets each caller do something a number of times in any hour.
type Allowance struct {
	PerHour int
	Denial  string // with a %d for PerHour

	mu    sync.Mutex
	uses  map[string][]time.Time // the oldest first
	swept time.Time
}

// Use counts one use, or returns a denial that says how long the caller must wait.
func (a *Allowance) Use(caller string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	expired := func(use time.Time) bool { return now.Sub(use) >= window }
	if expired(a.swept) {
		a.swept = now
		maps.DeleteFunc(a.uses, func(_ string, uses []time.Time) bool { return expired(uses[len(uses)-1]) })
	}
	uses := slices.DeleteFunc(a.uses[caller], expired)
	if len(uses) >= a.PerHour {
		return denial.New(denial.OverLimit, a.Denial, a.PerHour).After(uses[0].Add(window).Sub(now))
	} else if a.uses == nil {
		a.uses = map[string][]time.Time{}
	}
	a.uses[caller] = append(uses, now)
	return nil
}

// Refund takes back a caller's last use, which came to nothing through no fault of theirs.
func (a *Allowance) Refund(caller string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if uses := a.uses[caller]; len(uses) > 1 {
		a.uses[caller] = uses[:len(uses)-1]
	} else {
		delete(a.uses, caller)
	}
}
