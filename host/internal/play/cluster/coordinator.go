package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
)

// Coordinator is the play.Executor that hands blocks to workers. Any
// goroutine may use it, and any number may share a server.
type Coordinator struct {
	Conn  *Conn
	Lease time.Duration // DefaultLease if 0
	// Replicas is how many nodes of a cluster keep each stream. 0 is one.
	Replicas int

	expiry time.Duration // defaultExpiry if 0
}

// errLost means that the server no longer has a run's work: it came back
// without its disk, say, or someone removed the streams.
var errLost = errors.New("NATS has lost the queued work")

// Play waits for workers for as long as ctx lasts, and leaves nothing on the server.
func (c Coordinator) Play(ctx context.Context, g *play.Loaded, spans []play.Span, deliver func(*play.Block) error) error {
	objects, err := objectsOf(g)
	if err != nil {
		return err
	}
	return c.runAll(ctx, objects, g.Candidates, spans, deliver)
}

// runAll begins a new run whenever the server has lost one.
func (c Coordinator) runAll(ctx context.Context, objects map[string]blob.Blob, candidates int, spans []play.Span, deliver func(*play.Block) error) error {
	if err := c.Conn.removeOrphans(ctx); err != nil && ctx.Err() == nil {
		c.Conn.notef("Could not remove the streams of killed runs: %v", err)
	}
	for work := newBatcher(spans); !work.done(); work.recall() {
		if err := c.run(ctx, objects, candidates, work, deliver); !errors.Is(err, errLost) {
			return err
		}
		c.Conn.notef("%v; queueing the unplayed blocks again.", errLost)
	}
	return nil
}

// objectsOf returns, by name, all that a worker needs to play a game.
func objectsOf(g *play.Loaded) (map[string]blob.Blob, error) {
	settings, err := stored.Of(&contest.Contest{Seed: g.Seed, Games: []*contest.Division{g.Entering(g.Bots...)}})
	if err != nil {
		return nil, err
	}
	document, err := json.Marshal(settings)
	objects := map[string]blob.Blob{contestObject: blob.Of(document)}
	for sha256, file := range g.Files(g.Languages) {
		objects[sha256] = file.Blob
	}
	return objects, err
}

// run takes one set of streams from creation to removal.
func (c Coordinator) run(ctx context.Context, objects map[string]blob.Blob, candidates int, work *batcher, deliver func(*play.Block) error) error {
	id, lease := newRunID(), cmp.Or(c.Lease, DefaultLease)
	// This comes first, or another coordinator could take the new streams for orphans.
	probe, err := c.Conn.nats.Subscribe(id.subject(probeTopic), func(msg *nats.Msg) { _ = msg.Respond(nil) })
	if err != nil {
		return err
	}
	defer unsubscribe(probe)
	defer c.cleanUp(ctx, id)

	streams := &streams{conn: c.Conn, id: id}
	expiry := cmp.Or(c.expiry, defaultExpiry)
	err = streams.create(ctx, layout{lease: lease, expiry: expiry, replicas: c.Replicas, objects: objects})
	if err == nil {
		stop := streams.keepAlive(ctx, expiry)
		defer stop()
		err = upload(ctx, streams, objects)
	}
	if err != nil {
		return streams.explain(ctx, "cannot put the contest on", err)
	}
	workers := newCrew(c.Conn, lease)
	_, hasFixtures := objects[fixturesObject]
	withdraw, err := c.advertise(offer{Run: id, Lease: lease, Candidates: candidates, Fixtures: hasFixtures}, workers)
	if err != nil {
		return err
	}
	defer withdraw()
	return (&dispatcher{streams: streams, workers: workers, work: work, deliver: deliver}).run(ctx, beat(lease))
}

func upload(ctx context.Context, s *streams, objects map[string]blob.Blob) error {
	group, uploading := errgroup.WithContext(ctx)
	group.SetLimit(transfersAtOnce)
	for name, object := range objects {
		group.Go(func() error {
			data, err := object.Read()
			if err != nil {
				return fmt.Errorf("%s %w", name, err)
			}
			return s.put(uploading, name, data)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.markUploaded(ctx)
}

// advertise offers a run at every beat and to every newcomer, until withdraw is called.
func (c Coordinator) advertise(o offer, workers *crew) (withdraw func(), err error) {
	answerTo := o.Run.subject(statusTopic)
	send := func() { c.Conn.tell(offerSubject, answerTo, o) }
	answers, err := c.Conn.nats.Subscribe(answerTo, workers.hear)
	if err != nil {
		return nil, err
	}
	hellos, err := c.Conn.nats.Subscribe(helloSubject, func(*nats.Msg) { send() })
	if err != nil {
		unsubscribe(answers)
		return nil, err
	}
	send()
	stop := every(beat(o.Lease), func() {
		workers.age(beat(o.Lease))
		send()
	})
	return func() {
		stop()
		unsubscribe(hellos)
		unsubscribe(answers)
		c.Conn.tell(offerSubject, "", offer{Run: o.Run, Over: true})
	}, nil
}

// unsubscribe fails only on a closed connection, which has no subscriptions.
func unsubscribe(subscription *nats.Subscription) { _ = subscription.Unsubscribe() }

// cleanUp also follows an interruption, so it does not wait long for a server that is away.
func (c Coordinator) cleanUp(ctx context.Context, id runID) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	err := c.Conn.retry(ctx, requestTimeout, func(ctx context.Context) error { return c.Conn.removeStreams(ctx, id) })
	if err != nil {
		c.Conn.notef("Could not remove the streams named %s (%v). The next run on this server will.", id.stream(), err)
	}
}

// explain says why an operation on the streams failed: errLost, if they are gone.
func (s *streams) explain(ctx context.Context, failed string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.objects != nil && s.areGone(ctx) { // they were all there once
		return errLost
	} else if hasCode(err, codeNotClustered, codeNoPeers) {
		return fmt.Errorf("%s NATS at %s: %w; it may have fewer nodes than --nats-replicas asks for", failed, s.conn.url, err)
	}
	return fmt.Errorf("%s NATS at %s: %w", failed, s.conn.url, err)
}
