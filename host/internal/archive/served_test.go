package archive

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"ludus/host/internal/testkit"
)

func TestOnlyTheServerWritesItsFinals(t *testing.T) {
	data := t.TempDir()
	check(os.WriteFile(filepath.Join(data, DatabaseFile), nil, 0o600))
	check(os.Mkdir(filepath.Join(data, "final"), 0o777))
	paths := []string{"final", "final-12", "final/bots", "other/../final/"}
	if os.Symlink("final", filepath.Join(data, "link")) == nil {
		paths = append(paths, "link")
	}
	for _, path := range paths {
		_, err := write(t, Output{Dir: data + "/" + path, Force: true}, smallContest(), 0)
		wantError(t, err, "only its server writes")
	}
	if found := contents(filepath.Join(data, "final")); len(found) > 0 {
		t.Errorf("a refused run wrote %d files", len(found))
	}
	if isServersFinal(filepath.Join(data, "finalists")) || isServersFinal(filepath.Join(t.TempDir(), "final")) {
		t.Error("a folder of the user's own is refused")
	}
}

func TestARemovalCostsOnlyItsGame(t *testing.T) {
	without := smallContest()
	without.Games[0].Bots = without.Games[0].Bots[1:]
	calm := t.TempDir()
	whole := testkit.Must(write(t, Output{Dir: calm}, without, 0))

	const ofSecondGame = 2
	dir := interrupted(t, 20+ofSecondGame)
	if played := testkit.Must(write(t, Output{Dir: dir, Resume: true, Force: true, Served: true}, without, 0)); played != whole-ofSecondGame {
		t.Errorf("played %d blocks of %d, with %d saved", played, whole, ofSecondGame)
	}
	if !maps.Equal(contents(dir), contents(calm)) {
		t.Error("the folder differs from that of a run without the bot")
	}
}
