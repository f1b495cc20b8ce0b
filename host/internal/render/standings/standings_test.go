package standings

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
)

func sample() *results.Results {
	return &results.Results{Name: "Cup", Games: []results.Division{{
		Game: "weakest-link", Version: 1, Seats: 9, Blocks: 1000, Matches: 4000, Limits: results.Limits{MaxFaultRate: 0.5},
		Standings: []results.Standing{
			{Rank: new(1), Bot: "fox", Matches: 9000, Total: 351000, Mean: 39, CI95: &[2]float64{37.5, 40.5}, RankRange: &[2]int{1, 2},
				CloseToNext: true, Fuel: results.Fuel{Mean: 1212.4, Max: 3400}},
			{Rank: new(2), Bot: "狐の嫁入り", Matches: 9000, Total: 342000, Mean: 38, CI95: &[2]float64{26, 50}, RankRange: &[2]int{1, 2}},
			{Rank: new(3), Bot: "e\u0301mu", Matches: 9000, Total: -9000, Mean: -1, CI95: &[2]float64{-2, 0}, RankRange: &[2]int{3, 3}},
			{Bot: "crasher", Matches: 9000, CI95: &[2]float64{0, 0},
				Faults: results.Faults{Trap: 9000, Illegal: 2}, FirstFaults: results.FirstFaults{Trap: new(0), Illegal: new(17)}},
		},
		Refused: []results.Refused{{Bot: "junk", Reason: "is not WebAssembly"}},
	}}}
}

func written(t *testing.T, write func(io.Writer, *results.Results) error, r *results.Results) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableLinesUp(t *testing.T) {
	const want = `Cup

Weakest Link: 4 bots, 4,000 matches, 9,000 seats for each bot

Rank  Bot           Total   Mean    95% interval  Could rank  Faults  Fuel/move
 1 ≈  fox         351,000  39.00  37.50 to 40.50         1-2       0      1,212
 2    狐の嫁入り  342,000  38.00  26.00 to 50.00         1-2       0          0
 3    e` + "\u0301" + `mu          -9,000  -1.00  -2.00 to  0.00           3       0          0
NR    crasher           0   0.00   0.00 to  0.00           -   9,002          0

≈ cannot be told apart from the next bot
Faults of crasher: 9,000 trap (first in match 0), 2 illegal (first in match 17); not ranked, for crashing in more than 50% of its matches
Refused: junk is not WebAssembly
`
	if got := written(t, withGames(WriteText), sample()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCSVHasEveryBot(t *testing.T) {
	want := strings.Join(csvHeader, ",") + `,failed_matches,referee_faults,rating,rating_ci95_low,rating_ci95_high,tie_break,playoff_place,final_rank,pairing,adjusted,exact
weakest-link,1,fox,ranked,9000,351000,39,37.5,40.5,1,2,true,0,0,0,1212.4,3400,,0,0,,,,,,1,shuffled,false,false
weakest-link,2,狐の嫁入り,ranked,9000,342000,38,26,50,1,2,false,0,0,0,0,0,,0,0,,,,,,2,shuffled,false,false
weakest-link,3,e` + "\u0301" + `mu,ranked,9000,-9000,-1,-2,0,3,3,false,0,0,0,0,0,,0,0,,,,,,3,shuffled,false,false
weakest-link,,crasher,disqualified,9000,0,0,0,0,,,false,0,9000,2,0,0,,0,0,,,,,,,shuffled,false,false
weakest-link,,junk,refused,,,,,,,,,,,,,,,,,,,,,,,,,
`
	if got := written(t, WriteCSV, sample()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestStrangersTextStaysText(t *testing.T) {
	for _, c := range []struct{ name, csv, markdown, terminal string }{
		{"=1+1", "'=1+1", "=1+1", "=1+1"},
		{" @SUM(A1)", "' @SUM(A1)", "&#64;SUM(A1)", " @SUM(A1)"},
		{"a;-1", "a;'-1", "a;-1", "a;-1"},
		{`a|b,"c"`, `a|b,"c"`, `a\|b,"c"`, `a|b,"c"`},
		{`a\|b`, `a\|b`, `a\\\|b`, `a\|b`},
		{"</script><img onerror=x>", "</script><img onerror=x>", "&lt;/script&gt;&lt;img onerror=x&gt;", "</script><img onerror=x>"},
		{"![*x*](http://a)", "![*x*](http://a)", `!\[\*x\*\](http&#58;//a)`, "![*x*](http://a)"},
		{"\x1b[2J\n\u202e", `\x1b[2J\x0a\u202e`, `\\x1b\[2J\\x0a\\u202e`, `\x1b[2J\x0a\u202e`},
	} {
		r := sample()
		g := &r.Games[0]
		r.Name, g.Standings[3].Bot, g.Refused[0].Bot, g.Refused[0].Reason = c.name, c.name, c.name, c.name
		const places = 5 // the title, the row, the faults, and the refusal with its reason

		rows, err := csv.NewReader(strings.NewReader(written(t, WriteCSV, r))).ReadAll()
		if err != nil || rows[4][2] != c.csv || rows[5][2] != c.csv {
			t.Errorf("%q in CSV: %q, %v", c.name, rows, err)
		}
		if got := written(t, withGames(WriteMarkdown), r); strings.Count(got, c.markdown) != places || !strings.Contains(got, "\n| NR | "+c.markdown+" | 0 |") {
			t.Errorf("%q in Markdown:\n%s", c.name, got)
		}
		if got := written(t, withGames(WriteText), r); strings.Count(got, c.terminal) != places {
			t.Errorf("%q on a terminal:\n%s", c.name, got)
		}
	}
}

func withGames(write func(io.Writer, game.Catalog, *results.Results) error) func(io.Writer, *results.Results) error {
	return func(w io.Writer, r *results.Results) error { return write(w, builtin.Games(), r) }
}
