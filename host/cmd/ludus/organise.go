package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/server/store"
)

// The organiser's commands work on the data folder, beside a running server or
// without one. The right to write that folder is the organiser's right.

func addDataFlag(cmd *cobra.Command, dir *string) {
	addPathFlag(cmd, dir, "data", "the contest's data folder")
	requireFlags(cmd, "data")
}

// storeAction is a command's work on an open data folder.
type storeAction func(cmd *cobra.Command, s *store.Store, args []string) error

// onDataFolder gives a command --data, and makes it act on the folder that open returns.
func onDataFolder(cmd *cobra.Command, open func(dir string) (*store.Store, error), act storeAction) *cobra.Command {
	var dir string
	addDataFlag(cmd, &dir)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := open(dir)
		if err != nil {
			return err
		}
		defer s.Close()
		return act(cmd, s, args)
	}
	return cmd
}

func newCloseCommand() *cobra.Command {
	return onDataFolder(&cobra.Command{
		Use:     "close --data DIR",
		Short:   "Close a served contest's entries for good, so that its final is played",
		Long:    "Close the current round's entries for good. In a restored copy whose round has closed already, let its final be played.",
		Example: "  ludus close --data data",
		Args:    cobra.NoArgs,
	}, store.Open, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		return tell(cmd, s.CloseEntries(), "Entries are closed. The server plays the final now, or when it next starts.")
	})
}

func newBackupCommand() *cobra.Command {
	return onDataFolder(&cobra.Command{
		Use:     "backup COPY --data DIR",
		Short:   "Copy a served contest's data to a new folder, while the server runs",
		Example: "  ludus backup backups/monday --data data",
		Args:    cobra.ExactArgs(1),
	}, store.Open, func(cmd *cobra.Command, s *store.Store, args []string) error {
		return tell(cmd, s.Backup(args[0]), "%s is a complete data folder. It holds the contest's secret, so keep it private.", args[0])
	})
}
