package main

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/testkit/servertest"
)

// Each folder under testdata/releases was written by the program of the commit that
// names it, and is never changed. Its README says what a new release adds.
func forEachRelease(t *testing.T, test func(t *testing.T, s *servertest.Server)) {
	folders := testkit.Must(filepath.Glob("testdata/releases/*/results"))
	if len(folders) == 0 {
		t.Fatal("no release has fixtures")
	}
	for _, folder := range folders {
		release := filepath.Dir(folder)
		t.Run(filepath.Base(release), func(t *testing.T) {
			s := servertest.New(t, "")
			os.Remove(s.Path("contest.toml"))
			if err := os.CopyFS(s.Dir, os.DirFS(release)); err != nil {
				t.Fatal(err)
			}
			test(t, s)
		})
	}
}

type releaseSecrets struct{ Commitment, Alice, Organiser string }

func readJSON[T any](t *testing.T, path string) (value T) {
	if err := json.Unmarshal(testkit.Must(os.ReadFile(path)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// keeps fails the test unless today's JSON has all that a release's had. Fields
// may be added, and the words that explain a fault may change.
func keeps(t *testing.T, place string, released, today any) {
	t.Helper()
	switch released := released.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for key, value := range released {
			if key != "reason" && key != "stack" {
				keeps(t, place+"."+key, value, fields[key])
			}
		}
		return
	case []any:
		if items, _ := today.([]any); len(items) == len(released) {
			for i, item := range released {
				keeps(t, place+"."+strconv.Itoa(i), item, items[i])
			}
			return
		}
	}
	if !reflect.DeepEqual(released, today) {
		t.Errorf("%s was %v, and is %v", place, released, today)
	}
}

func TestAReleasesResultFolderVerifiesAndReplays(t *testing.T) {
	forEachRelease(t, func(t *testing.T, s *servertest.Server) {
		wantWords(t, s.Ludus(0, "verify", "results"), "is verified")
		for _, game := range []string{"weakest-link", "water-balloon", "gladiators"} {
			today := s.WriteFile("today.json", []byte(s.Ludus(0, "replay", "results", "--game", game, "--match", "1", "--json")))
			keeps(t, game, readJSON[any](t, s.Path("replays/"+game+".json")), readJSON[any](t, today))
		}
	})
}

func TestPriceTable1GivesTheFirstReleasesHouseContest(t *testing.T) {
	a := newAuthor(t)
	a.write("contest.toml", append([]byte("prices = 1\n"), testkit.Must(os.ReadFile("testdata/releases/8e9b3aa/house.toml"))...))
	if got := blob.Hash(a.run("ludus", "run", "--json")); got != "73930088df9998244ab27607b150684cceffc1e94b38936190ce72611a25fabf" {
		t.Errorf("results.json has the SHA-256 %s", got)
	}
}

func TestAReleasesFinalVerifies(t *testing.T) {
	forEachRelease(t, func(t *testing.T, s *servertest.Server) {
		commitment := readJSON[releaseSecrets](t, s.Path("secrets.json")).Commitment
		wantWords(t, s.Ludus(0, "verify", "final", "--commitment", commitment), "commitment "+commitment+" holds")
	})
}

func TestAReleasesOpenContestIsServedToTheSameFinal(t *testing.T) {
	forEachRelease(t, func(t *testing.T, s *servertest.Server) {
		secrets := readJSON[releaseSecrets](t, s.Path("secrets.json"))
		if s.Start().Commitment != secrets.Commitment {
			t.Errorf("the commitment is %s", s.Commitment)
		}
		for file, path := range map[string]string{
			"alice.json": "/me", "standings.json": "/games/weakest-link/standings", "final/terms.json": "/terms",
		} {
			keeps(t, path, readJSON[any](t, s.Path(file)), servertest.Get[any](s, secrets.Alice, path))
		}
		keeps(t, "a live match", readJSON[any](t, s.Path("replays/live.json")), servertest.Get[any](s, "", "/games/weakest-link/matches/0"))

		s.Expect(http.StatusNoContent, "POST", "/api/v1/close", "", servertest.Bearer(secrets.Organiser)...)
		s.AwaitFinal()
		if got, want := s.Do("GET", "/final/results.json", "").Body, testkit.Must(os.ReadFile(s.Path("final/results.json"))); got != string(want) {
			t.Errorf("the final differs from the one that the release played:\n%s", got)
		}
	})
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
