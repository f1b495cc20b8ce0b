package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ludus/host/internal/folder"
	"ludus/host/internal/runner"
	"ludus/host/internal/standings"
	"ludus/host/internal/text"
)

func init() { register(newVerifyCommand) }

// verifyExtensions lets other files add to verify. Each is given the new command, to add its flags.
var verifyExtensions []func(*cobra.Command) folderCheck

// folderCheck examines a folder before it is played again. What it confirms,
// if anything, is printed once the whole folder has passed.
type folderCheck func(*folder.Folder) (confirmed string, err error)

type verifyCommand struct {
	jobs   int
	loader runner.Loader
	checks []folderCheck
}

func newVerifyCommand() *cobra.Command {
	v := new(verifyCommand)
	cmd := &cobra.Command{
		Use:     "verify DIR",
		Short:   "Play a result folder's contest again, and confirm its results",
		Example: "  ludus verify results",
		Args:    cobra.ExactArgs(1),
		RunE:    v.run,
	}
	addJobsFlag(cmd, &v.jobs)
	addEngineFlag(cmd, &v.loader.Engine)
	for _, extend := range verifyExtensions {
		v.checks = append(v.checks, extend(cmd))
	}
	return cmd
}

func (v *verifyCommand) run(cmd *cobra.Command, args []string) error {
	f, err := folder.Open(args[0])
	if err != nil {
		return err
	}
	details := ""
	for _, check := range v.checks {
		confirmed, err := check(f)
		if err != nil {
			return err
		}
		if confirmed != "" {
			details += "  " + confirmed + "\n"
		}
	}

	defer v.loader.Close()
	bar := newProgressBar(cmd)
	err = f.Verify(cmd.Context(), &v.loader, runner.Options{Executor: runner.Local{Jobs: v.jobs}, Progress: bar.show})
	bar.clear()
	if err != nil {
		return err
	}
	for _, g := range f.Results.Games {
		details += fmt.Sprintf("  %s: %d bots, %s matches, digest %s\n", g.Game, len(g.Standings), standings.Number(float64(g.Matches), 0), g.Digest)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is verified: playing it again gives the same results.\n%s", text.Printable(f.Dir), details)
	return err
}
