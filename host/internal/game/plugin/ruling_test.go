package plugin_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/analysis/gamecheck"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/buggytest"
)

func served(t *testing.T, files map[string]string) *contest.Division {
	g := contest.NewDivision(testkit.Must(plugin.Read(folderOf(t, files))))
	g.SurvivesFailures = true
	return g
}

// The tripper and its twin each play the same opponent, in the same seats and with the same dice.
func TestNobodyGainsByAFailureAndOpponentsKeepTheirWins(t *testing.T) {
	for _, referee := range buggytest.Referees {
		t.Run(referee.Name, func(t *testing.T) {
			const twin, tripper, opponent = 0, 1, 2
			g := served(t, referee.Files())
			mid, _ := contest.HouseBot(g, "mid")
			loaded := testkit.Must(loader.Load(t.Context(), g.With(script("twin", buggytest.Honest), script("tripper", referee.Tripper), mid), "1"))
			defer loaded.Close()
			job, failed := loaded.NewJob(t.Context()), 0
			defer job.Close()
			for number := range 60 {
				seat := number % 2
				playAs := func(bot int) []rank.Outcome {
					lineup := []int{opponent, opponent}
					lineup[seat] = bot
					return slices.Clone(testkit.Must(job.PlayMatch(number, lineup, match.Watch{})))
				}
				honest, tripped := playAs(twin), playAs(tripper)
				if job.Ruling == nil {
					continue
				}
				failed++
				if own, other := tripped[seat], tripped[1-seat]; own.Score != 0 || own.Faults != (results.Faults{Referee: 1}) || other.Faults.Total() > 0 || !other.Failed {
					t.Errorf("match %d gives the tripper %+v and its opponent %+v", number, own, other)
				} else if other.Score < honest[1-seat].Score {
					t.Errorf("match %d costs the opponent its win: %+v", number, *job.Ruling)
				}
			}
			if failed < 10 {
				t.Errorf("only %d matches failed", failed)
			}
		})
	}
}

func TestAHabitOfFailuresIsTreatedAsCrashing(t *testing.T) {
	g := served(t, buggytest.Referees[0].Files())
	g.Bots = append(contest.HouseBots(g), script("dodger", buggytest.Dodger))
	admitted := testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: "1", Games: []*contest.Division{g}}, false))
	defer admitted.Close()
	got := testkit.Must(admitted.Run(t.Context(), play.Options{Executor: play.Local{Jobs: 1}})).Games[0]
	if other := testkit.Must(admitted.Run(t.Context(), play.Options{Executor: play.Local{Jobs: 3}})).Games[0]; !reflect.DeepEqual(got, other) {
		t.Errorf("one job gives %+v, and three %+v", got, other)
	}
	dodger, total := got.Standings[2], 0.0
	if dodger.Bot != "dodger" || !dodger.Disqualified() || dodger.Faults.Referee != int64(got.Failed) || *dodger.FirstFaults.Referee != got.FirstFailed[0] || !got.Rulings {
		t.Errorf("got %+v", got)
	}
	for _, row := range got.Standings {
		if total += row.Total; row.Matches != 60 || row.Failed == 0 {
			t.Errorf("got %+v, want all of 60 matches", row)
		}
	}
	if total != float64(got.Matches) {
		t.Errorf("%d matches have %v winners", got.Matches, total)
	}

	played := testkit.Must(admitted.Games[0].Replay(t.Context(), got.FirstFailed[0]))
	wantTold(t, played, "FAULT of dodger (referee)", "The blame is on dodger, which gets the least score", "an unlucky remark", "dodger: 0 (moves")

	trial := testkit.Must(check.Run(t.Context(), &loader, script("dodger", buggytest.Dodger), check.Options{Matches: 30}, g)).Games[0]
	if !trial.Disqualified || trial.Incidents[0].Kind != "referee" || !strings.Contains(trial.Incidents[0].Reason, "an unlucky remark") {
		t.Errorf("its check is %+v", trial)
	}
}

func TestARefereeThatFailsByItselfBlamesNobody(t *testing.T) {
	g := served(t, gameFiles("game.js", scriptReferee(`match.askAll("pick", [{ seen: [] }, { seen: [] }]); match.record("picks", "They pick"); throw new Error("always");`)))
	played := record(t, g.With(contest.HouseBots(g)...))
	if wantTold(t, played, "They pick", "No bot could be blamed, so all get the least score", "a: 0 (moves 1"); faultsIn(played) > 0 || played.Ruling.PlayedAgain {
		t.Errorf("the ruling is %+v, with %d faults", played.Ruling, faultsIn(played))
	}
}

// The referee is sound but for a remark that fills its room, beside a legal bid in the last round.
func TestGameCheckTriesTheLongestReplies(t *testing.T) {
	files := gameFiles("game.js", scriptReferee(`for (let round = 0; round < 9; round++) {
		const reply = match.ask(round % 2, "pick", { seen: [] });
		if (reply?.number !== 1 && reply?.number !== 2) break;
		if (round === 8 && JSON.stringify(reply.remark).length > 1000) throw new Error("too long to print");
	} return Array(match.seats).fill(0);`))
	files["game.toml"] = strings.Replace(files["game.toml"], "sure?: bool", "remark?: text(200)", 1)
	report := testkit.Must(gamecheck.Run(t.Context(), &loader, served(t, files)))
	for _, test := range report.Tests {
		if isOdd := strings.Contains(test.Name, "oddest"); isOdd != (test.Failure != nil) || isOdd && !strings.Contains(test.Problem, `\u0001`) {
			t.Errorf("got %+v", test)
		}
	}
}
