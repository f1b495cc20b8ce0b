package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host"
	"ludus/host/internal/blob"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

func newVerifyCommand(games game.Catalog) *cobra.Command {
	var options host.VerifyOptions
	cmd := &cobra.Command{
		Use:     "verify DIR",
		Short:   "Play a result folder's contest again, and confirm its results",
		Example: "  ludus verify results",
		Args:    cobra.ExactArgs(1),
	}
	hosting := addHostFlags(cmd, games)
	cmd.Flags().Var(&parsedFlag{kind: "HEX", parse: func(value string) error {
		if options.Commitment = strings.ToLower(strings.TrimSpace(value)); !blob.IsHash(options.Commitment) {
			return errors.New("must be the 64 hexadecimal digits that the server showed at the opening")
		}
		return nil
	}}, "commitment", "also check a served contest's final against the commitment seen at its opening")
	cmd.Flags().BoolVar(&options.NoPlay, "no-play", false, "check only the commitment, the seed and the entries, as for a final whose bots are withheld")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.NoPlay && options.Commitment == "" {
			return usageErrorf("--no-play leaves nothing to check without --commitment")
		}
		h, bar := host.New(*hosting), newProgressBar(cmd)
		defer h.Close()
		options.Progress = bar.show
		verified, err := h.Verify(cmd.Context(), args[0], options)
		if bar.clear(); err != nil {
			return err
		} else if verified.IsFinal && verified.Results != nil && options.Commitment == "" {
			notef(cmd, "Note: this is a served contest's final. To check its seed and terms too, add --commitment.")
		}
		return tell(cmd, nil, "%s %s", text.Printable(args[0]), describeVerified(verified, options))
	}
	return cmd
}

func describeVerified(v *host.Verified, options host.VerifyOptions) string {
	verdict, details := "is verified: playing it again gives the same results.", ""
	if options.Commitment != "" {
		details = fmt.Sprintf("\n  commitment %s holds: the terms and the seed are the promised ones (entries: %d)", options.Commitment, v.Entries)
	}
	for _, r := range v.Removed {
		details += "\n  " + text.Printable(fmt.Sprintf("removed after the close: %s, from %s, at %s: %s", r.Bot, r.Game, r.At.Format(time.RFC3339), r.Reason))
	}
	switch {
	case v.Results == nil:
		verdict = "is verified: no game had two bots, so none was played."
	case options.NoPlay:
		verdict = "was not played again, so its scores are NOT verified."
	default:
		for _, g := range v.Results.Games {
			details += fmt.Sprintf("\n  %s: %d bots, %s matches, digest %s", g.Game, len(g.Standings), text.Count(g.Matches), g.Digest)
		}
	}
	return verdict + details
}
