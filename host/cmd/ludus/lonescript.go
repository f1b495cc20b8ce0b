package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/text"
)

// failedImport is in the reason that our launchers give for an import that they cannot find.
const failedImport = "(a bot can import "

// noteLoneScript tells an author who named a project's entry why the modules beside it were not found.
func noteLoneScript(cmd *cobra.Command, refused ...contest.Refused) {
	for _, bot := range refused {
		source := botfile.Source(bot.Bot)
		if name := filepath.Base(source); (strings.HasPrefix(name, "bot.") || name == "main.py") && strings.Contains(bot.Reason, failedImport) {
			notef(cmd, "Note: a lone script cannot see the files beside it. '%s' packs them into a zip that plays.",
				text.Printable(joinWords([]string{"ludus", "build", filepath.Dir(source)})))
			return
		}
	}
}
