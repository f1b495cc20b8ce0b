package archive

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// The fixture is what the first release wrote, and every later one must open.
// Once released it is never written again: a new format gets a folder beside it.
var writeFixture = flag.Bool("write-fixture", false, "write testdata/format-1 again; only before the first release")

const (
	fixtureFinished   = "testdata/format-1/finished"
	fixtureUnfinished = "testdata/format-1/unfinished"
	fixtureBlocks     = 27
	fixtureSaved      = 22
)

func fixtureReplay(game string) string { return "testdata/format-1/" + game + ".json" }

func createFixture(t *testing.T) {
	c := smallContest()
	c.Divisions[0].Bots = append(c.Divisions[0].Bots, testkit.Must(contest.ReadBot("weakest-link", "../play/testdata/chatty.wasm")))
	check(c.Divisions[1].SetRules([]string{"max_iterations=3", "fatigue=0.25"}))
	balloon := contest.NewDivision(testkit.Must(builtin.Find("water-balloon")))
	balloon.MatchesPerBot = 9
	check(balloon.SetRules([]string{"steps=40"}))
	for _, name := range []string{"chaser", "lobber", "spiker"} {
		balloon.Bots = append(balloon.Bots, testkit.Must(contest.HouseBot("water-balloon", name)))
	}
	c.Divisions = append(c.Divisions, balloon)

	check(os.RemoveAll("testdata/format-1"))
	testkit.Must(write(t, Output{Dir: fixtureFinished}, c, 0))
	check(os.Remove(filepath.Join(fixtureFinished, ReportFile))) // nothing reads it
	_, err := write(t, Output{Dir: fixtureUnfinished}, c, fixtureSaved)
	wantError(t, err, "canceled")
	check(os.RemoveAll(filepath.Join(fixtureUnfinished, botsDir))) // resuming writes them again
	f := testkit.Must(Open(fixtureFinished))
	for _, d := range f.Contest.Divisions {
		check(os.WriteFile(fixtureReplay(d.Name()), replayJSON(t, f, d), 0o666))
	}
}

// replayJSON leaves out the reasons for faults, whose wording may change.
func replayJSON(t *testing.T, f *Folder, d *contest.Division) []byte {
	recorded := testkit.Must(loader.Replay(t.Context(), d, f.Contest.Seed, 1))
	for _, event := range recorded.Events {
		for _, move := range event.Moves {
			if move.Fault != nil {
				move.Fault.Reason, move.Fault.Stack = "", nil
			}
		}
	}
	var out bytes.Buffer
	check(recorded.WriteJSON(&out))
	return out.Bytes()
}

func TestFormat1StillOpens(t *testing.T) {
	if *writeFixture {
		createFixture(t)
	}
	if err := verify(t, fixtureFinished); err != nil {
		t.Fatal(err)
	}
	f := testkit.Must(Open(fixtureFinished))
	for _, d := range f.Contest.Divisions {
		if !bytes.Equal(replayJSON(t, f, d), testkit.Must(os.ReadFile(fixtureReplay(d.Name())))) {
			t.Errorf("the replay of %s has changed", d.Name())
		}
	}

	resumed := copyOf(t, fixtureUnfinished)
	if played := testkit.Must(write(t, Output{Dir: resumed, Resume: true}, f.Contest, 0)); played != fixtureBlocks-fixtureSaved {
		t.Errorf("resuming played %d blocks", played)
	}
	if got, want := contents(resumed)[ResultsFile], contents(fixtureFinished)[ResultsFile]; got != want {
		t.Error("the resumed checkpoint gives other results")
	}
}
