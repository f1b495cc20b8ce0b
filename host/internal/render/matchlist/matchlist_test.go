package matchlist_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/analysis/matches"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/matchlist"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/wasm/sandbox"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

type line struct {
	Match int
	Seats []replay.Seat
	Usage []struct {
		Moves, Fuel int64
		MaxFuel     int64 `json:"max_fuel"`
		Faults      results.Faults
	}
	Moves json.RawMessage
}

func admit(t testing.TB, g *contest.Division, matchesPerBot int) *play.Loaded {
	g.MatchesPerBot = matchesPerBot
	return housetest.Admit(t, g, sandbox.Compiler).Games[0]
}

const formula = `=1+1,"x"`

// weakestLink has a bot that logs, moves illegally and traps.
func weakestLink(t testing.TB) *play.Loaded {
	faulty := contesttest.Bot(testkit.Path(t, "host/internal/play/testdata/chatty.wasm"))
	faulty.Name = formula
	return admit(t, contesttest.Game("weakest-link", append(contesttest.House("weakest-link")[:12], faulty)...), 90)
}

func connectFour(t testing.TB) *play.Loaded {
	own := testkit.Must(plugin.Read(testkit.Path(t, "examples/connect-four")))
	return admit(t, housetest.Game(t, own, "blocker", "scatter"), 40)
}

