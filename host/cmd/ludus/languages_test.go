package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/pack"
)

func testBot(t *testing.T, name string) string {
	return testkit.Path(t, "host/cmd/ludus/testdata/bots/"+name)
}

// grudgeVotes returns all votes of some matches in which a bot sits among house bots.
func (a author) grudgeVotes(bot string) (votes string) {
	a.t.Helper()
	for seed, tie := range []string{"keep-smarter", "remove-smarter", "keep-smarter"} {
		// Five copies, so that some last to the end.
		args := []string{"play", "--game", "weakest-link", "--json", "--shuffle", "--seed", strconv.Itoa(seed), "--rule", "tie=" + tie}
		told := a.run("ludus", append(args, bot, bot, bot, bot, bot, "house:sniper", "house:spy", "house:hero", "house:random-player")...)
		var match struct {
			Events []struct{ Data struct{ Votes []int } }
		}
		if err := json.Unmarshal(told, &match); err != nil || len(match.Events[6].Data.Votes) != 9 || bytes.Contains(told, []byte(`"fault"`)) {
			a.t.Fatalf("%v\n%s", err, told)
		}
		votes += fmt.Sprintln(match.Events)
	}
	return votes
}

// moduleVotes keeps the module's votes, since it takes seconds to compile.
var moduleVotes struct {
	sync.Once
	votes string
}

// votesAsTheModuleDoes compares forms of the strategy in testdata/bots/grudge.
func (a author) votesAsTheModuleDoes(bots ...string) {
	a.t.Helper()
	moduleVotes.Do(func() {
		a.write("module.wasm", sdktest.Bot(a.t, "go", string(testkit.Must(os.ReadFile(testBot(a.t, "grudge/module/bot.go"))))))
		if moduleVotes.votes = a.grudgeVotes("module.wasm"); moduleVotes.votes == a.grudgeVotes("house:revenge-player") {
			a.t.Error("another strategy gives the same votes")
		}
	})
	want := moduleVotes.votes
	for _, bot := range bots {
		if got := a.grudgeVotes(bot); got != want {
			a.t.Errorf("%s votes\n%sand the module\n%s", filepath.Base(bot), got, want)
		}
	}
}

func TestStockProgramsVoteAsAModuleDoes(t *testing.T) {
	t.Parallel()
	t.Run("go", func(t *testing.T) {
		a := newAuthor(t)
		a.environment = append(a.environment, "GOOS=wasip1", "GOARCH=wasm")
		a.run("go", "build", "-o", "program.wasm", testBot(t, "grudge/program/main.go"))
		a.votesAsTheModuleDoes("program.wasm")
	})
	t.Run("c", func(t *testing.T) {
		sdktest.Starter(t, "c", "weakest-link") // skips without the toolchain
		a := newAuthor(t)
		a.run("clang", "--target=wasm32-wasi", "-O2", "-o", "program.wasm", testBot(t, "grudge/program.c"))
		a.votesAsTheModuleDoes("program.wasm")
	})
}

// One author does all that there is to do in a language, so that its interpreter is compiled once.
func TestScriptLanguages(t *testing.T) {
	t.Parallel()
	for language, extension := range map[pack.Language]string{pack.Python: ".py", pack.JavaScript: ".js"} {
		t.Run(string(language), func(t *testing.T) {
			t.Parallel()
			scripttest.Runtime(t, language)
			run := func(name string, test func(author)) {
				t.Run(name, func(t *testing.T) { test(newAuthor(t)) })
			}
			run("votes", func(a author) {
				a.votesAsTheModuleDoes(testBot(t, "grudge/sdk"+extension), testBot(t, "grudge/plain"+extension))
			})
			run("tutorial", func(a author) { a.followTutorial(string(language)) })
			for _, g := range builtin.Games().Latest() {
				game := g.Info().Name
				run("starter/"+game, func(a author) { a.triesScriptStarter(string(language), game) })
				run("flood/"+game, func(a author) { a.floods(testBot(t, "flood"+extension), game) })
			}
		})
	}
}

// triesScriptStarter plays fewer matches than a compiled starter does, since they take far longer.
func (a author) triesScriptStarter(language, game string) {
	a.run("ludus", "new", "--lang", language, "--game", game, "fox")
	a.run("ludus", "build", "fox")
	rivals := map[string]struct {
		matches int
		bots    string
	}{
		"weakest-link":  {300, `"house:*"`},
		"water-balloon": {1, `"house:statue"`},
		"gladiators":    {4, `"house:wanderer"`},
	}[game]
	a.writeContest(game, rivals.matches, rivals.bots+`, "fox/fox.zip"`)
	fox, all := a.standing(a.run("ludus", "run", "--json"), "fox")
	if *fox.Rank > len(all)/2 {
		a.t.Errorf("the starter is ranked %d of %d", *fox.Rank, len(all))
	}
}

// floods plays a match under the default limits. Water Balloon Wars' has a thousand flood fills.
func (a author) floods(bot, game string) {
	if game != "weakest-link" {
		testkit.OnlyInCI(a.t)
	}
	told := string(a.run("ludus", "play", "--game", game, "--json", bot))
	if strings.Contains(told, `"fault"`) || !strings.Contains(told, `"flood"`) {
		a.t.Errorf("the bot is missing or made a fault:\n%.3000s", told[max(strings.Index(told, `"fault"`), 0):])
	}
}
