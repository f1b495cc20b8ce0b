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
	"ludus/host/internal/play"
)

// shift is one worker's part in one run.
type shift struct {
	*workshop
	ctx      context.Context
	end      context.CancelFunc
	run      runID
	lease    time.Duration
	answerTo string
	silence  time.Duration // of the coordinator; only Serve's goroutine uses it
	played   atomic.Int64  // blocks

	mu      sync.Mutex
	problem string
}

func (w *workshop) newShift(ctx context.Context, o offer, msg *nats.Msg) *shift {
	s := &shift{workshop: w, run: o.Run, lease: min(max(o.Lease, MinLease), MaxLease), answerTo: msg.Reply}
	s.ctx, s.end = context.WithCancel(ctx)
	if err := checkProtocol(msg.Header); err != nil {
		s.refuse(err)
	}
	return s
}

func (s *shift) hear(o offer) {
	s.silence = 0
	if o.Over {
		s.end()
	} else if s.ctx.Err() == nil {
		s.report()
	}
}

// age ends the shift when its coordinator seems dead, and reports whether it
// is over. An outage does not count: the batches in hand are still wanted.
func (s *shift) age(passed time.Duration) (over bool) {
	if s.silence += passed; !s.conn.nats.IsConnected() {
		s.silence = 0
	}
	if s.silence > 2*s.lease {
		s.end()
	}
	return s.ctx.Err() != nil
}

func (s *shift) report() {
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.status
	current.Problem, current.Left = s.problem, s.ctx.Err() != nil
	s.conn.tell(s.answerTo, "", current)
}

func (s *shift) setProblem(problem string) (changed bool) {
	s.mu.Lock()
	changed, s.problem = s.problem != problem, problem
	s.mu.Unlock()
	if changed {
		s.report()
	}
	return changed
}

func (s *shift) refuse(err error) {
	problem := err.Error()
	if other, ok := errors.AsType[*results.VersionError](err); ok {
		problem = "it uses " + other.What + ", which this worker's release of ludus does not have"
	}
	if s.setProblem(problem) {
		s.conn.notef("Refusing run %s: %s", s.run, problem)
	}
}

// work plays until the shift ends. Trouble that may pass is tried again, ever more rarely.
func (s *shift) work() {
	defer s.report()
	s.mu.Lock()
	final := s.problem != ""
	s.mu.Unlock()
	for pause := beat(s.lease); !final; pause = min(2*pause, 5*time.Minute) {
		err := s.play()
		if s.ctx.Err() != nil {
			break
		}
		s.refuse(err)
		final = errors.As(err, new(*results.VersionError)) || errors.As(err, new(*play.RefusedError)) || !sleep(s.ctx, pause)
	}
	<-s.ctx.Done()
	if played := s.played.Load(); played > 0 {
		s.conn.notef("Left run %s (blocks played: %d).", s.run, played)
	}
}

// play returns only with an error.
func (s *shift) play() error {
	streams, err := s.conn.openStreams(s.ctx, s.run)
	if err != nil {
		return fmt.Errorf("cannot open its streams: %w", err)
	}
	field, release, err := s.modules.loadField(s.ctx, streams)
	if err != nil {
		return err
	}
	defer release()
	s.setProblem("")
	s.conn.notef("Joined run %s: %s with %d bots.", s.run, field.Division.Name(), len(field.Division.Bots))
	return s.playBatches(streams, field)
}

func (s *shift) playBatches(streams *streams, field *play.Field) error {
	unfinished := make(chan jetstream.Msg, s.status.Jobs)
	group, ctx := errgroup.WithContext(s.ctx)
	for range s.status.Jobs {
		group.Go(func() error {
			player := field.NewWorker(ctx)
			defer player.Close()
			for {
				msg, err := streams.nextBatch(ctx)
				if err != nil {
					return fmt.Errorf("cannot take a batch: %w", err)
				}
				if err := s.playBatch(ctx, streams, player, msg); err != nil {
					unfinished <- msg
					return err
				}
				_ = msg.Ack() // or it is played again
			}
		})
	}
	err := group.Wait()
	// Handed back any sooner, a batch could go to another of this worker's jobs.
	for len(unfinished) > 0 {
		_ = (<-unfinished).Nak() // or its lease runs out
	}
	return err
}

func (s *shift) playBatch(ctx context.Context, streams *streams, player *play.Worker, msg jetstream.Msg) error {
	defer every(s.lease/5, func() { _ = msg.InProgress() })()
	o := outcome{Worker: s.status.Name}
	if err := decode(msg.Headers(), msg.Data(), &o.Batch); err != nil {
		return fmt.Errorf("a batch is unreadable: %w", err)
	}
	if err := s.playBlocks(ctx, player, &o); err != nil {
		return err
	}
	if err := streams.sendOutcome(ctx, o); err != nil {
		return fmt.Errorf("cannot send an outcome: %w", err)
	}
	return nil
}

func (s *shift) playBlocks(ctx context.Context, player *play.Worker, o *outcome) error {
	if err := s.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.cores.Release(1)
	start := time.Now()
	for number := o.Batch.From; number < o.Batch.To; number++ {
		block, err := player.PlayBlock(number)
		if err != nil {
			return err
		}
		o.Blocks = append(o.Blocks, block)
	}
	o.Took = time.Since(start)
	s.played.Add(int64(len(o.Blocks)))
	return nil
}

// nextBatch waits for a batch for as long as ctx lasts.
func (s *streams) nextBatch(ctx context.Context) (msg jetstream.Msg, err error) {
	for msg == nil && err == nil {
		err = s.conn.retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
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
