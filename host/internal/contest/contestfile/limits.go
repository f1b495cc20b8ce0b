package contestfile

import (
	"strings"

	"ludus/host/internal/contest"
)

// SetLimits changes limits given as KEY=VALUE, with the values written as in a contest file.
func SetLimits(g *contest.Game, settings []string) error {
	top, err := parseTOML("[limits]\n" + strings.Join(settings, "\n"))
	if err != nil {
		return err
	}
	return readLimits(g, top)
}
