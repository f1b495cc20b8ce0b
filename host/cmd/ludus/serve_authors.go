package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"ludus/host/internal/server/tries"
	"ludus/host/internal/server/web"
)

// addAuthorFlags adds serve's flags for what the site offers to authors.
func addAuthorFlags(cmd *cobra.Command, settings *web.AuthorSettings) {
	settings.Tries = tries.Limits{PerHour: 240, AtOnce: max(2, runtime.GOMAXPROCS(0)/2)}
	cmd.Flags().StringVar((*string)(&settings.Contact), "contact", "", "a line for every page, on how to reach the organiser")
	cmd.Flags().Var(&parsedFlag{kind: "DIR", parse: func(dir string) error {
		if _, err := os.ReadDir(dir); err != nil {
			return fmt.Errorf("must be a folder of release archives: %w", err)
		}
		settings.Downloads = dir
		return nil
	}}, "downloads", "offer the release archives in this folder to authors")
	addLimitFlag(cmd, &settings.Tries.PerHour, 1, 1_000_000, "tries-per-hour", "tries that an entrant may make in an hour, in the editor")
	addLimitFlag(cmd, &settings.Tries.AtOnce, 1, 1024, "tries", "tries to play at once")
}
