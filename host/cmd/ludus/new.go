package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/sdk"
)

func newNewCommand(games game.Catalog) *cobra.Command {
	var language sdk.Language
	var chosen gameFlag
	var server string
	cmd := &cobra.Command{
		Use:   "new --lang LANGUAGE --game GAME DIR",
		Short: "Start a bot's project",
		Long: `Writes a project into DIR: a working strategy, the language's SDK and a README.
DIR must be new or empty, and gives the bot its name.
For your own game, the SDK and the strategy are generated from its manifest.

With --server, the project also gets that contest's game, rules and limits, and its runtimes are
installed, so that a check here equals the server's. --game is then needed only if it has several.`,
		Example: "  ludus new --lang rust --game weakest-link fox\n  ludus new --lang python --game ./nim owl\n  ludus new --lang python --server https://contest.example.org mybot",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			if cmd.Flags().Changed("server") {
				return newForServer(cmd, games, dir, language, chosen.name(), server)
			}
			g, err := chosen.find(nil)
			if err != nil {
				return err
			}
			if info := g.Info(); info.SHA256 != "" {
				err = sdk.NewForPlugin(dir, language, info.Manifest, chosen.value)
			} else {
				err = sdk.New(dir, language, info.Name)
			}
			if err != nil {
				return err
			}
			notef(cmd, "The strategy is in %s. To build it:\n\t%s", filepath.Join(dir, language.Strategy), joinWords([]string{"ludus", "build", dir}))
			return nil
		},
	}
	names := sdk.LanguageNames()
	cmd.Flags().Var(&parsedFlag{kind: "name", parse: func(name string) (err error) {
		language, err = sdk.FindLanguage(name)
		return err
	}}, "lang", "the language to write it in: "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	addGameFlag(cmd, games, &chosen, "the game that it plays")
	cmd.Flags().StringVar(&server, "server", "", "write it for the contest at this address")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("server") {
			requireFlags(cmd, "lang")
		} else {
			requireFlags(cmd, "lang", "game")
		}
		return cmd.PreRunE(cmd, args) // the one that requireFlags has just set
	}
	return cmd
}
