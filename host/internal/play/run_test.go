package play

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/sandbox"
)

// smallContest has all three games, and bots that fault.
func smallContest() []*contest.Division {
	link := entered("weakest-link", 90)
	link.Bots = append(link.Bots, entered("weakest-link", 0, "testdata/chatty.wasm", "testdata/dunce.wasm").Bots...)
	balloon := entered("water-balloon", 39)
	if err := contestfile.SetRules(balloon, []string{"steps=40"}); err != nil {
		panic(err)
	}
	return []*contest.Division{link, balloon, entered("gladiators", 6)}
}

type executorFunc func(context.Context, *Loaded, []Span, func(*Block) error) error

func (f executorFunc) Play(ctx context.Context, field *Loaded, spans []Span, deliver func(*Block) error) error {
	return f(ctx, field, spans, deliver)
}

func (executorFunc) PlayFixtures(context.Context, *Loaded, Fixtures, func(int, Played) error) error {
	return errors.ErrUnsupported
}

// relay plays all blocks, and then delivers what mangle makes of them, by way of JSON.
func relay(mangle func([]*Block) []*Block) Options {
	return Options{Executor: executorFunc(func(ctx context.Context, field *Loaded, spans []Span, deliver func(*Block) error) error {
		var blocks []*Block
		err := Local{Jobs: 1}.Play(ctx, field, spans, func(block *Block) error {
			blocks = append(blocks, new(Block))
			return json.Unmarshal(testkit.Must(json.Marshal(block)), blocks[len(blocks)-1])
		})
		for _, block := range mangle(blocks) {
			if err == nil {
				err = deliver(block)
			}
		}
		return err
	})}
}

func TestOnlyTheSeedChangesResults(t *testing.T) {
	admitted := admit(t, &loader, "1", smallContest()...)
	first := run(t, admitted, Options{Executor: Local{Jobs: 1}})
	check := func(name string, admitted *Contest, options Options) {
		if !bytes.Equal(testkit.Must(run(t, admitted, options).Encode()), testkit.Must(first.Encode())) {
			t.Errorf("results differ with %s", name)
		}
	}
	check("2 jobs", admitted, Options{Executor: Local{Jobs: 2}})
	check("7 jobs", admitted, Options{Executor: Local{Jobs: 7}})
	check("blocks delivered backwards and twice", admitted, relay(func(blocks []*Block) []*Block {
		slices.Reverse(blocks)
		return slices.Concat(blocks[:1], blocks, blocks)
	}))

	interpreter := Loader{Engine: sandbox.Interpreter}
	defer interpreter.Close()
	check("the interpreter", admit(t, &interpreter, "1", smallContest()...), Options{})

	shuffled := smallContest()
	for _, d := range shuffled {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(d.Bots), func(i, j int) { d.Bots[i], d.Bots[j] = d.Bots[j], d.Bots[i] })
	}
	check("the bots in another order", admit(t, &loader, "1", shuffled...), Options{})

	for i, g := range run(t, admit(t, &loader, "2", smallContest()...), Options{}).Games {
		if g.Digest == first.Games[i].Digest {
			t.Errorf("%s has the same digest under another seed", g.Game)
		}
	}
}

func TestStoppingEarlyGivesAShorterContestsBlocks(t *testing.T) {
	const blocks = 4
	first := func(g *Loaded, options Options) (taken []*Block) {
		testkit.Must(0, g.Play(t.Context(), g.Blocks(), options, func(block *Block) bool {
			taken = append(taken, block)
			return len(taken) < blocks
		}))
		return taken
	}
	want := first(admit(t, &loader, "1", entered("weakest-link", 9*blocks)).Games[0], Options{})
	long := admit(t, &loader, "1", entered("weakest-link", 9*20)).Games[0]
	backwards := relay(func(all []*Block) []*Block { slices.Reverse(all); return all })
	for _, options := range []Options{{Executor: Local{Jobs: 7}}, backwards} {
		if got := first(long, options); len(got) != blocks || !reflect.DeepEqual(got, want) {
			t.Errorf("got %d blocks, which are not the shorter contest's", len(got))
		}
	}
}

