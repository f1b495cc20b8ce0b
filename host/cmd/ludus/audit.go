package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/sdk"
)

type auditCommand struct {
	only    gameFlag
	seed    string
	options audit.Options
	loader  *play.Loader
	grid    bool
	json    bool
}

func newAuditCommand(games game.Catalog) *cobra.Command {
	a := &auditCommand{options: audit.Options{Starters: sdk.Starters}}
	cmd := &cobra.Command{
		Use:   "audit [FILE]",
		Short: "Find copies, see who helps whom, and value the seats",
		Long: "Ask every bot of the contest in FILE (default " + contestfile.Default + `) the same matches of messages,
with the same random stream, and list the groups that reply alike. Also show what each seat is worth, and who helps whom.`,
		Example: `  ludus audit
  ludus audit finals.toml --game weakest-link --threshold 90`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.run,
	}
	addGameFlag(cmd, games, &a.only, "audit only this game")
	addSeedFlag(cmd, &a.seed, "use this seed, not the file's")
	addJobsFlag(cmd, &a.options.Jobs)
	a.loader = newLoader(cmd, games)
	cmd.Flags().Var(&parsedFlag{kind: "percent", value: "99", parse: a.setThreshold}, "threshold", "list the bots that agree on this share of moves or more")
	cmd.Flags().BoolVar(&a.grid, "grid", false, "show how each bot's score changes with every other, also in a large field")
	cmd.Flags().BoolVar(&a.json, "json", false, "print the findings as JSON")
	return cmd
}

func (a *auditCommand) setThreshold(value string) error {
	// The exponent divides by 100 without a second rounding.
	share, err := strconv.ParseFloat(strings.TrimSuffix(value, "%")+"e-2", 64)
	if err != nil || share < 0.01 || share > 1 {
		return errors.New("must be a percentage from 1 to 100")
	}
	a.options.Threshold = share
	return nil
}

func (a *auditCommand) run(cmd *cobra.Command, args []string) error {
	c, err := loadContest(args, a.only)
	if err != nil {
		return err
	}
	if a.seed != "" {
		c.Seed = a.seed
	}
	defer a.loader.Close()
	admitted, err := a.loader.Admit(cmd.Context(), c, true)
	if err != nil {
		return err
	}
	defer admitted.Close()
	noteEntries(cmd, admitted.Settled)

	bar := newProgressBar(cmd)
	a.options.Progress = bar.show
	report, err := audit.Run(cmd.Context(), a.loader, admitted, a.options)
	bar.clear()
	if err != nil {
		return withReplay(err, args, a.seed)
	}
	if a.grid {
		return printFindings(cmd, report, findings.AuditWithGrid, a.json)
	}
	return printFindings(cmd, report, findings.Audit, a.json)
}
