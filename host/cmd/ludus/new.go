package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/games"
	"ludus/host/internal/starter"
)

func init() { register(newNewCommand) }

func newNewCommand() *cobra.Command {
	var languageName, gameName string
	cmd := &cobra.Command{
		Use:   "new --lang LANGUAGE --game GAME DIR",
		Short: "Start a bot's project",
		Long: `Writes a project into DIR: a working strategy, the language's SDK and a README.
It needs no network. DIR must be new or empty, and gives the bot its name.`,
		Example: "  ludus new --lang rust --game weakest-link fox",
		Args:    oneFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			language, err := starter.FindLanguage(languageName)
			if err != nil {
				return usageError{err}
			}
			if _, err := games.Find(gameName); err != nil {
				return usageError{err}
			}
			dir := args[0]
			if err := starter.New(dir, language, gameName); err != nil {
				return err
			}
			notef(cmd, "The strategy is in %s. To build it:\n\tludus build %s", filepath.Join(dir, language.Strategy), dir)
			return nil
		},
	}
	var gameNames []string
	for _, g := range games.All() {
		gameNames = append(gameNames, g.Info().Name)
	}
	requiredChoice(cmd, &languageName, "lang", starter.LanguageNames())
	requiredChoice(cmd, &gameName, "game", gameNames)
	return cmd
}

// requiredChoice adds a flag whose help and completions list its values.
func requiredChoice(cmd *cobra.Command, value *string, name string, choices []string) {
	cmd.Flags().StringVar(value, name, "", "one of "+strings.Join(choices, ", "))
	cobra.CheckErr(cmd.MarkFlagRequired(name))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func oneFolder(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageErrorf("name one folder for the bot, not %d", len(args))
	}
	return nil
}
