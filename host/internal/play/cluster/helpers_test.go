package cluster

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/sandboxtest"
)

// loader is shared, so that the coordinators' side compiles each module once.
var loader = play.Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patience bounds a wait that only a bug makes long.
const patience = 2 * time.Minute

func await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func houseGame(game string, matchesPerBot int) *contest.Division {
	d := contesttest.Game(game)
	d.MatchesPerBot, d.Bots = matchesPerBot, contest.HouseBots(d)
	return d
}

// duel is Weakest Link between a house bot and a stranger that spends all of fuelPerMove.
func duel(blocks int, fuelPerMove int64) *contest.Division {
	d := houseGame("weakest-link", 9*blocks)
	d.Bots = []contest.Bot{d.Bots[0], contesttest.Bot("testdata/thinker.wasm")}
	d.Limits.FuelPerMove, d.Limits.FuelPerMatch = fuelPerMove, 7*fuelPerMove
	return d
}

const lightFuel = 100_000

func admit(t testing.TB, seed string, games ...*contest.Division) *play.Contest {
	t.Helper()
	admitted, err := loader.Admit(t.Context(), &contest.Contest{Seed: seed, Games: games}, false)
	check(t, err)
	return admitted
}

// peer is a connection that keeps its notes.
type peer struct {
	*Conn
	mu    sync.Mutex
	notes strings.Builder
}

func connect(t testing.TB, server *natstest.Server) *peer {
	t.Helper()
	p := new(peer)
	var err error
	p.Conn, err = Connect(t.Context(), Config{URL: server.URL, Notef: func(format string, args ...any) {
		p.mu.Lock()
		defer p.mu.Unlock()
		fmt.Fprintf(&p.notes, format+"\n", args...)
	}})
	check(t, err)
	t.Cleanup(func() {
		p.Close()
		if t.Failed() {
			t.Logf("notes:\n%s", p.noted())
		}
	})
	return p
}

func (p *peer) noted() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.notes.String()
}

func (p *peer) awaitNote(t testing.TB, part string) {
	t.Helper()
	await(t, "the note "+part, func() bool { return strings.Contains(p.noted(), part) })
}

// startWorker serves until leave is called or the test ends.
func startWorker(t testing.TB, server *natstest.Server, name string, jobs int) (p *peer, leave func()) {
	p = connect(t, server)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		ended <- Worker{Loader: &play.Loader{Games: builtin.Games()}, Conn: p.Conn, Name: name, Jobs: jobs}.Serve(ctx)
	}()
	leave = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("worker %s: %v", name, err)
		}
	})
	t.Cleanup(leave)
	return p, leave
}

// running is a contest that is being coordinated.
type running struct {
	*peer
	admitted *play.Contest
	cancel   context.CancelFunc
	ended    chan struct{}
	results  []byte
	err      error
}

func startContest(t testing.TB, server *natstest.Server, admitted *play.Contest, lease time.Duration) *running {
	return coordinate(t, server, admitted, Coordinator{Lease: lease})
}

func coordinate(t testing.TB, server *natstest.Server, admitted *play.Contest, coordinator Coordinator) *running {
	r := &running{peer: connect(t, server), admitted: admitted, ended: make(chan struct{})}
	coordinator.Conn = r.Conn
	var ctx context.Context
	ctx, r.cancel = context.WithTimeout(context.Background(), patience)
	go func() {
		defer close(r.ended)
		outcome, err := admitted.Run(ctx, play.Options{Executor: coordinator})
		if r.err = err; err == nil {
			r.results, r.err = outcome.Encode()
		}
	}()
	t.Cleanup(func() {
		r.cancel()
		<-r.ended
	})
	return r
}

func (r *running) wait() error {
	<-r.ended
	return r.err
}

func (r *running) mustMatchLocalRun(t testing.TB) {
	t.Helper()
	check(t, r.wait())
	if local := testkit.Must(testkit.Must(r.admitted.Run(t.Context(), play.Options{})).Encode()); !bytes.Equal(r.results, local) {
		t.Errorf("the results differ from a local run's:\n%s\nwant\n%s", r.results, local)
	}
}

func mustHaveNoStreams(t testing.TB, server *natstest.Server) {
	t.Helper()
	if left := server.Streams(); len(left) > 0 {
		t.Errorf("streams were left behind: %v", left)
	}
}

// joinByHand lets a test be the worker of the one run that is being offered.
func joinByHand(t testing.TB, server *natstest.Server) *streams {
	t.Helper()
	conn := connect(t, server)
	offers := testkit.Must(conn.nats.SubscribeSync(offerSubject))
	defer unsubscribe(offers)
	conn.tell(helloSubject, "", status{})
	msg, err := offers.NextMsg(patience)
	check(t, err)
	var o offer
	check(t, decode(msg.Header, msg.Data, &o))
	s, err := conn.openStreams(t.Context(), o.Run)
	check(t, err)
	return s
}
