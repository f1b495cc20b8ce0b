package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/archive"
	"ludus/host/internal/blob"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/releasetest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

func readJSON[T any](t *testing.T, path string) (value T) {
	if err := json.Unmarshal(testkit.Must(os.ReadFile(path)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAReleasesResultFolderVerifiesAndReplays(t *testing.T) {
	t.Parallel()
	releasetest.All(t, func(t *testing.T, release releasetest.Release) {
		dir := release.Copy(t, "results", t.TempDir())
		wantWords(t, ludus(t, 0, "verify", dir), "is verified")
		for _, g := range testkit.Must(archive.Open(builtin.Games(), dir)).Results.Games {
			release.Keeps(t, "replays/"+g.Game+".json", ludus(t, 0, "replay", dir, "--game", g.Game, "--match", "1", "--json"))
		}
	})
}

func TestAReleasesInterruptedRunResumesToItsBytes(t *testing.T) {
	t.Parallel()
	release := releasetest.Seasons
	dir := release.Copy(t, "results", t.TempDir()) // for the bots, games and runtimes, which a run saves first
	testkit.Must(0, os.Remove(filepath.Join(dir, archive.ResultsFile)))
	testkit.Must(0, os.Remove(filepath.Join(dir, archive.ContestFile)))
	saved := release.Read(t, "checkpoint")
	testkit.Must(0, os.WriteFile(filepath.Join(dir, "checkpoint"), saved, 0o666))
	testkit.Must(0, os.Link(filepath.Join(dir, "checkpoint"), filepath.Join(dir, "kept")))

	ludus(t, 0, "run", release.Path(t, "cup.toml"), "--skip-refused", "--out", dir, "--resume")
	for _, name := range []string{archive.ResultsFile, archive.ContestFile} {
		if got := testkit.Must(os.ReadFile(filepath.Join(dir, name))); !bytes.Equal(got, release.Read(t, "results/"+name)) {
			t.Errorf("%s differs from that of the release's unbroken run:\n%s", name, got)
		}
	}
	added, grew := bytes.CutPrefix(testkit.Must(os.ReadFile(filepath.Join(dir, "kept"))), saved)
	if !grew || !bytes.Contains(added, []byte(`"game":"deck"`)) || bytes.Contains(added, []byte(`"game":"weakest-link"`)) {
		t.Errorf("the run did not go on from the saved blocks, and saved\n%.2000s", added)
	}
}

func TestPriceTable1GivesTheFirstReleasesHouseContest(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "contest.toml")
	testkit.Must(0, os.WriteFile(path, append([]byte("prices = 1\n"), releasetest.First.Read(t, "house.toml")...), 0o666))
	if got := blob.Hash([]byte(ludus(t, 0, "run", path, "--json"))); got != "73930088df9998244ab27607b150684cceffc1e94b38936190ce72611a25fabf" {
		t.Errorf("results.json has the SHA-256 %s", got)
	}
}

func TestTheStoredHouseContestGivesItsReleasesBytes(t *testing.T) {
	t.Parallel()
	release, loader := releasetest.Seasons, &play.Loader{Games: builtin.Games()}
	defer loader.Close()
	admitted := testkit.Must(loader.Admit(t.Context(), testkit.Must(archive.Open(loader.Games, release.Path(t, "house"))).Contest, false))
	defer admitted.Close()
	if got := testkit.Must(testkit.Must(admitted.Run(t.Context(), play.Options{})).Encode()); !bytes.Equal(got, release.Read(t, "house/results.json")) {
		t.Errorf("results.json differs from the release's:\n%s", got)
	}
}

func TestAReleasesFinalVerifies(t *testing.T) {
	t.Parallel()
	releasetest.All(t, func(t *testing.T, release releasetest.Release) {
		commitment := release.Secrets(t).Commitment
		wantWords(t, ludus(t, 0, "verify", release.Copy(t, "final", t.TempDir()), "--commitment", commitment), "commitment "+commitment+" holds")
	})
}

func TestAReleasesScriptsPlayOnTodaysRuntimes(t *testing.T) {
	t.Parallel()
	for script, game := range map[string]string{
		"fox": "weakest-link", "water-balloon-javascript": "water-balloon", "gladiators-javascript": "gladiators",
		"grudge-py": "weakest-link", "water-balloon-python": "water-balloon", "gladiators-python": "gladiators",
	} {
		t.Run(script, func(t *testing.T) {
			if game != servertest.Game {
				testkit.OnlyInCI(t)
			}
			if strings.Contains(script, "-py") {
				scripttest.Runtime(t, pack.Python)
			}
			if told := ludus(t, 0, "play", "--game", game, "--json", releasetest.Seasons.Path(t, "entries/"+script+".zip")); strings.Contains(told, `"fault"`) {
				t.Errorf("it made a fault:\n%.1000s", told[strings.Index(told, `"fault"`):])
			}
		})
	}
}

func TestAReleasesStrategiesBuildAndPlay(t *testing.T) {
	t.Parallel()
	strategies := testkit.Must(filepath.Glob("testdata/releases/*/starters/*/*"))
	if len(strategies) == 0 {
		t.Fatal("no release has starters")
	}
	for _, path := range strategies {
		language, game := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		t.Run(filepath.ToSlash(path)[len("testdata/releases/"):], func(t *testing.T) {
			if game != servertest.Game {
				testkit.OnlyInCI(t)
			}
			source := testkit.Must(os.ReadFile(path))
			a := newAuthor(t)
			a.write("fox.wasm", sdktest.Bot(t, language, string(source)))
			a.run("ludus", "check", "--strict", "--game", game, "--matches", "1", "fox.wasm")
		})
	}
}
