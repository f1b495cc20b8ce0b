package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/game"
)

func newStandingsCommand(game.Catalog) *cobra.Command {
	return &cobra.Command{Use: "standings", Hidden: true}
}
