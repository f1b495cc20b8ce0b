package builtin_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/abi/gladiators"
	"ludus/abi/waterballoon"
	"ludus/abi/weakestlink"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
)

type object = map[string]any

// released says what the abi packages read in a game's messages and replies, in the words of its JSON.
var released = map[string]struct {
	export string
	read   func(message, reply []byte) (ask, answer object)
}{
	"weakest-link":  {weakestlink.Export, readWeakestLink},
	"water-balloon": {waterballoon.Export, readWaterBalloon},
	"gladiators":    {gladiators.Export, readGladiators},
}

func readWeakestLink(message, reply []byte) (ask, answer object) {
	var m weakestlink.Message
	var r weakestlink.Reply
	m.Decode(message)
	r.Decode(reply)
	return object{
		"turn": m.Turn, "smartness": m.Smartness, "pot": m.Pot, "votes": m.Votes[:m.Turn],
		"players": slices.DeleteFunc([]int32{1, 2, 3, 4, 5, 6, 7, 8, 9}, func(p int32) bool { return !m.IsIn(p) }),
		"tie":     map[weakestlink.Tie]string{weakestlink.KeepSmarter: "keep-smarter", weakestlink.RemoveSmarter: "remove-smarter"}[m.Tie],
	}, object{"vote": r.Vote}
}

func readWaterBalloon(message, reply []byte) (ask, answer object) {
	stats := func(s waterballoon.Stats) object {
		return object{"speed": s.Speed, "strength": s.Strength, "luck": s.Luck}
	}
	var s waterballoon.State
	isState := !s.Setup.Decode(message) && s.Decode(message)
	ask = object{"kind": "setup", "player_count": s.PlayerCount, "steps": s.Steps, "my_index": s.Self}
	if !isState {
		var chosen waterballoon.Stats
		chosen.Decode(reply)
		return ask, stats(chosen)
	}
	var players []object
	for _, p := range s.Players[:s.PlayerCount] {
		players = append(players, object{"x": p.X, "y": p.Y, "stats": stats(p.Stats)})
	}
	b := s.Balloon
	ask["kind"], ask["step"], ask["players"] = "state", s.Step, players
	ask["balloon"] = object{"x": b.X, "y": b.Y, "height": b.Height, "vx": b.VX, "vy": b.VY, "vz": b.VZ}
	var a waterballoon.Action
	a.Decode(reply)
	verbs := map[waterballoon.Verb]string{waterballoon.Wait: "wait", waterballoon.Move: "move", waterballoon.Hit: "hit"}
	return ask, object{"verb": verbs[a.Verb], "x": a.X, "y": a.Y, "z": a.Z}
}

func readGladiators(message, reply []byte) (ask, answer object) {
	var m gladiators.Message
	var r gladiators.Reply
	m.Decode(message)
	r.Decode(reply)
	kinds := [...]string{gladiators.NoTower: "none", gladiators.Plain: "plain", gladiators.Fire: "fire", gladiators.Explosive: "explosive"}
	steps := [...]string{gladiators.Stay: "stay", gladiators.Up: "up", gladiators.Right: "right", gladiators.Down: "down", gladiators.Left: "left"}
	var towers [gladiators.Side][gladiators.Side]string
	for y, row := range m.Towers {
		for x, tower := range row {
			towers[y][x] = kinds[tower]
		}
	}
	route := [][2]uint8{}
	for _, cell := range r.Route[:r.RouteLength] {
		route = append(route, [2]uint8{cell % gladiators.Side, cell / gladiators.Side})
	}
	walker := func(w gladiators.Walker) object { return object{"x": w.X, "y": w.Y, "resistance": w.Resistance} }
	c := m.Champion
	return object{
		"iteration": m.Iteration, "step": m.Step, "max_steps": m.MaxSteps, "towers_move": m.TowersMove, "fatigue": m.Fatigue,
		"me": walker(m.Self), "opponent": walker(m.Opponent), "towers": towers, "damage": m.Damage,
		"champion": object{
			"id": c.ID, "age": c.Age, "survival_probability": c.SurvivalProbability, "expected_generations": c.ExpectedGenerations,
			"emotional_intelligence": c.EmotionalIntelligence, "physical_condition": c.PhysicalCondition,
			"upper_body_strength": c.UpperBodyStrength, "lower_body_strength": c.LowerBodyStrength, "resistance": c.Resistance,
		},
	}, object{"step": steps[r.Step], "route": route}
}

