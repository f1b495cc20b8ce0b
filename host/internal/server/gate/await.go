package gate

import (
	"context"
	"time"
)

// Await is Take for a form that may have been sent twice: it gives the turn under way some seconds to end.
func (t *Turns) Await(ctx context.Context, caller string) (end func(), ok bool) {
	const patience, pause = 10 * time.Second, 20 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if end, ok = t.Take(caller); ok {
			return end, true
		}
		select {
		case <-ctx.Done():
			return nil, false
		case <-time.After(pause):
		}
	}
}
