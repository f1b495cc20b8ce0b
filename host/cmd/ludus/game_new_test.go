package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

// TestEveryNewGameRunsAsItIs runs the commands of each project's README.
func TestEveryNewGameRunsAsItIs(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	a := newAuthor(t)
	for _, language := range sdk.RefereeLanguageNames() {
		t.Run(language, func(t *testing.T) {
			a := author{t, t.TempDir(), a.environment}
			if language == "python" {
				scripttest.Runtime(t, pack.Python)
			}
			a.run("ludus", "game", "new", "--lang", language, "nim")
			a.dir = filepath.Join(a.dir, "nim")
			said := follow(t, a, string(testkit.Must(os.ReadFile(filepath.Join(a.dir, "README.md")))))
			if !regexp.MustCompile(`perfect.* takes \d, leaving 0`).MatchString(said["play"]) || !strings.HasSuffix(said["game"], "nim.zip\n") {
				t.Errorf("the commands said %q", said)
			}
		})
	}
}

// TestRefereeSDKsAgree gives a new project another manifest and referee, as its author would.
func TestRefereeSDKsAgree(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	shared := newAuthor(t)
	told := func(t *testing.T, name string) []byte {
		a, language := author{t, t.TempDir(), shared.environment}, testkit.Must(sdk.FindRefereeLanguage(name))
		a.run("ludus", "game", "new", "--lang", name, "probe")
		for _, file := range []string{"game.toml", language.Referee, "bots/bidder.js"} {
			a.write("probe/"+file, testkit.Must(os.ReadFile(testkit.Path(t, "host/cmd/ludus/testdata/referees/"+filepath.Base(file)))))
		}
		if !language.IsScript {
			a.run("ludus", "build", "probe")
		}
		replay := a.run("ludus", "play", "--game", "probe", "--json", "--rule", "type=9", "house:bidder", "house:bidder", "house:bidder")
		return regexp.MustCompile(`"game_sha256": ?"\w+"`).ReplaceAll(replay, nil)
	}
	want := told(t, "javascript")
	for _, part := range []string{`"number":9`, `"text":"slow"`, `"amount":null`, `\"trumps\":\"hearts\"`, `"reason":"too low"`, `"score":0.25`} {
		if !bytes.Contains(want, []byte(part)) {
			t.Errorf("the replay lacks %s:\n%s", part, want)
		}
	}
	for _, language := range []string{"go", "rust"} {
		t.Run(language, func(t *testing.T) {
			if got := told(t, language); !bytes.Equal(got, want) {
				t.Errorf("the replay is\n%s\nand in JavaScript\n%s", got, want)
			}
		})
	}
}

func TestAwkwardNamesCompileInAReferee(t *testing.T) {
	t.Parallel()
	testkit.OnlyInCI(t)
	awkward := testkit.Must(os.ReadFile(testkit.Path(t, "host/internal/sdk/generate/testdata/awkward/game.toml")))
	const rules = `
[rules]
type = { default = 1, range = [0, 2], about = "*/ \"" }
encode = { default = true }
self = { default = "a", choices = ["a", "1b"] }
`
	for name, referee := range map[string]string{
		"go":   `package main; import "ludus/game"; func main() { game.Play(nil) }`,
		"rust": `ludus::play_game!(play); fn play(_: &mut ludus::game::Match) -> Vec<f64> { vec![] }`,
	} {
		t.Run(name, func(t *testing.T) {
			a := newAuthor(t)
			a.run("ludus", "game", "new", "--lang", name, "awkward")
			a.write("awkward/game.toml", []byte(string(awkward)+rules))
			a.write("awkward/"+testkit.Must(sdk.FindRefereeLanguage(name)).Referee, []byte(referee))
			a.run("ludus", "build", "awkward")
		})
	}
}
