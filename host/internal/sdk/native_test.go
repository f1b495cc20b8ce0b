package sdk_test

import (
	"os/exec"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// native is how a script runs outside Ludus.
var native = map[string]struct{ program, unitTests, passed string }{
	"python":     {"python3", "-m unittest", "Ran 1 test"},
	"javascript": {"node", "--test", "pass 1"},
}

func runNatively(t *testing.T, language, dir, input string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testkit.Require(t, native[language].program), args...)
	var log strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &log
	output, err := cmd.Output()
	return strings.ReplaceAll(string(output), "\r", ""), strings.ReplaceAll(log.String(), "\r", ""), err
}

func TestScriptStartersPassTheirUnitTests(t *testing.T) {
	t.Parallel()
	for language, how := range native {
		for _, g := range builtin.Games().Latest() {
			t.Run(language+"/"+g.Info().Name, func(t *testing.T) {
				dir := newProject(t, findLanguage(t, language), g.Info().Name)
				if !strings.Contains(readFile(t, dir, "README.md"), how.program+" "+how.unitTests+"\n") {
					t.Error("the README does not give the command")
				}
				// A bot that began to play on being imported would choke on this input.
				stdout, stderr, err := runNatively(t, language, dir, "{\n", strings.Fields(how.unitTests)...)
				if said := stdout + stderr; err != nil || !strings.Contains(said, how.passed) || strings.Contains(said, "Error") {
					t.Errorf("%v\n%s", err, said)
				}
			})
		}
	}
}

// anyGame has bots that use only the core of an SDK, with what they answer and log. Both runtimes and both native interpreters run them.
var anyGame = []struct {
	name, messages, replies, log string
	source                       map[string]string
}{
	{
		name:     "one function",
		messages: `{"in":2,"items":[{"type":"é"}]}` + "\n" + `{"in":3,"items":[{"type":"b"}]}` + "\n",
		replies:  "4\n6\n", log: "seen é\nseen b\n",
		source: map[string]string{
			"python": `import ludus
@ludus.bot
def move(m):
    print("seen", m.items[0].type)
    return later(m["in"])
def later(n): return 2 * n`,
			"javascript": `import { bot } from "ludus";
bot((m) => { console.log("seen", m.items[0].type); return later(m.in); });
const later = (n) => 2 * n;`,
		},
	},
	{
		name: "helpers where the fields are a built-in game's",
		messages: `{"turn":0,"smartness":1,"pot":3,"players":[1,2],"votes":[],"tie":"keep-smarter"}` + "\n" +
			`{"kind":"other","players":[1,2]}` + "\n" +
			`{"kind":"state","player_count":1,"steps":1,"my_index":0,"step":0,"balloon":{},"players":[{"x":7}]}` + "\n",
		replies: "[2]\nnull\n7\n", log: "\n",
		source: map[string]string{
			"python": `import ludus
@ludus.bot
def move(m):
    if hasattr(m, "opponents"):
        print()
        return m.opponents()
    return m.me().x if hasattr(m, "me") else None`,
			"javascript": `import { bot } from "ludus";
bot((m) => (m.opponents ? (console.log(""), m.opponents()) : m.me?.().x));`,
		},
	},
	{
		name:     "a function for each kind",
		messages: `{"kind":"deal","card":{"rank":7}}` + "\n" + `{"kind":"lead"}` + "\n",
		replies:  "null\n" + `{"card":{"rank":7},"keep":[3],"bold":true}` + "\n", log: "dealt 7\n",
		source: map[string]string{
			"python": `import dataclasses, ludus
hand = []
@dataclasses.dataclass(slots=True)
class Lead:
    card: object
    keep: set
    bold: bool
@ludus.bot
def lead(m): return Lead(hand.pop(), {3}, True)
@ludus.bot
def deal(m):
    ludus.log("dealt", m.card.rank)
    hand.append(m.card)`,
			"javascript": `import { bot, log } from "ludus";
bot(new (class {
  hand = [];
  lead() { return { card: this.hand.pop(), keep: [3n], bold: true }; }
  deal(m) { log("dealt", m.card.rank); this.hand.push(m.card); }
})());`,
		},
	},
}

func TestScriptsPlayAnyGameNatively(t *testing.T) {
	t.Parallel()
	for _, test := range anyGame {
		for name, source := range test.source {
			t.Run(name+"/"+test.name, func(t *testing.T) {
				language := findLanguage(t, name)
				dir := newProject(t, language, "gladiators")
				writeFile(t, dir, language.Strategy, source)
				replies, log, err := runNatively(t, name, dir, test.messages, language.Strategy)
				if err != nil || replies != test.replies || log != test.log {
					t.Errorf("%v\nreplies:\n%slog:\n%s", err, replies, log)
				}
			})
		}
	}
}

func TestNativeFuelRunsDownAndTheStreamCanBeSeeded(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"python": `import ludus, random
from ludus import testing
def draws(seed):
    testing.seed(seed)
    return ludus.random(), random.random()
one, two = draws(1), draws(2)
print(one == draws(1), one[0] != two[0], one[1] != two[1])
testing.refuel(5000)
print(sum(1 for _ in iter(ludus.fuel, 0)), ludus.fuel())
testing.refuel()
print(ludus.fuel())`,
		"javascript": `import { fuel, random } from "ludus";
import { refuel, seed } from "ludus/testing";
const draws = (n) => (seed(n), [random(), Math.random()]);
const [one, two] = [draws(1), draws(2)];
console.log(String(one) === String(draws(1)), one[0] !== two[0], one[1] !== two[1]);
refuel(5000);
let readings = 0;
while (fuel() > 0) readings++;
console.log(readings, fuel());
refuel();
console.log(fuel());`,
	} {
		t.Run(name, func(t *testing.T) {
			language := findLanguage(t, name)
			dir := newProject(t, language, "gladiators")
			writeFile(t, dir, language.Strategy, source)
			if got, log, err := runNatively(t, name, dir, "", language.Strategy); strings.ToLower(got) != "true true true\n999 0\n4995\n" {
				t.Errorf("got %s%s%v", got, log, err)
			}
		})
	}
}
