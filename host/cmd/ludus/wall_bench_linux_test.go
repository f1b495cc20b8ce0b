package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// inTurns times two things in turn, after one run of each, and reports their medians and the median of their ratios.
func inTurns(b *testing.B, names [2]string, measure func(i int) time.Duration) {
	var seconds [2][]float64
	var ratios []float64
	measure(0)
	measure(1)
	for turn := 0; b.Loop(); turn++ {
		for _, i := range []int{turn % 2, 1 - turn%2} {
			seconds[i] = append(seconds[i], measure(i).Seconds())
		}
		ratios = append(ratios, seconds[1][turn]/seconds[0][turn])
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(seconds[0]), "s-"+names[0])
	b.ReportMetric(median(seconds[1]), "s-"+names[1])
	b.ReportMetric(median(ratios), "times")
}

// BenchmarkWall sets the player against one process. The targets are 1.05 times for the two contests, and 1.2 times for the rest.
func BenchmarkWall(b *testing.B) {
	scripttest.Runtime(b, pack.Python)
	names, roles := [2]string{"in-one", "confined"}, []string{roleVariable + "=none", roleVariable + "="}
	house := servertest.New(b, "")
	b.Run("house", func(b *testing.B) {
		inTurns(b, names, func(i int) time.Duration {
			began := time.Now()
			testkit.Must(house.Command("env", roles[i], "ludus", "run", testkit.Path(b, "contest.toml")).Output())
			return time.Since(began)
		})
	})
	serve := func(b *testing.B, i int, contest string) *servertest.Server {
		s := servertest.New(b, contest)
		s.Wrapper, s.Runtimes = []string{"env", roles[i]}, scripttest.Store.Dirs[0]
		return s.Start("--uploads-per-hour", "10000")
	}
	b.Run("final", func(b *testing.B) {
		inTurns(b, names, func(i int) time.Duration {
			s := serve(b, i, "games.weakest-link = { bots = ['house:*'] }\ngames.water-balloon = { bots = ['house:*'] }\ngames.gladiators = { bots = ['house:*'] }")
			defer s.Stop()
			s.CloseRound()
			s.Await("the final to begin", func(about api.Contest) bool {
				return about.Games[0].Activity == api.Running && about.Games[0].SecondsLeft != nil || about.State == api.Finished
			})
			began := time.Now()
			s.AwaitFinal()
			return time.Since(began)
		})
	})

	servers := []*servertest.Server{serve(b, 0, servertest.Contest(90)), serve(b, 1, servertest.Contest(90))}
	tokens := []string{servers[0].AddEntrant("alice"), servers[1].AddEntrant("alice")}
	starter, drafts := testkit.Must(sdk.NewScript(pack.Python, testkit.Must(builtin.Games().Find(servertest.Game)).Info())), 0
	newDraft := func() string { drafts++; return fmt.Sprintf("%s# %d\n", starter.Source, drafts) }
	b.Run("first-figure", func(b *testing.B) {
		inTurns(b, names, func(i int) time.Duration {
			s, began := servers[i], time.Now()
			defer s.Until("the search for copies", func() bool {
				return servertest.Get[api.Contest](s, "", "/contest").Games[0].Activity == api.Idle && servertest.Get[api.Copies](s, bossOf(s), "/copies").Pending == 0
			})
			s.AwaitRanked(s.Submit(tokens[i], starter.Pack(newDraft())))
			return time.Since(began)
		})
	})
	for step, name := range []string{"try-match", "try-score"} {
		b.Run(name, func(b *testing.B) {
			sessions := []servertest.Session{servers[0].SignIn(tokens[0]), servers[1].SignIn(tokens[1])}
			inTurns(b, names, func(i int) time.Duration {
				body, headers := sessions[i].Fields("revision", "0", "source", newDraft(), "seed", "1", "opponent", "house:spy", "opponent", "house:sniper")
				first, score := timeTry(b, servers[i].URL+"/games/weakest-link/editor/python/try", body, headers)
				return []time.Duration{first, score}[step]
			})
		})
	}
}

var bosses = map[*servertest.Server]string{}

func bossOf(s *servertest.Server) string {
	if bosses[s] == "" {
		bosses[s] = s.AddOrganiser()
	}
	return bosses[s]
}

// BenchmarkRestart times a server's start until its front page, after 2 and after 20 rounds with a Python bot. The target is 1.5 times.
func BenchmarkRestart(b *testing.B) {
	scripttest.Runtime(b, pack.Python)
	var servers [2]*servertest.Server
	var mib [2]float64
	for i, rounds := range []int{2, 20} {
		s := servertest.New(b, servertest.Contest(9))
		s.Runtimes = scripttest.Store.Dirs[0]
		s.Start().Submit(s.AddEntrant("alice"), testkit.Must(sdk.NewScript(pack.Python, builtin.Games()[0].Info())).Pack("import sys\nfor line in sys.stdin: print(0)"))
		for range rounds {
			s.CloseRound()
			s.AwaitFinal()
			s.Ludus(0, "round", "next", "--data", "data")
		}
		s.Until("old archives to go", func() bool { return len(testkit.Must(filepath.Glob(s.Path("data/final*.zip")))) == 1 })
		s.Stop()
		seen := map[uint64]bool{}
		_ = filepath.Walk(s.Path("data"), func(_ string, info fs.FileInfo, _ error) error {
			if inode := info.Sys().(*syscall.Stat_t).Ino; !seen[inode] {
				seen[inode], mib[i] = true, mib[i]+float64(info.Size())/(1<<20)
			}
			return nil
		})
		servers[i] = s
	}
	inTurns(b, [2]string{"after-2", "after-20"}, func(i int) time.Duration {
		defer servers[i].Stop()
		began := time.Now()
		servers[i].Start().Expect(http.StatusOK, "GET", "/", "")
		return time.Since(began)
	})
	b.ReportMetric((mib[1]-mib[0])/18, "MiB/round")
}
