package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
)

// BenchmarkBatch measures all that a batch costs besides its matches: queueing,
// leasing, sending and reading the outcome, and adding it up. Coordinator, server
// and workers share this process, so on one core (-cpu 1) the time is their sum.
func BenchmarkBatch(b *testing.B) {
	for _, bots := range []int{26, 260} {
		b.Run(fmt.Sprint(bots, "-bots"), func(b *testing.B) {
			d := houseGame("weakest-link", 9*b.N)
			for i := len(d.Bots); i < bots; i++ {
				d.Bots = append(d.Bots, d.Bots[i%26])
				d.Bots[i].Name = fmt.Sprint("copy-", i)
			}
			admitted := admit(b, "1", d)
			player := admitted.Games[0].NewJob(b.Context())
			defer player.Close()
			block := testkit.Must(player.PlayBlock(0))
			hub := natstest.Start(b)
			ctx, cancel := context.WithCancel(b.Context())
			defer cancel()
			coordinator := Coordinator{Conn: connect(b, hub).Conn}
			ended := make(chan error)
			go func() {
				_, err := admitted.Run(ctx, play.Options{Executor: coordinator, Progress: func(p play.Progress) {
					if p.Played == p.Matches {
						b.StopTimer()
					}
				}})
				ended <- err
			}()
			s := joinByHand(b, hub)
			b.ResetTimer()
			const jobs = 16
			defer every(beat(MinLease), func() { s.conn.tell(s.id.subject(statusTopic), "", status{ID: "bench", Jobs: jobs}) })()
			for range jobs {
				go answerAtOnce(ctx, s, *block)
			}
			check(b, <-ended)
			b.ReportMetric(float64(len(testkit.Must(json.Marshal(block)))), "bytes/batch")
		})
	}
}

// answerAtOnce passes one block off as every other, and as slow enough to be a batch by itself.
func answerAtOnce(ctx context.Context, s *streams, block play.Block) {
	for {
		msg, err := s.nextBatch(ctx)
		o := outcome{Took: time.Minute, Blocks: []*play.Block{&block}}
		if err != nil || decode(msg.Headers(), msg.Data(), &o.Batch) != nil {
			return
		}
		block.Number = o.Batch.From
		if s.sendOutcome(ctx, o) != nil || msg.Ack() != nil {
			return
		}
	}
}
