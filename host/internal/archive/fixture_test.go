package archive

import (
	"bytes"
	"os"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// The fixture is what the first release wrote, and every later one must open.
// A new format gets a folder beside it.
const (
	fixtureFinished   = "testdata/format-1/finished"
	fixtureUnfinished = "testdata/format-1/unfinished"
	fixtureBlocks     = 27
	fixtureSaved      = 22
)

func fixtureReplay(game string) string { return "testdata/format-1/" + game + ".json" }

// replayJSON leaves out the reasons for faults, whose wording may change.
func replayJSON(t *testing.T, f *ResultFolder, d *contest.Division) []byte {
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
	if err := verify(t, fixtureFinished); err != nil {
		t.Fatal(err)
	}
	f := testkit.Must(Open(builtin.Games(), fixtureFinished))
	for _, d := range f.Contest.Games {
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
