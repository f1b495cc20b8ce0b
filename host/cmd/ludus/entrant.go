package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

func newEntrantCommand(games game.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "entrant",
		Short: "Add, import, correct, list, revoke and disqualify a served contest's entrants",
		Example: `  ludus entrant add alice --data data
  ludus entrant import class.csv --csv links.csv --data data
  ludus entrant disqualify bob --reason "a copy of alice" --data data`,
	}
	cmd.AddCommand(
		newAddEntrantCommand(games),
		withCSVFlag(newImportCommand(games)),
		newLinkCommand(games),
		newRenameCommand(games),
		newTeamCommand(games),
		dataFolder{games: games}.on(&cobra.Command{Use: "delete NAME", Short: "Delete an account that has been in no final, with its bots and drafts", Args: cobra.ExactArgs(1)}, deleteEntrant),
		newSignOutCommand(games),
		newListEntrantsCommand(games),
		dataFolder{games: games}.on(&cobra.Command{Use: "copies", Short: "List the strategies that several entrants have, and who had each first", Args: cobra.NoArgs}, listCopies),
		dataFolder{games: games}.on(&cobra.Command{Use: "token NAME", Short: "Replace an entrant's token, and print the new one", Args: cobra.ExactArgs(1)}, replaceToken),
		dataFolder{games: games}.on(&cobra.Command{Use: "revoke NAME", Short: "End an entrant's token, and withdraw their bots", Args: cobra.ExactArgs(1)}, revokeEntrant),
		newDisqualifyCommand(games),
		newReinstateCommand(games),
	)
	return cmd
}

func newAddEntrantCommand(games game.Catalog) *cobra.Command {
	var n service.Newcomer
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Create an entrant, and print their token",
		Example: `  ludus entrant add alice --data data
  ludus entrant add --display-name "José Díaz" --data data`,
		Args: func(cmd *cobra.Command, args []string) error {
			if n.DisplayName != "" && len(args) == 0 {
				return nil
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&n.Organiser, "organiser", false, "give the organiser's right: to see all, disqualify and close, and enter no bot")
	cmd.Flags().StringVar(&n.DisplayName, "display-name", "", "what people call them, in any text; NAME may then be left out")
	return dataFolder{games: games, create: true}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		n.Name = strings.Join(args, "")
		added, err := s.AddEntrant(n)
		if errors.As(err, new(*denial.Error)) && n.DisplayName == "" {
			return fmt.Errorf("%w\nIf that is what a new person is called, give it as --display-name, which takes any text", err)
		} else if err != nil {
			return err
		}
		noteIfUnopened(cmd, s)
		return printToken(cmd, added.Name, added.Token)
	})
}

// noteIfUnopened gives away a mistyped --data, which has just been made.
func noteIfUnopened(cmd *cobra.Command, s *service.Service) {
	if _, err := s.Phase(); errors.Is(err, service.ErrNotOpened) {
		notef(cmd, "Note: no contest has been opened in %s yet.", s.Dir())
	}
}

func printToken(cmd *cobra.Command, name, token string) error {
	notef(cmd, "This is the token of %s. It cannot be shown again.", name)
	_, err := fmt.Fprintln(cmd.OutOrStdout(), token)
	return err
}

func replaceToken(cmd *cobra.Command, s *service.Service, args []string) error {
	token, err := s.ReplaceToken(args[0])
	if err != nil {
		return err
	}
	noteDisqualified(cmd, s, args[0])
	return printToken(cmd, args[0], token)
}

// noteDisqualified speaks of one entrant, or of all if name is empty.
func noteDisqualified(cmd *cobra.Command, s *service.Service, name string) {
	barred, _ := s.Disqualifications(name) // a note must not fail what has been done
	for _, d := range barred {
		if !d.Removed {
			notef(cmd, "Note: %s stays out of %s (%s) until 'ludus entrant reinstate'.", d.Entrant, d.Game, d.Reason)
		}
	}
}

func revokeEntrant(cmd *cobra.Command, s *service.Service, args []string) error {
	if err := s.Revoke(args[0]); err != nil {
		return err
	}
	if phase, err := s.Phase(); err == nil && phase.Closed() {
		return tell(cmd, nil, "The token of %s is revoked. Entries have closed, so their bots stay in the final.", args[0])
	}
	return tell(cmd, nil, "The token of %s is revoked, and their bots are withdrawn.", args[0])
}

func newDisqualifyCommand(games game.Catalog) *cobra.Command {
	var only gameFlag
	var reason string
	cmd := &cobra.Command{Use: "disqualify NAME", Short: "Take an entrant's bots out of the contest, and refuse new ones", Args: cobra.ExactArgs(1)}
	addGameFlag(cmd, games, &only, "only from this game")
	cmd.Flags().StringVar(&reason, "reason", "", "what the entrant is told")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		err, from := s.Disqualify(args[0], only.name(), reason), cmp.Or(only.name(), "every game")
		if phase, _ := s.Phase(); phase.Closed() {
			return tell(cmd, err, "%s is removed from the final of round %d, in %s. The seed stays as it was, and the removal and its reason are public.\n"+
				"The bot is not carried over, and its author may enter a new one in the next round.", args[0], phase.Round, from)
		}
		return tell(cmd, err, "%s is disqualified from %s.", args[0], from)
	})
}

func newReinstateCommand(games game.Catalog) *cobra.Command {
	var only gameFlag
	cmd := &cobra.Command{Use: "reinstate NAME", Short: "Undo a disqualification", Args: cobra.ExactArgs(1)}
	addGameFlag(cmd, games, &only, "only in this game")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		return tell(cmd, s.Reinstate(args[0], only.name()), "%s may play in %s.", args[0], cmp.Or(only.name(), "every game"))
	})
}
