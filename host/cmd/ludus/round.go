package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/game"
)

func newRoundCommand(game.Catalog) *cobra.Command {
	return &cobra.Command{Use: "round", Hidden: true}
}
