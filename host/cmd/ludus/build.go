package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ludus/host/internal/sdk"
	"ludus/host/internal/text"
)

func newBuildCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "build [DIR]",
		Short: "Compile a bot's project to WebAssembly",
		Long: `Runs the language's own compiler on a project that "ludus new" wrote, and prints
the module's path: DIR/NAME.wasm, where NAME is the folder's name. DIR is the
current folder unless given.

A build is not sandboxed, and a project can make it run any program.
Build only projects that you trust.`,
		Example: "  ludus build fox",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			module, err := sdk.Build(cmd.Context(), dir, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), text.Printable(module))
			return err
		},
	}
}
