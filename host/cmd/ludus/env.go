package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/game"
)

func newEnvCommand(game.Catalog) *cobra.Command {
	return &cobra.Command{Use: "env", Hidden: true}
}
