package play

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play/player"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/testkit"
)

// forgeries stand in for a player that has been taken over. A game's seed chooses one.
var forgeries = map[string]struct {
	change func(*Block)
	want   string
}{
	"a high score":    {func(b *Block) { b.Bots[0].Scores[0] = 1e9 }, "no match could give"},
	"no number":       {func(b *Block) { b.Bots[0].Scores[0] = math.NaN() }, "no match could give"},
	"negative fuel":   {func(b *Block) { b.Bots[0].Fuel = -1 }, "no match could give"},
	"unplaced faults": {func(b *Block) { b.Bots[1].Faults.Trap = 5 }, "no match could give"},
	"a bot too few":   {func(b *Block) { b.Bots = b.Bots[1:] }, "does not belong"},
	"a seat too few":  {func(b *Block) { b.Bots[0].Scores = nil }, "does not belong"},
	"another game":    {func(b *Block) { b.Game = "gladiators" }, "does not belong"},
	"another block":   {func(b *Block) { b.Number = 1 << 30 }, "unasked"},
	"the same block":  {func(b *Block) { b.Number = 0 }, "left blocks out"},
	"a false failure": {func(b *Block) { b.Failed = []FailedMatch{{Lineup: []int{99}}} }, "does not belong"},
}

func init() {
	honestBatch := tasks[batchTask.name]
	tasks[batchTask.name] = func(ctx context.Context, g *Loaded, in json.RawMessage, line *player.Line) (any, error) {
		forgery, forges := forgeries[g.Seed]
		if g.Seed == "the database" {
			return line.Fetch(strings.Repeat("0", 64))
		} else if g.Seed == "a fixture" {
			return None{}, line.Send(testkit.Must(blockNote{&Block{Played: []byte(`{"seats": [{}], "thought_ns": [1]}`)}}.AppendBinary(nil)))
		} else if !forges {
			return honestBatch(ctx, g, in, line)
		}
		for number := range 2 {
			block := testkit.Must(g.NewJob(ctx).PlayBlock(number))
			forgery.change(block)
			_ = line.Send(testkit.Must(blockNote{block}.AppendBinary(nil)))
		}
		return None{}, nil
	}
	NewTask(recordTask.name, func(ctx context.Context, g *Loaded, in toRecord, notes Notes[replay.Carried]) (None, error) {
		return recordTask.run(ctx, g, in, Notes[replay.Carried]{Ask: notes.Ask, Send: func(r replay.Carried) error {
			switch g.Seed {
			case "a move of no seat":
				r.Events[0].Moves = []replay.Move{{Seat: 99}}
			case "a seat too many":
				r.Seats = append(r.Seats, replay.Seat{})
			case "no match":
				return nil
			}
			return notes.Send(r)
		}})
	})
	ServePlayer("test", builtin.Games(), nil)
}

func confinedLoader(t *testing.T) *Loader {
	l := &Loader{Games: builtin.Games(), Player: player.ForCommands(nil)}
	t.Cleanup(l.Close)
	return l
}

func TestThePlayerChangesNoResultAndNoReplay(t *testing.T) {
	confined := confinedLoader(t)
	for _, name := range builtin.Games().Names() {
		g := entered(name, 20)
		if name == "weakest-link" {
			g.Bots = append(g.Bots, entered(name, 1, testkit.Path(t, "host/internal/play/testdata/chatty.wasm")).Bots...)
		}
		var written [2]bytes.Buffer
		for i, l := range []*Loader{&loader, confined} {
			admitted := admit(t, l, "1", g)
			if isHere := admitted.Games[0].Images != nil; isHere != (l == &loader) {
				t.Fatalf("%s is loaded in the wrong process", name)
			}
			written[i].Write(testkit.Must(run(t, admitted, Options{}).Encode()))
			for number := range 9 {
				single := testkit.Must(Scheduled(admitted.Settled.Games[0], "1", number))
				single.Messages = true
				played := testkit.Must(l.RecordSingle(t.Context(), single))
				played.Spell(g.Info().Manifest)
				_, _ = played.WriteJSON(&written[i]), played.Tell(&written[i])
				for _, format := range g.Info().Pages.Formats {
					testkit.Must(0, played.WriteFormat(&written[i], format))
				}
			}
			admitted.Close()
		}
		if !bytes.Equal(written[0].Bytes(), written[1].Bytes()) {
			t.Errorf("%s differs in the player", name)
		}
	}
}

func TestForgedAnswersAreRefused(t *testing.T) {
	l, g := confinedLoader(t), entered("weakest-link", 18)
	refused := func(seed, want string, use func(*Loaded) error) {
		t.Helper()
		loaded := testkit.Must(l.Load(t.Context(), g, seed))
		defer loaded.Close()
		if err := use(loaded); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", seed, err, want)
		}
	}
	twoBlocks := func(g *Loaded) error { return g.Play(t.Context(), 2, Options{}, func(*Block) bool { return true }) }
	for seed, forgery := range forgeries {
		refused(seed, forgery.want, twoBlocks)
	}
	refused("the database", "not of its game", twoBlocks)
	refused("a fixture", "does not fit", func(g *Loaded) error {
		return Local{}.PlayFixtures(t.Context(), g, Fixtures{Matches: []schedule.Fixture{{Lineup: []int{0, 1, 2}}}}, func(int, Played) error { return nil })
	})
	for seed, want := range map[string]string{"a move of no seat": "does not have", "a seat too many": "another match", "no match": "another match"} {
		refused(seed, want, func(g *Loaded) error { _, err := g.Replay(t.Context(), 0); return err })
	}
}

func TestNoCutOfACarriedReplayIsTakenForOne(t *testing.T) {
	g := entered("weakest-link", 1, "house:sniper", "house:spy", hostile(t, "endless-loop"))
	data := testkit.Must(replay.Carried{Replay: testkit.Must(loader.Replay(t.Context(), g, "1", 0))}.AppendBinary(nil))
	for size := 1; size <= len(data); size++ {
		if err := new(replay.Carried).UnmarshalBinary(data[:size]); (err == nil) != (size == len(data)) {
			t.Fatalf("%d of %d bytes gave %v", size, len(data), err)
		}
	}
}

func TestABlockIsWholeInBinaryAndNoCutOfItIsTakenForIt(t *testing.T) {
	g := entered("weakest-link", 1, "house:sniper", "house:spy", hostile(t, "endless-loop"))
	for candidates := range 2 {
		loaded := testkit.Must(loader.LoadCandidates(t.Context(), g.With(append([]contest.Bot{}, g.Bots...)...), "1", candidates))
		job := loaded.NewJob(t.Context())
		block := testkit.Must(job.PlayBlock(0))
		job.Close()
		data := testkit.Must(blockNote{block}.AppendBinary(nil))
		for size := 1; size <= len(data); size++ {
			var back blockNote
			if err := back.UnmarshalBinary(data[:size]); (err == nil && reflect.DeepEqual(back.Block, block)) != (size == len(data)) {
				t.Fatalf("%d of %d bytes gave %+v and %v", size, len(data), back.Block, err)
			}
		}
	}
}
