package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// notef tells the user something that is not a result.
func notef(cmd *cobra.Command, format string, args ...any) {
	printLines(cmd.ErrOrStderr(), fmt.Sprintf(format, args...))
}

// printLines writes a message that may quote strangers' text.
func printLines(w io.Writer, message string) {
	for line := range strings.SplitSeq(strings.TrimRight(message, "\n"), "\n") {
		fmt.Fprintln(w, text.Printable(strings.ReplaceAll(line, "\t", "  ")))
	}
}

// tell prints a line of results, unless what it tells of failed.
func tell(cmd *cobra.Command, err error, format string, args ...any) error {
	if err == nil {
		printLines(cmd.OutOrStdout(), fmt.Sprintf(format, args...))
	}
	return err
}

// printable ends each of some lines, and makes it safe for a terminal.
func printable(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(text.Printable(line) + "\n")
	}
	return out.String()
}

// printFindings prints what a command found: as JSON, or as tell words it.
func printFindings[T any](cmd *cobra.Command, found T, tell func(T) string, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(cmd.OutOrStdout(), tell(found))
		return err
	}
	return printJSON(cmd, found)
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func leftColumns(rows [][]string) string {
	return render.Columns(rows, slices.Repeat([]bool{true}, len(rows[0])))
}

func printRows(cmd *cobra.Command, rows [][]string) error {
	return tell(cmd, nil, "%s", leftColumns(rows))
}
