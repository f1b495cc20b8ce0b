package compare_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hilltest"
	"ludus/host/internal/wasm/sandbox/cache"
)

func climbers(g *contest.Division, format string, count int) (bots []contest.Bot) {
	for i := range count {
		bots = append(bots, hilltest.Climber(g, fmt.Sprintf(format, i)))
	}
	return bots
}

// The candidates differ in luck alone. No winner can be named unless one is beaten, so that is the stricter count.
func TestTenEqualCandidatesSeldomHaveAWinner(t *testing.T) {
	g, runs := hilltest.Game(t), testkit.SampleSize(10, 100)
	winners, someBeaten := 0, 0
	for seed := range runs {
		race := testkit.Must(compare.Run(t.Context(), fieldOf(g), climbers(g, "salt=%d", 10), compare.Options{Seed: fmt.Sprint(seed)}))
		if race.Winner != nil {
			winners++
		}
		if race.Candidates[9].Beaten {
			someBeaten++
		}
		if race.Verdict == compare.Undecided || race.Candidates[9].Difference == 0 {
			t.Error(findings.Race(race))
		}
	}
	t.Logf("of %d runs, %d had a winner and %d a beaten candidate", runs, winners, someBeaten)
	if someBeaten > runs/20 {
		t.Error("that is more than 5%")
	}
}

func TestTheBestOfManyWinsAndClearLosersStopEarly(t *testing.T) {
	g := hilltest.Game(t)
	field := fieldOf(g)
	race := testkit.Must(compare.Run(t.Context(), field, climbers(g, "x=0.8,y=-2,n=%d", 10), compare.Options{Margin: 0.001}))
	told, matches := findings.Race(race), 0
	for i, c := range race.Candidates {
		if matches += c.Matches; c.Beaten != (i > 0) || c.Beaten && (c.CI95[1] >= 0 || c.Difference >= 0 || c.Against == "") {
			t.Errorf("candidate %d is %+v", i, c)
		}
	}
	if race.Verdict != compare.Won || race.Candidates[0].Listed != 6 || !strings.HasSuffix(told, "climber:n=6,x=0.8,y=-2 is the best.\n") {
		t.Error(told)
	}
	if race.Candidates[9].Matches*10 > race.Matches || field.Played != matches {
		t.Errorf("%d matches were played for:\n%s", field.Played, told)
	}
}

func TestCandidatesDoNotMeetEachOther(t *testing.T) {
	d, options := houseGame("weakest-link"), compare.Options{MaxMatches: 90}
	pair := compared(t, d, "house:spy", "house:guard", options)
	race := testkit.Must(compare.Run(t.Context(), fieldOf(d), botsOf("house:guard", "house:sniper", "house:leech", "house:spy"), options))
	for _, want := range []compare.Side{pair.Old, pair.New} {
		if !slices.ContainsFunc(race.Candidates, func(c compare.Candidate) bool { return c.Side == want }) {
			t.Errorf("%+v is not in:\n%s", want, findings.Race(race))
		}
	}
}

// remembering returns a comparison's JSON, and the field that counted its matches.
func remembering(t *testing.T, g *contest.Division, bots []contest.Bot, options compare.Options) (string, *play.Opponents) {
	field := &play.Opponents{Loader: &loader, Game: g, Remember: true}
	return string(testkit.Must(json.Marshal(testkit.Must(compare.Run(t.Context(), field, bots, options))))), field
}

func afresh(t *testing.T, g *contest.Division, bots []contest.Bot, options compare.Options) string {
	return string(testkit.Must(json.Marshal(testkit.Must(compare.Run(t.Context(), fieldOf(g), bots, options)))))
}

func TestAnEleventhCandidatePlaysAlone(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	g := hilltest.Game(t)
	bots := append(climbers(g, "x=0.8,y=-2,n=%d", 10), hilltest.Climber(g, "x=0.6,y=-2,n=6"))
	ten, first := remembering(t, g, bots[:10], compare.Options{})
	if again, second := remembering(t, g, bots[:10], compare.Options{}); again != ten || first.Remembered != 0 || second.Played != 0 || second.Remembered != first.Played {
		t.Errorf("first %+v and then %+v gave\n%s\n%s", first, second, ten, again)
	}
	eleven, third := remembering(t, g, bots, compare.Options{})
	var race compare.Race
	if err := json.Unmarshal([]byte(eleven), &race); err != nil || eleven != afresh(t, g, bots, compare.Options{}) {
		t.Fatalf("a fresh run differs from %s (%v)", eleven, err)
	}
	newcomer := race.Candidates[slices.IndexFunc(race.Candidates, func(c compare.Candidate) bool { return c.Listed == 10 })]
	if third.Played != newcomer.Matches {
		t.Errorf("%d matches were played, and the newcomer had %d", third.Played, newcomer.Matches)
	}
}

