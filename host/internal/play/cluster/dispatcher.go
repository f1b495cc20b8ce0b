package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"ludus/host/internal/play"
)

// messagesAtOnce bounds both the batches being queued and the outcomes read ahead.
const messagesAtOnce = 64

// dispatcher keeps a run's queue full, and takes in the outcomes.
type dispatcher struct {
	streams *streams
	workers *crew
	work    *batcher
	deliver func(*play.Block) error
}

func (d *dispatcher) run(ctx context.Context, beat time.Duration) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arrived := make(chan jetstream.Msg, messagesAtOnce)
	consuming, err := d.streams.outcomes.Consume(func(msg jetstream.Msg) {
		select {
		case arrived <- msg:
		case <-ctx.Done():
		}
	}, jetstream.PullMaxMessages(messagesAtOnce), jetstream.PullExpiry(5*time.Second))
	if err != nil {
		return d.streams.explain(ctx, "cannot read outcomes from", err)
	}
	defer consuming.Stop()

	// A server in a cluster may count a new message late, so one empty look proves nothing.
	for emptyLooks := 0; !d.work.done(); {
		if err := d.fill(ctx); err != nil {
			return d.streams.explain(ctx, "cannot queue a batch on", err)
		}
		select {
		case msg := <-arrived:
			emptyLooks = 0
			if err := d.takeAll(ctx, msg, arrived); err != nil {
				return err
			}
		case <-d.workers.changed:
		case <-time.After(beat):
			switch empty, err := d.streams.isEmpty(ctx); {
			case d.streams.hasExpired(ctx):
				return errLost
			case err != nil && d.streams.conn.alive.Err() != nil:
				return err
			case !empty: // or the stream's server is away, and may come back
				emptyLooks = 0
			case emptyLooks > 0:
				return errLost
			default:
				emptyLooks++
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (d *dispatcher) fill(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(messagesAtOnce)
	for _, batch := range d.work.cut(d.workers.jobs()) {
		group.Go(func() error {
			msg, err := newMessage(d.streams.id.subject(batchTopic), batch)
			if err != nil {
				return err
			}
			return d.streams.publish(ctx, msg)
		})
	}
	return group.Wait()
}

// takeAll takes the outcomes that are waiting too, so that one round trip replaces all their batches.
func (d *dispatcher) takeAll(ctx context.Context, first jetstream.Msg, arrived <-chan jetstream.Msg) error {
	err := d.take(ctx, first)
	for waiting := len(arrived); err == nil && waiting > 0; waiting-- {
		err = d.take(ctx, <-arrived)
	}
	return err
}

func (d *dispatcher) take(ctx context.Context, msg jetstream.Msg) error {
	var o outcome
	data := msg.Data()
	err := decode(msg.Headers(), data, &o)
	if err == nil && d.work.out[o.Batch] && o.Object != "" {
		if data, err = d.streams.get(ctx, o.Object, maxDocument); err != nil {
			return d.streams.explain(ctx, "cannot fetch an outcome from", err)
		}
		_ = d.streams.objects.Delete(ctx, o.Object) // or it goes with the store
		err = json.Unmarshal(data, &o)
	}
	if err != nil {
		return fmt.Errorf("a worker's outcome is unreadable: %w", err)
	}
	if d.work.out[o.Batch] { // else it came before
		if err := d.count(o); err != nil {
			return err
		}
		d.work.finish(o.Batch, o.Took, len(data))
	}
	_ = msg.Ack() // or it comes again, as a duplicate
	return nil
}

func (d *dispatcher) count(o outcome) error {
	fits := len(o.Blocks) == o.Batch.To-o.Batch.From
	for i, block := range o.Blocks {
		fits = fits && block != nil && block.Number == o.Batch.From+i
	}
	if !fits {
		return fmt.Errorf("worker %s sent other blocks than %d to %d, which it was given", quoted(o.Worker, 100), o.Batch.From, o.Batch.To-1)
	}
	for _, block := range o.Blocks {
		if err := d.deliver(block); err != nil {
			return err
		}
	}
	return nil
}
