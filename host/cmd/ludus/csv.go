package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/files"
	"ludus/host/internal/text"
)

// withCSVFlag gives a command that can print CSV a way to save it for Excel. What it prints has no mark,
// which programs would read as part of the first title, and which some shells would spoil.
func withCSVFlag(cmd *cobra.Command) *cobra.Command {
	var path string
	addPathFlag(cmd, &path, "csv", "write CSV to this file, with the mark by which Excel knows UTF-8")
	if cmd.Flag("json") != nil {
		cmd.MarkFlagsMutuallyExclusive("csv", "json")
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch format := cmd.Flag("format"); {
		case path == "":
			return run(cmd, args)
		case !strings.EqualFold(filepath.Ext(path), ".csv") || slices.ContainsFunc(args, func(arg string) bool { return isSameFile(arg, path) }):
			return usageErrorf("--csv takes the name of a .csv file to write, and would overwrite %s", text.Quote(path))
		case format != nil && format.Changed && format.Value.String() != "csv":
			return usageErrorf("--csv does not go with --format %s", format.Value)
		case format != nil:
			_ = format.Value.Set("csv") // it is among the choices
		}
		return files.StreamAtomically(path, func(file io.Writer) error {
			if cmd.Flag("data") != nil { // the rows have entrants' addresses, or their links
				_ = file.(*os.File).Chmod(0o600) // not every file system can
			}
			if _, err := io.WriteString(file, text.ExcelMark); err != nil {
				return err
			}
			cmd.SetOut(file)
			return run(cmd, args)
		})
	}
	return cmd
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
