// Package tries plays entrants' drafts, in the sandbox and under the limits that rank
// them. Nothing of a try is stored. Start with Desk.Try; queue.go shares the cores.
package tries

import (
	"context"
	"errors"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/gate"
)

const (
	// MostOpponents bounds the bots that one try makes the server load.
	MostOpponents = 32
	// Longest bounds a try, with its waits in the queue.
	Longest = time.Minute
	// presentPerSlot bounds the tries that play or wait, each of which may hold a match's instances.
	presentPerSlot = 32
)

// Limits is what entrants may ask of a Desk.
type Limits struct {
	PerHour int // for each entrant
	AtOnce  int
}

// Desk takes tries. Any goroutine may use it.
type Desk struct {
	loader    *play.Loader
	limits    Limits
	allowance *gate.Allowance
	queue     *queue

	mu      sync.Mutex
	present map[string]*visit // by entrant
}

// visit is an entrant's one try that is under way.
type visit struct {
	stop  context.CancelCauseFunc
	ended chan struct{}
}

// New returns a desk that nobody has used.
func New(loader *play.Loader, limits Limits) *Desk {
	return &Desk{loader: loader, limits: limits, allowance: gate.NewAllowance(limits.PerHour), queue: newQueue(limits.AtOnce), present: map[string]*visit{}}
}

// Request says what to try.
type Request struct {
	Entrant   string
	Game      *contest.Game
	File      []byte // the draft, as a package
	Opponents []contest.Bot
	Seed      string
}

// Try plays a draft, and calls show with each thing that its author should see, as soon as there is one.
// No slot is held during show. It stops the entrant's earlier try, if that is still under way.
func (d *Desk) Try(ctx context.Context, r Request, show func(Update) error) error {
	if count := len(r.Opponents); count == 0 || count > MostOpponents {
		return denial.New(denial.Invalid, "choose from 1 to %d opponents, not %d", MostOpponents, count)
	}
	if wait := d.allowance.Use(r.Entrant); wait > 0 {
		return denial.New(denial.OverLimit, "you have made %d tries within an hour, which is the limit", d.limits.PerHour).After(wait)
	}
	ctx, end, err := d.admit(ctx, r.Entrant)
	if err != nil {
		d.allowance.Refund(r.Entrant)
		return err
	}
	defer end()
	ctx, cancel := context.WithTimeoutCause(ctx, Longest, errTooLong)
	defer cancel()

	s := &session{Request: r, show: show, place: place{queue: d.queue}}
	defer s.place.leave()
	if err = s.play(ctx, d.loader); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

var (
	errTooLong  = denial.New(denial.Unavailable, "no match was finished within %s; choose quicker opponents, or try again when the server is less busy", Longest)
	errReplaced = denial.New(denial.OverLimit, "you have started another try, and may have only one at a time")
)

// admit makes a try its entrant's only one.
func (d *Desk) admit(ctx context.Context, entrant string) (_ context.Context, end func(), _ error) {
	d.mu.Lock()
	earlier := d.present[entrant]
	if earlier == nil && len(d.present) >= d.limits.AtOnce*presentPerSlot {
		d.mu.Unlock()
		const usualWait = 5 * time.Second
		return nil, nil, denial.New(denial.OverLimit, "the server is busy with other tries").After(usualWait)
	}
	ctx, stop := context.WithCancelCause(ctx)
	own := &visit{stop: stop, ended: make(chan struct{})}
	d.present[entrant] = own
	d.mu.Unlock()

	if earlier != nil {
		earlier.stop(errReplaced)
		<-earlier.ended
	}
	return ctx, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.present[entrant] == own {
			delete(d.present, entrant)
		}
		stop(nil)
		close(own.ended)
	}, nil
}

// Warm loads a starter and the house bots, so that an author's first try does not wait for the
// interpreter to be compiled. Everyone who asks shares the one loading.
func (d *Desk) Warm(ctx context.Context, g *contest.Game, starter []byte) error {
	bot := contest.NewBot("starter ("+string(contest.LanguageOf(starter))+")", starter)
	loaded, err := d.loader.Load(ctx, g.With(append(contest.HouseBots(g), bot)...), "")
	if err == nil {
		loaded.Close()
	} else if errors.As(err, new(*play.RefusedError)) {
		return nil // the contest's limits are too tight for it, as a try will say
	}
	return err
}