func TestAStoppedComparisonGoesOn(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	g := hilltest.Game(t)
	// So many blocks take several entries.
	bots, options := climbers(g, "salt=%d", 3), compare.Options{Margin: 1e-9, MaxMatches: 18_000}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopped, stopping := &play.Opponents{Loader: &loader, Game: g, Remember: true}, options
	stopping.Progress = func(soFar *compare.Race) {
		if soFar.Blocks == 100 {
			cancel()
		}
	}
	if _, err := compare.Run(ctx, stopped, bots[:2], stopping); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	got, resumed := remembering(t, g, bots, options)
	if got != afresh(t, g, bots, options) || resumed.Remembered != stopped.Played {
		t.Errorf("after %+v, %+v gave %s", stopped, resumed, got)
	}
	if again, last := remembering(t, g, bots, options); again != got || last.Played != 0 {
		t.Errorf("%+v gave %s", last, again)
	}
}

func TestMatchesAreRememberedByAllThatDecidesThem(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	type comparison struct {
		*contest.Division
		bots    []contest.Bot
		options compare.Options
	}
	played := func(change func(*comparison)) int {
		c := &comparison{houseGame("weakest-link"), botsOf("house:spy", "house:guard"), compare.Options{MaxMatches: 9}}
		c.Bots = c.Bots[:3]
		change(c)
		_, field := remembering(t, c.Division, c.bots, c.options)
		return field.Played
	}
	played(func(*comparison) {})
	for what, test := range map[string]struct {
		change func(*comparison)
		want   int
	}{
		"names":                  {func(c *comparison) { c.bots[0].Name, c.Bots[0].Name = "a", "b" }, 0},
		"the contest's length":   {func(c *comparison) { c.MatchesPerBot = 77 }, 0},
		"a file":                 {func(c *comparison) { c.bots[0].Blob = c.Bots[0].Blob }, 9},
		"a parameter":            {func(c *comparison) { c.bots[0] = botsOf("house:spy:a=1")[0] }, 9},
		"the seed":               {func(c *comparison) { c.options.Seed = "2" }, 18},
		"a rule":                 {func(c *comparison) { _ = contestfile.SetRules(c.Division, []string{"tie=remove-smarter"}) }, 18},
		"a limit":                {func(c *comparison) { c.Limits.FuelPerMove = 100 }, 18},
		"the prices":             {func(c *comparison) { c.Prices = 1 }, 18},
		"an opponent":            {func(c *comparison) { c.Bots = c.Bots[1:] }, 18},
		"an opponent's settings": {func(c *comparison) { c.Bots[0] = botsOf("house:anarchist:a=1")[0] }, 18},
		"the opponents' order":   {func(c *comparison) { slices.Reverse(c.Bots) }, 18},
	} {
		if got := played(test.change); got != test.want {
			t.Errorf("after a change of %s, %d matches were played, not %d", what, got, test.want)
		}
	}
}

func TestADamagedOrMissingCacheChangesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(cache.Variable, dir)
	g := hilltest.Game(t)
	bots, options := climbers(g, "salt=%d", 3), compare.Options{MaxMatches: 100}
	want, _ := remembering(t, g, bots, options)
	for what, damage := range map[string]func([]byte) []byte{
		"a changed bit": func(data []byte) []byte { data[len(data)-3] ^= 1; return data },
		"a cut":         func(data []byte) []byte { return data[:len(data)/2] },
		"no contents":   func([]byte) []byte { return nil },
	} {
		entry := testkit.Must(filepath.Glob(filepath.Join(dir, "*", "*", "blocks")))[0]
		if err := os.WriteFile(entry, damage(testkit.Must(os.ReadFile(entry))), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, field := remembering(t, g, bots, options); got != want || field.Played == 0 || field.Remembered == 0 {
			t.Errorf("after %s, %+v gave %s", what, field, got)
		}
		if _, field := remembering(t, g, bots, options); field.Played != 0 {
			t.Errorf("%s was not mended", what)
		}
	}
	t.Setenv(cache.Variable, filepath.Join(testkit.Path(t, "go.mod"), "cache")) // there can be no such folder
	if got, field := remembering(t, g, bots, options); got != want || field.Remembered != 0 {
		t.Errorf("without a cache, %+v gave %s", field, got)
	}
}

// Comparisons share nothing but the cache's folder, as processes do.
func TestComparisonsAtOnceShareACache(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	g := hilltest.Game(t)
	bots := climbers(g, "salt=%d", 3)
	var running sync.WaitGroup
	for i := range 6 {
		running.Go(func() {
			for _, matches := range []int{40 + 20*i, 400} {
				options := compare.Options{Margin: 1e-9, MaxMatches: matches}
				if got, field := remembering(t, g, bots, options); got != afresh(t, g, bots, options) {
					t.Errorf("%+v gave %s", field, got)
				}
			}
		})
	}
	running.Wait()
}
