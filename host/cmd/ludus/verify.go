package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/blob"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

type verifyCommand struct {
	jobs       int
	loader     *play.Loader
	commitment string // as seen at the opening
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
	return cmd
}

func (v *verifyCommand) setCommitment(value string) error {
	if v.commitment = strings.ToLower(strings.TrimSpace(value)); !blob.IsHash(v.commitment) {
		return errors.New("must be the 64 hexadecimal digits that the server showed at the opening")
	}
	return nil
}

func (v *verifyCommand) run(cmd *cobra.Command, args []string) error {
	f, err := archive.Open(v.loader.Games, args[0])
	if err != nil {
		return err
	}
	details, err := v.checkCommitment(cmd, f)
	if err != nil {
		return err
	}

	defer v.loader.Close()
	bar := newProgressBar(cmd)
	err = f.Verify(cmd.Context(), v.loader, play.Options{Executor: play.Local{Jobs: v.jobs}, Progress: bar.show})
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

// checkCommitment returns a line, if any, to print once the whole folder has passed.
func (v *verifyCommand) checkCommitment(cmd *cobra.Command, f *archive.ResultFolder) (string, error) {
	reveal, err := commitment.Read(f.Dir)
	if v.commitment == "" {
		if !errors.Is(err, commitment.ErrNoReveal) {
			notef(cmd, "Note: this is a served contest's final. To check its seed and terms too, add --commitment.")
		}
		return "", nil
	}
	if err == nil {
		err = reveal.Check(v.loader.Games, f, v.commitment)
	}
	return fmt.Sprintf("  commitment %s holds: the terms and the seed are the promised ones (entries: %d)\n", v.commitment, len(reveal.Entries)), err
}
