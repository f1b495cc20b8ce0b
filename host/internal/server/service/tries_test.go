package service

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
)

// endlessTries plays a try with the seed "endless" until it is stopped.
type endlessTries struct{ arena.Arena }

func (endlessTries) Try(ctx context.Context, job arena.Job, _ func() error, _ func(arena.Update) error) error {
	if job.Contest.Seed == "endless" {
		<-ctx.Done()
	}
	return ctx.Err()
}

func TestTriesAreLimitedForEachEntrant(t *testing.T) {
	r := unstarted(t)
	synctest.Test(t, func(t *testing.T) {
		r.service.Arena = endlessTries{}
		r.service.setLimits(api.Limits{}, TryLimits{PerHour: 2, AtOnce: 1})
		try := func(entrant, seed string) error {
			return r.Try(t.Context(), Try{Entrant: entrant, Game: r.Terms.Games[0], Opponents: []string{"house:hero"}, Seed: seed}, nil)
		}
		first := make(chan error)
		go func() { first <- try("alice", "endless") }()
		synctest.Wait()
		if second, first := try("alice", "1"), <-first; second != nil || first == nil || !strings.Contains(first.Error(), "started another try") {
			t.Errorf("a second try gave %v, and left the first with %v", second, first)
		}
		if err := try("alice", "1"); !denial.Is(err, denial.OverLimit) {
			t.Errorf("a third try gives %v", err)
		}
		if err := try("bob", "endless"); !denial.Is(err, denial.Unavailable) || !strings.Contains(err.Error(), "within 1m") {
			t.Errorf("another entrant's try, which never ends, gives %v", err)
		}
	})
}
