package plugin_test

import (
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
)

// Each bot replies with the message's numbers as the digits of one, so any that is lost, moved or misread shows.
func TestArraysArriveAsListsDo(t *testing.T) {
	t.Parallel()
	scripttest.FullPython(t)
	const (
		python     = "import array, ludus, numpy\n@ludus.game\ndef play(m):\n board, line = FIELDS\n replies = m.ask_all('look', {s: dict(you=s) for s in range(4)}, board=board, line=line)\n return [replies[s].n for s in range(4)]"
		javascript = `import { game } from "ludus"; game((m) => { const [board, line] = [FIELDS]; return Object.values(m.askAll("look", [0, 1, 2, 3].map((you) => ({ you })), { board, line })).map((reply) => reply.n); });`
		inPython   = "ludus.bot(lambda t: int(''.join(str(abs(n)) for n in [*CELLS, *t.line, t.you])) * min(CELLS) // 4)"
		inJS       = `bot((t) => { const cells = t.board.flatMap((row) => [...row]); return [...cells, ...t.line, t.you].map(Math.abs).join("") * Math.min(...cells) / 4; });`
		want       = -123456780 // less the seat
	)
	for fields, failure := range map[string]string{
		"[[1, 2, 3], [-4, 5, 6]], [7, 8]":                                            "",
		"[array.array('h', [1, 2, 3]), array.array('h', [-4, 5, 6])], bytes([7, 8])": "",
		"numpy.array([[1, 2, 3], [-4, 5, 6]]), bytearray([7, 8])":                    "",
		"numpy.array([[1, -4], [2, 5], [3, 6]], '>i2').T, numpy.arange(7, 9)":        "",
		"[Int16Array.of(1, 2, 3), Int32Array.of(-4, 5, 6)], Uint8Array.of(7, 8)":     "",
		"numpy.array([[1, 2, 3], [-4, 5, 40000]]), bytes(2)":                         "board",
		"numpy.zeros((3, 2), 'i2'), bytes(2)":                                        "board",
		"numpy.zeros((2, 3), 'i2'), bytes(5)":                                        "line",
	} {
		files := map[string]string{
			"game.toml": "name = 'a'\ntitle = 'A'\nversion = 1\nseats = 4\nscores = [-1e9, 0]\n[messages.look]\nask = ['you: u8', 'board: i16[2][3]', 'line: u8[..4]']\nreply = ['n: i32']",
			"bots/a.py": "import ludus\n" + strings.ReplaceAll(inPython, "CELLS", "sum(map(list, t.board), [])"),
			"bots/b.py": "import ludus\nludus.arrays('board')\n" + strings.ReplaceAll(inPython, "CELLS", "[t.board[y, x] for y in range(2) for x in range(3)]"),
			"bots/c.js": `import { bot } from "ludus";` + inJS,
			"bots/d.js": `import { arrays, bot } from "ludus"; arrays("board");` + strings.Replace(inJS, "const cells", "t.board[0].subarray(); const cells", 1),
		}
		if strings.Contains(fields, "Array.of") {
			files["game.js"] = strings.Replace(javascript, "FIELDS", fields, 1)
		} else {
			files["game.py"] = strings.Replace(python, "FIELDS", fields, 1)
		}
		g := testkit.Must(plugin.Read(folderOf(t, files)))
		played := record(t, contest.NewDivision(g).With(contest.HouseBots(g)...))
		if failure != "" {
			if played.Failure == nil || !strings.Contains(played.Failure.Reason, "does not fit") || !strings.Contains(played.Failure.Reason, failure) {
				t.Errorf("%s gave %v, want a failure that names %s", fields, played.Failure, failure)
			}
			continue
		}
		for seat, got := range played.Seats {
			if played.Failure != nil || got.Score != float64(want-seat) {
				t.Errorf("of %s, bot %s read %.0f, want %d (%v)", fields, got.Bot, got.Score, want-seat, played.Failure)
			}
		}
	}
}
