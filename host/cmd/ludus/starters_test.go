package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/script"
)

// author works in an empty folder outside the checkout, with package managers offline.
type author struct {
	t           *testing.T
	dir         string
	environment []string
}

func newAuthor(t *testing.T) author {
	return author{t, t.TempDir(), []string{
		script.DirVariable + "=" + scripttest.Store.Dirs[0], "GOPROXY=off", "CARGO_NET_OFFLINE=true",
	}}
}

// run returns a command's stdout. It ends the test if the command fails or finds no toolchain.
func (a author) run(program string, args ...string) []byte {
	a.t.Helper()
	cmd := exec.CommandContext(a.t.Context(), program, args...)
	cmd.Dir = a.dir
	cmd.Env = append(cmd.Environ(), a.environment...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		if missing := regexp.MustCompile(`ludus: building .*: cannot find (.*?):`).FindSubmatch(stderr.Bytes()); missing != nil {
			testkit.Missing(a.t, string(missing[1]))
		}
		a.t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, stdout, &stderr)
	}
	return stdout
}

func (a author) write(name string, content []byte) {
	a.t.Helper()
	if err := os.WriteFile(filepath.Join(a.dir, name), content, 0o666); err != nil {
		a.t.Fatal(err)
	}
}

func (a author) writeContest(game string, matches int, bots string) {
	a.write("contest.toml", fmt.Appendf(nil, "seed = 1\n[games.%s]\nmatches_per_bot = %d\nbots = [%s]\n", game, matches, bots))
}

// standing finds a bot, which must have moved and made no fault, in results.json.
func (a author) standing(resultsJSON []byte, bot string) (standing results.Standing, all []results.Standing) {
	a.t.Helper()
	outcome, err := results.Decode(resultsJSON)
	if err != nil {
		a.t.Fatal(err)
	}
	all = outcome.Games[0].Standings
	i := slices.IndexFunc(all, func(s results.Standing) bool { return s.Bot == bot })
	if i < 0 || all[i].Moves == 0 || all[i].Faults.Total() != 0 {
		a.t.Fatalf("%s is missing or made faults:\n%s", bot, resultsJSON)
	}
	return all[i], all
}

func TestEveryStarterPlaysWithoutFaults(t *testing.T) {
	t.Parallel()
	matches := map[string]int{"weakest-link": 900, "water-balloon": 14, "gladiators": 30}
	for _, l := range sdk.Languages() {
		language := l.Name
		if l.IsScript {
			continue // TestScriptLanguages has them
		}
		for _, g := range builtin.Games().Latest() {
			game := g.Info().Name
			t.Run(language+"/"+game, func(t *testing.T) {
				t.Parallel()
				a := newAuthor(t)
				a.run("ludus", "new", "--lang", language, "--game", game, "fox")
				a.run("ludus", "build", "fox")
				a.run("ludus", "check", "--strict", "fox/fox.wasm")
				a.writeContest(game, matches[game], `"house:*", "fox/fox.wasm"`)
				fox, all := a.standing(a.run("ludus", "run", "--json"), "fox")
				t.Logf("rank %d of %d, mean %.2f, fuel %+v", *fox.Rank, len(all), fox.Mean, fox.Fuel)
				if median := all[len(all)/2]; fox.Mean < median.Mean {
					t.Errorf("the starter scores %v, below the middle of the house: %v for %s", fox.Mean, median.Mean, median.Bot)
				}
			})
		}
	}
}

func TestGoGarbageCollectionChangesNoResult(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile(testkit.Path(t, "host/cmd/ludus/testdata/bots/litterer.go"))
	if err != nil {
		t.Fatal(err)
	}
	a := newAuthor(t)
	a.write("litterer.wasm", sdktest.Bot(t, "go", string(source)))

	told := a.run("ludus", "play", "--game", "water-balloon", "litterer.wasm")
	found := regexp.MustCompile(`collections: (\d+)`).FindSubmatch(told)
	if found == nil {
		t.Fatalf("the bot did not finish its match:\n%.2000s", told)
	}
	if collections, _ := strconv.Atoi(string(found[1])); collections < 5 {
		t.Fatalf("the bot was collected only %d times", collections)
	}

	a.writeContest("water-balloon", 12, `"house:spiker", "litterer.wasm"`)
	want := a.run("ludus", "run", "--json", "--jobs", "1")
	litterer, _ := a.standing(want, "litterer")
	t.Logf("%s, fuel %+v", found[0], litterer.Fuel)
	for _, jobs := range []string{"2", "5"} {
		if got := a.run("ludus", "run", "--json", "--jobs", jobs); !bytes.Equal(got, want) {
			t.Errorf("--jobs %s gave\n%s\nand --jobs 1 gave\n%s", jobs, got, want)
		}
	}
}
