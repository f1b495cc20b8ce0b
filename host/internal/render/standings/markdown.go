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
	return writeMarkdown(w, r.Name, sheetsOf(games, r))
}

func writeMarkdown(w io.Writer, name string, sheets []sheet) error {
	var parts []string
	if name != "" {
		parts = append(parts, "# "+escapeMarkdown(text.Printable(name))+"\n")
	}
	for _, s := range sheets {
		if s.title != "" {
			parts = append(parts, map[bool]string{false: "## ", true: "### "}[s.minor]+escapeMarkdown(s.title)+"\n", escapeMarkdown(s.summary)+"\n")
		}
		var header, rule []string
		for _, column := range s.columns {
			header, rule = append(header, column.title), append(rule, map[bool]string{false: "---:", true: ":---"}[column.left])
		}
		if header != nil {
			table := []string{markdownRow(header), markdownRow(rule)}
			for _, row := range s.rows {
				table = append(table, markdownRow(row))
			}
			parts = append(parts, strings.Join(table, ""))
		}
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
		row += " " + escapeMarkdown(strings.Join(strings.Fields(cell), " ")) + " |"
	}
	return row + "\n"
}

// escapeMarkdown disarms tags, links, emphasis, cell borders and mathematics,
// and the addresses that forums turn into links.
var escapeMarkdown = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;", "://", "&#58;//", "www.", "www&#46;",
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "#", `\#`, "$", `\$`,
).Replace
