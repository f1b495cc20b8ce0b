package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

type verifyCommand struct {
	jobs       int
	loader     *play.Loader
	commitment string // as seen at the opening
	noPlay     bool
}

func newVerifyCommand(games game.Catalog) *cobra.Command {
	v := new(verifyCommand)
	cmd := &cobra.Command{
		Use:     "verify DIR",
		Short:   "Play a result folder's contest again, and confirm its results",
		Example: "  ludus verify results",
		Args:    cobra.ExactArgs(1),
		RunE:    v.run,
	}
	addJobsFlag(cmd, &v.jobs)
	v.loader = newLoader(cmd, games)
	cmd.Flags().Var(&parsedFlag{kind: "HEX", parse: v.setCommitment}, "commitment", "also check a served contest's final against the commitment seen at its opening")
	cmd.Flags().BoolVar(&v.noPlay, "no-play", false, "check only the commitment, the seed and the entries, as for a final whose bots are withheld")
	return cmd
}

func (v *verifyCommand) setCommitment(value string) error {
	if v.commitment = strings.ToLower(strings.TrimSpace(value)); !blob.IsHash(v.commitment) {
		return errors.New("must be the 64 hexadecimal digits that the server showed at the opening")
	}
	return nil
}

func (v *verifyCommand) run(cmd *cobra.Command, args []string) error {
	dir := args[0]
	if v.noPlay && v.commitment == "" {
		return usageErrorf("--no-play leaves nothing to check without --commitment")
	}
	reveal, noReveal := commitment.Read(dir)
	if noReveal == nil && !files.Exists(filepath.Join(dir, archive.ResultsFile)) {
		err := archive.CheckUnplayed(v.loader.Games, reveal, dir, cmp.Or(v.commitment, commitment.Of(reveal.Secret, reveal.Terms)))
		return tell(cmd, err, "%s is verified: no game had two bots, so none was played.\n%s", text.Printable(dir), v.describe(reveal))
	}
	f, err := archive.Open(v.loader.Games, dir)
	if err != nil {
		return err
	}
	if v.commitment != "" {
		if noReveal != nil {
			return noReveal
		} else if err := cmp.Or(f.CheckFinal(v.loader.Games, reveal, v.commitment), f.CheckAgreement()); err != nil {
			return err
		}
	} else if !errors.Is(noReveal, commitment.ErrNoReveal) {
		notef(cmd, "Note: this is a served contest's final. To check its seed and terms too, add --commitment.")
	}
	if v.noPlay {
		return tell(cmd, nil, "%s was not played again, so its scores are NOT verified.\n%s", text.Printable(dir), v.describe(reveal))
	} else if withheld := f.Withheld(reveal); withheld > 0 {
		return fmt.Errorf("%s cannot be played again yet: the organiser withholds %s until the season ends.\n"+
			"Download it again then. --no-play with --commitment checks its terms, seed and entries now", dir, text.Plural(withheld, "bot", "bots"))
	}
	return v.play(cmd, f, v.describe(reveal))
}

// play prints the details only once the whole folder has passed.
func (v *verifyCommand) play(cmd *cobra.Command, f *archive.ResultFolder, details string) error {
	defer v.loader.Close()
	bar := newProgressBar(cmd)
	err := f.Verify(cmd.Context(), v.loader, play.Options{Executor: play.Local{Jobs: v.jobs}, Progress: bar.show})
	bar.clear()
	if err != nil {
		return err
	}
	for _, g := range f.Results.Games {
		details += fmt.Sprintf("  %s: %d bots, %s matches, digest %s\n", g.Game, len(g.Standings), text.Count(g.Matches), g.Digest)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is verified: playing it again gives the same results.\n%s", text.Printable(f.Dir), details)
	return err
}

// describe returns lines on a final's commitment, if it was checked, and on its removals.
func (v *verifyCommand) describe(reveal commitment.Reveal) (lines string) {
	if v.commitment != "" {
		lines = fmt.Sprintf("  commitment %s holds: the terms and the seed are the promised ones (entries: %d)\n", v.commitment, len(reveal.Entries))
	}
	for _, r := range reveal.Removed {
		lines += "  " + text.Printable(fmt.Sprintf("removed after the close: %s, from %s, at %s: %s", r.Bot, r.Game, r.At.Format(time.RFC3339), r.Reason)) + "\n"
	}
	return lines
}
