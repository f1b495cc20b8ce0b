package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
)

func TestWorkerRefusesWhatItCannotPlayAsAsked(t *testing.T) {
	t.Parallel()
	field := admit(t, "1", duel(2, lightFuel)).Games[0]
	thinker := field.Bots[1]
	editContest := func(edit func(*stored.Contest)) func(map[string]blob.Blob) {
		return func(objects map[string]blob.Blob) {
			settings := testkit.Must(stored.Decode(testkit.Must(objects[contestObject].Read())))
			edit(settings)
			objects[contestObject] = blob.Of(testkit.Must(json.Marshal(settings)))
		}
	}
	inadmissible := testkit.Must(os.ReadFile(testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/unknown-import.wasm")))
	for want, change := range map[string]func(objects map[string]blob.Blob){
		"price table 99, which this worker's release": editContest(func(s *stored.Contest) { s.Prices = 99 }),
		`version 99 of the game "weakest-link"`:       editContest(func(s *stored.Contest) { s.Games[0].Version = 99 }),
		"format 99":                                   editContest(func(s *stored.Contest) { s.Format = 99 }),
		"is not one game":                             editContest(func(s *stored.Contest) { s.Games = nil }),
		"has been changed: its SHA-256 is": func(objects map[string]blob.Blob) {
			objects[thinker.SHA256] = field.Bots[0].Blob
		},
		thinker.Name + " cannot be read": func(objects map[string]blob.Blob) { delete(objects, thinker.SHA256) },
		// A house bot's name earns no trust.
		"anarchist imports": func(objects map[string]blob.Blob) {
			objects[blob.Hash(inadmissible)] = blob.Of(inadmissible)
			editContest(func(s *stored.Contest) { s.Games[0].Bots[0].SHA256 = blob.Hash(inadmissible) })(objects)
		},
	} {
		t.Run(want[:9], func(t *testing.T) {
			t.Parallel()
			hub := natstest.Start(t)
			objects := testkit.Must(objectsOf(field))
			change(objects)
			worker, _ := startWorker(t, hub, "strict", 1)
			coordinator := connect(t, hub)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error, 1)
			go func() {
				ended <- Coordinator{Conn: coordinator.Conn, Lease: time.Second}.run(ctx, objects, 0, newBatcher([]play.Span{{From: 0, To: 2}}),
					func(*play.Block) error { return errors.New("a refused block was played") })
			}()
			worker.awaitNote(t, want)
			coordinator.awaitNote(t, "Worker strict refuses this work: ")
			coordinator.awaitNote(t, want)
			coordinator.awaitNote(t, "waiting for a worker")
			cancel()
			if err := <-ended; !errors.Is(err, context.Canceled) {
				t.Errorf("the run ended with %v", err)
			}
			// Neither the refusal nor a wrong module stays with the worker.
			startContest(t, hub, admit(t, "1", field.Division), 0).mustMatchLocalRun(t)
		})
	}
}

func rawMessage(subject, reply, protocol, body string) *nats.Msg {
	return &nats.Msg{Subject: subject, Reply: reply, Header: nats.Header{"Ludus-Protocol": {protocol}}, Data: []byte(body)}
}

func TestWorkerRefusesAnotherProtocol(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	worker, _ := startWorker(t, hub, "old", 2)
	worker.awaitNote(t, "is ready")
	check(t, worker.nats.Flush())
	other := connect(t, hub).nats
	answers := testkit.Must(other.SubscribeSync("answers"))
	for _, body := range []string{`garbage`, `{"run":"a.>"}`, `{"run":"AAAAAAAAAAAAAAAA","lease_ns":9000000000,"novelty":1}`} {
		check(t, other.PublishMsg(rawMessage("ludus.offers", "answers", "1", body)))
	}
	answer := testkit.Must(answers.NextMsg(patience))
	if want := `"name":"old","jobs":2,"problem":"it uses worker protocol \"1\", not 2"}`; !bytes.HasSuffix(answer.Data, []byte(want)) {
		t.Errorf("the worker answered %s", answer.Data)
	}
}

func TestCoordinatorNamesAWorkerOfAnotherProtocol(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	run := startContest(t, hub, admit(t, "1", duel(2, lightFuel)), 0)
	s := joinByHand(t, hub)
	check(t, s.conn.nats.PublishMsg(rawMessage(s.id.subject(statusTopic), "", "1", `{"id":"x","name":"new\u001b[2J\n","jobs":4}`)))
	run.awaitNote(t, `Worker new\x1b[2J\x0a refuses this work: it uses worker protocol "1", not 2`)
}

// Workers and coordinators of different releases meet, so a change here needs a new Protocol.
func TestMessagesOfProtocol2(t *testing.T) {
	const id = runID("AAAAAAAAAAAAAAAA")
	batch := play.Span{From: 3, To: 4}
	block := &play.Block{Game: "g", Number: 3, Digest: []byte{1}, Bots: []play.Totals{{Scores: []float64{0.1}, Usage: rank.Usage{Moves: 2, Fuel: 9, MaxFuel: 5}}}}
	var got strings.Builder
	for _, msg := range []*nats.Msg{
		testkit.Must(newMessage(helloSubject, status{ID: "i", Name: "n", Jobs: 2})),
		testkit.Must(newMessage(offerSubject, offer{Run: id, Lease: time.Second, Over: true, Candidates: 3, Fixtures: true})),
		testkit.Must(newMessage(id.subject(statusTopic), status{ID: "i", Name: "n", Jobs: 2, Problem: "p", Left: true})),
		testkit.Must(newMessage(id.subject(batchTopic), batch)),
		testkit.Must(newMessage(id.subject(outcomeTopic), outcome{Worker: "n", Batch: batch, Took: 7, Blocks: []*play.Block{block}, Object: "o"})),
	} {
		fmt.Fprintf(&got, "%s %v %s\n", msg.Subject, msg.Header, msg.Data)
	}
	fmt.Fprintln(&got, id.subject(probeTopic), id.stream(), contestObject)
	const want = `ludus.hello map[Ludus-Protocol:[2]] {"id":"i","name":"n","jobs":2}
ludus.offers map[Ludus-Protocol:[2]] {"run":"AAAAAAAAAAAAAAAA","lease_ns":1000000000,"over":true,"candidates":3,"fixtures":true}
ludus.run.AAAAAAAAAAAAAAAA.workers map[Ludus-Protocol:[2]] {"id":"i","name":"n","jobs":2,"problem":"p","left":true}
ludus.run.AAAAAAAAAAAAAAAA.batches map[Ludus-Protocol:[2]] {"from":3,"to":4}
ludus.run.AAAAAAAAAAAAAAAA.outcomes map[Ludus-Protocol:[2]] {"worker":"n","batch":{"from":3,"to":4},"took_ns":7,` +
		`"blocks":[{"game":"g","block":3,"digest":"AQ==","bots":[{"scores":[0.1],"moves":2,"fuel":9,"max_fuel":5}]}],"object":"o"}
ludus.run.AAAAAAAAAAAAAAAA.alive ludus-run-AAAAAAAAAAAAAAAA contest.json
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}
