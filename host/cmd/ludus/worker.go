package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/play/cluster"
)

func newWorkerCommand(games game.Catalog) *cobra.Command {
	var hub natsFlags
	var worker cluster.Worker
	cmd := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Lend this machine to the contests on a NATS server",
		Long: `Play matches for every "ludus run --nats" and "ludus serve --nats" on a NATS server, until interrupted.

A worker may join and leave at any time. It sees each contest's seed and bots, and its results are believed.`,
		Example: "  ludus worker --nats nats://HOST:PORT --jobs 8",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if worker.Conn, err = hub.connect(cmd); err != nil {
				return err
			}
			defer worker.Conn.Close()
			defer worker.Loader.Close()
			host, _ := os.Hostname() // the process's number will do alone
			worker.Name = cmp.Or(worker.Name, fmt.Sprintf("%s/%d", host, os.Getpid()))
			return worker.Serve(cmd.Context())
		},
	}
	hub.addConnection(cmd, "take work from this NATS server")
	requireFlags(cmd, "nats")
	addJobsFlag(cmd, &worker.Jobs)
	worker.Loader = newLoader(cmd, games)
	cmd.Flags().StringVar(&worker.Name, "name", "", "what coordinators call this worker (default: host name and process number)")
	return cmd
}
