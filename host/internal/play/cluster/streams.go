package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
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
	// firstObject is the coordinator's note of where the object store began after the upload.
	firstObject uint64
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

// isEmpty reports whether no batch is waiting, leased or on its way back. It
// must ask in this order, since a worker sends an outcome before it gives up the batch.
func (s *streams) isEmpty(ctx context.Context) (empty bool, err error) {
	err = s.retry(ctx, requestTimeout, func(ctx context.Context) error {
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
	return s.retry(ctx, requestTimeout, func(ctx context.Context) error {
		_, err := s.conn.js.PublishMsg(ctx, msg, jetstream.WithRetryAttempts(0))
		return err
	})
}

// largestBody leaves room for headers in the largest message that the server takes.
func (s *streams) largestBody() int { return int(s.conn.nats.MaxPayload()) - 256 }

func (s *streams) put(ctx context.Context, name string, data []byte) error {
	return s.retry(ctx, transferTimeout, func(ctx context.Context) error {
		options := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(128<<10, s.largestBody()))}
		_, err := s.objects.Put(ctx, jetstream.ObjectMeta{Name: name, Opts: options}, bytes.NewReader(data))
		return err
	})
}

func (s *streams) get(ctx context.Context, name string, limit int64) (data []byte, err error) {
	err = s.retry(ctx, transferTimeout, func(ctx context.Context) error {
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
