package cluster

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// defaultExpiry is how long the seed and the bots outlive a killed coordinator.
// JetStream expires what is in a stream, and never the stream, so workers and later runs remove those.
const defaultExpiry = time.Hour

// keepAlive keeps raising the age at which the streams' contents expire, until stop is called.
func (s *streams) keepAlive(ctx context.Context, expiry time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	created := time.Now()
	stopRenewing := every(expiry/10, func() {
		queue, objects := s.id.streams()
		for _, name := range []string{objects, queue} {
			_ = s.retry(ctx, requestTimeout, func(ctx context.Context) error { // or the next renewal does
				stream, err := s.conn.js.Stream(ctx, name)
				if err == nil {
					config := stream.CachedInfo().Config
					config.MaxAge = time.Since(created) + expiry
					_, err = s.conn.js.UpdateStream(ctx, config)
				}
				return err
			})
		}
	})
	return func() {
		cancel()
		stopRenewing()
	}
}

func (s *streams) firstInStore(ctx context.Context) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, objects := s.id.streams()
	stream, err := s.conn.js.Stream(ctx, objects)
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.FirstSeq, nil
}

// markUploaded notes the oldest piece of the upload, which is the first to expire.
func (s *streams) markUploaded(ctx context.Context) error {
	return s.retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		s.firstObject, err = s.firstInStore(ctx)
		return err
	})
}

// hasExpired reports whether some of the upload is gone, as it is after the coordinator was away for long.
func (s *streams) hasExpired(ctx context.Context) bool {
	first, err := s.firstInStore(ctx)
	return isGone(err) || err == nil && first > s.firstObject
}

func isGone(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}

// areGone reports whether the server says that one of the streams no longer exists.
func (s *streams) areGone(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, queueErr := s.conn.js.Stream(ctx, s.id.stream())
	_, storeErr := s.conn.js.ObjectStore(ctx, s.id.stream())
	return isGone(queueErr) || isGone(storeErr)
}

func (c *Conn) removeStreams(ctx context.Context, id runID) error {
	for _, remove := range []func(context.Context, string) error{c.js.DeleteObjectStore, c.js.DeleteStream} {
		if err := remove(ctx, id.stream()); err != nil && !isGone(err) {
			return err
		}
	}
	return nil
}

// removeOrphans clears away the runs of coordinators that were killed.
func (c *Conn) removeOrphans(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	found := map[runID]bool{}
	names := c.js.StreamNames(ctx)
	for name := range names.Name() {
		if id, ok := strings.CutPrefix(strings.TrimPrefix(name, objectsPrefix), streamPrefix); ok && runID(id).valid() {
			found[runID(id)] = true
		}
	}
	for id := range found {
		if err := c.removeIfOrphaned(ctx, id); err != nil {
			return err
		}
	}
	return names.Err()
}

// removeIfOrphaned removes a run's streams if its coordinator is not connected.
// One that was only cut off finds them gone, and makes new ones.
func (c *Conn) removeIfOrphaned(ctx context.Context, id runID) error {
	if _, err := c.nats.Request(id.subject(probeTopic), nil, time.Second); errors.Is(err, nats.ErrNoResponders) {
		return c.removeStreams(ctx, id)
	}
	return nil
}