func stream(t *testing.T, g *play.Loaded, q matches.Query, encode matches.Encoder) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := q.Stream(t.Context(), g, encode, &out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func list(t *testing.T, g *play.Loaded, q matches.Query) (lines []line) {
	t.Helper()
	for raw := range bytes.Lines(stream(t, g, q, matchlist.JSONLines(g.Division, q.Messages))) {
		var l line
		if err := json.Unmarshal(raw, &l); err != nil {
			t.Fatalf("%v: %s", err, raw)
		}
		lines = append(lines, l)
	}
	return lines
}

func table(t *testing.T, g *play.Loaded, q matches.Query) [][]string {
	header, encode := matchlist.CSV(g.Division, q.Messages)
	return testkit.Must(csv.NewReader(strings.NewReader(header + string(stream(t, g, q, encode)))).ReadAll())[1:]
}

func rank(t testing.TB, g *play.Loaded) results.Division {
	return testkit.Must(g.Rank(t.Context(), play.Options{}))
}

func TestTotalsEqualTheResults(t *testing.T) {
	type totals struct {
		seats                int
		score                float64
		moves, fuel, maxFuel int64
		faults               results.Faults
	}
	balloons := admit(t, contesttest.Game("water-balloon", contesttest.House("water-balloon")[:3]...), 6)
	for _, g := range []*play.Loaded{weakestLink(t), connectFour(t), balloons} {
		fromJSON, fromCSV := map[string]totals{}, map[string]totals{}
		add := func(to map[string]totals, bot string, more totals) {
			sum := to[bot]
			to[bot] = totals{sum.seats + 1, sum.score + more.score, sum.moves + more.moves, sum.fuel + more.fuel, max(sum.maxFuel, more.maxFuel),
				results.Faults{Fuel: sum.faults.Fuel + more.faults.Fuel, Trap: sum.faults.Trap + more.faults.Trap, Illegal: sum.faults.Illegal + more.faults.Illegal}}
		}
		lines := list(t, g, matches.Query{Jobs: 3})
		for i, l := range lines {
			if l.Match != i {
				t.Fatalf("line %d has match %d", i, l.Match)
			}
			for seat, u := range l.Usage {
				add(fromJSON, l.Seats[seat].Bot, totals{0, l.Seats[seat].Score, u.Moves, u.Fuel, u.MaxFuel, u.Faults})
			}
		}
		for _, row := range table(t, g, matches.Query{}) {
			n := func(column int) int64 { return testkit.Must(strconv.ParseInt(row[column], 10, 64)) }
			add(fromCSV, strings.TrimPrefix(row[3], "'"), totals{0, testkit.Must(strconv.ParseFloat(row[4], 64)), n(5), n(6), n(7), results.Faults{Fuel: n(8), Trap: n(9), Illegal: n(10)}})
		}
		want := rank(t, g)
		if len(lines) != want.Matches || !reflect.DeepEqual(fromJSON, fromCSV) {
			t.Errorf("%s: %d lines of %d; JSON has %v and CSV %v", g.Name(), len(lines), want.Matches, fromJSON, fromCSV)
		}
		for _, s := range want.Standings {
			got := fromJSON[s.Bot]
			if got != (totals{s.Matches, s.Total, s.Moves, got.fuel, s.Fuel.Max, s.Faults}) || float64(got.fuel)/float64(got.moves) != s.Fuel.Mean {
				t.Errorf("%s: the matches add up to %+v, and the results have %+v", g.Name(), got, s)
			}
		}
	}
}

func TestLinesHoldWhatReplaysDoWithAnyJobs(t *testing.T) {
	loader := new(play.Loader)
	defer loader.Close()
	for _, g := range []*play.Loaded{weakestLink(t), connectFour(t)} {
		lines := list(t, g, matches.Query{Messages: true, Jobs: 1})
		if !reflect.DeepEqual(lines, list(t, g, matches.Query{Messages: true, Jobs: 7})) {
			t.Errorf("%s: the jobs changed the lines", g.Name())
		}
		for _, l := range lines[:13] {
			single := testkit.Must(play.Scheduled(g.Division, "1", l.Match))
			single.Messages = true
			match := testkit.Must(loader.RecordSingle(t.Context(), single))
			match.Spell(g.Info().Manifest)
			var moves []*replay.Move
			for _, move := range match.Moves() {
				moves = append(moves, move)
			}
			if want := testkit.Must(json.Marshal(moves)); !slices.Equal(l.Seats, match.Seats) || !bytes.Equal(l.Moves, want) || !bytes.Contains(want, []byte(`"reply":{"`)) {
				t.Fatalf("%s, match %d: got %v and %s, want %v and %s", g.Name(), l.Match, l.Seats, l.Moves, match.Seats, want)
			}
		}
	}
}

func TestFilters(t *testing.T) {
	g := weakestLink(t)
	const faulty, sound, other = 0, 1, 5
	seatOf := func(l line, bot int) int {
		return slices.IndexFunc(l.Seats, func(s replay.Seat) bool { return s.Bot == g.Bots[bot].Name })
	}
	// One seat takes the pot, so a seat has won if it scores at all.
	scores := func(l line, bot int) bool { return l.Seats[seatOf(l, bot)].Score > 0 }
	all := list(t, g, matches.Query{})
	for name, c := range map[string]struct {
		filter matches.Filter
		wanted func(line) bool
	}{
		"bot":     {matches.Filter{Bot: new(sound)}, func(l line) bool { return seatOf(l, sound) >= 0 }},
		"with":    {matches.Filter{Bot: new(sound), With: []int{other}}, func(l line) bool { return seatOf(l, sound) >= 0 && seatOf(l, other) >= 0 }},
		"lost":    {matches.Filter{Bot: new(sound), Lost: true}, func(l line) bool { return seatOf(l, sound) >= 0 && !scores(l, sound) }},
		"won":     {matches.Filter{Bot: new(sound), Won: true}, func(l line) bool { return seatOf(l, sound) >= 0 && scores(l, sound) }},
		"faulted": {matches.Filter{Faulted: true}, func(l line) bool { return seatOf(l, faulty) >= 0 }},
	} {
		want := slices.DeleteFunc(slices.Clone(all), func(l line) bool { return !c.wanted(l) })
		if got := list(t, g, matches.Query{Filter: c.filter}); len(want) < 3 || len(want) == len(all) || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %d matches, and want %d of %d", name, len(got), len(want), len(all))
		}
		if got := list(t, g, matches.Query{Filter: c.filter, Limit: 2}); !reflect.DeepEqual(got, want[:2]) {
			t.Errorf("%s: a limit of 2 gave %v", name, got)
		}
	}
	if got := list(t, g, matches.Query{Filter: matches.Filter{Bot: new(sound), Faulted: true}}); got != nil {
		t.Errorf("a sound bot was given %d of another's faults", len(got))
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	g := weakestLink(t)
	rows := table(t, g, matches.Query{Filter: matches.Filter{Bot: new(0)}, Messages: true, Limit: 1})
	i := slices.IndexFunc(rows, func(row []string) bool { return row[3] == "'"+formula })
	if i < 0 || rows[i][5] != "1" || rows[i][7] != "illegal" || !json.Valid([]byte(rows[i][9])) || rows[i][11] != `thinking \x1b[31m</script>` {
		t.Errorf("got %q", rows)
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestEndlessListStopsWithItsReader(t *testing.T) {
	g := admit(t, contesttest.Game("weakest-link", contesttest.House("weakest-link")[:2]...), contest.MaxMatchesPerBot)
	encode := matchlist.JSONLines(g.Division, false)
	if _, err := (matches.Query{}).Stream(t.Context(), g, encode, writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe })); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed pipe gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := (matches.Query{}).Stream(ctx, g, encode, writerFunc(func(p []byte) (int, error) { cancel(); return len(p), nil })); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption gave %v", err)
	}
}

// BenchmarkMatchesAgainstRun lists Weakest Link, whose matches are the shortest, into a pipe. The ratio should be at most 2.
func BenchmarkMatchesAgainstRun(b *testing.B) {
	g := admit(b, contesttest.Game("weakest-link", contesttest.House("weakest-link")...), 18_000)
	_, rows := matchlist.CSV(g.Division, false)
	for name, encode := range map[string]matches.Encoder{"jsonl": matchlist.JSONLines(g.Division, false), "csv": rows} {
		b.Run(name, func(b *testing.B) {
			reader, writer, err := os.Pipe()
			if err != nil {
				b.Fatal(err)
			}
			defer writer.Close()
			go func() {
				defer reader.Close()
				_, _ = io.Copy(io.Discard, reader)
			}()
			var running, listing time.Duration
			for b.Loop() {
				began := time.Now()
				rank(b, g)
				ran := time.Now()
				testkit.Must(matches.Query{}.Stream(b.Context(), g, encode, writer))
				running, listing = running+ran.Sub(began), listing+time.Since(ran)
			}
			b.ReportMetric(listing.Seconds()/running.Seconds(), "times-run")
			b.ReportMetric(float64(b.N*g.Matches())/listing.Seconds(), "matches/s")
		})
	}
}