// exchanges returns a sample of the messages and replies of house matches.
func exchanges(t testing.TB, g game.Game) (pairs [][2][]byte) {
	const firstMoves, thenOneIn = 60, 97
	house := housetest.NewHouse(t, g)
	for number := range 3 {
		seats, moves := house.Seats(number, lineup(g, number)...), 0
		for _, seat := range seats {
			answer := seat.Answer
			seat.Answer = func(message []byte) []byte {
				reply := answer(message)
				if moves++; moves <= firstMoves || moves%thenOneIn == 0 {
					pairs = append(pairs, [2][]byte{slices.Clone(message), slices.Clone(reply)})
				}
				return reply
			}
		}
		newReferee(g).Play(gametest.NewMatch(seats, number))
	}
	return pairs
}

func TestManifestsDescribeTheReleasedMessages(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		info := g.Info()
		if info.Export != released[info.Name].export {
			t.Fatalf("released does not list the game with the export %s", info.Export)
		}
		check := func(layout *manifest.Layout, data []byte, want object) {
			line := testkit.Must(layout.AppendJSON(nil, data))
			var got, wanted any
			if err := errors.Join(json.Unmarshal(line, &got), json.Unmarshal([]byte(encode(t, want)), &wanted)); err != nil || !reflect.DeepEqual(got, wanted) {
				t.Fatalf("got %s, %v\nwant %s", line, err, encode(t, want))
			}
			// A house bot may leave anything in padding, and may send an empty route.
			back := testkit.Must(layout.AppendBinary(nil, line))
			if again := testkit.Must(layout.AppendJSON(nil, back)); !bytes.Equal(again, line) {
				t.Fatalf("%s came back as %s", line, again)
			}
		}
		for _, pair := range exchanges(t, g) {
			message := testkit.Must(info.MessageOf(pair[0]))
			ask, answer := released[info.Name].read(pair[0], pair[1])
			check(&message.Ask, pair[0], ask)
			check(&message.Reply, pair[1], answer)
			if got := testkit.Must(message.Ask.AppendBinary(nil, []byte(encode(t, ask)))); !bytes.Equal(got, pair[0]) {
				t.Fatalf("%s gives\n%x, not\n%x", encode(t, ask), got, pair[0])
			}
		}
	})
}

func manifestOf(name string) *manifest.Manifest {
	return testkit.Must(builtin.Games().Find(name)).Info().Manifest
}

