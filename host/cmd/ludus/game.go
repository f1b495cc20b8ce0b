package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/gamecheck"
	"ludus/host/internal/contest"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/server/api"
	"ludus/host/internal/text"
)

func newGameCommand(games game.Catalog) *cobra.Command {
	cmd := &cobra.Command{Use: "game", Short: "Start, test, pack and fetch a game of your own"}
	cmd.AddCommand(newGameNewCommand(), newGameCheckCommand(games), newGamePackCommand(games), newGameFetchCommand())
	return cmd
}

func newGameCheckCommand(games game.Catalog) *cobra.Command {
	var asJSON bool
	var settings settingsFlags
	cmd := &cobra.Command{
		Use:   "check GAME",
		Short: "Test a game's manifest, referee and house bots",
		Long: `Test that a seed repeats, that recording changes nothing, that no replies and no settings can break or
hang the referee, and that scores stay in range. Also show what each seat is worth, and the referee's worst step.
GAME is a game's folder or zip. The exit code is 1 if a test fails.`,
		Example: "  ludus game check nim",
		Args:    cobra.ExactArgs(1),
	}
	loader := inThisProcess(newLoader(cmd, games))
	settings.add(cmd, games, "rules and limits")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := (&gameFlag{games, args[0]}).findIn(settings.file)
		if err != nil {
			return err
		}
		g, err := settings.of(chosen)
		if err != nil {
			return err
		}
		defer loader.Close()
		report, err := gamecheck.Run(cmd.Context(), loader, g)
		if err == nil {
			err = printFindings(cmd, report, findings.GameCheck, asJSON)
		}
		if err == nil && !report.Passed {
			return errReported
		}
		return err
	}
	return cmd
}

func newGamePackCommand(games game.Catalog) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "pack DIR",
		Short:   "Zip a game whose house bots play, the same bytes every time",
		Example: "  ludus game pack nim",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g, err := plugin.Read(args[0])
			if err != nil {
				return err
			}
			loader := inThisProcess(defaultLoader(cmd, games))
			defer loader.Close()
			if err := gamecheck.HouseBotsPlay(cmd.Context(), loader, contest.NewDivision(g)); err != nil {
				return fmt.Errorf("%w\nNothing was packed. 'ludus game check %s' tests more", err, text.Printable(args[0]))
			}
			return saveGame(cmd, g, out)
		},
	}
	addPathFlag(cmd, &out, "out", "write to this file (default: the game's name, with .zip)")
	return cmd
}

// saveGame writes a game's zip, over nothing but an earlier one, and prints its path.
func saveGame(cmd *cobra.Command, g *plugin.Plugin, path string) error {
	path = cmp.Or(path, g.Info().Name+".zip")
	if _, err := plugin.Read(path); err != nil && files.Exists(path) {
		return fmt.Errorf("%s exists, and is not a game; choose another name with --out", path)
	}
	file, _ := g.File.Read() // it is at hand
	if err := files.WriteAtomically(path, file); err != nil {
		return err
	}
	notef(cmd, "It holds %s.\nSHA-256 %s", strings.Join(g.Names, ", "), g.File.SHA256)
	return tell(cmd, nil, "%s", path)
}

func newGameFetchCommand() *cobra.Command {
	var server, name, out string
	cmd := &cobra.Command{
		Use:     "fetch --server URL",
		Short:   "Save a served contest's own game, to write and try bots for it",
		Example: "  ludus game fetch --server https://contest.example.org",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := clientOf(server)
			if err != nil {
				return err
			}
			about, err := client.Contest(cmd.Context())
			if err != nil {
				return err
			}
			own := slices.DeleteFunc(about.Games, func(g api.ServedGame) bool { return g.SHA256 == "" || name != "" && g.Game != name })
			if len(own) == 0 {
				return fmt.Errorf("the contest at %s has no such game of its own; built-in games need no fetching", client.Address)
			} else if len(own) > 1 && out != "" {
				return usageErrorf("the contest has %d games of its own; choose one for --out with --game", len(own))
			}
			for _, served := range own {
				file, err := client.Game(cmd.Context(), served)
				if err != nil {
					return err
				}
				g, err := plugin.Open(file)
				if err != nil {
					return err
				}
				if err := saveGame(cmd, g, out); err != nil {
					return err
				}
			}
			return nil
		},
	}
	addServerFlag(cmd, &server)
	cmd.Flags().StringVar(&name, "game", "", "fetch only the game of this name")
	addPathFlag(cmd, &out, "out", "write to this file (default: the game's name, with .zip)")
	return cmd
}
