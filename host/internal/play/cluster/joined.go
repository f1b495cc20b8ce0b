package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/pack"
)

// joinedRun is one worker's part in one run.
type joinedRun struct {
	*Worker
	ctx         context.Context
	end         context.CancelFunc
	id          runID
	lease       time.Duration
	candidates  int
	hasFixtures bool
	answerTo    string
	silence     time.Duration // of the coordinator; only Serve's goroutine uses it
	orphaned    bool          // the silence was too long; likewise
	played      atomic.Int64  // blocks

	mu      sync.Mutex
	problem string
}

func (w *Worker) join(ctx context.Context, o offer, msg *nats.Msg) *joinedRun {
	r := &joinedRun{Worker: w, id: o.Run, lease: min(max(o.Lease, MinLease), MaxLease), candidates: o.Candidates, hasFixtures: o.Fixtures, answerTo: msg.Reply}
	r.ctx, r.end = context.WithCancel(ctx)
	if err := checkProtocol(msg.Header); err != nil {
		r.refuse(err)
	}
	return r
}

func (r *joinedRun) hear(o offer) {
	r.silence = 0
	if o.Over {
		r.end()
	} else if r.ctx.Err() == nil {
		r.report()
	}
}

// age leaves the run when its coordinator seems dead, and reports whether it
// is over. An outage does not count: the batches in hand are still wanted.
func (r *joinedRun) age(passed time.Duration) (over bool) {
	if r.silence += passed; !r.Conn.nats.IsConnected() {
		r.silence = 0
	}
	if r.silence > 2*r.lease {
		r.orphaned = true
		r.end()
	}
	return r.ctx.Err() != nil
}

func (r *joinedRun) report() {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.status
	current.Problem, current.Left = r.problem, r.ctx.Err() != nil
	r.Conn.tell(r.answerTo, "", current)
}

func (r *joinedRun) setProblem(problem string) (changed bool) {
	r.mu.Lock()
	changed, r.problem = r.problem != problem, problem
	r.mu.Unlock()
	if changed {
		r.report()
	}
	return changed
}

func (r *joinedRun) refuse(err error) {
	problem := err.Error()
	if other, ok := errors.AsType[*results.VersionError](err); ok {
		problem = "it uses " + other.What + ", which this worker's release of ludus does not have"
	}
	if r.setProblem(problem) {
		r.Conn.notef("Refusing run %s: %s", r.id, problem)
	}
}

// work plays until the run ends for this worker. Trouble that may pass is tried again, ever more rarely.
func (r *joinedRun) work() {
	defer r.report()
	r.mu.Lock()
	final := r.problem != ""
	r.mu.Unlock()
	for pause := beat(r.lease); !final; pause = min(2*pause, 5*time.Minute) {
		err := r.play()
		if r.ctx.Err() != nil {
			break
		}
		r.refuse(err)
		final = errors.As(err, new(*results.VersionError)) || errors.As(err, new(*play.RefusedError)) || errors.As(err, new(*play.LethalError)) || !sleep(r.ctx, pause)
	}
	<-r.ctx.Done()
	if played := r.played.Load(); played > 0 {
		r.Conn.notef("Left run %s (blocks played: %d).", r.id, played)
	}
}

// play returns only with an error.
func (r *joinedRun) play() error {
	streams, err := r.Conn.openStreams(r.ctx, r.id)
	if err != nil {
		return fmt.Errorf("cannot open its streams: %w", err)
	}
	g, err := r.load(streams)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := g.CheckRoom(r.ctx, r.status.Jobs); err != nil {
		return err
	}
	r.setProblem("")
	r.Conn.notef("Joined run %s: %s with %d bots.", r.id, g.Name(), len(g.Bots))
	return r.playBatches(streams, g)
}

// load fetches the run's contest, checks it, and admits its bots as any stranger's.
func (r *joinedRun) load(streams *streams) (*play.Loaded, error) {
	data, err := streams.get(r.ctx, contestObject, maxDocument)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch its contest: %w", err)
	}
	settings, err := stored.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("its contest is unreadable: %w", err)
	}
	if len(settings.Games) != 1 || len(settings.Games[0].Bots) == 0 {
		return nil, errors.New("its contest is not one game with bots")
	}
	c, err := settings.Restore(r.Loader.Games, func(hash string) ([]byte, error) { return streams.get(r.ctx, hash, pack.MaxRuntimeSize) })
	if err != nil {
		return nil, err
	}
	return r.Loader.LoadCandidates(r.ctx, c.Games[0], c.Seed, r.candidates)
}

func (r *joinedRun) playBatches(streams *streams, g *play.Loaded) error {
	playBatch, err := r.playerFor(streams, g)
	if err != nil {
		return err
	}
	unfinished := make(chan jetstream.Msg, r.status.Jobs)
	group, ctx := errgroup.WithContext(r.ctx)
	for range r.status.Jobs {
		group.Go(func() error {
			for {
				msg, err := streams.nextBatch(ctx)
				if err != nil {
					return fmt.Errorf("cannot take a batch: %w", err)
				}
				if err := r.answer(ctx, streams, playBatch, msg); err != nil {
					unfinished <- msg
					return err
				}
				_ = msg.Ack() // or it is played again
			}
		})
	}
	err = group.Wait()
	// Handed back any sooner, a batch could go to another of this worker's jobs.
	for len(unfinished) > 0 {
		_ = (<-unfinished).Nak() // or its lease runs out
	}
	return err
}

func (r *joinedRun) answer(ctx context.Context, streams *streams, playBatch batchPlayer, msg jetstream.Msg) error {
	defer every(r.lease/5, func() { _ = msg.InProgress() })()
	o := outcome{Worker: r.status.Name}
	if err := decode(msg.Headers(), msg.Data(), &o.Batch); err != nil {
		return fmt.Errorf("a batch is unreadable: %w", err)
	}
	if err := r.playBlocks(ctx, playBatch, &o); err != nil {
		return err
	}
	if err := streams.sendOutcome(ctx, o); err != nil {
		return fmt.Errorf("cannot send an outcome: %w", err)
	}
	return nil
}

func (r *joinedRun) playBlocks(ctx context.Context, playBatch batchPlayer, o *outcome) (err error) {
	if err := r.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.cores.Release(1)
	start := time.Now()
	if o.Blocks, err = playBatch(ctx, o.Batch); err != nil {
		return err
	}
	o.Took = time.Since(start)
	r.played.Add(int64(len(o.Blocks)))
	return nil
}

// nextBatch waits for a batch for as long as ctx lasts.
func (s *streams) nextBatch(ctx context.Context) (msg jetstream.Msg, err error) {
	for msg == nil && err == nil {
		err = s.retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
			msg, err = s.batches.Next(jetstream.FetchContext(ctx))
			if errors.Is(err, nats.ErrTimeout) || errors.Is(err, context.DeadlineExceeded) {
				return nil
			}
			return err
		})
	}
	return msg, err
}

func (s *streams) sendOutcome(ctx context.Context, o outcome) error {
	msg, err := newMessage(s.id.subject(outcomeTopic), o)
	if err == nil && len(msg.Data) > s.largestBody() {
		name := "outcome-" + rand.Text()
		if err = s.put(ctx, name, msg.Data); err == nil {
			msg, err = newMessage(msg.Subject, outcome{Batch: o.Batch, Object: name})
		}
	}
	if err != nil {
		return err
	}
	return s.publish(ctx, msg)
}
