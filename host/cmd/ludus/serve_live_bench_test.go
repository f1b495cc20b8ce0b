//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ludus/bots"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

// burningBot burns all its fuel on cache misses, in Weakest Link and in Water Balloon Wars.
func burningBot(b *testing.B) []byte {
	path := filepath.Join(b.TempDir(), "heavy.wasm")
	build := exec.Command(testkit.Require(b, "clang"), "--target=wasm32", "-O2", "-nostdlib", "-Wl,--no-entry", "-DMIB=60", "-DSTART=0", "-DBURN", "testdata/heavy.c", "-o", path)
	if said, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, said)
	}
	return testkit.Must(os.ReadFile(path))
}

// BenchmarkLiveBesideASlowBot times an upload from its first byte to a figure with an interval, and to the end of
// its first measure. The slow bot is entered in both games just before the first op, which so includes finding it out.
func BenchmarkLiveBesideASlowBot(b *testing.B) {
	games := map[string]string{"weakest-link": "hero", "water-balloon": "lobber"}
	s := servertest.New(b, "[games.weakest-link]\nbots = ['house:*']\n[games.water-balloon]\nbots = ['house:*']\n").Start("--uploads-per-hour", "1000")
	alice, mallory, heavy := s.AddEntrant("alice"), s.AddEntrant("mallory"), burningBot(b)
	for game := range games {
		testkit.Must(servertest.Upload(b.Context(), s.Client(mallory), game, heavy))
	}
	var figures, measures []time.Duration
	for b.Loop() {
		for game, house := range games {
			module, _ := bots.Module(game, house)
			label := fmt.Sprintf("%08d", len(figures))
			started := time.Now()
			receipt := testkit.Must(servertest.Upload(b.Context(), s.Client(alice), game, append(slices.Clone(module), "\x00\x09\x08"+label...)))
			await := func(isMeasured bool) time.Duration {
				s.Until("alice's figure", func() bool {
					var table api.Standings
					if time.Sleep(50 * time.Millisecond); s.Client("").Call(b.Context(), "GET", "/games/"+game+"/standings", nil, &table) != nil {
						return false
					}
					row := servertest.Standing(table, "alice")
					return row.SHA256 == receipt.SHA256 && row.CI95 != nil && (!isMeasured || !slices.Contains(table.Live.Measuring, "alice"))
				})
				return time.Since(started)
			}
			figures, measures = append(figures, await(false)), append(measures, await(true))
		}
	}
	for game := range games {
		if table := servertest.Get[api.Standings](s, "", "/games/"+game+"/standings"); !slices.Contains(table.Live.Slow, "mallory") {
			b.Errorf("%s has %+v", game, table.Live)
		}
	}
	slices.Sort(figures)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(figures[len(figures)/2].Seconds(), "figure-median-s")
	b.ReportMetric(slices.Max(figures).Seconds(), "figure-slowest-s")
	b.ReportMetric(slices.Max(measures).Seconds(), "measured-slowest-s")
}

// BenchmarkLiveUploadAmong200 counts the matches that a new and a replaced bot cost, over those in its figure. An op is one of each.
func BenchmarkLiveUploadAmong200(b *testing.B) {
	const entrants, seats = 200, 9
	houseBots := []string{"hero", "sniper", "bandwagon", "guard", "leech", "spy", "coward"}
	s := servertest.New(b, "[games.weakest-link]\nbots = ['house:*']\n").Start()
	s.Stop() // so that the entrants' accounts do not wait for the server's writes
	var tokens []string
	for i := range entrants {
		tokens = append(tokens, s.AddEntrant(fmt.Sprint("entrant-", i)))
	}
	s.Start()
	var receipts []api.Receipt
	for i, token := range tokens {
		receipts = append(receipts, s.Submit(token, servertest.Variant(houseBots[i%len(houseBots)], i)))
	}
	s.AwaitQuiet(receipts...)

	var worst float64
	var slowest time.Duration
	for op := 0; b.Loop(); op++ {
		for i, token := range []string{s.AddEntrant(fmt.Sprint("late-", op)), tokens[op%entrants]} {
			before, started := s.SeatsPlayed(), time.Now()
			receipt := s.Submit(token, servertest.Variant(houseBots[op%len(houseBots)], fmt.Sprint("op", op, i)))
			own := servertest.Standing(s.AwaitQuiet(receipt), receipt.Entrant).Matches
			slowest, worst = max(slowest, time.Since(started)), max(worst, float64(s.SeatsPlayed()-before)/seats/float64(own))
		}
	}
	s.Stop()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(worst, "cost/own-matches")
	b.ReportMetric(slowest.Seconds(), "quiet-slowest-s")
	b.ReportMetric(float64(testkit.Must(os.Stat(s.Path("data/ludus.db"))).Size())/(1<<20), "database-MiB")
}
