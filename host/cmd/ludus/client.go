package main

import (
	"cmp"
	"net"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"ludus/host/internal/server/api"
)

// The token is never a flag's value, which other users of a machine can read.
const (
	tokenVariable  = "LUDUS_TOKEN"
	serverVariable = "LUDUS_SERVER"
)

func addServerFlag(cmd *cobra.Command, server *string) {
	cmd.Flags().StringVar(server, "server", "", "the contest's address (default: $"+serverVariable+")")
}

// clientOf returns a client, with no token, of the server that --server names.
func clientOf(server string) (api.Client, error) {
	if server = cmp.Or(server, os.Getenv(serverVariable)); server == "" {
		return api.Client{}, usageErrorf("give the contest's address with --server, or in $%s", serverVariable)
	}
	address, err := api.ParseAddress(server)
	if err != nil {
		return api.Client{}, usageErrorf("the server %w", err)
	}
	return api.Client{Address: address.String()}, nil
}

func isInTheClear(address *url.URL) bool {
	return address.Scheme == "http" && address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback()
}
