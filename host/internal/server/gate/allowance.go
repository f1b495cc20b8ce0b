package gate

import (
	"maps"
	"slices"
	"sync"
	"time"
)

const window = time.Hour

// Allowance lets each caller do something a number of times in any hour.
type Allowance struct {
	perHour int

	mu    sync.Mutex
	uses  map[string][]time.Time // the oldest first
	swept time.Time
}

// NewAllowance returns an allowance that nobody has used.
func NewAllowance(perHour int) *Allowance {
	return &Allowance{perHour: perHour, uses: map[string][]time.Time{}}
}

// Use counts one use, or says how long the caller must wait for it.
func (a *Allowance) Use(caller string) (wait time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	expired := func(use time.Time) bool { return now.Sub(use) >= window }
	if expired(a.swept) {
		a.swept = now
		maps.DeleteFunc(a.uses, func(_ string, uses []time.Time) bool { return expired(uses[len(uses)-1]) })
	}
	uses := slices.DeleteFunc(a.uses[caller], expired)
	if len(uses) >= a.perHour {
		return uses[0].Add(window).Sub(now)
	}
	a.uses[caller] = append(uses, now)
	return 0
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
