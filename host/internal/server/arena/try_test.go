package arena_test

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/wasm/pack"
)

var local = arena.Local(&play.Loader{Games: builtin.Games()}, nil, nil)

func goOn() error { return nil }

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// voter is a draft whose third line is given.
func voter(line string) []byte {
	return botfile.Canonical("bot.js", []byte("import { bot } from 'ludus/weakest-link';\nbot((turn) => {\n"+line+"\nreturn turn.opponents()[0];\n});\n"))
}

func request(file []byte, opponents ...contest.Bot) arena.Job {
	g := contesttest.Game("weakest-link")
	if opponents == nil {
		opponents = contest.HouseBots(g)[:4]
	}
	files := [][]byte{file}
	for _, bot := range opponents {
		files = append(files, testkit.Must(bot.Read()))
	}
	runtime := testkit.Must(local.Runtime(context.Background(), pack.JavaScript))
	g.Runtimes = contest.Runtimes{pack.JavaScript: blob.Of(runtime)}
	return arena.JobOf(g.With(append([]contest.Bot{contest.NewBot("alice (draft)", file)}, opponents...)...), "1", append(files, runtime)...)
}

func try(t *testing.T, r arena.Job) (updates []arena.Update) {
	t.Helper()
	if err := local.Try(t.Context(), r, goOn, func(u arena.Update) error { updates = append(updates, u); return nil }); err != nil {
		t.Fatal(err)
	}
	return updates
}

func TestATryShowsAMatchAndThenAScoreThatRepeats(t *testing.T) {
	r := request(voter("console.log('pot', turn.pot);"))
	updates := try(t, r)
	if len(updates) != 2 || updates[0].Problem != nil || updates[1].Score == nil {
		t.Fatalf("the updates are %+v", updates)
	}
	shown, score := updates[0].Match, updates[1].Score
	first := shown.Moves[0]
	if shown.Replay.Seats[shown.Seat].Bot != "alice (draft)" || !strings.Contains(first.Message, `"pot":45`) || first.Logs[0] != "pot 45" || !strings.HasPrefix(first.Reply, `{"vote":`) {
		t.Errorf("the first move is %+v", first)
	}
	if score.Matches != 200 || score.MoveFuel < first.Fuel || score.MatchFuel <= score.MoveFuel || score.Limits.FuelPerMove != 50*r.Contest.Games[0].Limits.FuelPerMove {
		t.Errorf("the score is %+v", score)
	}
	if again := try(t, r)[1].Score; !reflect.DeepEqual(again, score) {
		t.Errorf("the same try gave %+v and then %+v", score, again)
	}
	r.Contest.Seed = "2"
	if other := try(t, r)[1].Score; other.Mean == score.Mean || other.CI95[0] > score.CI95[1] || score.CI95[0] > other.CI95[1] {
		t.Errorf("two seeds give %v in %v and %v in %v", score.Mean, *score.CI95, other.Mean, *other.CI95)
	}
}

func TestAProblemIsShownAtItsLine(t *testing.T) {
	for _, c := range []struct {
		code, kind, words string
		line              int
	}{
		{"let x = ;", arena.Refused, "SyntaxError", 3},
		{"throw new Error('see bot.js:9, at bot.js:8');", "trap", "see bot.js:9", 3},
		{"return 77;", "illegal", "", 0},
	} {
		problem := try(t, request(voter(c.code)))[0].Problem
		if problem == nil || problem.Kind != c.kind || problem.Line != c.line || !strings.Contains(problem.Words(), c.words) {
			t.Errorf("%s gives %+v", c.code, problem)
		}
	}
}

func TestARareFaultBringsItsMatch(t *testing.T) {
	updates := try(t, request(voter("if (turn.smartness === 2) turn.no.such;")))
	if len(updates) != 3 || updates[0].Problem != nil {
		t.Fatalf("the updates are %+v", updates)
	}
	shown, problem, score := updates[1].Match, updates[1].Problem, updates[2].Score
	if last := shown.Moves[len(shown.Moves)-1]; problem.Match != shown.Replay.Match || shown.Seat != 1 || problem.Move != last.Number || last.Fault == nil || problem.Line != 3 {
		t.Errorf("the problem is %+v, and the last move %+v", problem, last)
	}
	if score.Faults.Trap == 0 || score.Disqualified || score.Matches != 200 {
		t.Errorf("the score is %+v", score)
	}
}

func TestATryRevealsNothingOfItsOpponents(t *testing.T) {
	const secret = "hunter2"
	leaky := voter("console.log('" + secret + "'); throw new Error('" + secret + "');")
	if own := testkit.Must(json.Marshal(try(t, request(leaky)))); !strings.Contains(string(own), secret) {
		t.Fatal("the search cannot find the secret even where it belongs")
	}
	shown := string(testkit.Must(json.Marshal(try(t, request(voter(""), contest.NewBot("bob", leaky))))))
	if strings.Contains(shown, secret) || !strings.Contains(shown, `"trap"`) {
		t.Errorf("the try shows %.2000s", shown)
	}
	err := local.Try(t.Context(), request(voter(""), contest.NewBot("bob", voter(secret+" = ;"))), goOn, nil)
	if !denial.Is(err, denial.Invalid) || strings.Contains(err.Error(), secret) {
		t.Errorf("an opponent that cannot start gives %v", err)
	}
}