func TestWeakestLinkInJSON(t *testing.T) {
	m := weakestlink.Message{Turn: 1, Smartness: 4, Pot: 81, In: 0b1_1111_1110}
	m.Votes[0] = [9]uint8{9, 9, 9, 9, 9, 9, 9, 9, 8}
	data := make([]byte, weakestlink.MessageSize)
	m.Encode(data)
	const want = `{"turn":1,"smartness":4,"pot":81,"players":[1,2,3,4,5,6,7,8],"votes":[[9,9,9,9,9,9,9,9,8]],"tie":"keep-smarter"}`
	if got, err := manifestOf("weakest-link").Messages[0].Ask.AppendJSON(nil, data); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

// Illegal replies convert too, so that the game judges them as it does a compiled bot's.
func TestJSONRepliesGiveTheReleasedBytes(t *testing.T) {
	for _, test := range []struct {
		game    string
		message int
		line    string
		want    interface{ Encode([]byte) int }
	}{
		{"weakest-link", 0, `8`, &weakestlink.Reply{Vote: 8}},
		{"weakest-link", 0, `{"vote": 8}`, &weakestlink.Reply{Vote: 8}},
		{"weakest-link", 0, `-1000`, &weakestlink.Reply{Vote: -1000}},
		{"water-balloon", 0, `{"luck":50,"speed":-1,"strength":2.5}`, &waterballoon.Stats{Speed: -1, Strength: 2.5, Luck: 50}},
		{"water-balloon", 1, `"wait"`, &waterballoon.Action{}},
		{"water-balloon", 1, `7`, &waterballoon.Action{Verb: 7}},
		{"water-balloon", 1, `{"verb":"move","x":1e999,"y":-2}`, &waterballoon.Action{Verb: waterballoon.Move, X: math.Inf(1), Y: -2}},
		{"water-balloon", 1, `{"verb":"hit","z":NaN}`, &waterballoon.Action{Verb: waterballoon.Hit, Z: math.Float64frombits(0x7ff8 << 48)}},
		{"gladiators", 0, `"left"`, &gladiators.Reply{Step: gladiators.Left}},
		{"gladiators", 0, `{"step":-1,"route":[]}`, &gladiators.Reply{Step: -1}},
		{"gladiators", 0, `{"step":"down","route":[[0,1],[9,9]]}`, &gladiators.Reply{Step: gladiators.Down, RouteLength: 2, Route: [100]uint8{10, 99}}},
	} {
		want := make([]byte, 200)
		want = want[:test.want.Encode(want)]
		if got, err := manifestOf(test.game).Messages[test.message].Reply.AppendBinary(nil, []byte(test.line)); !bytes.Equal(got, want) {
			t.Errorf("%s: got %x, %v; want %x", test.line, got, err, want)
		}
	}
}

// A rule's range is the widest that any values of the other rules allow.
func TestManifestsAgreeWithTheRules(t *testing.T) {
	forEachGame(t, func(t *testing.T, g game.Game) {
		m := g.Info().Manifest
		with := func(settings object) game.Rules {
			rules := g.DefaultRules()
			if err := json.Unmarshal([]byte(encode(t, settings)), rules); err != nil {
				t.Fatal(err)
			}
			return rules
		}
		least, most := object{}, object{}
		for _, rule := range m.Rules {
			if len(rule.Choices) == 0 {
				least[rule.Name], most[rule.Name] = rule.Least, rule.Most
			}
		}
		if err := errors.Join(with(least).Validate(), with(most).Validate()); err != nil {
			t.Error(err)
		}
		for i, rule := range m.Rules {
			field := reflect.TypeOf(g.DefaultRules()).Elem().Field(i)
			_, isFraction := rule.Default.(float64)
			if field.Tag.Get("json") != rule.Name || isFraction != (field.Type.Kind() == reflect.Float64) || rule.About == "" {
				t.Errorf("%+v is not %s %s", rule, field.Name, field.Type)
			}
			for _, choice := range rule.Choices {
				if err := with(object{rule.Name: choice}).Validate(); err != nil {
					t.Error(err)
				}
			}
			if len(rule.Choices) > 0 {
				continue
			}
			beyond := map[bool]float64{true: 1e-6, false: 1}[isFraction]
			least[rule.Name], most[rule.Name] = rule.Least-beyond, rule.Most+beyond
			if with(least).Validate() == nil || with(most).Validate() == nil {
				t.Errorf("the game lets %s go beyond its range", rule.Name)
			}
			least[rule.Name], most[rule.Name] = rule.Least, rule.Most
		}
		widest := with(most)
		low, high := widest.ScoreRange()
		if got, want := fmt.Sprint(m.MinSeats, m.MaxSeats, m.MinScore, m.MaxScore), fmt.Sprint(widest.Seats(1), widest.Seats(1000), low, high); got != want {
			t.Errorf("seats and scores are %s, and the game's %s", got, want)
		}
	})
}

// Under "### As JSON", blocks alternate: a message, then replies to it, one on each line.
func TestEachGamesPageShowsItsJSON(t *testing.T) {
	block := regexp.MustCompile("(?s)```json\n(.*?)\n```")
	forEachGame(t, func(t *testing.T, g game.Game) {
		page := string(testkit.Must(os.ReadFile(testkit.Path(t, "docs/games/"+g.Info().Name+".md"))))
		_, section, _ := strings.Cut(page, "\n### As JSON\n")
		section, _, _ = strings.Cut(section, "\n##")
		blocks, messages := block.FindAllStringSubmatch(section, -1), g.Info().Messages
		if len(blocks) != 2*len(messages) {
			t.Fatalf("%d examples for %d messages", len(blocks), len(messages))
		}
		for i, message := range messages {
			shown := strings.Join(strings.Fields(blocks[2*i][1]), "")
			data, err := message.Ask.AppendBinary(nil, []byte(shown))
			if line, _ := message.Ask.AppendJSON(nil, data); string(line) != shown {
				t.Errorf("%s is written %s (%v)", shown, line, err)
			}
			for reply := range strings.Lines(blocks[2*i+1][1]) {
				if _, err := message.Reply.AppendBinary(nil, []byte(reply)); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

// BenchmarkJSON is the host's share of a program's move: the message to JSON, and the reply from it.
func BenchmarkJSON(b *testing.B) {
	for _, g := range builtin.Games().Latest() {
		b.Run(g.Info().Name, func(b *testing.B) {
			pairs := exchanges(b, g)
			pair := pairs[len(pairs)-1]
			message := testkit.Must(g.Info().MessageOf(pair[0]))
			reply := testkit.Must(message.Reply.AppendJSON(nil, pair[1]))
			var line, data []byte
			b.ReportAllocs()
			for b.Loop() {
				line = testkit.Must(message.Ask.AppendJSON(line[:0], pair[0]))
				data = testkit.Must(message.Reply.AppendBinary(data[:0], reply))
			}
		})
	}
}
