// Package matchlist writes a contest's matches for other programs: as JSON Lines, or as CSV.
// A match may take only microseconds to play, so what is the same in each is encoded once.
package matchlist

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"ludus/host/internal/analysis/matches"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// Format is the version of a line's JSON.
const Format = 1

// JSONLines returns the encoder that writes each of a game's matches as one line.
func JSONLines(g *contest.Division, withMoves bool) matches.Encoder {
	start := fmt.Appendf(nil, `{"format":%d,"game":%s,"match":`, Format, appendJSON(nil, g.Name()))
	upToScore := make([][]byte, len(g.Bots))
	for i, bot := range g.Bots {
		upToScore[i] = bytes.TrimSuffix(appendJSON(nil, replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params}), []byte("0}"))
	}
	return func(dst []byte, m *matches.Match) []byte {
		dst = appendInt(append(dst, start...), int64(m.Number), `,"seats":[`)
		for seat, bot := range m.Lineup {
			dst = append(appendScore(append(dst, upToScore[bot]...), m.Outcomes[seat].Score), "},"...)
		}
		dst = append(dst[:len(dst)-1], `],"usage":[`...)
		for seat := range m.Outcomes {
			dst = appendUsage(dst, &m.Outcomes[seat])
		}
		dst[len(dst)-1] = ']'
		if m.Case != "" {
			dst = appendJSON(append(dst, `,"case":`...), m.Case)
		}
		if m.Failure != nil {
			dst = appendJSON(append(dst, `,"failure":`...), m.Failure)
		}
		if m.Ruling != nil {
			dst = appendJSON(append(dst, `,"ruling":`...), m.Ruling)
		}
		if withMoves {
			dst = appendJSON(append(dst, `,"moves":`...), append([]replay.Move{}, m.Moves...))
		}
		return append(dst, "}\n"...)
	}
}

func appendUsage(dst []byte, o *rank.Outcome) []byte {
	dst = appendInt(append(dst, `{"moves":`...), o.Moves, `,"fuel":`)
	dst = appendInt(dst, o.Fuel, `,"max_fuel":`)
	dst = appendInt(dst, o.MaxFuel, `,"faults":{"fuel":`)
	dst = appendInt(dst, o.Faults.Fuel, `,"trap":`)
	dst = appendInt(dst, o.Faults.Trap, `,"illegal":`)
	if dst = appendInt(dst, o.Faults.Illegal, ""); o.Faults.Referee > 0 {
		dst = appendInt(append(dst, `,"referee":`...), o.Faults.Referee, "")
	}
	return append(dst, "}},"...)
}

// CSV returns a header, and the encoder that writes a row for each seat of a match, or else for each move.
func CSV(g *contest.Division, withMoves bool) (header string, _ matches.Encoder) {
	name, bots := cell(g.Name())+",", make([]string, len(g.Bots))
	for i, bot := range g.Bots {
		bots[i] = cell(bot.Name) + ","
	}
	const shared = "game,match,seat,bot,score,"
	appendShared := func(dst []byte, m *matches.Match, seat, place int) []byte {
		dst = appendInt(append(dst, name...), int64(m.Number), ",")
		dst = append(appendInt(dst, int64(seat), ","), bots[m.Lineup[place]]...)
		if m.HasScores() { // so that a spreadsheet's means are those of the standings
			dst = appendScore(dst, m.Outcomes[place].Score)
		}
		return append(dst, ',')
	}
	if withMoves {
		return shared + "move,fuel,fault,reason,message,reply,log\n", func(dst []byte, m *matches.Match) []byte {
			places := g.Info().BySeat(len(m.Lineup))
			for _, move := range m.Moves {
				dst = appendMove(appendShared(dst, m, move.Seat, places[move.Seat]), move)
			}
			return dst
		}
	}
	if header = shared + "moves,fuel,max_fuel,fuel_faults,trap_faults,illegal_faults,failure,referee_faults"; len(g.Cases) > 0 {
		header += ",case"
	}
	return header + "\n", func(dst []byte, m *matches.Match) []byte {
		for seat, o := range m.Outcomes {
			dst = appendShared(dst, m, seat, seat)
			for _, count := range [...]int64{o.Moves, o.Fuel, o.MaxFuel, o.Faults.Fuel, o.Faults.Trap, o.Faults.Illegal} {
				dst = appendInt(dst, count, ",")
			}
			if m.Failure != nil {
				dst = append(dst, cell(m.Failure.Reason)...)
			}
			if dst = appendInt(append(dst, ','), o.Faults.Referee, ""); m.Case != "" {
				dst = append(append(dst, ','), cell(m.Case)...)
			}
			dst = append(dst, '\n')
		}
		return dst
	}
}

func appendMove(dst []byte, move replay.Move) []byte {
	var fault replay.Fault
	if move.Fault != nil {
		fault = *move.Fault
	}
	log := make([]string, len(move.Logs))
	for i, line := range move.Logs {
		log[i] = text.Cell(line)
	}
	return appendRow(dst, strconv.Itoa(move.Number), strconv.FormatInt(move.Fuel, 10), fault.Kind, text.Cell(fault.Reason),
		jsonCell(move.Message), jsonCell(move.Reply), strings.Join(log, "\n"))
}

// jsonCell keeps an object's JSON valid. It cannot begin a formula, and a semicolon, which is only in its strings, has an escape.
func jsonCell(object json.RawMessage) string {
	return strings.ReplaceAll(string(object), ";", `\u003b`)
}

func cell(s string) string {
	return strings.TrimSuffix(string(appendRow(nil, text.Cell(s))), "\n")
}

func appendRow(dst []byte, cells ...string) []byte {
	rows := bytes.NewBuffer(dst)
	_ = csv.NewWriter(rows).WriteAll([][]string{cells}) // a buffer takes everything
	return rows.Bytes()
}

// appendInt appends a number, and then what follows it.
func appendInt(dst []byte, value int64, after string) []byte {
	if 0 <= value && value < 10 {
		return append(append(dst, '0'+byte(value)), after...)
	}
	return append(strconv.AppendInt(dst, value, 10), after...)
}

func appendScore(dst []byte, score float64) []byte {
	if whole := int32(score); float64(whole) == score {
		return appendInt(dst, int64(whole), "")
	}
	return strconv.AppendFloat(dst, score, 'f', -1, 64)
}

func appendJSON(dst []byte, value any) []byte {
	encoded, _ := json.Marshal(value) // none of this package's values can fail
	return append(dst, encoded...)
}
