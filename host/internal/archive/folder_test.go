package archive

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
)

// loader is shared, so that each module is compiled once.
var loader = play.Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// smallContest has 20 blocks of Weakest Link, with a refused bot, and then 4 of Gladiators.
func smallContest() *contest.Contest {
	c := &contest.Contest{Name: "Small", Seed: "1"}
	add := func(game string, matchesPerBot int, bots ...string) {
		d := contesttest.Game(game)
		d.MatchesPerBot = matchesPerBot
		for _, name := range bots {
			d.Bots = append(d.Bots, contesttest.Bot(contest.HousePrefix+name))
		}
		c.Games = append(c.Games, d)
	}
	add("weakest-link", 180, "sniper", "spy", "random-player")
	add("gladiators", 8, "a-star", "shortest")
	c.Games[0].Bots = append(c.Games[0].Bots, contest.NewBot("junk", []byte("junk")))
	return c
}

const smallBlocks = 24

// countingExecutor plays on one core, and is interrupted after limit blocks unless that is 0.
type countingExecutor struct {
	play.Local
	played, limit int
}

func (e *countingExecutor) Play(ctx context.Context, field *play.Loaded, spans []play.Span, deliver func(*play.Block) error) error {
	return play.Local{Jobs: 1}.Play(ctx, field, spans, func(block *play.Block) error {
		if e.limit > 0 && e.played == e.limit {
			return context.Canceled
		}
		e.played++
		return deliver(block)
	})
}

// write runs a contest into a folder, and says how many blocks that took.
func write(t *testing.T, o Output, c *contest.Contest, limit int) (played int, err error) {
	executor := &countingExecutor{limit: limit}
	_, err = o.Run(t.Context(), testkit.Must(loader.Admit(t.Context(), c, true)), play.Options{Executor: executor})
	return executor.played, err
}

func finished(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my results")
	testkit.Must(write(t, Output{Dir: dir}, smallContest(), 0))
	return dir
}

func interrupted(t *testing.T, blocks int) string {
	dir := t.TempDir()
	if _, err := write(t, Output{Dir: dir}, smallContest(), blocks); !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	return dir
}

// edit changes the first old in a file, which must have one.
func edit(dir, name, old, new string) {
	path := filepath.Join(dir, name)
	data := testkit.Must(os.ReadFile(path))
	if !bytes.Contains(data, []byte(old)) {
		panic(name + " does not contain " + old)
	}
	check(os.WriteFile(path, bytes.Replace(data, []byte(old), []byte(new), 1), 0o666))
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v\nwant an error with: %s", err, part)
		}
	}
}

func TestAReportNamesTheMatchesThatAreTooLongForIt(t *testing.T) {
	d := contesttest.Game("water-balloon")
	d.MatchesPerBot, d.Bots = 1, contest.HouseBots(d)[:6]
	check(contestfile.SetRules(d, []string{"steps=100_000"}))
	dir := t.TempDir()
	testkit.Must(write(t, Output{Dir: dir}, &contest.Contest{Seed: "1", Games: []*contest.Division{d}}, 0))
	page := string(testkit.Must(os.ReadFile(filepath.Join(dir, ReportFile))))
	if want := "Too large for this report: match 0, 3, 5."; !strings.Contains(page, want) {
		t.Errorf("the report lacks %q", want)
	}
}
