package plugin_test

import (
	"cmp"
	"fmt"
	"os"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
)

const wideBoard = `board = [[(x * y) % 1000 for x in range(64)] for y in range(64)]`

// BenchmarkAsking has a Python referee send a board of 64 by 64 to four Python bots, and then play four snakes on 11 by 11.
// It compares with a referee that spells out every message. The bots' time counts too.
func BenchmarkAsking(b *testing.B) {
	const (
		turns   = 500
		wide    = `ask = ["t: u16", "cells: u16[64][64]"]`
		lines   = "import sys\nfor line in sys.stdin: print(1)"
		arrays  = "import ludus\nludus.arrays('cells')\nludus.bot(lambda turn: 1)"
		referee = "import ludus\n@ludus.game\ndef play(m):\n %s\n for t in range(500):\n  %s\n  m.record('turn', f'turn {t}')\n return [0, 0, 0, 1]"
	)
	scripttest.FullPython(b)
	loader := &play.Loader{Runtimes: scripttest.Store}
	b.Cleanup(func() { loader.Close() })
	timer := func(fields, source, bot string) func() time.Duration {
		dir := b.TempDir()
		testkit.Must(0, os.CopyFS(dir, fstest.MapFS{
			"game.toml": {Data: []byte("name = 'a'\ntitle = 'A'\nversion = 1\nseats = 4\nscores = [0, 1]\n[messages.turn]\nreply = ['d: u8']\n" + fields)},
			"game.py":   {Data: []byte(source)}, "bots/a.py": {Data: []byte(bot)}, "bots/b.py": {Data: []byte(bot)},
		}))
		g := contest.NewDivision(testkit.Must(plugin.Read(dir)))
		loaded := testkit.Must(loader.Load(b.Context(), g.With(contest.HouseBots(g)...), "1"))
		b.Cleanup(loaded.Close)
		job := loaded.NewJob(b.Context())
		b.Cleanup(job.Close)
		return func() time.Duration {
			start := processTime()
			if outcomes := testkit.Must(job.PlayMatch(0, []int{0, 1, 0, 1}, match.Watch{})); outcomes[0].Moves != turns || outcomes[0].Faults.Total() > 0 {
				b.Fatalf("%+v", outcomes[0])
			}
			return (processTime() - start) / turns
		}
	}
	spelt := timer(wide, "import json\n"+wideBoard+`
input()
for t in range(500):
 print(json.dumps([dict(ask="turn", seat=s, message=dict(t=t, cells=board)) for s in range(4)], separators=",:"), flush=True)
 input()
print('[{"scores":[0,0,0,1]}]', flush=True)
input()`, lines)
	lists := timer(wide, fmt.Sprintf(referee, wideBoard, `m.ask_all("turn", {s: dict(t=t, cells=board) for s in range(4)})`), lines)
	array := timer(wide, "import numpy\n"+fmt.Sprintf(referee, wideBoard+"; board = numpy.array(board, 'u2')", `m.ask_all("turn", range(4), t=t, cells=board)`), arrays)
	snakes := timer(`ask = ["t: u16", "you: u8", "food: xy(11, 11)[..121]", "snakes: Snake[..4]"]`+"\n[structs]\nSnake = ['health: u8', 'body: xy(11, 11)[..121]']",
		fmt.Sprintf(referee, `snakes = [dict(health=90, body=[(x, s) for x in range(11)]) for s in range(4)]`,
			`m.ask_all("turn", {s: dict(you=s) for s in range(4)}, t=t, food=[(1, 9), (5, 5), (9, 9)], snakes=snakes)`), lines)
	least := map[string]time.Duration{}
	for b.Loop() {
		for name, perTurn := range map[string]func() time.Duration{"spelt": spelt, "lists": lists, "array": array, "snakes": snakes} {
			least[name] = min(cmp.Or(least[name], time.Hour), perTurn())
			b.ReportMetric(float64(least[name].Microseconds()), name+"-µs/turn")
		}
	}
	if least["lists"] > least["spelt"]/4 || least["array"] > least["spelt"]/20 || least["snakes"] > time.Millisecond {
		b.Errorf("the targets are a quarter and a twentieth of the spelt turn, and 1 ms for the snakes: %v", least)
	}
}

func processTime() time.Duration {
	var used syscall.Rusage
	testkit.Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
