package standings

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// Each function here writes the records of one bot, or of all if bot is empty.

// WriteHeadToHeadText writes cross tables for a terminal, in parts that fit its width.
func WriteHeadToHeadText(w io.Writer, g results.Division, bot string) error {
	const width = 100
	var parts []sheet
	for _, s := range headToHeadSheets(g, bot) {
		parts = append(parts, s.split(2, width)...)
	}
	return writeText(w, "", parts)
}

// WriteHeadToHeadMarkdown writes the same tables, each in one piece.
func WriteHeadToHeadMarkdown(w io.Writer, g results.Division, bot string) error {
	return writeMarkdown(w, "", headToHeadSheets(g, bot))
}

func headToHeadSheets(g results.Division, bot string) []sheet {
	cross := render.NewCross(g)
	if cross == nil {
		return []sheet{{title: "Head to head", summary: "no two bots met"}}
	}
	decimals := render.MeanDecimals(g.Standings, func(s results.Standing) float64 { return s.Mean })
	if bot != "" {
		s := sheet{title: "Head to head", summary: text.Printable(bot) + " against each bot that it met", columns: []column{
			{"", false}, {"Opponent", true}, {"Wins", false}, {"Draws", false}, {"Losses", false}, {"Mean", false}, {"Opponent's mean", false},
		}}
		for p := range records(cross, bot) {
			s.rows = append(s.rows, []string{
				strconv.Itoa(int(p.Opponent) + 1), text.Printable(cross.Bots[p.Opponent]), text.Count(p.Wins), text.Count(p.Draws), text.Count(p.Losses),
				text.Number(p.Mean(), decimals), text.Number(p.Reversed().Mean(), decimals),
			})
		}
		return []sheet{s}
	}
	wins := crossSheet(cross, func(p results.Pair) string { return render.Record(p, "-") })
	wins.title, wins.summary = "Head to head", "wins, draws and losses of each row's bot against each column's"
	means := crossSheet(cross, func(p results.Pair) string { return text.Number(p.Mean(), decimals) })
	means.title, means.summary, means.minor = "Means", "the mean score of each row's bot in its matches with each column's", true
	if len(cross.Bots) > render.LargestCrossTable {
		means.notes = []string{fmt.Sprintf("These are the first %d of %s bots. --bot NAME lists any one's opponents, and --format csv has every pair",
			render.LargestCrossTable, text.Count(len(cross.Bots)))}
	}
	return []sheet{wins, means}
}

func crossSheet(cross *render.Cross, cell func(results.Pair) string) sheet {
	s := sheet{columns: []column{{"", false}, {"Bot", true}}}
	shown := min(len(cross.Bots), render.LargestCrossTable)
	for place, bot := range cross.Bots[:shown] {
		number := strconv.Itoa(place + 1)
		row := append([]string{number, text.Printable(bot)}, slices.Repeat([]string{"."}, shown)...)
		for opponent, pair := range cross.Row(place, shown) {
			if pair.Matches() > 0 {
				row[2+opponent] = cell(pair)
			}
		}
		s.columns, s.rows = append(s.columns, column{number, false}), append(s.rows, row)
	}
	return s
}

// records yields each pair that met, from both sides, in the order of the standings.
func records(cross *render.Cross, bot string) iter.Seq[results.Pair] {
	return func(yield func(results.Pair) bool) {
		for place, name := range cross.Bots {
			if bot != "" && name != bot {
				continue
			}
			for _, pair := range cross.Row(place, len(cross.Bots)) {
				if pair.Matches() > 0 && !yield(pair) {
					return
				}
			}
		}
	}
}

var recordFields = [...]string{"bot", "opponent", "wins", "draws", "losses", "mean", "opponent_mean"}

// recordValues yields the values of recordFields. A large field has a million records, so each name is spelt only once.
func recordValues(g results.Division, bot string, spell func(name string) string) iter.Seq[[len(recordFields)]string] {
	return func(yield func([len(recordFields)]string) bool) {
		cross := render.NewCross(g)
		if cross == nil {
			return
		}
		var names []string
		for _, name := range cross.Bots {
			names = append(names, spell(name))
		}
		for p := range records(cross, bot) {
			if !yield([...]string{names[p.Bot], names[p.Opponent], count(p.Wins), count(p.Draws), count(p.Losses), number(p.Mean()), number(p.Reversed().Mean())}) {
				return
			}
		}
	}
}

// WriteHeadToHeadCSV writes a row for each bot and each opponent that it met.
func WriteHeadToHeadCSV(w io.Writer, g results.Division, bot string) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, 64<<10))
	_ = out.Write(recordFields[:]) // Error tells of any
	for values := range recordValues(g, bot, text.Cell) {
		_ = out.Write(values[:])
	}
	out.Flush()
	return out.Error()
}

// WriteHeadToHeadJSON writes the same rows as a list of objects, one on each line.
func WriteHeadToHeadJSON(w io.Writer, g results.Division, bot string) error {
	quote := func(name string) string {
		quoted, _ := json.Marshal(name) // a string always has an encoding
		return string(quoted)
	}
	out, joint := bufio.NewWriterSize(w, 64<<10), "\n  {"
	line := bytes.NewBufferString("[")
	for values := range recordValues(g, bot, quote) {
		for i, value := range values {
			for _, part := range [...]string{joint, `"`, recordFields[i], `": `, value} {
				line.WriteString(part)
			}
			joint = ", "
		}
		line.WriteString("}")
		_, _ = line.WriteTo(out) // Flush tells of any error
		joint = ",\n  {"
	}
	line.WriteString("\n]\n")
	_, _ = line.WriteTo(out)
	return out.Flush()
}
