package training

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

var loader play.Loader

func newEnv(ctx context.Context, t testing.TB, g *contest.Division, jobs int) *Env {
	loaded := testkit.Must(loader.Load(ctx, g, "1"))
	e := New(ctx, loaded, jobs)
	t.Cleanup(func() {
		e.Close()
		loaded.Close()
	})
	return e
}

func weakestLink() *contest.Division {
	return contesttest.Game("weakest-link", contesttest.House("weakest-link")...)
}

type turn struct {
	Smartness int
	Players   []int
}

func (t turn) smartestOther() int {
	return slices.Max(slices.DeleteFunc(t.Players, func(p int) bool { return p == t.Smartness }))
}

// voteForSmartest plays as the house's max-player does.
func voteForSmartest(message []byte) json.RawMessage {
	var t turn
	if err := json.Unmarshal(message, &t); err != nil {
		panic(err)
	}
	return fmt.Append(nil, t.smartestOther())
}

func train(e *Env, slots, rounds int, seed *string, policy func([]byte) json.RawMessage) (ended []Ended, illegal []string) {
	steps := testkit.Must(e.Reset(slots, seed))
	for range rounds {
		var replies []json.RawMessage
		for _, step := range steps {
			replies = append(replies, policy(step.Message))
		}
		steps = testkit.Must(e.Step(replies))
		for _, step := range steps {
			if ended = append(ended, step.Ended...); step.Illegal != "" {
				illegal = append(illegal, step.Illegal)
			}
		}
	}
	return ended, illegal
}

func TestLearnerScoresAsTheSameBotDoesInTheSandbox(t *testing.T) {
	g := weakestLink()
	ended, illegal := train(newEnv(t.Context(), t, g, 3), 20, 30, new("s"), voteForSmartest)
	seats, won := map[int]bool{}, 0
	for _, match := range ended {
		var seated []contest.Bot
		for _, name := range match.Bots {
			if name == nil {
				name = new("max-player")
			}
			bot, _ := contest.HouseBot(g, *name)
			seated = append(seated, bot)
		}
		want := testkit.Must(loader.Record(t.Context(), g, "s", match.Match, seated))
		for seat, score := range match.Scores {
			if score != want.Seats[seat].Score || match.Bots[match.Seat] != nil || int(match.Moves) != len(want.MovesOf(match.Seat)) {
				t.Fatalf("got %+v, and the sandbox gives %+v", match, want.Seats)
			}
		}
		if seats[match.Seat] = true; match.Scores[match.Seat] > 0 {
			won++
		}
	}
	if len(seats) != 9 || won == 0 || illegal != nil {
		t.Errorf("%d matches: %d seats, %d won, illegal moves %q", len(ended), len(seats), won, illegal)
	}
}

func TestOnlyTheSeedDecides(t *testing.T) {
	one, many := newEnv(t.Context(), t, weakestLink(), 1), newEnv(t.Context(), t, weakestLink(), 5)
	want, _ := train(one, 8, 12, new("a"), voteForSmartest)
	other, _ := train(many, 8, 12, new("b"), voteForSmartest)
	got, _ := train(many, 8, 12, new("a"), voteForSmartest)
	if !reflect.DeepEqual(got, want) || reflect.DeepEqual(other, want) {
		t.Errorf("seed a gave %v and then %v, and seed b %v", want, got, other)
	}
	later, _ := train(many, 3, 12, nil, voteForSmartest)
	played := map[int]bool{}
	for _, match := range slices.Concat(got, later) {
		if played[match.Match] {
			t.Errorf("match %d was played twice", match.Match)
		}
		played[match.Match] = true
	}
}

