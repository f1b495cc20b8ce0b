package sdk_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ludus/abi"
	gl "ludus/abi/gladiators"
	wb "ludus/abi/waterballoon"
	wl "ludus/abi/weakestlink"
	"ludus/host/internal/testkit"
)

// saveMessages writes one message of each kind, as "ludus replay" would. A starter answers the turn with 7, to pay back a vote.
func saveMessages(t *testing.T, dir string) {
	turn := wl.Message{Turn: 1, Smartness: 2, Pot: 81, In: 0b11111_11100, Tie: wl.RemoveSmarter}
	turn.Votes[0] = [wl.Players]uint8{9, 1, 1, 1, 1, 1, 2, 1, 1}
	state := wb.State{Setup: wb.Setup{PlayerCount: 2, Steps: 50, Self: 1}, Step: 9, Balloon: wb.Balloon{X: 1, Y: 2, Height: 3, VX: 4, VY: 5, VZ: 6}}
	state.Players[0] = wb.Player{X: 7, Y: 8, Stats: wb.Stats{Speed: 9, Strength: 10, Luck: 11}}
	state.Players[1] = wb.Player{X: 12, Y: 13, Stats: wb.Stats{Speed: 14, Strength: 15, Luck: 16}}
	field := gl.Message{
		Iteration: 1, Step: 2, MaxSteps: 3, TowersMove: true, Fatigue: 4,
		Champion: gl.Gladiator{
			ID: 5, Age: 6, SurvivalProbability: 7, ExpectedGenerations: 8, EmotionalIntelligence: 9,
			PhysicalCondition: 10, UpperBodyStrength: 11, LowerBodyStrength: 12, Resistance: 13,
		},
		Self: gl.Walker{X: 14, Y: 15, Resistance: 16}, Opponent: gl.Walker{X: 17, Y: 18, Resistance: 19},
	}
	field.Towers[8][3], field.Damage[8][3] = gl.Fire, 6
	for name, message := range map[string]encoder{"turn.bin": &turn, "setup.bin": &state.Setup, "state.bin": &state, "field.bin": &field} {
		buffer := make([]byte, abi.MaxBufferSize)
		writeFile(t, dir, name, string(buffer[:message.Encode(buffer)]))
	}
}

// Each test reads saved messages, seeds the stream, runs the fuel down, and sets parameters in both ways.
func TestCompiledStrategiesHaveUnitTests(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language, tool, command, passed string
		added                           map[string]string // files of testdata/native, and what each is appended to
	}{
		{"go", "go", "go test -v", "--- PASS: TestStandIns", map[string]string{"bot_test.go.txt": "bot_test.go"}},
		{"rust", "cargo", "cargo test", "2 passed", map[string]string{"tests.rs": "src/lib.rs"}},
		{"c", "cc", "cc -Wall -Wextra -Werror *.c test/*.c -o bot-test && ./bot-test", "passed", map[string]string{"test.c": "test/test.c"}},
		{"zig", "zig", "zig build test --summary all", "2/2 tests passed", map[string]string{"tests.zig": "bot.zig"}},
		{"assemblyscript", "asc", "npm run build && node bot.test.mjs", "passed", map[string]string{"exports.ts": "bot.ts", "bot.test.mjs": "bot.test.mjs"}},
	} {
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			if c.language == "zig" || c.language == "assemblyscript" {
				testkit.OnlyInCI(t)
			}
			testkit.Require(t, c.tool)
			cmd := exec.CommandContext(t.Context(), testkit.Require(t, "sh"), "-ec", c.command)
			cmd.Dir = newProject(t, findLanguage(t, c.language), "weakest-link")
			cmd.Env = append(cmd.Environ(), "LUDUS_PARAM_outside=0.25", "LUDUS_PARAM_set=9", "npm_config_update_notifier=false")
			saveMessages(t, cmd.Dir)
			for from, to := range c.added {
				before, _ := os.ReadFile(filepath.Join(cmd.Dir, to)) // it may be a new file
				writeFile(t, cmd.Dir, to, string(before)+readFile(t, "testdata", "native", from))
			}
			if output, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(output, []byte(c.passed)) {
				t.Errorf("%s: %v\n%s", c.command, err, output)
			}
		})
	}
}

func TestScriptsTakeParametersAndASeedNatively(t *testing.T) {
	t.Setenv("LUDUS_PARAM_outside", "0.25")
	t.Setenv("LUDUS_PARAM_set", "9")
	t.Setenv("LUDUS_SEED", "7")
	for name, source := range map[string]string{
		"python": `import ludus
first = ludus.random()
ludus.testing.seed(7)
ludus.testing.set_param("set", 2)
print(ludus.param("set", 0), ludus.param("outside", 0), ludus.param("unset", 3), ludus.param("set", False), first == ludus.random())`,
		"javascript": `import { param, random } from "ludus";
import { seed, setParam } from "ludus/testing";
const first = random();
seed(7);
setParam("set", 2);
console.log(param("set", 0), param("outside", 0), param("unset", 3), true, first === random());`,
	} {
		t.Run(name, func(t *testing.T) {
			language := findLanguage(t, name)
			dir := newProject(t, language, "gladiators")
			writeFile(t, dir, language.Strategy, source)
			if got, log, err := runNatively(t, name, dir, "", language.Strategy); strings.ToLower(got) != "2 0.25 3 true true\n" {
				t.Errorf("got %s%s%v", got, log, err)
			}
		})
	}
}
