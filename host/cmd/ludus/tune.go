package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/game"
)

func newTuneCommand(game.Catalog) *cobra.Command {
	return &cobra.Command{Use: "tune", Hidden: true}
}
