package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"runtime"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"ludus/host/internal/wasm/sandbox"
)

// Worker plays batches for every run that is offered on a server.
type Worker struct {
	Conn   *Conn
	Name   string // in coordinators' notes
	Jobs   int    // batches at once, over all runs; 0 is one for each core
	Engine sandbox.Engine
}

// workshop is what a worker's shifts share.
type workshop struct {
	conn    *Conn
	status  status
	cores   *semaphore.Weighted // first come, first served, so runs take turns
	modules *moduleCache
}

// Serve works until ctx ends, then hands its batches back and returns nil. It
// fails only if the server ends the connection for good.
func (w Worker) Serve(ctx context.Context) error {
	jobs := cmp.Or(w.Jobs, runtime.GOMAXPROCS(0))
	shop := &workshop{
		conn:    w.Conn,
		status:  status{ID: rand.Text(), Name: w.Name, Jobs: jobs},
		cores:   semaphore.NewWeighted(int64(jobs)),
		modules: newModuleCache(w.Engine),
	}
	defer shop.modules.close()
	offers := make(chan *nats.Msg, 4096)
	subscription, err := w.Conn.nats.ChanSubscribe(offerSubject, offers)
	if err != nil {
		return err
	}
	defer unsubscribe(subscription)
	w.Conn.tell(helloSubject, "", shop.status)
	w.Conn.notef("Worker %s is ready at %s (jobs: %d).", w.Name, w.Conn.url, jobs)

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	shifts := map[runID]*shift{}
	ticker := time.NewTicker(beat(MinLease))
	defer ticker.Stop()
	for {
		select {
		case msg := <-offers:
			var o offer
			if json.Unmarshal(msg.Data, &o) != nil || !o.Run.valid() {
				continue
			}
			if shifts[o.Run] == nil && !o.Over && msg.Reply != "" {
				s := shop.newShift(ctx, o, msg)
				shifts[o.Run] = s
				running.Go(s.work)
			}
			if s := shifts[o.Run]; s != nil {
				s.hear(o)
			}
		case <-ticker.C:
			for id, s := range shifts {
				if s.age(beat(MinLease)) {
					delete(shifts, id)
				}
			}
			shop.modules.evict(time.Now())
		case <-w.Conn.alive.Done():
			return context.Cause(w.Conn.alive)
		case <-ctx.Done():
			return nil
		}
	}
}
