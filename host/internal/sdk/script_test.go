package sdk_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	gl "ludus/abi/gladiators"
	wl "ludus/abi/weakestlink"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// limitsFor returns the default limits, with a script's fuel factor.
func limitsFor(language sdk.Language) sandbox.Limits {
	limits, factor := sandbox.DefaultLimits(), script.DefaultFuelFactor(pack.Language(language.Name))
	limits.FuelPerMove *= factor
	limits.FuelPerMatch *= factor
	limits.FuelAtStart *= factor
	return limits
}

func loadScript(t testing.TB, language sdk.Language, source string) *sandbox.Image {
	t.Helper()
	return loadScriptIn(t, language, source, sandbox.World{})
}

func loadScriptIn(t testing.TB, language sdk.Language, source string, world sandbox.World) *sandbox.Image {
	t.Helper()
	bot := &pack.Bot{Language: pack.Language(language.Name), Files: map[string][]byte{language.Strategy: []byte(source)}}
	image, err := script.Load(t.Context(), bot, scripttest.Runtime(t, bot.Language), sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: limitsFor(language), World: world})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(image.Close)
	return image
}

func manifestFor(message encoder) *manifest.Manifest {
	switch message.(type) {
	case *wl.Message:
		return weakestlink.V1.Info().Manifest
	case *gl.Message:
		return gladiators.V1.Info().Manifest
	}
	return waterballoon.V1.Info().Manifest
}

func (s *seat) tryAsJSON(m *manifest.Manifest, data []byte) ([]byte, *sandbox.Fault) {
	message := testkit.Must(m.MessageOf(data))
	line, _, fault := s.Move(testkit.Must(message.Ask.AppendJSON(nil, data)))
	if fault != nil {
		return nil, fault
	}
	reply, err := message.Reply.AppendBinary(nil, line)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply, nil
}

func TestScriptsPlayAnyGameInTheSandbox(t *testing.T) {
	t.Parallel()
	for _, test := range anyGame {
		for name, source := range test.source {
			t.Run(name+"/"+test.name, func(t *testing.T) {
				withSeat(t, loadScript(t, findLanguage(t, name), source), 0, func(s *seat) {
					var replies string
					for message := range strings.Lines(test.messages) {
						reply, _, fault := s.Move([]byte(strings.TrimSpace(message)))
						if fault != nil {
							t.Fatal(fault)
						}
						replies += string(reply) + "\n"
					}
					if log := strings.Join(s.log, "\n") + "\n"; replies != test.replies || log != test.log {
						t.Errorf("replies:\n%slog:\n%s", replies, log)
					}
				})
			})
		}
	}
}

func TestMisusesOfAScriptsSDKAreExplained(t *testing.T) {
	t.Parallel()
	const python, javaScript = "import ludus\n", "import { bot } from 'ludus';\n"
	for _, test := range [][4]string{
		{"python", python + "@ludus.bot\ndef a(m): pass\n@ludus.bot\ndef b(m): pass", `{"kind":"c"}`, "the bot has functions for a and b, and none named c"},
		{"python", python + "@ludus.bot\ndef a(m): pass\n@ludus.bot\ndef b(m): pass", `{}`, "only one of a and b can be the bot"},
		{"python", python + "@ludus.bot\ndef a(m): return a", `{}`, "a reply cannot hold a function"},
		{"python", python + "@ludus.bot\ndef a(m): return m.pto", `{"pot":1}`, "has no attribute 'pto'"},
		{"javascript", javaScript + "bot({ a() {} });", `{"kind":"c"}`, "the bot has no method named c"},
		{"javascript", javaScript + "bot({ a() {} });", `{}`, "so the bot is a function"},
		{"javascript", javaScript + "bot(async () => 1);", `{}`, "cannot be async"},
	} {
		t.Run(test[0], func(t *testing.T) {
			withSeat(t, loadScript(t, findLanguage(t, test[0]), test[1]), 0, func(s *seat) {
				if _, _, fault := s.Move([]byte(test[2])); fault == nil || !strings.Contains(fault.Reason, test[3]) {
					t.Errorf("got %v, want %s", fault, test[3])
				}
			})
		})
	}
}

// wholeBot returns the example of a script in docs/scripts.md.
func wholeBot(t testing.TB, language string) string {
	fence := map[string]string{"python": "python", "javascript": "js"}[language]
	page := testkit.Must(os.ReadFile(testkit.Path(t, "docs/scripts.md")))
	return string(regexp.MustCompile("(?s)```" + fence + "\n(.*?)```").FindSubmatch(page)[1])
}

func TestTheDocumentedScriptsVote(t *testing.T) {
	t.Parallel()
	for name := range native {
		t.Run(name, func(t *testing.T) {
			withSeat(t, loadScript(t, findLanguage(t, name), wholeBot(t, name)), 0, func(s *seat) {
				var reply wl.Reply
				if s.ask(firstTurn(45), &reply); reply.Vote != 9 || strings.Join(s.log, "\n") != "pot: 45" {
					t.Errorf("voted for %d, and logged %q", reply.Vote, s.log)
				}
			})
		})
	}
}

// BenchmarkScriptSDK sets a trivial move through an SDK beside the same move without it.
func BenchmarkScriptSDK(b *testing.B) {
	const message = `{"turn":1,"smartness":4,"pot":81,"players":[1,2,3,4,5,6,7,8],"votes":[[9,9,9,9,9,9,9,9,8]],"tie":"keep-smarter"}`
	for _, test := range [][3]string{
		{"python", "plain", "import json, sys\nfor line in sys.stdin: print(json.loads(line)['players'][-1])"},
		{"python", "sdk", "import ludus\n@ludus.bot\ndef vote(turn): return turn.players[-1]"},
		{"python", "typed", "from ludus.weakest_link import bot\n@bot\ndef vote(turn): return turn.players[-1]"},
		{"javascript", "plain", "for (let line; (line = readline()) !== null; ) console.log(JSON.parse(line).players.at(-1));"},
		{"javascript", "sdk", "import { bot } from 'ludus'; bot((turn) => turn.players.at(-1));"},
		{"javascript", "typed", "import { bot } from 'ludus/weakest-link'; bot((turn) => turn.players.at(-1));"},
	} {
		b.Run(test[0]+"/"+test[1], func(b *testing.B) {
			image := loadScript(b, testkit.Must(sdk.FindLanguage(test[0])), test[2])
			pool := sandbox.NewPool(b.Context())
			defer pool.Close()
			var instance *sandbox.Instance
			var moves, burnt int64
			for line := []byte(message); b.Loop(); moves++ {
				if moves%wl.Turns == 0 { // an interpreter is slowest in the first moves of a match
					b.StopTimer()
					if instance != nil {
						pool.Release(instance)
					}
					instance = testkit.Must(pool.Acquire(image, rand.NewPCG(1, 2), nil))
					b.StartTimer()
				}
				reply, fuel, fault := instance.Move(line)
				if burnt += fuel; fault != nil || string(reply) != "8" {
					b.Fatal(string(reply), fault)
				}
			}
			pool.Release(instance)
			b.ReportMetric(float64(burnt)/float64(moves), "fuel/op")
		})
	}
}
