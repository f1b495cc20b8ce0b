package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
)

func TestEveryGameGivesLocalResults(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	startWorker(t, hub, "a", 1)
	startWorker(t, hub, "b", 3)
	admitted := admit(t, "all", houseGame("weakest-link", 900), houseGame("water-balloon", 20), houseGame("gladiators", 4))
	startContest(t, hub, admitted, 0).mustMatchLocalRun(t)
	mustHaveNoStreams(t, hub)
}

func TestSaysThatItWaitsUntilAWorkerJoins(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	run := startContest(t, hub, admit(t, "1", duel(3, lightFuel)), 2*time.Second)
	run.awaitNote(t, "waiting for a worker. Start one with: ludus worker --nats "+hub.URL)
	startWorker(t, hub, "late", 1)
	run.mustMatchLocalRun(t)
	run.awaitNote(t, "Worker late has joined.")
}

func TestContestsShareAServerAndAWorker(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	long := startContest(t, hub, admit(t, "long", duel(10_000_000, lightFuel)), 0)
	long.awaitNote(t, "waiting for a worker")
	// Two of these are the very same contest.
	var short []*running
	for _, seed := range []string{"x", "x", "y"} {
		short = append(short, startContest(t, hub, admit(t, seed, duel(2, lightFuel)), 0))
	}
	startWorker(t, hub, "shared", 1)
	for _, run := range short {
		run.mustMatchLocalRun(t)
	}
	if streams := hub.Streams(); len(streams) != 2 || strings.Contains(long.noted(), "lost") {
		t.Errorf("the long contest should have kept its two streams; the server has %v", streams)
	}
	long.cancel()
	if err := long.wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted contest ended with %v", err)
	}
	mustHaveNoStreams(t, hub)
}

// endlessFuel makes a batch that no test outlasts.
const endlessFuel = 1 << 49

func TestBatchOutlastsItsLeaseAndIsHandedBackOnLeaving(t *testing.T) {
	t.Parallel()
	const lease = 2 * time.Second
	hub := natstest.Start(t)
	run := startContest(t, hub, admit(t, "1", duel(1, endlessFuel)), lease)
	worker, leave := startWorker(t, hub, "slow", 1)
	await(t, "the batch to be taken", func() bool { return hub.Leased(batchTopic) == 1 })

	rival := joinByHand(t, hub)
	if _, err := rival.batches.Next(jetstream.FetchMaxWait(2 * lease)); err == nil {
		t.Fatal("a batch that is being played was handed out again")
	}
	leave()
	check(t, worker.nats.Flush())
	// The lease was renewed a moment ago, so only a refusal frees the batch this soon.
	if _, err := rival.batches.Next(jetstream.FetchMaxWait(lease / 2)); err != nil {
		t.Errorf("the leaving worker kept its batch: %v", err)
	}
	run.awaitNote(t, "waiting for a worker")
}

func TestNextRunRemovesADeadCoordinatorsStreams(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	bystander := connect(t, hub)
	testkit.Must(bystander.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: streamPrefix + "of-someone-else"}))
	dead := startContest(t, hub, admit(t, "1", duel(1, endlessFuel)), MinLease)
	dead.awaitNote(t, "waiting for a worker")
	dead.Close()
	if dead.wait() == nil || len(hub.Streams()) != 3 {
		t.Fatalf("a contest without a connection ended with %v, and left %v", dead.err, hub.Streams())
	}

	startWorker(t, hub, "only", 1)
	startContest(t, hub, admit(t, "2", duel(2, lightFuel)), 0).mustMatchLocalRun(t)
	if left := hub.Streams(); !slices.Equal(left, []string{streamPrefix + "of-someone-else"}) {
		t.Errorf("the server has the streams %v", left)
	}
}

func TestOutcomeSentTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	admitted := admit(t, "1", duel(6, lightFuel))
	run := startContest(t, hub, admitted, 0)
	s := joinByHand(t, hub)
	player := admitted.Games[0].NewJob(t.Context())
	defer player.Close()
	for range 2 { // the first batches are single blocks
		msg := testkit.Must(s.nextBatch(t.Context()))
		var o outcome
		check(t, decode(msg.Headers(), msg.Data(), &o.Batch))
		o.Blocks = []*play.Block{testkit.Must(player.PlayBlock(o.Batch.From))}
		check(t, s.sendOutcome(t.Context(), o))
		check(t, s.sendOutcome(t.Context(), o))
		check(t, msg.Nak()) // so that the real worker plays it too
	}
	startWorker(t, hub, "real", 1)
	run.mustMatchLocalRun(t)
}

func TestWrongOutcomeStopsTheRun(t *testing.T) {
	t.Parallel()
	first := play.Span{From: 0, To: 1}
	for want, o := range map[string]outcome{
		"worker odd sent other blocks than 0 to 0": {Worker: "odd", Batch: first, Blocks: []*play.Block{nil}},
		"does not belong to this contest":          {Batch: first, Blocks: []*play.Block{{Game: "weakest-link"}}},
	} {
		hub := natstest.Start(t)
		run := startContest(t, hub, admit(t, "1", duel(2, lightFuel)), 0)
		s := joinByHand(t, hub)
		testkit.Must(s.nextBatch(t.Context()))
		check(t, s.sendOutcome(t.Context(), o))
		if err := run.wait(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		mustHaveNoStreams(t, hub)
	}
}

func TestOutcomesLargerThanAMessage(t *testing.T) {
	t.Parallel()
	const payload = 1500
	hub := natstest.Start(t, func(o *server.Options) { o.MaxPayload = payload })
	admitted := admit(t, "1", houseGame("weakest-link", 90))
	player := admitted.Games[0].NewJob(t.Context())
	defer player.Close()
	if size := len(testkit.Must(newMessage("", testkit.Must(player.PlayBlock(0)))).Data); size <= payload {
		t.Fatalf("a block of %d bytes fits in a message", size)
	}
	startWorker(t, hub, "a", 2)
	startContest(t, hub, admitted, 0).mustMatchLocalRun(t)
}

func TestRunGoesOnWhenItsStreamsAreEmptiedOrRemoved(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(context.Context, *streams) error{
		"removed": func(ctx context.Context, s *streams) error { return s.conn.removeStreams(ctx, s.id) },
		"expired": func(ctx context.Context, s *streams) error {
			_, objects := s.id.streams()
			return testkit.Must(s.conn.js.Stream(ctx, objects)).Purge(ctx)
		},
		"emptied": func(ctx context.Context, s *streams) error {
			return testkit.Must(s.conn.js.Stream(ctx, s.id.stream())).Purge(ctx)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hub := natstest.Start(t)
			run := startContest(t, hub, admit(t, "1", duel(5, lightFuel)), time.Second)
			run.awaitNote(t, "waiting for a worker")
			check(t, damage(t.Context(), joinByHand(t, hub)))
			run.awaitNote(t, "queueing the unplayed blocks again")
			startWorker(t, hub, "a", 1)
			run.mustMatchLocalRun(t)
			mustHaveNoStreams(t, hub)
		})
	}
}

func TestFullServerFailsTheRun(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t, func(o *server.Options) { o.JetStreamMaxStore, o.JetStreamMaxMemory = 1000, 1000 })
	err := startContest(t, hub, admit(t, "1", houseGame("weakest-link", 9)), 0).wait()
	if err == nil || !strings.Contains(err.Error(), "cannot put the contest on NATS at "+hub.URL) || !strings.Contains(err.Error(), "resources") {
		t.Errorf("got %v", err)
	}
	mustHaveNoStreams(t, hub)
}
