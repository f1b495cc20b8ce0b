package standings

import (
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// WriteText writes aligned tables for a terminal.
func WriteText(w io.Writer, games game.Catalog, r *results.Results) error {
	return writeText(w, r.Name, sheetsOf(games, r))
}

func writeText(w io.Writer, name string, sheets []sheet) error {
	var parts []string
	if name != "" {
		parts = append(parts, text.Printable(name)+"\n")
	}
	for _, s := range sheets {
		if s.title != "" {
			parts = append(parts, s.title+": "+s.summary+"\n")
		}
		var header []string
		var left []bool
		for _, column := range s.columns {
			header, left = append(header, column.title), append(left, column.left)
		}
		if header != nil {
			parts = append(parts, render.Columns(append([][]string{header}, s.rows...), left))
		}
		if len(s.notes) > 0 {
			parts = append(parts, strings.Join(s.notes, "\n")+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// split cuts a sheet into some that fit a width, or have at least five columns more than the first few, which each repeats.
func (s sheet) split(repeated, width int) []sheet {
	const gap, fewest = 2, 5
	used := -gap
	for i, column := range s.columns {
		widest := uniseg.StringWidth(column.title)
		for _, row := range s.rows {
			widest = max(widest, uniseg.StringWidth(row[i]))
		}
		if used += gap + widest; used <= width || i < repeated+fewest {
			continue
		}
		first, rest := s, sheet{columns: slices.Concat(s.columns[:repeated], s.columns[i:]), notes: s.notes}
		first.columns, first.rows, first.notes = s.columns[:i], nil, nil
		for _, row := range s.rows {
			first.rows, rest.rows = append(first.rows, row[:i]), append(rest.rows, slices.Concat(row[:repeated], row[i:]))
		}
		return append([]sheet{first}, rest.split(repeated, width)...)
	}
	return []sheet{s}
}
