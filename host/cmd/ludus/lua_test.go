//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

const addingALanguage = "docs/scripts.md#adding-a-language"

// exampleIn returns the first example of a kind in the manual's section on adding a language.
func exampleIn(t *testing.T, kind string) string {
	return regexp.MustCompile("(?s)```" + kind + "\n(.*?)```").FindStringSubmatch(testkit.Page(t, addingALanguage))[1]
}

func TestAddingLuaAsTheManualSays(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, "limits.fuel_factor.lua = 7.5\ngames.weakest-link = { bots = ['house:spy', 'entries/**'], matches_per_bot = 27 }")
	fox := exampleIn(t, "lua")
	s.WriteFile("fox.lua", []byte(fox))
	wantWords(t, s.Ludus(1, "check", "fox.lua"), "no runtime for that language", "ludus runtime add")
	wantWords(t, s.Ludus(1, "run"), `unknown key "limits.fuel_factor.lua"`)
	var said string
	for command := range strings.Lines(exampleIn(t, "sh")) {
		if words := strings.Fields(command); words[0] == "scripts/build-lua" {
			scripttest.BuildLua(t, s.Path(words[1]))
		} else {
			said += s.Ludus(0, words[1:]...)
		}
	}
	wantWords(t, said, "no faults", "the fuel_factor of lua")
	wantWords(t, string(testkit.Must(os.ReadFile(s.Path("lua/runtime.toml")))), exampleIn(t, "toml"))

	// One bot however it is saved or packed, with the contest's factor.
	s.WriteFile("entries/fox.lua", []byte(fox))
	s.WriteFile("entries/windows.LUA", []byte("\ufeff"+strings.ReplaceAll(fox, "\n", "\r\n")))
	s.WriteFile("entries/built/bot.lua", []byte(fox))
	s.Ludus(0, "build", "entries/built")
	testkit.Must(0, os.Remove(s.Path("entries/built/bot.lua")))
	results := s.Ludus(0, "run", "--out", "results", "--json")
	wantWords(t, results, `"lua": 7.5`, `"bot": "windows"`, `"bot": "built"`, `"language": "lua"`)
	if bots := testkit.Must(filepath.Glob(s.Path("results/bots/*.zip"))); len(bots) != 1 || regexp.MustCompile(`"(trap|fuel|illegal)": [1-9]`).MatchString(results) {
		t.Errorf("the folder has %v, and the results are %s", bots, results)
	}
	s.Ludus(0, "runtime", "remove", "lua")
	s.Ludus(0, "verify", "results")
	wantWords(t, s.Ludus(0, "replay", "results", "--match", "0"), "Scores:")
}

// Only the organiser has added Lua: not the worker, the entrant or the verifier.
func TestLuaTravelsFromAServedContest(t *testing.T) {
	t.Parallel()
	s, hub := servertest.New(t, servertest.Contest(18)), natstest.Start(t)
	s.Runtimes = t.TempDir()
	lua, fox := scripttest.AddLua(t, s.Runtimes), exampleIn(t, "lua")
	worker := startInBackground(t, t.TempDir(), []string{script.DirVariable + "=" + t.TempDir()}, "worker", "--nats", hub.URL)
	s.Start()
	s.Stop()
	s.Runtimes = "" // the data folder has it now
	s.Start("--nats", hub.URL)

	s.WriteFile("fox.lua", []byte(fox))
	s.WriteFile("token", []byte(s.AddEntrant("alice")))
	s.Ludus(0, "submit", "fox.lua", "--server", s.URL, "--token-file", "token")
	token := s.AddEntrant("bob")
	wantWords(t, s.Expect(http.StatusUnprocessableEntity, "POST", servertest.Uploads+"?file=fox.rb", "puts 1", servertest.Bearer(token)...).Body, "is a .rb file")

	const editor = "/games/weakest-link/editor/lua"
	bob := s.SignIn(token)
	wantWords(t, s.Do("GET", "/start", "").Body, "Lua 5.4.7 gets 20 times", "ludus runtime install lua --server")
	wantWords(t, s.Do("GET", "/account", "", "Cookie", bob.Cookie).Body, ",.lua")
	wantWords(t, s.Expect(http.StatusOK, "GET", editor, "", "Cookie", bob.Cookie).Body, "A Weakest Link bot", "function ludus.bot", `data-comment="--"`)
	body, headers := bob.Fields("revision", "0", "source", "\nx = = 1", "seed", "1", "opponent", "house:hero")
	wantWords(t, s.Expect(http.StatusOK, "POST", editor+"/try", body, headers...).Body, "unexpected symbol", `data-line=\"2\"`)
	body, headers = bob.Fields("revision", "0", "source", lua.Added.Starter(servertest.Game))
	s.Expect(http.StatusSeeOther, "POST", editor, body, headers...)

	s.Ludus(0, "close", "--data", "data")
	s.AwaitFinal()
	worker.awaitNote("blocks played")
	s.Ludus(0, "verify", "data/final", "--commitment", s.Commitment)
	results := string(testkit.Must(os.ReadFile(s.Path("data/final/results.json"))))
	if wantWords(t, results, `"lua": "`+lua.Hash, `"lua": 20`); strings.Count(results, `"language": "lua"`) != 2 {
		t.Errorf("two entries are in Lua:\n%s", results)
	}

	// A project's contest file names Lua, which must not trouble those who lack it.
	s.Ludus(0, "new", "--server", s.URL, "--lang", string(pack.JavaScript), "owl")
	check := []string{"check", "--strict", "--contest", "owl/contest.toml", "--matches", "1", "--json"}
	s.Ludus(0, append(check, "owl/bot.js")...)
	wantWords(t, s.Ludus(1, append(check, "fox.lua")...), "ludus runtime install lua --server")
	wantWords(t, s.Ludus(0, "runtime", "install", "lua", "--server", s.URL), lua.Hash)
	wantWords(t, s.Ludus(0, append(check, "fox.lua")...), lua.Hash)
}
