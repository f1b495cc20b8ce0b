package plugin_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
)

// loader is shared, so that each runtime is compiled once.
var loader = play.Loader{Runtimes: scripttest.Store}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func gameFiles(refereeFile, referee string) map[string]string {
	return map[string]string{
		"game.toml": `name = "pick"
title = "Pick"
version = 1
seats = [2, 3]
scores = [0, 10]
[rules.mood]
default = "calm"
choices = ["wild", "calm"]

[messages.pick]
ask = ["seen: u8[..8]"]
reply = ["number: u8", "sure?: bool"]
`,
		refereeFile: referee,
		"bots/a.js": "while (readline() !== null) console.log(1);\n",
		"bots/b.js": "while (readline() !== null) console.log(2);\n",
	}
}

// scriptReferee has its body on line 3.
func scriptReferee(body string) string {
	return "import { game } from \"ludus\";\nconst write = console.log; game((match) => {\n" + body + "\n});\n"
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, refereeFile, referee string, others ...contest.Bot) *contest.Division {
	g := testkit.Must(plugin.Read(folderOf(t, gameFiles(refereeFile, referee))))
	return contest.NewDivision(g).With(append(contest.HouseBots(g), others...)...)
}

func record(t *testing.T, g *contest.Division) *replay.Replay {
	t.Helper()
	played, err := loader.Record(t.Context(), g, "1", 0, g.Bots)
	if err != nil {
		t.Fatal(err)
	}
	return played
}

func faultsIn(played *replay.Replay) (faults int) {
	for _, event := range played.Events {
		for _, move := range event.Moves {
			if move.Fault != nil {
				faults++
			}
		}
	}
	return faults
}

func wantTold(t *testing.T, played *replay.Replay, parts ...string) {
	t.Helper()
	var told strings.Builder
	testkit.Must(0, played.Tell(&told))
	for _, part := range parts {
		if !strings.Contains(told.String(), part) {
			t.Errorf("want %q in:\n%s", part, &told)
		}
	}
}

func script(name, source string) contest.Bot {
	return contest.NewBot(name, botfile.Canonical("bot.js", []byte(source)))
}

