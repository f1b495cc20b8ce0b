package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ludus/host/internal/sdk"
	"ludus/host/internal/text"
)

func newBuildCommand() *cobra.Command {
	var with []string
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Compile or pack a bot's project, or compile a referee",
		Long: `Makes one file of a project that "ludus new" wrote, and prints its path. DIR is
the current folder unless given, and NAME is the folder's name.

Python and JavaScript need no tools. They give DIR/NAME.zip, which holds the
project's modules and data files, and not its tests, hidden files or SDK.
TypeScript gives such a zip too, bundled by the project's esbuild.

Other languages give DIR/NAME.wasm, or with --with a zip of that and its data.
Their compiler is not sandboxed, and a project can make it run any program.
Build only projects that you trust.

A game whose referee is in Go or Rust gives DIR/game.wasm. Its types are first
made anew from game.toml.`,
		Example: "  ludus build fox\n  ludus build --with book.bin owl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			bot, err := sdk.Build(cmd.Context(), dir, cmd.ErrOrStderr(), with...)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Printable(bot))
			return err
		},
	}
	cmd.Flags().StringArrayVar(&with, "with", nil, "pack this file or folder too, by its `path` from DIR; may be repeated")
	return cmd
}
