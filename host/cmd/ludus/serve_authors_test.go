//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

// ownGameContest has Prisoner's Dilemma under rules and limits that are not the defaults.
func ownGameContest(t testing.TB) string {
	return fmt.Sprintf(`name = "Autumn cup"
[games.prisoners-dilemma]
path = %q
bots = ["house:*"]
matches_per_bot = 4
rules = { turns = 12, noise = 0.125 }
limits = { fuel_per_move = 7_000_000, max_fault_rate = 0.25, fuel_factor = { javascript = 12.5 } }
`, testkit.Path(t, "examples/prisoners-dilemma"))
}

func TestTheSiteGivesAStrangerAllThatTheyNeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := inProcess(t, ownGameContest(t)+"[games.weakest-link]\nrules = { tie = 'remove-smarter' }\nlimits = { fuel_per_match = 123_456_789 }\n")
		testkit.Must(0, os.Mkdir(s.Path("dist"), 0o777))
		s.WriteFile("dist/ludus-v1.2.0-darwin-arm64.tar.gz", []byte("an archive"))
		s.WriteFile("dist/tokens.txt", []byte("private"))
		wantWords(t, s.Ludus(2, servertest.ServeArgs("--downloads", "nowhere")...), "must be a folder")
		s.Start("--downloads", "dist", "--contact", "<b>Ada</b>, ada@example.org")
		get := func(path string) string { return s.Expect(http.StatusOK, "GET", path, "").Body }

		wantWords(t, get("/"), `href="/start"`, `href="/editor"`, `href="/manual"`, `&lt;b&gt;Ada&lt;/b&gt;, <a href="mailto:ada@example.org">`)
		start := get("/start")
		wantWords(t, start, "7,000,000", "JavaScript gets 12.5 times", ">25%<", "macOS, Apple silicon", "--server "+s.URL)
		wantWords(t, start, "a compiled bot has 7 ms by its own clock", "a JavaScript bot has 88 ms by its own clock, which is about 67 µs of Node.js", "a bank of <b>10</b>")
		wantWords(t, start, "becomes public with its results")
		wantWords(t, s.Do("GET", "/account", "", "Cookie", s.SignIn(s.AddEntrant("newcomer")).Cookie).Body, `href="/games/weakest-link/editor">Write your first bot`)
		starters := 0
		for _, link := range regexp.MustCompile(`href="(/[^"#]*)#?([^"]*)"`).FindAllStringSubmatch(start, -1) {
			answer := s.Do("GET", link[1], "")
			if answer.Status >= 400 || link[2] != "" && !strings.Contains(answer.Body, `id="`+link[2]+`"`) {
				t.Errorf("the link %s is dead: status %d", link[0], answer.Status)
			}
			if strings.Contains(link[1], "/starters/") {
				files := testkit.Must(pack.Unzip([]byte(answer.Body)))
				wantWords(t, string(files["README.md"])+string(files["contest.toml"]), "--contest contest.toml", "--server "+s.URL, "fuel_per_move")
				starters++
			}
		}
		if starters != 2*7 { // this server has no Python
			t.Errorf("there are %d starters", starters)
		}
		s.Expect(http.StatusNotFound, "GET", "/games/weakest-link/starters/python", "")
		s.Expect(http.StatusNotFound, "GET", "/downloads/tokens.txt", "")
		s.Expect(http.StatusNotFound, "GET", "/downloads/..%2Fcontest.toml", "")
		if get("/downloads/ludus-v1.2.0-darwin-arm64.tar.gz") != "an archive" || get("/downloads/ludus") != string(testkit.Must(os.ReadFile(testkit.Must(exec.LookPath("ludus"))))) {
			t.Error("a download is not the file that it names")
		}

		wantWords(t, s.Ludus(2, "new", "--server", s.URL, "--lang", "javascript", "fox"), "--game", "prisoners-dilemma")
		wantWords(t, s.Ludus(1, "new", "--server", s.URL, "--lang", "python", "--game", "weakest-link", "fox"), "takes no bots in Python")
		// A project may bear its game's name.
		for dir, game := range map[string]string{"prisoners-dilemma": "prisoners-dilemma", "fox": "weakest-link"} {
			s.Ludus(0, "new", "--server", s.URL, "--lang", "javascript", "--game", game, dir)
			s.Ludus(0, "build", dir)
			bot := dir + "/" + dir + ".zip"
			local := s.Ludus(0, "check", "--game", game, "--contest", dir+"/contest.toml", bot)
			receipt := testkit.Must(servertest.Upload(t.Context(), s.Client(s.AddEntrant(dir)), game, testkit.Must(os.ReadFile(s.Path(bot)))))
			if local = strings.Replace(local, ": "+dir+",", ": the file,", 1); local != receipt.Explanation { // it was sent without its name
				t.Errorf("the local check says\n%s\nand the server's\n%s", local, receipt.Explanation)
			}
		}

		// The contest file holds a check to the contest's very runtime.
		settings := string(testkit.Must(os.ReadFile(s.Path("fox/contest.toml"))))
		s.WriteFile("fox/contest.toml", []byte(regexp.MustCompile(`javascript = "\w+"`).ReplaceAllString(settings, `javascript = "`+strings.Repeat("0", 64)+`"`)))
		wantWords(t, s.Ludus(1, "check", "--game", "weakest-link", "--contest", "fox/contest.toml", "fox/fox.zip"), "ludus runtime install javascript --server")
	})
}