// The referee is inside a call to the host whenever the learner thinks, and when a reset abandons it.
func TestOwnGame(t *testing.T) {
	own := testkit.Must(plugin.Read(testkit.Path(t, "examples/connect-four")))
	e := newEnv(t.Context(), t, housetest.Game(t, own, "blocker"), 2)
	for range 2 {
		ended, illegal := train(e, 6, 25, nil, func([]byte) json.RawMessage { return json.RawMessage(`"x"`) })
		if len(ended) < 6 || len(illegal) != 6*25 || !strings.Contains(illegal[0], "must be a whole number") {
			t.Errorf("%d matches ended, with the faults %q", len(ended), illegal)
		}
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	serve := func(requests ...string) []string {
		var answers strings.Builder
		if err := newEnv(t.Context(), t, weakestLink(), 0).Serve(strings.NewReader(strings.Join(requests, "\r\n\n")), &answers); err != nil {
			t.Fatal(err)
		}
		return slices.Collect(strings.Lines(answers.String()))[1:]
	}
	const reset, step = `{"reset":2}`, `{"step":[1,{"vote":2}]}`
	want := serve(reset, step)[1]
	for request, reason := range map[string]string{
		`{"step":[1]}`: "one reply for each match: 2, not 1", `{"reset":0}`: "from 1 to 4,096", `{"reset":4097}`: "from 1 to 4,096",
		`{"reset":1,"seed":""}`: "seed must not be empty", `reset`: "is not JSON", `{"step":[1,2`: "a request is", `{"rest":1}`: "a request is",
		`{"reset":1,"step":[1,2]}`: "a request is", `{"reset":1} {}`: "a request is", `[]`: "a request is", `null`: "a request is",
	} {
		if got := serve(reset, request, step); !strings.HasPrefix(got[1], `{"error":"`) || !strings.Contains(got[1], reason) || got[2] != want {
			t.Errorf("%s gave %q", request, got[1:])
		}
	}
	if got := serve(step); !strings.Contains(got[0], "reset must come before step") {
		t.Errorf("got %q", got)
	}
}

func TestInterruptionEndsAWaitForRequests(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	requests, silent := io.Pipe()
	defer silent.Close()
	go func() {
		fmt.Fprintln(silent, `{"reset":4}`)
		cancel()
	}()
	if err := newEnv(ctx, t, weakestLink(), 0).Serve(requests, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkSteps trains through pipes, with a learner that reads every message. It should reach 50,000 steps a second.
func BenchmarkSteps(b *testing.B) {
	for _, slots := range []int{16, 64, 256, 1024} {
		b.Run(fmt.Sprint("slots=", slots), func(b *testing.B) { benchmarkSteps(b, slots) })
	}
}

func benchmarkSteps(b *testing.B, slots int) {
	e := newEnv(b.Context(), b, weakestLink(), 0)
	pipe := func() (*os.File, *os.File) {
		reader, writer, err := os.Pipe()
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { reader.Close(); writer.Close() })
		return reader, writer
	}
	requests, toEnv := pipe()
	fromEnv, answers := pipe()
	served := make(chan error)
	go func() { served <- e.Serve(requests, answers) }()
	lines := bufio.NewReaderSize(fromEnv, 1<<16)
	testkit.Must(lines.ReadBytes('\n'))
	var waited time.Duration // from each request to its answer
	ask := func(request map[string]any) (answer struct{ Messages []turn }) {
		asked := time.Now()
		err := json.NewEncoder(toEnv).Encode(request)
		line := testkit.Must(lines.ReadBytes('\n'))
		waited += time.Since(asked)
		if err := errors.Join(err, json.Unmarshal(line, &answer)); err != nil || len(answer.Messages) != slots {
			b.Fatal(err, answer)
		}
		return answer
	}
	answer := ask(map[string]any{"reset": slots})
	votes := make([]int, slots)
	waited = 0
	for b.Loop() {
		for i, message := range answer.Messages {
			votes[i] = message.smartestOther()
		}
		answer = ask(map[string]any{"step": votes})
	}
	b.ReportMetric(float64(b.N*slots)/b.Elapsed().Seconds(), "steps/s")
	b.ReportMetric(float64(b.N*slots)/waited.Seconds(), "steps/s-without-the-learner")
	toEnv.Close()
	if err := <-served; err != nil {
		b.Fatal(err)
	}
}
