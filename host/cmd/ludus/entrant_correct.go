package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/server/service"
)

func newRenameCommand(games game.Catalog) *cobra.Command {
	var c service.Correction
	cmd := &cobra.Command{
		Use: "rename NAME [DISPLAY-NAME]", Short: "Correct what an entrant or their bots are called, or their address", Args: cobra.RangeArgs(1, 2),
		Example: `  ludus entrant rename Jose-Daiz "José Díaz" --bot-name Jose-Diaz --data data`,
	}
	field := func(into **string, flag, usage string) {
		cmd.Flags().Var(&parsedFlag{kind: "text", parse: func(value string) error {
			*into = &value
			return nil
		}}, flag, usage)
	}
	field(&c.Name, "bot-name", "the name of the account and its bots, until one has been in a final")
	field(&c.FirstName, "first-name", "for the spreadsheets")
	field(&c.LastName, "last-name", "for the spreadsheets")
	field(&c.Email, "email", "their email address")
	field(&c.RosterID, "id", "their ID in the roster")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		if len(args) > 1 {
			c.DisplayName = &args[1]
		} else if c == (service.Correction{}) {
			return usageErrorf("give a display name, or a flag such as --bot-name")
		}
		e, err := s.Correct(args[0], c)
		return tell(cmd, err, "%s is now shown as %s.", args[0], e.Label())
	})
}

func newTeamCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{
		Use: "team NAME [TEAM]", Short: "Put an entrant in a team, which is made if need be, or take them out of theirs", Args: cobra.RangeArgs(1, 2),
	}, func(cmd *cobra.Command, s *service.Service, args []string) error {
		e, err := s.Correct(args[0], service.Correction{Team: new(strings.Join(args[1:], ""))})
		if e.Team == "" {
			return tell(cmd, err, "%s plays alone.", e.Label())
		}
		return tell(cmd, err, "%s is in the team %s. Any bots of their own rest.", e.Label(), e.Team)
	})
}

func deleteEntrant(cmd *cobra.Command, s *service.Service, args []string) error {
	return tell(cmd, s.Delete(args[0]), "%s is deleted.", args[0])
}

func newSignOutCommand(games game.Catalog) *cobra.Command {
	var providers bool
	cmd := &cobra.Command{Use: "cancel NAME", Short: "Cancel an entrant's sign-in links and token, and sign their browsers out", Args: cobra.ExactArgs(1)}
	cmd.Flags().BoolVar(&providers, "providers", false, "also forget who they are at an OpenID provider or GitHub")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		cancel := s.CancelLinks
		if providers {
			cancel = s.ForgetIdentities
		}
		return tell(cmd, cancel(args[0]), "The links and the token of %s no longer work, and their bots play on. 'ludus entrant link' makes another.", args[0])
	})
}
