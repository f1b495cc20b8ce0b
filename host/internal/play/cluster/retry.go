package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// JetStream's error codes, from the server's errors.json.
const (
	codeNoPeers         jetstream.ErrorCode = 10005
	codeUnavailable     jetstream.ErrorCode = 10008
	codeNotClustered    jetstream.ErrorCode = 10074
	codeNeedsMaxBytes   jetstream.ErrorCode = 10113
	codeStreamOffline   jetstream.ErrorCode = 10118
	codeConsumerOffline jetstream.ErrorCode = 10119
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

// isUnanswered reports whether no node served a request: its stream is away, or gone.
func isUnanswered(err error) bool {
	return errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrNoResponders)
}

// isOutage reports whether an error comes of a node that is away, or of a cluster that is choosing a leader.
func (c *Conn) isOutage(err error) bool {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrTimeout) {
		return !c.forbidden.Load() // a request without permission gets no answer either
	}
	return isUnanswered(err) || hasCode(err, codeUnavailable, codeStreamOffline, codeConsumerOffline) ||
		hasCode(err, codeNoPeers) && strings.Contains(err.Error(), "peer offline")
}

func (c *Conn) noteOutage(err error) {
	c.outageNotes.Do(func() { c.notef("JetStream at %s is not serving the run (%v); waiting for it.", c.url, err) })
}

// retry outlasts any outage, and gives up on an operation that keeps failing
// otherwise. One failure proves little: a server that is shutting down
// stops JetStream before it drops its clients.
func (c *Conn) retry(ctx context.Context, timeout time.Duration, operation func(context.Context) error) error {
	const tries, firstPause = 4, 200 * time.Millisecond
	for failures := 0; ; {
		link, err := c.awaitLink(ctx)
		if err != nil {
			return err
		}
		limited, cancel := context.WithTimeout(ctx, timeout)
		stop := context.AfterFunc(link, cancel)
		err = operation(limited)
		stop()
		cancel()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case link.Err() != nil:
			failures = 0
			continue
		case failures < tries-1:
			failures++
		case !c.isOutage(err):
			return err
		default:
			c.noteOutage(err)
		}
		sleep(ctx, firstPause<<(failures-1))
	}
}

// retry is the connection's, but does not wait for streams that have been removed.
func (s *streams) retry(ctx context.Context, timeout time.Duration, operation func(context.Context) error) error {
	return s.conn.retry(ctx, timeout, func(limited context.Context) error {
		err := operation(limited)
		if s.conn.isOutage(err) && s.areGone(ctx) {
			return errLost
		}
		return err
	})
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

// every calls do at intervals, until stop is called. Stop waits for a call in progress.
func every(interval time.Duration, do func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for sleep(ctx, interval) {
			do()
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
