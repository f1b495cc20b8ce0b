package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"ludus/host/internal/text"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	requestTimeout  = 15 * time.Second
	transferTimeout = 10 * time.Minute // for one object
	transfersAtOnce = 8
	// maxDocument bounds a contest's or an outcome's JSON.
	maxDocument = 1 << 30
)

// streams is what JetStream keeps for one run.
type streams struct {
	conn              *Conn
	id                runID
	objects           jetstream.ObjectStore
	batches, outcomes jetstream.Consumer
}

func (c *Conn) createStreams(ctx context.Context, id runID, lease time.Duration) (*streams, error) {
	s := &streams{conn: c, id: id}
	return s, c.retry(ctx, requestTimeout, func(ctx context.Context) error {
		queue, err := c.js.CreateStream(ctx, jetstream.StreamConfig{
			Name:      id.stream(),
			Subjects:  []string{id.subject(batchTopic), id.subject(outcomeTopic)},
			Retention: jetstream.WorkQueuePolicy,
		})
		if err != nil {
			return err
		}
		consumer := func(topic string) (jetstream.Consumer, error) {
			return queue.CreateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: topic, FilterSubject: id.subject(topic), AckWait: lease,
				MaxAckPending: -1, MaxWaiting: 1 << 16, // the defaults would cap the jobs at 512
			})
		}
		if s.batches, err = consumer(batchTopic); err != nil {
			return err
		}
		if s.outcomes, err = consumer(outcomeTopic); err != nil {
			return err
		}
		s.objects, err = c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: id.stream()})
		return err
	})
}

// openStreams gives a worker's view of a run: all but the consumer of outcomes.
func (c *Conn) openStreams(ctx context.Context, id runID) (*streams, error) {
	s := &streams{conn: c, id: id}
	return s, c.retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		if s.objects, err = c.js.ObjectStore(ctx, id.stream()); err == nil {
			s.batches, err = c.js.Consumer(ctx, id.stream(), batchTopic)
		}
		return err
	})
}

func (c *Conn) removeStreams(ctx context.Context, id runID) error {
	for _, remove := range []func(context.Context, string) error{c.js.DeleteObjectStore, c.js.DeleteStream} {
		if err := remove(ctx, id.stream()); err != nil && !isGone(err) {
			return err
		}
	}
	return nil
}

func isGone(err error) bool {
	return errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrConsumerNotFound)
}

// removeOrphans clears away the runs of coordinators that were killed. One that
// was only cut off finds its streams gone, and makes new ones.
func (c *Conn) removeOrphans(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	found := map[runID]bool{}
	names := c.js.StreamNames(ctx)
	for name := range names.Name() {
		if id, ok := strings.CutPrefix(strings.TrimPrefix(name, "OBJ_"), streamPrefix); ok && runID(id).valid() {
			found[runID(id)] = true
		}
	}
	for id := range found {
		if _, err := c.nats.Request(id.subject(probeTopic), nil, time.Second); errors.Is(err, nats.ErrNoResponders) {
			if err := c.removeStreams(ctx, id); err != nil {
				return err
			}
		}
	}
	return names.Err()
}

// isEmpty reports whether no batch is waiting, leased or on its way back. It
// must ask in this order, since a worker sends an outcome before it gives up the batch.
func (s *streams) isEmpty(ctx context.Context) (empty bool, err error) {
	err = s.conn.retry(ctx, requestTimeout, func(ctx context.Context) error {
		empty = true
		for _, topic := range []string{batchTopic, outcomeTopic} {
			consumer, err := s.conn.js.Consumer(ctx, s.id.stream(), topic)
			if isGone(err) {
				empty = true
				return nil
			} else if err != nil {
				return err
			}
			info := consumer.CachedInfo()
			empty = empty && info.NumPending == 0 && info.NumAckPending == 0
		}
		return nil
	})
	return empty && err == nil, err
}

// publish returns when JetStream has stored the message, perhaps twice.
func (s *streams) publish(ctx context.Context, msg *nats.Msg) error {
	return s.conn.retry(ctx, requestTimeout, func(ctx context.Context) error {
		_, err := s.conn.js.PublishMsg(ctx, msg, jetstream.WithRetryAttempts(0))
		return err
	})
}

// largestBody leaves room for headers in the largest message that the server takes.
func (s *streams) largestBody() int { return int(s.conn.nats.MaxPayload()) - 256 }

func (s *streams) put(ctx context.Context, name string, data []byte) error {
	return s.conn.retry(ctx, transferTimeout, func(ctx context.Context) error {
		options := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(128<<10, s.largestBody()))}
		_, err := s.objects.Put(ctx, jetstream.ObjectMeta{Name: name, Opts: options}, bytes.NewReader(data))
		return err
	})
}

func (s *streams) get(ctx context.Context, name string, limit int64) (data []byte, err error) {
	err = s.conn.retry(ctx, transferTimeout, func(ctx context.Context) error {
		object, err := s.objects.Get(ctx, name)
		if err != nil {
			return err
		}
		if info, _ := object.Info(); info != nil && info.Size > uint64(limit) {
			object.Close()
			return fmt.Errorf("it is larger than %s", text.Size(limit))
		}
		return readObject(ctx, object, limit, &data)
	})
	return data, err
}

// readObject returns when ctx ends, which a read of the library's does not.
func readObject(ctx context.Context, object io.ReadCloser, limit int64, data *[]byte) error {
	var read []byte
	done := make(chan error, 1)
	go func() {
		defer object.Close()
		var err error
		read, err = io.ReadAll(io.LimitReader(object, limit+1))
		done <- err
	}()
	select {
	case err := <-done:
		*data = read
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
