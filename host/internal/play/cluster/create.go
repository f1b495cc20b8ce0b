package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"ludus/host/internal/blob"
)

// MaxReplicas is the most copies that JetStream keeps of a stream.
const MaxReplicas = 5

// spareBytes is the room for batches and outcomes, where an account wants a size for each stream.
// A full queue drops its oldest, which are then queued again like any lost work.
const spareBytes = 64 << 20

// layout is what decides a run's streams.
type layout struct {
	lease, expiry time.Duration
	replicas      int
	objects       map[string]blob.Blob

	queueBytes, objectBytes int64 // 0 is no bound
}

// create makes the streams. They get a size only if the account insists, since the server sets that much aside.
func (s *streams) create(ctx context.Context, l layout) error {
	return s.conn.retry(ctx, requestTimeout, func(ctx context.Context) error {
		err := s.createAs(ctx, l)
		if hasCode(err, codeNeedsMaxBytes) {
			if err = l.bound(ctx, s.conn.js); err == nil {
				err = s.createAs(ctx, l)
			}
		}
		return err
	})
}

// bound gives both streams a size, within the account's largest.
func (l *layout) bound(ctx context.Context, js jetstream.JetStream) error {
	account, err := js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	l.queueBytes, l.objectBytes = spareBytes, spareBytes
	for _, object := range l.objects {
		data, err := object.Read()
		if err != nil {
			return err
		}
		l.objectBytes += int64(len(data))
	}
	limits := []jetstream.AccountLimits{account.Limits}
	for _, tier := range account.Tiers {
		limits = append(limits, tier.Limits)
	}
	for _, limit := range limits {
		if largest := limit.StoreMaxStreamBytes; largest > 0 {
			l.queueBytes, l.objectBytes = min(l.queueBytes, largest), min(l.objectBytes, largest)
		}
	}
	return nil
}

func (s *streams) createAs(ctx context.Context, l layout) error {
	queue, err := s.conn.js.CreateStream(ctx, jetstream.StreamConfig{
		Name:      s.id.stream(),
		Subjects:  []string{s.id.subject(batchTopic), s.id.subject(outcomeTopic)},
		Retention: jetstream.WorkQueuePolicy,
		Replicas:  l.replicas, MaxAge: l.expiry, MaxBytes: l.queueBytes,
	})
	if err != nil {
		return err
	}
	consumer := func(topic string) (jetstream.Consumer, error) {
		return queue.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: topic, FilterSubject: s.id.subject(topic), AckWait: l.lease,
			MaxAckPending: -1, MaxWaiting: 1 << 16, // the defaults would cap the jobs at 512
		})
	}
	if s.batches, err = consumer(batchTopic); err != nil {
		return err
	}
	if s.outcomes, err = consumer(outcomeTopic); err != nil {
		return err
	}
	s.objects, err = s.conn.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{
		Bucket: s.id.stream(), Replicas: l.replicas, TTL: l.expiry, MaxBytes: l.objectBytes,
	})
	return err
}
