package replay_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

var loader play.Loader

// games have, as their first two bots, ones that play differently.
func games(t *testing.T) []*contest.Division {
	own := testkit.Must(plugin.Read(testkit.Path(t, "examples/connect-four")))
	return []*contest.Division{
		housetest.Game(t, contesttest.Game("weakest-link").Game, "spy", "coward", "random-player"),
		housetest.Game(t, contesttest.Game("water-balloon").Game, "chaser", "statue"),
		housetest.Game(t, contesttest.Game("gladiators").Game, "shortest", "wanderer"),
		housetest.Game(t, own, "blocker", "scatter"),
	}
}

// record plays a match in which the game's first bot has seat 0, with any bot in its place.
func record(t *testing.T, g *contest.Division, first contest.Bot) *replay.Replay {
	number := 0
	for g.Plan("1").NewSeating().Lineup(number)[0] != 0 {
		number++
	}
	single := testkit.Must(play.Scheduled(g, "1", number))
	for seat, bot := range single.Seated {
		if bot.Name == g.Bots[0].Name {
			single.Seated[seat] = first
		}
	}
	single.Messages = true
	return testkit.Must(loader.RecordSingle(t.Context(), single))
}

func written(match *replay.Replay) string {
	var out bytes.Buffer
	if err := match.WriteJSON(&out); err != nil {
		panic(err)
	}
	return out.String()
}

func TestSwap(t *testing.T) {
	for _, g := range games(t) {
		before, same, after := record(t, g, g.Bots[0]), record(t, g, g.Bots[0]), record(t, g, g.Bots[1])
		if d := replay.FirstDifference(g.Info(), before, same); d != nil || written(same) != written(testkit.Must(loader.Replay(t.Context(), g, "1", same.Match))) {
			t.Errorf("%s: swapping a bot for itself changed the replay: %+v", g.Name(), d)
		}
		d := replay.FirstDifference(g.Info(), before, after)
		if d == nil || before.Seats[d.Seat].Bot != g.Bots[0].Name {
			t.Fatalf("%s: got %+v", g.Name(), d)
		}
		before.Spell(g.Info().Manifest)
		after.Spell(g.Info().Manifest)
		was, is := before.MovesOf(d.Seat), after.MovesOf(d.Seat)
		for i := range d.Move {
			if last := i+1 == d.Move; !bytes.Equal(was[i].Message, is[i].Message) || bytes.Equal(was[i].Reply, is[i].Reply) == last {
				t.Errorf("%s: move %d is said to differ first, and move %d went from %s to %s", g.Name(), d.Move, i+1, was[i].Reply, is[i].Reply)
			}
		}
		if move := is[d.Move-1]; !bytes.Equal(d.After.Reply, move.Reply) || !slices.ContainsFunc(after.Events[d.Event].Moves, func(m replay.Move) bool { return m.Exchange == move.Exchange }) {
			t.Errorf("%s: %+v is not %+v", g.Name(), d, move)
		}
	}
}

func TestSavedMessagesGetTheSameReplies(t *testing.T) {
	for _, g := range games(t) {
		m, match := g.Info().Manifest, record(t, g, g.Bots[0])
		moves, read := match.MovesOf(0), map[string][][]byte{}
		for _, name := range []string{"m.json", "m.jsonl", "m.BIN"} {
			path := filepath.Join(t.TempDir(), name)
			if err := replay.SaveMessages(path, m, moves); err != nil {
				t.Fatal(err)
			}
			read[name] = testkit.Must(replay.ReadMessages(path, m))
		}
		all := read["m.jsonl"]
		if len(all) != len(moves) || !reflect.DeepEqual(read["m.json"], all[len(all)-1:]) || !reflect.DeepEqual(read["m.json"], read["m.BIN"]) {
			t.Errorf("%s: the forms differ: %v", g.Name(), read)
		}
		match.Spell(m)
		for i, fed := range testkit.Must(loader.Feed(t.Context(), play.Single{Game: g, Seed: "1", Number: match.Match, Seated: g.Bots[:1]}, all)) {
			if !bytes.Equal(fed.Message, moves[i].Message) || fed.Reply == nil || !bytes.Equal(fed.Reply, moves[i].Reply) {
				t.Fatalf("%s: %s got %s, and in the match %s got %s", g.Name(), fed.Message, fed.Reply, moves[i].Message, moves[i].Reply)
			}
		}
	}
}

func TestReadMessages(t *testing.T) {
	m := manifest.MustParse([]byte(`name = "g"
title = "G"
version = 1
seats = 2
scores = [0, 1]
[messages.bid]
ask = ["pot: i32"]
reply = ["n: u8"]
[messages.fold]
ask = ["pot: i32"]
reply = []
`))
	const want = "[[1 0 0 0 7 0 0 0]]"
	for content, want := range map[string]string{
		`{"kind":"fold","pot":7}`:                                   want,
		"\ufeff\r\n{\r\n  \"pot\": 7,\r\n  \"kind\": \"fold\"\r\n}": want,
		"":          "holds no message",
		`{"pot":7}`: `line 1: not a message of g: its "kind" must be one of bid, fold`,
		"{\"kind\":\"bid\",\"pot\":7}\n\n{\"kind\":\"bid\"}": `line 3: not a message of g: the message lacks "pot"`,
		"\n{'kind':1}": "line 2: the message is not JSON",
	} {
		path := filepath.Join(t.TempDir(), "m.json")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(replay.ReadMessages(path, m)); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, not %s", content, got, want)
		}
	}
}

func TestCutLogsKeepsWhatFaultingMovesWrote(t *testing.T) {
	chatter := func(lines int) []string { return slices.Repeat([]string{strings.Repeat("x", 99)}, lines) }
	moves := slices.Repeat([]replay.Move{{Logs: chatter(1)}}, 200)
	illegal := replay.Move{Logs: append(chatter(50), "my choice"), Fault: &replay.Fault{Kind: "illegal"}}
	moves = append(moves, slices.Repeat([]replay.Move{illegal}, 100)...)
	moves = append(moves, replay.Move{Logs: slices.Concat([]string{"panic: why"}, chatter(500), []string{"last"}), Fault: &replay.Fault{Kind: "trap"}})
	match := &replay.Replay{Seats: make([]replay.Seat, 1), Events: []replay.Entry{{Moves: moves}}}
	whole := written(match)
	for _, limit := range []int{0, 1000} {
		cut := match.CutLogs(limit)
		got := cut.Events[0].Moves
		if note := got[limit/100].Logs; !slices.Equal(note, []string{replay.LogCutNote}) || got[199-limit/100].Logs != nil {
			t.Errorf("limit %d: the log's start ends with %q", limit, note)
		}
		for i := 200 - limit/100; i < 200; i++ {
			if !slices.Equal(got[i].Logs, moves[i].Logs) {
				t.Errorf("limit %d: move %d, shortly before the first fault, kept %q", limit, i, got[i].Logs)
			}
		}
		if crash := got[300].Logs; crash[0] != "panic: why" || crash[len(crash)-1] != "last" || !strings.Contains(strings.Join(crash, ""), "left out") {
			t.Errorf("limit %d: the crash kept %q", limit, crash)
		}
		if !slices.Equal(got[200].Logs, illegal.Logs) || !slices.Contains(got[299].Logs, "my choice") {
			t.Errorf("limit %d: the illegal moves kept %q and %q", limit, got[200].Logs, got[299].Logs)
		}
		if size := len(written(cut)); size > 64<<10 || written(match) != whole {
			t.Errorf("limit %d: %d bytes are left, or the original changed", limit, size)
		}
	}
}
