package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"runtime"
	"sync"
	"time"

	"ludus/host/internal/play"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"
)

// Worker plays batches for every run that is offered on a server.
type Worker struct {
	Conn   *Conn
	Loader *play.Loader // its Games are those that the worker can play
	Name   string       // in coordinators' notes
	Jobs   int          // batches at once, over all runs; 0 is one for each core

	status status
	cores  *semaphore.Weighted // first come, first served, so runs take turns
}

// Serve works until ctx ends, then hands its batches back and returns nil. It
// fails only if the server ends the connection for good.
func (w Worker) Serve(ctx context.Context) error {
	jobs := cmp.Or(w.Jobs, runtime.GOMAXPROCS(0))
	w.status, w.cores = status{ID: rand.Text(), Name: w.Name, Jobs: jobs}, semaphore.NewWeighted(int64(jobs))
	offers := make(chan *nats.Msg, 4096)
	subscription, err := w.Conn.nats.ChanSubscribe(offerSubject, offers)
	if err != nil {
		return err
	}
	defer unsubscribe(subscription)
	w.Conn.tell(helloSubject, "", w.status)
	w.Conn.notef("Worker %s is ready at %s (jobs: %d).", w.Name, w.Conn.url, jobs)

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	joined := map[runID]*joinedRun{}
	ticker := time.NewTicker(beat(MinLease))
	defer ticker.Stop()
	for {
		select {
		case msg := <-offers:
			var o offer
			if json.Unmarshal(msg.Data, &o) != nil || !o.Run.valid() {
				continue
			}
			if joined[o.Run] == nil && !o.Over && msg.Reply != "" {
				run := w.join(ctx, o, msg)
				joined[o.Run] = run
				running.Go(run.work)
			}
			if run := joined[o.Run]; run != nil {
				run.hear(o)
			}
		case <-ticker.C:
			for id, run := range joined {
				if run.age(beat(MinLease)) {
					delete(joined, id)
					if run.orphaned {
						running.Go(func() { _ = w.Conn.removeIfOrphaned(ctx, id) }) // or the next run does
					}
				}
			}
		case <-w.Conn.alive.Done():
			return context.Cause(w.Conn.alive)
		case <-ctx.Done():
			return nil
		}
	}
}
