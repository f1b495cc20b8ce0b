package standings

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/text"
)

// WriteTable writes aligned tables for a terminal.
func WriteTable(w io.Writer, r *results.Results) error {
	var parts []string
	if r.Name != "" {
		parts = append(parts, text.Printable(r.Name)+"\n")
	}
	var header []string
	var left []bool
	for _, column := range columns {
		header, left = append(header, column.title), append(left, column.left)
	}
	for _, g := range r.Games {
		s := newSheet(g)
		parts = append(parts, fmt.Sprintf("%s: %s\n", s.title, s.summary), Align(append([][]string{header}, s.rows...), left))
		if len(s.notes) > 0 {
			parts = append(parts, strings.Join(s.notes, "\n")+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// Align pads cells into columns by the width that they take on a terminal.
// A column is set to the right unless left says otherwise.
func Align(rows [][]string, left []bool) string {
	widths := make([]int, len(left))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); left[i] {
				cells[i] = cell + padding
			} else {
				cells[i] = padding + cell
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}