func TestAGameHasOneHashHoweverItIsSaved(t *testing.T) {
	files := gameFiles("game.js", scriptReferee("return [0, 0];"))
	files["rules.md"], files["files/deck.txt"], files["helper.js"] = "# Pick\n", "a\r\n", "export {};\n"
	want := testkit.Must(plugin.Read(folderOf(t, files)))
	if got := strings.Join(want.Names, " "); got != "bots/a.js bots/b.js files/deck.txt game.js game.toml helper.js rules.md" {
		t.Fatalf("the game holds %s", got)
	}

	var zipped bytes.Buffer
	writer := zip.NewWriter(&zipped)
	for name, content := range files {
		if !strings.HasPrefix(name, "files/") {
			files[name] = "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")
		}
	}
	files[".git/config"], files["data/ludus.db"], files["entries/fox.js"], files["bots/c.c"] = "", "", "", ""
	for name, content := range files {
		testkit.Must(testkit.Must(writer.Create(`my game\` + name)).Write([]byte(content)))
	}
	writer.Close()
	for _, path := range []string{folderOf(t, files), filepath.Join(folderOf(t, map[string]string{"g.zip": zipped.String()}), "g.zip")} {
		if got := testkit.Must(plugin.Read(path)); got.Info().SHA256 != want.Info().SHA256 {
			t.Errorf("%s has another hash, and holds %s", path, got.Names)
		}
	}
	if got := testkit.Must(plugin.Open(testkit.Must(want.File.Read()))); got.Info().SHA256 != want.Info().SHA256 {
		t.Error("the game's own zip has another hash")
	}
}

func TestOnlyRepliesThatFitReachTheReferee(t *testing.T) {
	g := load(t, "game.js", scriptReferee(`
		const replies = match.askAll("pick", Array(match.seats).fill({ seen: [] }));
		match.record("picks", JSON.stringify(replies));
		for (const seat of [1, 1, 2]) match.illegal(seat, "too \x1b high");
		return [1, 2, 3];`), script("c", `while (readline() !== null) console.log('{"number": 1, "sure": 7}');`))
	played := record(t, g)
	wantTold(t, played, `[{"number":1,"sure":false},{"number":2,"sure":false},null]`, `FAULT of b (illegal): too \x1b high`, "FAULT of c (illegal): the reply's sure", "c: 3 (moves 1")
	result := testkit.Must(testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: "1", Games: []*contest.Division{g}}, false)).Run(t.Context(), play.Options{}))
	for _, s := range result.Games[0].Standings {
		if want := map[bool]int{true: s.Matches, false: s.Matches * 2 / 3}[s.Bot == "c"]; s.Faults.Illegal != int64(want) {
			t.Errorf("%s has %d illegal moves in %d matches, want %d", s.Bot, s.Faults.Illegal, s.Matches, want)
		}
	}
}

func TestARefereeStartsAfreshAndCannotTellThatItIsRecorded(t *testing.T) {
	g := load(t, "game.js", `import { fuel, game } from "ludus";
		let matches = 0;
		game((match) => {
			console.log("a line");
			match.record("event", "some text", { grid: ["01", "10"] });
			match.ask(0, "pick", { seen: [] });
			return [matches++ + match.dice("a", 9) * Math.random(), (fuel() + Date.now()) % 10];
		});`)
	g.MatchesPerBot = 10
	loaded := testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: "1", Games: []*contest.Division{g}}, false)).Games[0]
	job, seating, distinct := loaded.NewJob(t.Context()), loaded.Schedule.NewSeating(), map[float64]bool{}
	defer job.Close()
	for number := range loaded.Matches() {
		outcomes, recorded := testkit.Must(job.PlayMatch(number, seating.Lineup(number), match.Watch{})), testkit.Must(loaded.Replay(t.Context(), number))
		if distinct[outcomes[0].Score] = true; outcomes[0].Score != recorded.Seats[0].Score || outcomes[1].Score != recorded.Seats[1].Score {
			t.Errorf("match %d gives %+v, and %+v when it is recorded alone", number, outcomes, recorded.Seats)
		}
	}
	if len(distinct) < 5 {
		t.Errorf("the dice gave only %v", distinct)
	}
}

// The referee fails whenever c sits in seat 0, and otherwise pays each bot what it picks.
func TestFailedMatchesStopAContestAndFormat1LeavesThemOut(t *testing.T) {
	g := load(t, "game.js", scriptReferee(`
		const picks = match.askAll("pick", Array(match.seats).fill({ seen: [] })).map((reply) => reply.number);
		if (picks[0] === 7) throw new Error("seven");
		return picks;`), script("c", `while (readline() !== null) console.log(7);`))
	g.MatchesPerBot = 12
	run := func(jobs int) (*results.Results, error) {
		admitted := testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: "1", Games: []*contest.Division{g}}, false))
		return admitted.Run(t.Context(), play.Options{Executor: play.Local{Jobs: jobs}})
	}
	_, err := run(1)
	stopped, ok := errors.AsType[*play.FailedError](err)
	if _, other := run(4); !ok || stopped.Seated[0] != "c" || fmt.Sprint(other) != err.Error() {
		t.Fatalf("one job gives %v, and four %v", err, other)
	}

	g.SurvivesFailures, g.Format, g.Limits.FuelBank = true, results.FirstFormat, 0
	got := testkit.Must(run(1)).Games[0]
	if got.Failed != 4 || len(got.FirstFailed) != 4 || got.FirstFailed[0] != stopped.Match || !reflect.DeepEqual(got, testkit.Must(run(4)).Games[0]) {
		t.Errorf("got %+v", got)
	}
	for i, s := range got.Standings {
		if want := []float64{7, 2, 1}[i]; s.Mean != want || s.Matches != 8 || s.Failed != 4 || s.Faults.Total() > 0 {
			t.Errorf("got %+v, want the mean %v", s, want)
		}
	}
}
