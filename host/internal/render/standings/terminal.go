package standings

import (
	"fmt"
	"io"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// WriteText writes aligned tables for a terminal.
func WriteText(w io.Writer, games game.Catalog, r *results.Results) error {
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
		s := newSheet(games, g)
		parts = append(parts, fmt.Sprintf("%s: %s\n", s.title, s.summary), render.Columns(append([][]string{header}, s.rows...), left))
		if len(s.notes) > 0 {
			parts = append(parts, strings.Join(s.notes, "\n")+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}
