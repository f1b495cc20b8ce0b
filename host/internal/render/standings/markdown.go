package standings

import (
	"io"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// WriteMarkdown writes a heading and a table for each game.
func WriteMarkdown(w io.Writer, games game.Catalog, r *results.Results) error {
	var parts []string
	if r.Name != "" {
		parts = append(parts, "# "+escapeMarkdown(text.Printable(r.Name))+"\n")
	}
	var header, rule []string
	for _, column := range columns {
		header = append(header, column.title)
		if column.left {
			rule = append(rule, ":---")
		} else {
			rule = append(rule, "---:")
		}
	}
	for _, g := range r.Games {
		s := newSheet(games, g)
		table := markdownRow(header) + markdownRow(rule)
		for _, row := range s.rows {
			row[botColumn] = escapeMarkdown(row[botColumn])
			table += markdownRow(row)
		}
		parts = append(parts, "## "+escapeMarkdown(s.title)+"\n", s.summary+"\n", table)
		for _, note := range s.notes {
			parts = append(parts, escapeMarkdown(note)+"\n")
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func markdownRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.Join(strings.Fields(cell), " ") + " |"
	}
	return row + "\n"
}

// escapeMarkdown disarms tags, links, emphasis, cell borders and mathematics,
// and the addresses that forums turn into links.
var escapeMarkdown = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;", "://", "&#58;//", "www.", "www&#46;",
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "#", `\#`, "$", `\$`,
).Replace
