// The referee of examples/turf, in Go.
package main

import (
	"bytes"
	"fmt"
	"strings"

	"ludus/abi/sdk/go/referee"
	"ludus/abi/sdk/go/wire"
	"ludus/game"
)

func init() { game.Play(play) }

func main() {}

const wall = 3

var steps = [][2]int{{0, 0}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}}

func play(match *game.Match) []float64 {
	rows := strings.Fields(match.Case.Text)
	var floor [][2]int
	var painters [4][2]int
	board := make([][]uint8, len(rows))
	for y, row := range rows {
		board[y] = make([]uint8, len(row))
		for x, cell := range row {
			if cell == '#' {
				board[y][x] = wall
			} else if floor = append(floor, [2]int{x, y}); cell != '.' {
				painters[cell-'0'] = [2]int{x, y}
			}
		}
	}
	match.Record("start", "The map is "+match.Case.Name, referee.Fields{"rows": rows, "painters": painters})
	for turn := range int(match.Rules.Turns) {
		message := game.Move{Turn: uint16(turn), Board: board}
		for seat, at := range painters {
			message.Painters[seat] = wire.XY{X: at[0], Y: at[1]}
		}
		for seat, at := range painters {
			message.Seat = uint8(seat)
			reply, _ := match.AskMove(seat, message)
			x, y := at[0]+steps[reply.Step][0], at[1]+steps[reply.Step][1]
			if y >= 0 && y < len(board) && x >= 0 && x < len(board[y]) && board[y][x] != wall {
				painters[seat] = [2]int{x, y}
			}
		}
		changes := [][3]int{}
		for seat, at := range painters {
			if at != painters[1-seat%2] && at != painters[3-seat%2] {
				changes = append(changes, [3]int{at[0], at[1], 1 + seat%2})
			}
		}
		for range int(match.Rules.Rain) {
			at := floor[match.Dice("rain", len(floor))]
			changes = append(changes, [3]int{at[0], at[1], 0})
		}
		for _, change := range changes {
			board[change[1]][change[0]] = uint8(change[2])
		}
		match.Record("turn", fmt.Sprint("Turn ", turn+1), referee.Fields{"painters": painters, "changes": changes})
	}
	all := bytes.Join(board, nil)
	first, second := float64(bytes.Count(all, []byte{1})), float64(bytes.Count(all, []byte{2}))
	return []float64{first / (first + second), second / (first + second), first / (first + second), second / (first + second)}
}
