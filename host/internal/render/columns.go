// Package render is the root of all that is written for people: standings as text,
// the report and its viewers as HTML, and the findings of check, compare and audit.
package render

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Columns pads cells into columns by the width that they take on a terminal.
// A column is set to the right unless left says otherwise.
func Columns(rows [][]string, left []bool) string {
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
