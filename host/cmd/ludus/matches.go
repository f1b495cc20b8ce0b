package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/game"
)

func newMatchesCommand(game.Catalog) *cobra.Command {
	return &cobra.Command{Use: "matches", Hidden: true}
}
