package builtin_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"hash"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/bots"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/wasm/sandbox"
)

var update = flag.Bool("update", false, "write the golden transcripts")

// forEachGame runs a test on every version of every listed game.
func forEachGame(t *testing.T, test func(*testing.T, game.Game)) {
	for _, latest := range builtin.Games().Latest() {
		for version := 1; version <= latest.Info().Version; version++ {
			g := builtin.Games().Version(latest.Info().Name, version)
			if g == nil {
				t.Fatalf("version %d of %s is not in the catalog", version, latest.Info().Name)
			}
			t.Run(fullName(g), func(t *testing.T) { test(t, g) })
		}
	}
}

func fullName(g game.Game) string { return fmt.Sprintf("%s-v%d", g.Info().Name, g.Info().Version) }

// lineup seats the house bots in order of name, starting further on for each match.
func lineup(g game.Game, number int) []string {
	house := bots.Names(g.Info().Name)
	names := make([]string, g.DefaultRules().Seats(len(house)))
	for seat := range names {
		names[seat] = house[(number*len(names)+seat)%len(house)]
	}
	return names
}

// playHouse plays a match of house bots. Its fingerprint covers every bit of
// the messages, replies and scores.
func playHouse(house *housetest.House, g game.Game, referee game.Referee, number int, recorder game.Recorder) (fingerprint string, scores []float64) {
	seats, digest := house.Seats(number, lineup(g, number)...), sha256.New()
	for _, seat := range seats {
		seat.Answer = overheard(seat.Answer, digest)
	}
	m := gametest.NewMatch(seats, number)
	m.Recorder = recorder
	referee.Play(m)
	fmt.Fprint(digest, m.Scores)
	return fmt.Sprintf("%x", digest.Sum(nil)), m.Scores
}

func overheard(answer func([]byte) []byte, digest hash.Hash) func([]byte) []byte {
	return func(message []byte) []byte {
		reply := answer(message)
		digest.Write(message)
		digest.Write(reply)
		return reply
	}
}

func newReferee(g game.Game) game.Referee { return g.DefaultRules().NewReferee(len(lineup(g, 0))) }

func encode(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestASeedRepeatsAndRecordingChangesNothing(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		house, used := housetest.NewHouse(t, g), newReferee(g)
		for number := range 5 {
			want, _ := playHouse(house, g, newReferee(g), number, nil)
			if got, _ := playHouse(house, g, used, number, nil); got != want {
				t.Errorf("match %d differs at a referee that has played others", number)
			}
			if got, _ := playHouse(house, g, used, number, new(gametest.Events)); got != want {
				t.Errorf("match %d differs when it is recorded", number)
			}
		}
	})
}

func TestOtherDiceGiveOtherScores(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		house, referee, seen := housetest.NewHouse(t, g), newReferee(g), map[string]bool{}
		for number := 0; number < 50 && len(seen) < 2; number++ {
			m := gametest.NewMatch(house.Seats(0, lineup(g, 0)...), number)
			referee.Play(m)
			seen[fmt.Sprint(m.Scores)] = true
		}
		if len(seen) < 2 {
			t.Errorf("the scores are always %v", seen)
		}
	})
}

type recorderFunc func(game.Event)

func (f recorderFunc) Record(event game.Event) { f(event) }

func TestEventsShareNoMemoryWithTheTable(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		house, referee := housetest.NewHouse(t, g), newReferee(g)
		var events []game.Event
		var asRecorded []string
		for number := range 2 {
			playHouse(house, g, referee, number, recorderFunc(func(event game.Event) {
				events, asRecorded = append(events, event), append(asRecorded, encode(t, event))
			}))
		}
		for i, event := range events {
			if now := encode(t, event); now != asRecorded[i] {
				t.Fatalf("%s became %s", asRecorded[i], now)
			}
		}
	})
}

// The ways in which a seat misbehaves. Noise alone is nearly always of the
// wrong length, so most start from a house bot's reply.
var mischief = map[string]func(reply []byte, noise []byte) []byte{
	"crash":        func(_, _ []byte) []byte { return nil },
	"empty":        func(_, _ []byte) []byte { return []byte{} },
	"noise":        func(_, noise []byte) []byte { return noise[1 : 1+noise[0]/2] },
	"random bytes": func(reply, noise []byte) []byte { return append(reply[:0], noise[:min(len(reply), len(noise))]...) },
	"all ones":     func(reply, _ []byte) []byte { return slices.Repeat([]byte{0xff}, len(reply)) },
	"too long":     func(reply, noise []byte) []byte { return append(reply, noise[0]) },
	"random choice": func(reply, noise []byte) []byte {
		reply[0] = noise[0] % 11
		return reply
	},
	"one bad byte": func(reply, noise []byte) []byte {
		reply[int(noise[0])%len(reply)] = noise[1]
		return reply
	},
}

