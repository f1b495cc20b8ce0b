package tune_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"ludus/host/internal/analysis/tune"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/cluster"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hilltest"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/wasm/sandbox/cache"
)

// loader is shared, so that each module is compiled once.
var loader = play.Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

const threeRanges = "x=0..1 y=-5..5 n=1..9:int"

func hill(t *testing.T) *play.Opponents {
	return &play.Opponents{Loader: &loader, Game: hilltest.Game(t)}
}

func run(ctx context.Context, field *play.Opponents, given, written string, options tune.Options) (*tune.Result, error) {
	var ranges []tune.Range
	for r := range strings.FieldsSeq(written) {
		ranges = append(ranges, testkit.Must(tune.ParseRange(r)))
	}
	return tune.Run(ctx, field, hilltest.Climber(field.Game, given), ranges, options)
}

func told(r *tune.Result) string { return findings.Tune(r, "TUNED") }

// Each match is a win or a loss. The distance is in whole ranges, and the middle of the ranges is 0.38 from the best.
func TestTuneFindsAKnownBest(t *testing.T) {
	const within = 0.05
	runs, near := testkit.SampleSize(2, 20), 0
	for seed := range runs {
		r := testkit.Must(run(t.Context(), hill(t), "", threeRanges, tune.Options{Seed: fmt.Sprint(seed)}))
		best := r.Params.Map()
		distance := math.Hypot(math.Hypot(best["x"]-0.8, (best["y"]+2)/10), (best["n"]-6)/8)
		if t.Logf("seed %d: %v is %.3f away, after %d matches", seed, r.Params, distance, r.Matches); distance <= within {
			near++
		}
		if !r.Improved || r.Matches > r.Budget*101/100 || !strings.HasSuffix(told(r), "The tuned bot is better: TUNED\n") {
			t.Error(told(r))
		}
	}
	if near*10 < runs*9 {
		t.Errorf("%d of %d runs came within %v", near, runs, within)
	}
}

// Salt changes a bot's luck and nothing else, so some value always looks best.
func TestAParameterThatDoesNothingSeldomGains(t *testing.T) {
	runs, gains, lucky := testkit.SampleSize(5, 100), 0, 0
	for seed := range runs {
		r := testkit.Must(run(t.Context(), hill(t), "", "salt=1..2", tune.Options{Seed: fmt.Sprint(seed), Budget: 10_000}))
		if r.Improved {
			gains++
		} else if !strings.Contains(told(r), "Keep the values that you have.") || r.Inert {
			t.Error(told(r))
		}
		if r.Test.Difference != 0 {
			lucky++
		}
	}
	t.Logf("a gain was claimed in %d of %d runs", gains, runs)
	if gains > runs/20 || lucky < runs*4/5 {
		t.Errorf("%d runs had a difference by luck", lucky)
	}
}

func TestAnUnreadParameterEndsTheSearchEarly(t *testing.T) {
	r := testkit.Must(run(t.Context(), hill(t), "", "slat=1..2", tune.Options{Budget: 5000}))
	if !r.Inert || r.Improved || len(r.Stages) != 1 || r.Test.Difference != 0 || !strings.Contains(told(r), "Does the bot use these") {
		t.Error(told(r))
	}
}

func TestGoodValuesOutsideTheRangeAreKept(t *testing.T) {
	r := testkit.Must(run(t.Context(), hill(t), "x=0.8,y=-2,n=6", "x=0..0.2", tune.Options{Budget: 20_000}))
	best := r.Params.Map()
	if r.Improved || r.Test.Verdict != stats.Worse || best["y"] != -2 || best["n"] != 6 || r.Test.Old.Params.Map()["x"] != 0.8 || !strings.Contains(told(r), "the tuned bot is worse") {
		t.Error(told(r))
	}
}

func TestValuesThatFailAtStartUpLose(t *testing.T) {
	r := testkit.Must(run(t.Context(), hill(t), "y=-2,n=6", "x=0..1.6", tune.Options{Budget: 20_000}))
	if x := r.Params.Map()["x"]; !r.Improved || x < 0.6 || x > 1 {
		t.Error(told(r))
	}
	_, err := run(t.Context(), hill(t), "", "x=2..3", tune.Options{Budget: 1})
	if !errors.As(err, new(*play.RefusedError)) || !strings.Contains(err.Error(), "check the ranges") {
		t.Errorf("got %v", err)
	}
}

func TestJobsWorkersAndStopsChangeNothing(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	options := tune.Options{Budget: 6000}
	jsonOf := func(field *play.Opponents, ranges string) string {
		return string(testkit.Must(json.Marshal(testkit.Must(run(t.Context(), field, "", ranges, options)))))
	}
	one, many, remote, stopped, resumed := hill(t), hill(t), hill(t), hill(t), hill(t)
	one.Executor, many.Executor, remote.Executor = play.Local{Jobs: 1}, play.Local{Jobs: 5}, withWorker(t)
	stopped.Remember, resumed.Remember = true, true

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopping := options
	stopping.Progress = func(_ string, matches, budget int) {
		if matches > budget/2 {
			cancel()
		}
	}
	if r, err := run(ctx, stopped, "", threeRanges, stopping); !errors.Is(err, context.Canceled) || r.Improved || r.Params.IsZero() || !strings.Contains(told(r), "untested") {
		t.Errorf("a stopped search gave %+v, %v", r, err)
	}

	want := jsonOf(one, threeRanges)
	for how, field := range map[string]*play.Opponents{"on five jobs": many, "on a worker": remote, "resumed": resumed} {
		if got := jsonOf(field, "n=1..9:int y=-5..5 x=0..1"); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", how, got, want)
		}
	}
	if resumed.Remembered != stopped.Played || resumed.Played != one.Played-stopped.Played {
		t.Errorf("after %+v came %+v", stopped, resumed)
	}
}

func withWorker(t *testing.T) play.Executor {
	hub := natstest.Start(t)
	connect := func() *cluster.Conn {
		conn := testkit.Must(cluster.Connect(t.Context(), cluster.Config{URL: hub.URL, Notef: func(string, ...any) {}}))
		t.Cleanup(conn.Close)
		return conn
	}
	worker, ended := cluster.Worker{Conn: connect(), Loader: &play.Loader{Games: builtin.Games()}, Jobs: 2}, make(chan error)
	go func() { ended <- worker.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return cluster.Coordinator{Conn: connect()}
}