func TestAnExecutorsMistakesAreCaught(t *testing.T) {
	admitted := admit(t, &loader, "1", entered("weakest-link", 27, "house:sniper", "house:spy"))
	for _, c := range []struct {
		want   string
		mangle func([]*Block) []*Block
	}{
		{"block 1 of weakest-link was never played", func(b []*Block) []*Block { return slices.Delete(b, 1, 2) }},
		{"does not belong", func(b []*Block) []*Block { b[0].Number = 3; return b }},
		{"does not belong", func(b []*Block) []*Block { b[0].Game = "gladiators"; return b }},
		{"does not belong", func(b []*Block) []*Block { b[0].Bots = b[0].Bots[:1]; return b }},
		{"does not belong", func(b []*Block) []*Block { b[0].Bots[1].Scores = nil; return b }},
	} {
		if _, err := admitted.Run(t.Context(), relay(c.mangle)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// The smartness is read from the messages that the bots really get.
func TestEachBotHasEachSmartnessEquallyOften(t *testing.T) {
	const blocks = 3
	for _, bots := range []int{2, 9, 10, 26, 200} {
		field := admit(t, &loader, "1", multiply(entered("weakest-link", 9*blocks-1, "house:sniper"), bots)).Games[0]
		job, seating := field.NewJob(t.Context()), field.Schedule.NewSeating()
		defer job.Close()
		held := make([][9]int, bots)
		for number := range field.Matches() {
			lineup := seating.Lineup(number)
			testkit.Must(job.PlayMatch(number, lineup, match.Watch{Asked: func(seat int, message []byte) {
				if turn, smartness := message[0], message[4]; turn == 0 {
					held[lineup[seat]][smartness-1]++
				}
			}}))
		}
		for bot, counts := range held {
			if slices.Min(counts[:]) != blocks || slices.Max(counts[:]) != blocks {
				t.Fatalf("of %d bots, bot %d had each smartness %v times", bots, bot, counts)
			}
		}
	}
}

func TestTwoCopiesOfAGladiatorBotScoreAHalf(t *testing.T) {
	for _, bot := range []string{"house:a-star", "house:backtracking"} {
		g := play(t, "1", multiply(entered("gladiators", 20, bot), 2))
		for i, s := range g.Standings {
			if s.Mean != 0.5 || *s.Rank != 1 || *s.RankRange != [2]int{1, 2} || s.CloseToNext != (i == 0) {
				t.Errorf("copy of %s: %s", bot, testkit.Must(json.Marshal(s)))
			}
		}
		if g.Standings[0].Bot > g.Standings[1].Bot {
			t.Error("equal means are not in order of name")
		}
	}
}

func TestStandingsAreTheSumOfTheReplays(t *testing.T) {
	admitted := admit(t, &loader, "1", smallContest()...)
	for i, g := range run(t, admitted, Options{}).Games {
		sums := map[string]*Totals{}
		for _, s := range g.Standings {
			sums[s.Bot] = &Totals{Scores: make([]float64, g.Seats)}
		}
		for number := range g.Matches {
			recorded := testkit.Must(loader.Replay(t.Context(), admitted.Games[i].Division, "1", number))
			for seat, s := range recorded.Seats {
				sums[s.Bot].Scores[seat] += s.Score
			}
			for _, event := range recorded.Events {
				for _, move := range event.Moves {
					total := sums[recorded.Seats[move.Seat].Bot]
					total.Moves++
					total.Fuel += move.Fuel
					total.MaxFuel = max(total.MaxFuel, move.Fuel)
					if move.Fault != nil && move.Fault.Kind == "trap" {
						if total.Faults.Trap++; total.Faults.Trap == 1 {
							total.FirstFaults.Trap = &number
						}
					}
				}
			}
		}
		for _, s := range g.Standings {
			total, want := sums[s.Bot], s
			want.Total, want.Moves, want.SeatMeans = total.Sum(), total.Moves, nil
			want.Mean = want.Total / float64(g.Blocks*g.Seats)
			want.Fuel = results.Fuel{Mean: float64(total.Fuel) / float64(total.Moves), Max: total.MaxFuel}
			want.Faults.Trap, want.FirstFaults.Trap = total.Faults.Trap, total.FirstFaults.Trap
			for _, score := range total.Scores {
				want.SeatMeans = append(want.SeatMeans, score/float64(g.Blocks))
			}
			if got, want := testkit.Must(json.Marshal(s)), testkit.Must(json.Marshal(want)); !bytes.Equal(got, want) {
				t.Errorf("%s: the standing is\n%s\nand the replays give\n%s", g.Game, got, want)
			}
		}
	}
}

func TestMatchesAllocateNothing(t *testing.T) {
	balloon := entered("water-balloon", 0, "house:chaser", "house:lobber", "house:runner")
	link := entered("weakest-link", 0, "house:sniper", "house:random-player", "house:spy")
	for _, field := range admit(t, &loader, "1", link, balloon, entered("gladiators", 0, "house:a-star", "house:wanderer")).Games {
		job, seating := field.NewJob(t.Context()), field.Schedule.NewSeating()
		defer job.Close()
		testkit.Must(job.PlayBlock(0)) // makes the instances
		number := 0
		if allocations := testing.AllocsPerRun(10, func() {
			testkit.Must(job.PlayMatch(number, seating.Lineup(number), match.Watch{}))
			number++
		}); allocations != 0 {
			t.Errorf("a match of %s allocates %v times", field.Name(), allocations)
		}
	}
}
