package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/server"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/service"
)

// The organiser's commands work on the data folder, beside a running server or
// without one. The right to write that folder is the organiser's right.

func addDataFlag(cmd *cobra.Command, dir *string) {
	addPathFlag(cmd, dir, "data", "the contest's data folder")
	requireFlags(cmd, "data")
}

// dataFolder says how a command opens --data.
type dataFolder struct {
	games  game.Catalog
	create bool
	loader *play.Loader // nil for the default one
}

// on gives a command --data, and makes it act on that folder's service.
func (d dataFolder) on(cmd *cobra.Command, act func(cmd *cobra.Command, s *service.Service, args []string) error) *cobra.Command {
	var dir string
	addDataFlag(cmd, &dir)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		loader := cmp.Or(d.loader, defaultLoader(cmd, d.games))
		defer loader.Close()
		s, err := server.Open(dir, d.create, loader, nil)
		if err != nil {
			return err
		}
		defer s.Close()
		return act(cmd, s, args)
	}
	return cmd
}

func newCloseCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{
		Use:     "close --data DIR",
		Short:   "Close a served contest's entries for good, so that its final is played",
		Long:    "Close the current round's entries for good. In a restored copy whose round has closed already, let its final be played.",
		Example: "  ludus close --data data",
		Args:    cobra.NoArgs,
	}, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		if err := s.CloseRound(0); err != nil {
			return err
		}
		about, err := s.Season(true)
		if about.PublishResults == api.WhenTold {
			notef(cmd, "Note: the results are kept back until 'ludus round publish'.")
		}
		return tell(cmd, err, "Entries are closed. The server plays the final now, or when it next starts.")
	})
}

func newBackupCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{
		Use:     "backup COPY --data DIR",
		Short:   "Copy a served contest's data to a new folder, while the server runs",
		Example: "  ludus backup backups/monday --data data",
		Args:    cobra.ExactArgs(1),
	}, func(cmd *cobra.Command, s *service.Service, args []string) error {
		return tell(cmd, s.Backup(args[0]), "%s is a complete data folder. It holds the contest's secret, so keep it private.", args[0])
	})
}
