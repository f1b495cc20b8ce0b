package plugin_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/wasm/sandbox"
)

// example enters house bots into one of the example games, under rules that are given as JSON.
func example(t *testing.T, name, rules string, bots ...string) *contest.Division {
	t.Helper()
	g := housetest.Game(t, testkit.Must(plugin.Read(testkit.Path(t, "examples/"+name))), bots...)
	if err := json.Unmarshal([]byte(rules), g.Rules); err != nil {
		t.Fatal(err)
	}
	return g
}

// recordMatch seats a game's bots in their order.
func recordMatch(t *testing.T, loader *play.Loader, g *contest.Division, number int) *replay.Replay {
	t.Helper()
	recorded, err := loader.Record(t.Context(), g, "1", number, g.Bots)
	if err != nil || recorded.Failure != nil {
		t.Fatal(err, recorded)
	}
	return recorded
}

func fieldsOf[T any](entry replay.Entry) (fields T) {
	if err := json.Unmarshal(testkit.Must(json.Marshal(entry.Data)), &fields); err != nil {
		panic(err)
	}
	return fields
}

func TestPrisonersDilemma(t *testing.T) {
	loader := new(play.Loader)
	defer loader.Close()
	// Each score follows from the payoffs: 204 is 5 + 199 × 1, for one.
	for _, want := range []struct {
		a, b   string
		scores [2]float64
	}{
		{"always-defect", "tit-for-tat", [2]float64{204, 199}},
		{"always-defect", "always-cooperate", [2]float64{1000, 0}},
		{"tit-for-two-tats", "always-defect", [2]float64{198, 208}},
		{"grim-trigger", "always-defect", [2]float64{199, 204}},
		{"pavlov", "always-defect", [2]float64{100, 600}},
		{"grim-trigger", "tit-for-tat", [2]float64{600, 600}},
	} {
		seats := recordMatch(t, loader, example(t, "prisoners-dilemma", "{}", want.a, want.b), 0).Seats
		if got := [2]float64{seats[0].Score, seats[1].Score}; got != want.scores {
			t.Errorf("%s against %s scores %v, want %v", want.a, want.b, got, want.scores)
		}
	}

	const turns, noise = 1000, 0.1
	noisy := example(t, "prisoners-dilemma", `{"turns":1000,"noise":0.1}`, "always-cooperate", "always-defect")
	slips := 0
	for _, entry := range recordMatch(t, loader, noisy, 0).Events[:turns] {
		for seat, move := range fieldsOf[struct{ Moves []string }](entry).Moves {
			if move != []string{"cooperate", "defect"}[seat] {
				slips++
			}
		}
	}
	gametest.Agree(t, "the share of slips", gametest.Share(slips, 2*turns), gametest.Estimate{Mean: noise})
}

// connectFourSequences counts the ways to play each number of moves. No game can end before the
// seventh, so each is a power of 7 until then, and the seventh lacks the 7 that overfill a column.
var connectFourSequences = []uint64{1, 7, 49, 343, 2_401, 16_807, 117_649, 823_536}

func TestConnectFourSequencesByItsRules(t *testing.T) {
	image, err := sandbox.Load(t.Context(), testkit.Must(os.ReadFile("testdata/sequences.wasm")), sandbox.Spec{
		Export: "sequences", BufferSize: 8, Prices: sandbox.DefaultPrices, Trusted: true,
		Limits: sandbox.Limits{FuelPerMove: 1e9, FuelPerMatch: 1e10, FuelAtStart: 1e6, Memory: 1 << 16},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer image.Close()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	counter := testkit.Must(pool.Acquire(image, nil, nil))
	defer pool.Release(counter)
	for depth, want := range connectFourSequences {
		reply, _, fault := counter.Move(binary.LittleEndian.AppendUint64(nil, uint64(depth)))
		if fault != nil || binary.LittleEndian.Uint64(reply) != want {
			t.Errorf("depth %d has %v sequences (fault: %v), want %d", depth, reply, fault, want)
		}
	}
}

// connectFour returns a function that plays columns through the real referee. A seat that is asked for more crashes.
func connectFour(t *testing.T) func(columns []byte) (scores []float64, illegal, crashed bool) {
	loaded := housetest.Admit(t, example(t, "connect-four", `{"opening":0}`, "blocker", "scatter"), sandbox.Compiler).Games[0]
	referee := loaded.Rules.NewReferee(2)
	t.Cleanup(referee.(interface{ Close() }).Close)
	var left []byte
	var crashed bool
	seats := gametest.Seats(2, func([]byte) (reply []byte) {
		if crashed = len(left) == 0; !crashed {
			reply, left = left[:1], left[1:]
		}
		return reply
	})
	m := gametest.NewMatch(seats, 0)
	m.Context = t.Context()
	return func(columns []byte) ([]float64, bool, bool) {
		left, seats[0].Illegals, seats[1].Illegals = columns, nil, nil
		if referee.Play(m); m.Err != nil {
			t.Fatal(columns, m.Err)
		}
		illegal := len(seats[0].Illegals)+len(seats[1].Illegals) > 0
		if len(left) > 0 && !illegal {
			t.Fatalf("the match ended %d moves before the end of %v", len(left), columns)
		}
		return m.Scores, illegal, crashed
	}
}

func TestConnectFourSequencesByItsReferee(t *testing.T) {
	playColumns := connectFour(t)
	counts := make([]uint64, 1+testkit.SampleSize(4, 7))
	var extend func(columns []byte)
	extend = func(columns []byte) {
		if _, illegal, _ := playColumns(columns); illegal {
			return
		}
		if counts[len(columns)]++; len(columns) < len(counts)-1 {
			for column := range byte(8) { // one more than there are
				extend(append(columns, column))
			}
		}
	}
	extend(nil)
	if want := connectFourSequences[:len(counts)]; !slices.Equal(counts, want) {
		t.Errorf("the referee allows %v sequences, want %v", counts, want)
	}
}

func TestConnectFourEndings(t *testing.T) {
	playColumns := connectFour(t)
	for _, want := range []struct {
		name, columns string
		first         float64
		illegal       bool
	}{
		{"upright", "0101010", 1, false},
		{"across", "03040516", 0, false},
		{"rising", "01122323353", 1, false},
		{"falling", "65544343313", 1, false},
		{"a full column", "0000000", 0, true},
		{"a draw", "010101101010" + "232323323232" + "454545545454" + "666666", 0.5, false},
	} {
		columns := []byte(want.columns)
		for i := range columns {
			columns[i] -= '0'
		}
		scores, illegal, wentOn := playColumns(columns)
		if scores[0] != want.first || scores[1] != 1-want.first || illegal != want.illegal || wentOn {
			t.Errorf("%s: scores %v, illegal %v, went on %v", want.name, scores, illegal, wentOn)
		}
	}
}

func TestTheSearcherMindsItsFuel(t *testing.T) {
	for _, fuel := range []int64{100_000, 1_000_000} {
		g := example(t, "connect-four", "{}", "blocker", "searcher")
		g.MatchesPerBot, g.Limits.FuelPerMove, g.Limits.FuelBank = 40, fuel, 0
		if best := housetest.Run(t, g, sandbox.Compiler).Standings[0]; best.Bot != "searcher" || best.Mean < 0.8 {
			t.Errorf("with %d fuel a move, the winner is %+v", fuel, best)
		}
	}
}
