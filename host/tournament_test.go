package host_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host"
	"ludus/host/game"
	"ludus/host/internal/contest/results"
)

// higher returns a game in which the higher number wins, after up to so much luck is added to each.
func higher(luck float64) game.Game {
	return must(game.New(game.Definition{
		Manifest: "name = 'higher'\ntitle = 'Higher'\nversion = 1\nseats = 2\nscores = [0, 1]\n[messages.pick]\nask = ['seat: u8']\nreply = ['number: u8']",
		Play: func(m *game.Match) []float64 {
			var numbers [2]float64
			for seat := range numbers {
				var reply struct{ Number float64 }
				m.Ask(seat, "pick", map[string]int{"seat": seat}, &reply)
				numbers[seat] = reply.Number + luck*m.Float64()
			}
			if numbers[0] > numbers[1] {
				return []float64{1, 0}
			}
			return []float64{0, 1}
		},
	}))
}

// numbers returns a contest among bots that are named by the numbers that they pick.
func numbers(t *testing.T, luck float64, jobs, bots, matches int, tournament ...string) (*host.Host, *host.Contest) {
	h := host.New(host.Options{Games: []game.Game{higher(luck)}, Jobs: jobs})
	t.Cleanup(h.Close)
	entries := host.Entries{Game: "higher", MatchesPerBot: matches, Tournament: tournament}
	for number := range bots {
		entries.Bots = append(entries.Bots, host.NewBot(fmt.Sprintf("%02d.js", number), fmt.Appendf(nil, `import { bot } from "ludus"; bot(() => %d);`, number)))
	}
	return h, must(h.NewContest(entries))
}

func TestARoundRobinRanksFortyBotsExactly(t *testing.T) {
	h, c := numbers(t, 0, 0, 40, 78)
	g := must(h.Run(t.Context(), c, host.RunOptions{})).Games[0]
	if g.Pairing != "round-robin" || !g.Exact || g.Adjusted || g.Matches != 40*39 || len(g.HeadToHead.Pairs) != 40*39/2 {
		t.Errorf("%s, exact: %v, %d matches, %d pairs", g.Pairing, g.Exact, g.Matches, len(g.HeadToHead.Pairs))
	}
	for place, row := range g.Standings {
		mean := float64(39-place) / 39
		if row.Bot != fmt.Sprintf("%02d", 39-place) || *row.RankRange != [2]int{place + 1, place + 1} || *row.CI95 != [2]float64{mean, mean} || math.IsInf(*row.Rating, 0) {
			t.Errorf("place %d has %+v", place+1, row)
		}
	}
}

func TestOnlyAFullRoundRobinWithoutLuckIsExact(t *testing.T) {
	for _, c := range []struct {
		luck                 float64
		bots, asked, matches int
		exact, adjusted      bool
	}{
		{0, 2, 2, 2, true, false}, {0, 5, 9, 16, true, false}, {0, 20, 16, 16, false, true},
		{1.5, 2, 2, 2, false, false}, {3, 5, 8, 8, false, false}, {3, 6, 100, 100, false, false},
	} {
		h, contest := numbers(t, 2*c.luck, 0, c.bots, c.asked)
		if g := must(h.Run(t.Context(), contest, host.RunOptions{})).Games[0]; g.Exact != c.exact || g.Adjusted != c.adjusted || g.Standings[0].Matches != c.matches {
			t.Errorf("%+v: exact: %v, adjusted: %v, %d matches each", c, g.Exact, g.Adjusted, g.Standings[0].Matches)
		}
	}
}

func TestSwissAndAKnockoutResumeAndVerify(t *testing.T) {
	settings := []string{`pairing = "swiss"`, "playoff = { top = 6, best_of = 5 }"}
	h, c := numbers(t, 8, 1, 11, 12, settings...)
	whole := must(h.Run(t.Context(), c, host.RunOptions{}))
	g := whole.Games[0]
	if len(g.Swiss) != 6 || g.Matches != 60 || len(g.Playoff.Rounds) != 3 || g.Playoff.Champion < "07" {
		t.Fatalf("%d rounds, %d matches, and the play-off %+v", len(g.Swiss), g.Matches, g.Playoff)
	}

	h, c = numbers(t, 8, 3, 11, 12, settings...)
	dir, reached := t.TempDir(), 0
	for _, stop := range []int{25, g.Matches + 4, math.MaxInt} {
		ctx, cancel := context.WithCancel(t.Context())
		var seen []int
		_, err := h.Run(ctx, c, host.RunOptions{Out: dir, Resume: true, Progress: func(p host.Progress) {
			if seen = append(seen, p.Played); p.Played >= stop {
				cancel()
			}
		}})
		if cancel(); errors.Is(err, context.Canceled) != (stop < math.MaxInt) {
			t.Fatalf("the run to match %d ended with %v", stop, err)
		}
		// Each match that is played is one report, and each round has one more.
		if now := seen[len(seen)-1]; len(seen) > now-reached+20 {
			t.Errorf("%d reports from match %d to %d: saved matches were played again", len(seen), reached, now)
		}
		reached = seen[len(seen)-1]
	}
	path := filepath.Join(dir, "results.json")
	stored := must(os.ReadFile(path))
	if !bytes.Equal(stored, must(whole.Encode())) {
		t.Fatal("the resumed run has other results")
	}
	must(h.Verify(t.Context(), dir, host.VerifyOptions{}))

	for name, change := range map[string]func(*results.Division){
		"Swiss round 3":  func(g *results.Division) { m := g.Swiss[2]; m[0].Bots[1], m[2].Bots[1] = m[2].Bots[1], m[0].Bots[1] },
		"champion":       func(g *results.Division) { g.Playoff.Champion = "00" },
		"series 2, bots": func(g *results.Division) { g.Playoff.Rounds[0].Series[1].Bots[1] = "00" },
		"scores":         func(g *results.Division) { g.Playoff.Rounds[2].Series[0].Matches[0].Scores = []float64{0.5, 0.5} },
		"play-off's top": func(g *results.Division) { g.Playoff = nil },
		"match 0":        func(g *results.Division) { g.Swiss[0][0].Bots[0] = "nobody" },
		"rating":         func(g *results.Division) { *g.Standings[0].Rating++ },
	} {
		changed := must(results.Decode(stored))
		change(&changed.Games[0])
		must(0, os.WriteFile(path, must(changed.Encode()), 0o666))
		if _, err := h.Verify(t.Context(), dir, host.VerifyOptions{}); !errors.As(err, new(*host.MismatchError)) || !strings.Contains(err.Error(), name) {
			t.Errorf("a changed %s gives %v", name, err)
		}
	}
	must(0, os.WriteFile(path, stored, 0o666))
	if read := must(h.ReadResults(dir)).Games[0].HeadToHead; fmt.Sprint(read) != fmt.Sprint(g.HeadToHead) {
		t.Errorf("the folder has the head to head %v", read)
	}
	path = filepath.Join(dir, "head-to-head.json")
	must(0, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(",0,"), []byte(",1,"), 1), 0o666))
	if _, err := h.Verify(t.Context(), dir, host.VerifyOptions{}); !errors.As(err, new(*host.MismatchError)) {
		t.Errorf("a changed head to head gives %v", err)
	}
}
