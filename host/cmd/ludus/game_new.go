package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/sdk"
)

func newGameNewCommand() *cobra.Command {
	names := sdk.RefereeLanguageNames()
	language, _ := sdk.FindRefereeLanguage(names[0]) // it is one of the names
	cmd := &cobra.Command{
		Use:   "new [--lang LANGUAGE] DIR",
		Short: "Start a game of your own",
		Long: `Writes a small game into DIR, for you to change: a manifest, a referee, two house
bots, the rules and a README. DIR must be new or empty, and gives the game its name.

JavaScript needs nothing installed, and Python only "ludus runtime install python".
A referee in Go or Rust is compiled by "ludus build".`,
		Example: "  ludus game new nim\n  ludus game new --lang rust hex",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			if err := sdk.NewGame(dir, language); err != nil {
				return err
			}
			next := joinWords([]string{"ludus", "game", "check", dir})
			if !language.IsScript {
				next = joinWords([]string{"ludus", "build", dir}) + "\n\t" + next
			}
			notef(cmd, "The referee is in %s. To try the game:\n\t%s", filepath.Join(dir, language.Referee), next)
			return nil
		},
	}
	cmd.Flags().Var(&parsedFlag{kind: "name", parse: func(name string) (err error) {
		language, err = sdk.FindRefereeLanguage(name)
		return err
	}}, "lang", "the referee's language: "+strings.Join(names, ", ")+" (default "+names[0]+")")
	_ = cmd.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
