package main

import (
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/play"
	"ludus/host/internal/play/cluster"
)

// natsFlags are --nats and the flags that go with it.
type natsFlags struct {
	config   cluster.Config
	lease    time.Duration
	replicas int
}

// add adds the flags of a command that hands out work.
func (n *natsFlags) add(cmd *cobra.Command, usage string) {
	n.addConnection(cmd, usage)
	cmd.Flags().Var(&parsedFlag{kind: "time", value: cluster.DefaultLease.String(), parse: func(value string) (err error) {
		if n.lease, err = time.ParseDuration(value); err != nil || n.lease < cluster.MinLease || n.lease > cluster.MaxLease {
			return fmt.Errorf("must be a time from %s to %s, such as 30s", cluster.MinLease, cluster.MaxLease)
		}
		return nil
	}}, "nats-lease", "how long a silent worker keeps its batch")
	cmd.Flags().Var(&parsedFlag{kind: "int", value: "1", parse: func(value string) (err error) {
		if n.replicas, err = strconv.Atoi(value); err != nil || n.replicas < 1 || n.replicas > cluster.MaxReplicas {
			return fmt.Errorf("must be a number from 1 to %d", cluster.MaxReplicas)
		}
		return nil
	}}, "nats-replicas", "how many nodes of a NATS cluster keep the work")
}

func (n *natsFlags) addConnection(cmd *cobra.Command, usage string) {
	// The URL is checked later: an error of the flag's own would quote it, password and all.
	cmd.Flags().Var(&parsedFlag{kind: "URL", parse: func(value string) error {
		n.config.URL = value
		return nil
	}}, "nats", usage)
	addPathFlag(cmd, &n.config.CredsFile, "nats-creds", "sign in to NATS with this .creds file")
	addPathFlag(cmd, &n.config.NKeyFile, "nats-nkey", "sign in to NATS with the NKey seed in this file")
	addPathFlag(cmd, &n.config.CAFile, "nats-ca", "use TLS, and trust the certificates in this PEM file")
	addPathFlag(cmd, &n.config.CertFile, "nats-cert", "use TLS, and show the client certificate in this PEM file")
	addPathFlag(cmd, &n.config.KeyFile, "nats-key", "the private key of --nats-cert")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
	cmd.MarkFlagsMutuallyExclusive("nats-creds", "nats-nkey")
}

// executor connects to the server of --nats. Without the flag, the executor is nil.
func (n *natsFlags) executor(cmd *cobra.Command) (executor play.Executor, disconnect func(), err error) {
	if !cmd.Flags().Changed("nats") {
		for _, name := range []string{"nats-creds", "nats-nkey", "nats-ca", "nats-cert", "nats-lease", "nats-replicas"} {
			if cmd.Flags().Changed(name) {
				return nil, nil, usageErrorf("--%s needs --nats", name)
			}
		}
		return nil, func() {}, nil
	}
	conn, err := n.connect(cmd)
	if err != nil {
		return nil, nil, err
	}
	return cluster.Coordinator{Conn: conn, Lease: n.lease, Replicas: n.replicas}, conn.Close, nil
}

// executorOr is executor for a command with --jobs, which plays here without --nats.
func (n *natsFlags) executorOr(cmd *cobra.Command, jobs int) (executor play.Executor, disconnect func(), err error) {
	if executor, disconnect, err = n.executor(cmd); err == nil && executor == nil {
		executor = play.Local{Jobs: jobs}
	} else if err == nil && cmd.Flags().Changed("jobs") {
		notef(cmd, "Note: with --nats the workers play, so --jobs belongs to 'ludus worker'.")
	}
	return executor, disconnect, err
}

func (n *natsFlags) connect(cmd *cobra.Command) (*cluster.Conn, error) {
	config := n.config
	if _, err := cluster.PublicURL(config.URL); err != nil {
		return nil, usageErrorf("--nats %w", err)
	}
	config.User, config.Password = os.Getenv("LUDUS_NATS_USER"), os.Getenv("LUDUS_NATS_PASSWORD")
	config.Token = os.Getenv("LUDUS_NATS_TOKEN")
	if config.Notef == nil {
		config.Notef = notesOverProgress(cmd)
	}
	return cluster.Connect(cmd.Context(), config)
}

// logTo sends the notes of a later connection to a log, and not to stderr.
func (n *natsFlags) logTo(log *slog.Logger) {
	n.config.Notef = func(format string, args ...any) { log.Info("workers", "note", fmt.Sprintf(format, args...)) }
}
