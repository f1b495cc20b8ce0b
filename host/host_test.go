package host_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ludus/host"
	"ludus/host/game"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

func TestMain(m *testing.M) { sandboxtest.Run(m) }

// The programs of the page are built in a module of their own, by the page's commands.
func TestThePageOnEmbedding(t *testing.T) {
	scripttest.Runtime(t, pack.Python)
	dir, page := t.TempDir(), string(must(os.ReadFile(testkit.Path(t, "docs/embedding.md"))))
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		said, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, said)
		}
		return string(said)
	}
	write := func(name, content string) {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	for _, block := range regexp.MustCompile("(?s)```go (\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if write(block[1]+"/main.go", block[2]); block[1] == "house" && strings.Count(block[2], "\n") > 30 {
			t.Error("the house contest takes more than 30 lines")
		}
	}
	for _, line := range regexp.MustCompile(`(?m)^go (mod .*)`).FindAllStringSubmatch(page, -1) {
		args := strings.Fields(line[1])
		args[len(args)-1] = strings.Replace(args[len(args)-1], "../ludus", testkit.Path(t, "."), 1)
		if args[1] == "tidy" { // which would fetch what the libraries' own tests need
			write("go.sum", string(must(os.ReadFile(testkit.Path(t, "go.sum")))))
			args = []string{"build", "-mod=mod", "-o", "bin/", "./..."}
		}
		run("go", args...)
	}

	h := host.New(host.Options{})
	defer h.Close()
	var want strings.Builder
	must(0, h.WriteStandings(&want, must(h.Run(t.Context(), must(h.ReadContest(testkit.Path(t, "contest.toml"))), host.RunOptions{}))))
	if got := run(filepath.Join(dir, "bin", "house"), testkit.Path(t, "contest.toml")); got != want.String() || !strings.Contains(got, "prudent-sniper") {
		t.Errorf("the house contest gives\n%s", got)
	}

	write("half.py", "import ludus\nludus.bot(lambda m: m.prize // 2)\n")
	got := run(filepath.Join(dir, "bin", "game"), "half.py", testkit.Path(t, "host/testdata/penny.wasm"))
	if !regexp.MustCompile(`(?s)Auction: 2 bots, 200 matches.*\n 1 +half .* 1 +0 .*\n 2 +penny .* 2 +0 `).MatchString(got) {
		t.Errorf("the auction gives\n%s", got)
	}
	if report := must(os.ReadFile(filepath.Join(dir, "results", "report.html"))); !strings.Contains(string(report), "Auction") {
		t.Error("the report lacks the game")
	}
}

// pays returns a game in which each seat scores what its rule says, unless the referee is told to do something else.
func pays(points string, also func(*game.Match)) game.Game {
	return must(game.New(game.Definition{
		Manifest: `name = "auction"
			title = "Pay"
			version = 1
			seats = 2
			scores = [0, 9]
			rules.points = { default = ` + points + `, range = [0, 9] }
			messages.bid = { ask = ["prize: u8"], reply = ["amount: u8"] }`,
		Play: func(m *game.Match) []float64 {
			var rules struct{ Points float64 }
			m.Rules(&rules)
			also(m)
			return []float64{rules.Points, rules.Points}
		},
	}))
}

func pennies() host.Entries {
	file := must(os.ReadFile("testdata/penny.wasm"))
	return host.Entries{Game: "auction", Bots: []host.Bot{host.NewBot("a.wasm", file), host.NewBot("b.wasm", file)}}
}

func TestTwoHostsLiveInOneProcess(t *testing.T) {
	ask := func(m *game.Match) { m.AskBytes(m.Dice("seat to ask", 2), []byte{7}) }
	hosts := map[float64]*host.Host{3: host.New(host.Options{Games: []game.Game{pays("3", ask)}}), 5: host.New(host.Options{Games: []game.Game{pays("5", ask)}, Interpreter: true})}
	var both sync.WaitGroup
	for points, h := range hosts {
		both.Go(func() {
			out := t.TempDir()
			got := must(h.Run(t.Context(), must(h.NewContest(pennies())), host.RunOptions{Out: out}))
			if s := got.Games[0].Standings[0]; s.Mean != points || s.Moves == 0 || !reflect.DeepEqual(must(h.Verify(t.Context(), out, host.VerifyOptions{})).Results, must(h.ReadResults(out))) {
				t.Errorf("the host that pays %v gives %+v", points, s)
			}
		})
	}
	both.Wait()
	hosts[3].Close()
	defer hosts[5].Close()
	entries := pennies()
	entries.Rules = []string{"points = 8"}
	if got := must(hosts[5].Play(t.Context(), entries, "")); got.Seats[1].Score != 8 {
		t.Errorf("after the other host has closed, a match gives %+v", got.Seats)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	h := host.New(host.Options{Games: []game.Game{pays("1", func(m *game.Match) { m.Ask(0, "bids", nil, nil) })}})
	defer h.Close()
	_, err := h.Run(t.Context(), must(h.NewContest(pennies())), host.RunOptions{})
	if failed, ok := errors.AsType[*host.FailedError](err); !ok || !strings.Contains(failed.Reason, `did you mean "bid"?`) || !strings.Contains(failed.Stack[0], "host_test.go:") {
		t.Errorf("a referee's slip gives %v", err)
	}
	for want, change := range map[string]func(*host.Entries){
		`did you mean "auction"?`:  func(e *host.Entries) { e.Game = "aution" },
		"must be from 0 to 9":      func(e *host.Entries) { e.Rules = []string{"points=10"} },
		`did you mean "memory"?`:   func(e *host.Entries) { e.Limits = []string{`memroy = "1MiB"`} },
		"no house bots to fill":    func(e *host.Entries) { e.Bots = e.Bots[:1] },
		"junk.wasm is not WebAsse": func(e *host.Entries) { e.Bots[0] = host.NewBot("junk.wasm", []byte("junk")) },
	} {
		entries := pennies()
		change(&entries)
		if _, err := h.Play(t.Context(), entries, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