func TestAnyRepliesLeaveAWholeMatch(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		house, referee := housetest.NewHouse(t, g), newReferee(g)
		for name, spoil := range mischief {
			for _, oneIn := range []int{1, 2, 20} {
				t.Run(fmt.Sprintf("%s in one move of %d", name, oneIn), func(t *testing.T) {
					// Each case has dice of its own, so the map's order does not matter.
					stream := gametest.Dice(oneIn).Stream(name, 0)
					number := stream.IntN(1000)
					names, noise, moves := lineup(g, number), make([]byte, 136), 0
					seats := house.Seats(number, names...)
					for _, seat := range seats {
						answer := seat.Answer
						seat.Answer = func(message []byte) []byte {
							if moves++; moves > 1_000_000 || len(message) > g.Info().BufferSize {
								t.Fatalf("move %d has a message of %d bytes", moves, len(message))
							}
							reply := slices.Clone(answer(message))
							if stream.IntN(oneIn) > 0 {
								return reply
							}
							for i := range noise {
								noise[i] = byte(stream.Uint64())
							}
							return spoil(reply, noise)
						}
					}
					scores, events := gametest.Record(referee, seats, number)
					encode(t, []any{scores, events}) // JSON has no NaN or infinity
					if least, most := g.DefaultRules().ScoreRange(); slices.Min(scores) < least || slices.Max(scores) > most {
						t.Fatalf("the scores %v are not all from %v to %v", scores, least, most)
					}
					for _, event := range events {
						if lines := event.Tell(names); len(lines) == 0 || event.Type() == "" {
							t.Fatalf("%+v has no type or tells nothing", event)
						}
					}
				})
			}
		}
	})
}

// transcript tells a match, with its middle left out if it is long.
func transcript(t *testing.T, g game.Game) string {
	const head, tail, fingerprinted = 90, 60, 12
	house, referee := housetest.NewHouse(t, g), newReferee(g)
	var lines []string
	var ending strings.Builder
	for number := range fingerprinted {
		var events gametest.Events
		fingerprint, scores := playHouse(house, g, referee, number, &events)
		recorded := sha256.Sum256([]byte(encode(t, events)))
		fmt.Fprintf(&ending, "match %d: moves %.16s, events %x, scores %v\n", number, fingerprint, recorded[:8], scores)
		for _, event := range events {
			if number == 0 {
				lines = append(lines, event.Tell(lineup(g, number))...)
			}
		}
	}
	if len(lines) > head+tail {
		lines = slices.Replace(lines, head, len(lines)-tail, fmt.Sprintf("[%d more lines]", len(lines)-head-tail))
	}
	return strings.Join(lines, "\n") + "\n\n" + ending.String()
}

// A transcript that differs means that stored results would too: see docs/design.md.
func TestGoldenTranscript(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		path, got := "testdata/"+fullName(g)+".txt", transcript(t, g)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		gotLines, wantLines := strings.Split(got+"[end]", "\n"), strings.Split(string(want)+"[end]", "\n")
		for i := range min(len(gotLines), len(wantLines)) {
			if gotLines[i] != wantLines[i] {
				t.Fatalf("%s:%d:\n got %s\nwant %s", path, i+1, gotLines[i], wantLines[i])
			}
		}
	})
}

func TestHouseBotsPlayAlikeUnderBothEnginesWithoutFaults(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		d := housetest.Game(t, g, bots.Names(g.Info().Name)...)
		d.MatchesPerBot = max(1, g.Info().MatchesPerBot/20)
		compiled, interpreted := housetest.Run(t, d, sandbox.Compiler), housetest.Run(t, d, sandbox.Interpreter)
		if !reflect.DeepEqual(compiled, interpreted) {
			t.Errorf("compiled: %s\ninterpreted: %s", encode(t, compiled), encode(t, interpreted))
		}
		t.Logf("results of %s: %x", fullName(g), sha256.Sum256([]byte(encode(t, compiled))))
	})
}

func TestAnUnrecordedMatchAllocatesNothing(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		d := housetest.Game(t, g, bots.Names(g.Info().Name)...)
		job, seating := housetest.Admit(t, d, sandbox.Compiler).Games[0].NewJob(t.Context()), housetest.Admit(t, d, sandbox.Compiler).Games[0].Schedule.NewSeating()
		defer job.Close()
		// AllocsPerRun warms up with one run, which makes the instances.
		allocations := testing.AllocsPerRun(2, func() {
			for number := range d.Bots {
				if _, err := job.PlayMatch(number, seating.Lineup(number), match.Watch{}); err != nil {
					t.Fatal(err)
				}
			}
		})
		if allocations > 0 {
			t.Errorf("a block of matches allocates %v times", allocations)
		}
	})
}

func TestAnAbandonedMatchEndsEarly(t *testing.T) {
	const shortMatch = 100 // moves; a game of no more need not look
	forEachGame(t, func(t *testing.T, g game.Game) {
		count := func(abandon bool) (moves int) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			m := gametest.NewMatch(gametest.Seats(len(lineup(g, 0)), func([]byte) []byte {
				if moves++; abandon && moves == 1 {
					stop()
				}
				return nil
			}), 0)
			m.Context = ctx
			newReferee(g).Play(m)
			return moves
		}
		if whole, abandoned := count(false), count(true); abandoned > max(shortMatch, whole/10) {
			t.Errorf("abandoned at its first move, a match went on for %d of its %d", abandoned, whole)
		}
	})
}
