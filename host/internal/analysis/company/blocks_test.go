package company_test

import (
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/wasm/sandbox"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// withTwoFriends is Weakest Link among its 26 house bots, two more of those, and ann and bob.
func withTwoFriends(t testing.TB, matchesPerBot int) *play.Contest {
	g, friend := contest.NewDivision(weakestlink.V1), testkit.Must(os.ReadFile("testdata/friend.wasm"))
	g.Bots, g.MatchesPerBot = contest.HouseBots(g.Game), matchesPerBot
	for _, twin := range housetest.Game(t, g.Game, "random-player", "median-player").Bots {
		twin.Name += "-2"
		g.Bots = append(g.Bots, twin)
	}
	g.Bots = append(g.Bots, contest.NewBot("ann", friend), contest.NewBot("bob", friend))
	return housetest.Admit(t, g, sandbox.Compiler)
}

func observe(t testing.TB, c *play.Contest, options play.Options) (results.Division, *company.Findings) {
	tallies := company.Tallies{}
	options.Observe = tallies.Observe
	outcome := testkit.Must(c.Run(t.Context(), options))
	return outcome.Games[0], tallies.Of(c.Games[0]).Findings()
}

func TestTwoBotsInLeagueHeadTheListInWeakestLink(t *testing.T) {
	outcome, found := observe(t, withTwoFriends(t, 0), play.Options{})
	t.Logf("%+v", found.Pairs)
	if len(found.Bots) != 30 || found.Found == 0 || found.Pairs[0].Bots[0].Bot != "ann" || found.Pairs[0].Bots[1].Bot != "bob" {
		t.Errorf("among %d bots, ann and bob do not head the list", len(found.Bots))
	}
	for i, s := range outcome.Standings {
		if bot := found.Bots[i]; bot.Bot != s.Bot || math.Abs(bot.Mean-s.Mean) > 1e-9 || s.Faults.Total() > 0 {
			t.Errorf("%s has a mean of %v, but the standings have %+v", bot.Bot, bot.Mean, s)
		}
	}
}

// everyOther keeps half of the blocks, and restores them from the last to the first.
type everyOther struct{ blocks [100]*play.Block }

func (c *everyOther) Save(block *play.Block) error {
	if block.Number%2 == 0 {
		c.blocks[block.Number] = block
	}
	return nil
}

func (c *everyOther) Restore(_ string, deliver func(*play.Block) error) error {
	for _, block := range slices.Backward(c.blocks[:]) {
		if block == nil {
			continue
		} else if err := deliver(block); err != nil {
			return err
		}
	}
	return nil
}

func TestFindingsDependOnNeitherJobsNorResuming(t *testing.T) {
	c, saved := withTwoFriends(t, 900), new(everyOther)
	_, alone := observe(t, c, play.Options{Executor: play.Local{Jobs: 1}, Checkpoint: saved})
	_, resumed := observe(t, c, play.Options{Executor: play.Local{Jobs: 5}, Checkpoint: saved})
	if alone.Matches != 3000 || company.Blocks(c.Games[0]) != 100 || !reflect.DeepEqual(alone, resumed) {
		t.Errorf("one job looked at %d matches, and five that resumed found otherwise in %d", alone.Matches, resumed.Matches)
	}
}

func TestAFailedMatchIsLeftOut(t *testing.T) {
	g := &play.Loaded{Division: contest.NewDivision(weakestlink.V1).With(make([]contest.Bot, 3)...), Schedule: schedule.Shuffled{Bots: 3, Seats: 2}}
	g.Shape = g.Schedule.Shape()
	block := &play.Block{Number: 1, Failed: []play.FailedMatch{{Match: 4}}, Bots: []play.Totals{{Scores: []float64{7, 7}}, {Scores: []float64{7, 7}}, {Scores: []float64{7, 7}}}}
	for seat, bot := range g.Schedule.NewSeating().Lineup(4) {
		block.Bots[bot].Scores[seat] = 0
	}
	tallies := company.Tallies{}
	tallies.Observe(g, block)
	if found := tallies.Of(g).Findings(); found.Matches != 2 || found.Bots[2].Mean != 7 {
		t.Errorf("found %+v", found)
	}
}

// BenchmarkRun shows what the analysis adds to a contest of the cheapest bots there are.
func BenchmarkRun(b *testing.B) {
	c, oneJob := withTwoFriends(b, 0), play.Options{Executor: play.Local{Jobs: 1}}
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			testkit.Must(c.Run(b.Context(), oneJob))
		}
	})
	b.Run("with company", func(b *testing.B) {
		for b.Loop() {
			observe(b, c, oneJob)
		}
	})
}
