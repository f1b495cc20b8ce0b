package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
)

const testGame = "weakest-link"

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// farArena passes jobs and answers through JSON, as an arena in another process would. A test can step in before each.
type farArena struct {
	arena.Arena
	beforeCheck, beforeFinal func(context.Context) error
}

func throughJSON[T any](value T) (received T) {
	testkit.Must(0, json.Unmarshal(testkit.Must(json.Marshal(value)), &received))
	return received
}

func (a *farArena) Admit(ctx context.Context, job arena.Job) error {
	return a.Arena.Admit(ctx, throughJSON(job))
}

func (a *farArena) Check(ctx context.Context, job arena.Job) (*check.Report, error) {
	if err := a.beforeCheck(ctx); err != nil {
		return nil, err
	}
	report, err := a.Arena.Check(ctx, throughJSON(job))
	return throughJSON(report), err
}

func (a *farArena) Play(ctx context.Context, job arena.Job, fixtures play.Fixtures, remote bool, report func(live.Report)) (live.Report, error) {
	last, err := a.Arena.Play(ctx, throughJSON(job), throughJSON(fixtures), remote, func(news live.Report) { report(throughJSON(news)) })
	return throughJSON(last), err
}

func (a *farArena) Final(ctx context.Context, job arena.Job, dir string, names map[string]string, progress func(play.Progress)) ([]results.Division, error) {
	if err := a.beforeFinal(ctx); err != nil {
		return nil, err
	}
	played, err := a.Arena.Final(ctx, throughJSON(job), dir, names, progress)
	return throughJSON(played), err
}

// bench is a service whose contest has the house bot sniper.
type bench struct {
	*Service
	t        *testing.T
	far      *farArena
	launch   Launch
	settings Settings
}

func openBench(t *testing.T, dir string, entrants ...string) *bench {
	loader := &play.Loader{Games: builtin.Games()}
	b := &bench{Service: testkit.Must(Open(dir, true, loader.Games)), t: t}
	t.Cleanup(func() {
		b.Close()
		loader.Close()
	})
	goOn := func(context.Context) error { return nil }
	b.far = &farArena{arena.Local(loader, play.Local{Jobs: 1}, b.File), goOn, goOn}
	b.Arena, b.Warn, b.log = b.far, func(string) {}, slog.New(slog.DiscardHandler)
	g := contesttest.Game(testGame, contesttest.Bot("house:sniper"))
	g.MatchesPerBot = 18
	b.launch = Launch{Contest: &contest.Contest{Seed: "1", Games: []*contest.Division{g}}}
	b.settings = Settings{Limits: api.Limits{UploadBytes: 1 << 16, UploadsPerHour: 30, StoredBytes: 1 << 20, Admissions: 1, Replays: 1}, LiveTime: time.Minute, Cores: 1, Log: b.log}
	for _, name := range entrants {
		testkit.Must(b.AddEntrant(Newcomer{Name: name}))
	}
	return b
}

// onBench runs a test on a clock of its own, with alice and bob.
func onBench(t *testing.T, test func(t *testing.T, b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, openBench(t, t.TempDir(), "alice", "bob"))
	})
}

func (b *bench) start() *bench {
	testkit.Must(0, b.Start(b.t.Context(), b.launch, b.settings))
	return b
}

// unstarted returns the open round of a service that does nothing in the background.
func unstarted(t *testing.T, entrants ...string) *Round {
	b := openBench(t, t.TempDir(), entrants...)
	testkit.Must(0, b.begin(t.Context(), b.launch))
	return testkit.Must(b.loadRound(1))
}

func (b *bench) upload(entrant string, file []byte, change ...func(*Upload)) (Submission, error) {
	u := Upload{Entrant: entrant, Game: b.Current().Terms.Games[0], Body: bytes.NewReader(file)}
	for _, each := range change {
		each(&u)
	}
	return b.Submit(b.t.Context(), u)
}

// pass lets time go by, and all work end that it brings.
func pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

// until returns a step that waits for a channel to close.
func until(released chan struct{}) func(context.Context) error {
	return func(ctx context.Context) error {
		select {
		case <-released:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}

func wantDenial(t *testing.T, err error, kind denial.Kind) {
	t.Helper()
	if !denial.Is(err, kind) {
		t.Errorf("got %v, want a denial of kind %s", err, kind)
	}
}

// variant returns a house bot with a custom section, so that it has bytes of its own.
func variant(house string, label any) []byte {
	name := fmt.Sprint(label)
	return append(slices.Concat(testkit.Must(contesttest.Bot("house:"+house).Read()), []byte{0, byte(len(name) + 1), byte(len(name))}), name...)
}
