package archive

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
)

func contents(dir string) map[string]string {
	files := map[string]string{}
	check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(testkit.Must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}

func TestResumingGivesTheSameFolder(t *testing.T) {
	want := contents(finished(t))
	for name, c := range map[string]struct {
		saved, lost int
		damage      func([]byte) []byte
	}{
		"in the first game":       {saved: 7},
		"in the second game":      {saved: 22},
		"torn last record":        {7, 1, func(b []byte) []byte { return b[:len(b)-40] }},
		"zeros after a power cut": {7, 0, func(b []byte) []byte { return append(b, make([]byte, 4096)...) }},
		"damaged record":          {7, 1, func(b []byte) []byte { return bytes.Replace(b, []byte(`"moves":`), []byte(`"moves":1`), 1) }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := interrupted(t, c.saved)
			if files.Exists(filepath.Join(dir, ResultsFile)) {
				t.Error("an unfinished run has results")
			}
			if path := filepath.Join(dir, checkpointFile); c.damage != nil {
				check(os.WriteFile(path, c.damage(testkit.Must(os.ReadFile(path))), 0o666))
			}
			// A second interruption shows that records written after the damage count.
			resume := Output{Dir: dir, Resume: true}
			first, _ := write(t, resume, smallContest(), 1)
			if played := first + testkit.Must(write(t, resume, smallContest(), 0)); played != smallBlocks-c.saved+c.lost {
				t.Errorf("played %d blocks after saving %d", played, c.saved)
			}
			if !maps.Equal(contents(dir), want) {
				t.Error("the folder differs from an unbroken run's")
			}
		})
	}
}

func TestResumingNothingOrEverything(t *testing.T) {
	resume := Output{Dir: t.TempDir(), Resume: true}
	for _, want := range []int{smallBlocks, 0} {
		if played := testkit.Must(write(t, resume, smallContest(), 0)); played != want {
			t.Errorf("played %d blocks, want %d", played, want)
		}
	}
}

func TestAChangedContestIsRefusedByName(t *testing.T) {
	unfinished, complete := interrupted(t, 3), finished(t)
	before := []map[string]string{contents(unfinished), contents(complete)}
	for want, change := range map[string]func(*contest.Contest, *contest.Division){
		`the seed is "1"`:        func(c *contest.Contest, _ *contest.Division) { c.Seed = "2" },
		"the list of games":      func(c *contest.Contest, _ *contest.Division) { c.Games = c.Games[:1] },
		"matches_per_bot is 180": func(_ *contest.Contest, d *contest.Division) { d.MatchesPerBot = 900 },
		"limit fuel_per_move":    func(_ *contest.Contest, d *contest.Division) { d.Limits.FuelPerMove++ },
		"weakest-link: rule tie": func(_ *contest.Contest, d *contest.Division) {
			check(contestfile.SetRules(d, []string{"tie=remove-smarter"}))
		},
		`bot "sniper" is module`: func(_ *contest.Contest, d *contest.Division) {
			d.Bots[0] = contest.NewBot("sniper", contesttest.File(d.Bots[1]))
		},
		`bot "newcomer" is absent`: func(_ *contest.Contest, d *contest.Division) { d.Bots[0].Name = "newcomer" },
	} {
		c := smallContest()
		change(c, c.Games[0])
		for _, o := range []Output{{Dir: unfinished}, {Dir: unfinished, Resume: true}, {Dir: complete}, {Dir: complete, Resume: true}} {
			_, err := write(t, o, c, 0)
			wantError(t, err, want, "different contest", "--force")
		}
	}
	_, err := write(t, Output{Dir: unfinished}, smallContest(), 0)
	wantError(t, err, "unfinished run of this contest", "--resume")
	if !maps.Equal(contents(unfinished), before[0]) || !maps.Equal(contents(complete), before[1]) {
		t.Error("a refused run changed its folder")
	}
}

func TestACheckpointOfAnotherVersionIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"prices":2`, `"prices":7`, "the price table is 7 in the saved run"},
		{`"version":1`, `"version":7`, "weakest-link: the version is 7"},
		{`"format":1`, `"format":7`, "format 7, which this version of ludus does not know"},
		{`{`, `?`, "first line is damaged"},
	} {
		dir := interrupted(t, 3)
		edit(dir, checkpointFile, c.old, c.new)
		_, err := write(t, Output{Dir: dir, Resume: true}, smallContest(), 0)
		wantError(t, err, c.want)
	}
}

func TestForceKeepsTheOldResultsUntilTheNewAreComplete(t *testing.T) {
	other := smallContest()
	other.Games = other.Games[:1]
	fresh, dir := t.TempDir(), finished(t)
	testkit.Must(write(t, Output{Dir: fresh}, other, 0))

	_, err := write(t, Output{Dir: dir, Force: true}, other, 5)
	wantError(t, err, "canceled")
	check(verify(t, dir))
	if games := len(testkit.Must(Open(builtin.Games(), dir)).Results.Games); games != 2 {
		t.Errorf("the folder has %d games", games)
	}
	testkit.Must(write(t, Output{Dir: dir, Resume: true}, other, 0))
	if !maps.Equal(contents(dir), contents(fresh)) {
		t.Error("something is left of the old contest")
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	check(os.Mkdir(filepath.Join(dir, botsDir), 0o777))
	for _, name := range []string{ReportFile, "bots/fox.wasm"} {
		check(os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
	}
	_, err := write(t, Output{Dir: dir}, smallContest(), 0)
	wantError(t, err, "report.html exists")
	testkit.Must(write(t, Output{Dir: dir, Force: true}, smallContest(), 0))
	testkit.Must(write(t, Output{Dir: dir}, smallContest(), 0)) // the same contest needs no force
	if contents(dir)["bots/fox.wasm"] != "mine" {
		t.Error("the owner's bot is gone")
	}
}

func TestAnUnwritableFolderIsFoundBeforeAnyMatch(t *testing.T) {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, botsDir), nil, 0o666))
	for _, dir := range []string{dir, filepath.Join(dir, botsDir, "under a file")} {
		played, err := write(t, Output{Dir: dir}, smallContest(), 0)
		if wantError(t, err, "cannot write results to "+dir); played > 0 {
			t.Errorf("played %d blocks", played)
		}
	}
}

func TestTwoRunsNeverShareAFolder(t *testing.T) {
	dir, tried := interrupted(t, 3), false
	admitted := testkit.Must(loader.Admit(t.Context(), smallContest(), true))
	testkit.Must(Output{Dir: dir, Resume: true}.Run(t.Context(), admitted, play.Options{Progress: func(play.Progress) {
		for _, second := range []Output{{Dir: dir}, {Dir: dir, Resume: true}, {Dir: dir, Force: true}} {
			_, err := write(t, second, smallContest(), 0)
			wantError(t, err, "another run is writing to "+dir)
			tried = true
		}
	}}))
	if !tried || !maps.Equal(contents(dir), contents(finished(t))) {
		t.Error("the folder differs from an undisturbed run's")
	}
}

func TestAFolderThatIsEmptiedGetsNoResults(t *testing.T) {
	dir := t.TempDir()
	admitted := testkit.Must(loader.Admit(t.Context(), smallContest(), true))
	_, err := Output{Dir: dir}.Run(t.Context(), admitted, play.Options{Progress: func(play.Progress) { os.Remove(filepath.Join(dir, checkpointFile)) }})
	wantError(t, err, "moved or emptied")
}

func TestARunThatSavedNothingIsInNobodysWay(t *testing.T) {
	dir := t.TempDir()
	admitted := testkit.Must(loader.Admit(t.Context(), smallContest(), true))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Output{Dir: dir}.Run(ctx, admitted, play.Options{})
	wantError(t, err, "canceled")
	testkit.Must(write(t, Output{Dir: dir}, smallContest(), 0))
}
