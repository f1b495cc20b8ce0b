package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"ludus/host"
	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/render/standings"
)

var standingsFormats = map[string]func(io.Writer, game.Catalog, *results.Results) error{
	"table":    standings.WriteText,
	"csv":      func(w io.Writer, _ game.Catalog, r *results.Results) error { return standings.WriteCSV(w, r) },
	"markdown": standings.WriteMarkdown,
	"json":     writeResultsJSON,
}

type runCommand struct {
	only    gameFlag
	seed    string
	hosting *host.Options
	options host.RunOptions
	format  string
	json    bool
	hub     natsFlags
}

func newRunCommand(games game.Catalog) *cobra.Command {
	r := &runCommand{format: "table"}
	cmd := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Play a contest and print its standings",
		Long:  "Play the contest in FILE (default " + contestfile.Default + ") and print its standings.",
		Example: `  ludus run
  ludus run finals.toml --out results
  ludus run --game weakest-link --format csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: r.run,
	}
	addGameFlag(cmd, games, &r.only, "play only this game")
	addSeedFlag(cmd, &r.seed, "use this seed, not the file's")
	r.hosting = addHostFlags(cmd, games)
	addPathFlag(cmd, &r.options.Out, "out", "write the results, the report and the bots to this folder")
	addChoiceFlag(cmd, "format", r.format, "how to print the standings", slices.Sorted(maps.Keys(standingsFormats)), func(name string) { r.format = name })
	flags := cmd.Flags()
	flags.BoolVar(&r.json, "json", false, "print results.json, not the standings")
	flags.BoolVar(&r.options.SkipRefused, "skip-refused", false, "record refused bots in the results, and play the rest")
	flags.BoolVar(&r.options.Resume, "resume", false, "go on from the blocks saved in the --out folder")
	flags.BoolVar(&r.options.Force, "force", false, "replace another contest, or an unfinished run, in the --out folder")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	r.hub.add(cmd, "hand the matches to workers through this NATS server")
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	if r.options.Out == "" && (r.options.Resume || r.options.Force) {
		return usageErrorf("--resume and --force need --out")
	}
	c, err := loadContest(args, r.only)
	if err != nil {
		return err
	}
	if r.seed != "" {
		c.Seed = r.seed
	}
	outcome, err := r.play(cmd, c)
	if errors.As(err, new(*host.RefusedError)) {
		return fmt.Errorf("%w\nNo match was played. To play without refused bots, add --skip-refused", err)
	} else if err != nil {
		if errors.Is(err, context.Canceled) && r.options.Out != "" {
			notef(cmd, "Finished blocks are saved in %s. To go on, run again with --resume.", r.options.Out)
		}
		return withReplay(err, args, r.seed)
	}
	if r.json {
		r.format = "json"
	}
	if err := standingsFormats[r.format](cmd.OutOrStdout(), c.Catalog(), outcome); err != nil {
		return err
	}
	if r.options.Out != "" {
		notef(cmd, "The results are in %s; open %s to see them.", r.options.Out, filepath.Join(r.options.Out, archive.ReportFile))
	}
	return nil
}

// loadContest reads the contest that a command's optional argument names: all its games, or only one.
func loadContest(args []string, only gameFlag) (c *contest.Contest, err error) {
	chosen, err := only.findIn(contestFileArg(args))
	if err == nil {
		c, err = contestfile.Load(only.builtIn, contestFileArg(args), chosen)
	}
	if len(args) == 0 && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; 'ludus init' writes a contest file", err)
	}
	return c, err
}

func (r *runCommand) play(cmd *cobra.Command, c *host.Contest) (*host.Results, error) {
	executor, disconnect, err := r.hub.executorOr(cmd, r.hosting.Jobs)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	h, bar, callOff := host.New(*r.hosting), newProgressBar(cmd), func() {}
	defer func() { bar.clear(); callOff(); h.Close() }()
	r.options.Workers, r.options.Progress = executor, bar.show
	r.options.Admitted = func(admitted *host.Contest) {
		if admitted.Prices() != c.Prices() || admitted.Format() != c.Format() {
			notef(cmd, "Note: %s was begun under price table %d and in format %d, so this run keeps those. --force begins anew.", r.options.Out, admitted.Prices(), admitted.Format())
		}
		noteEntries(cmd, admitted)
		callOff = forewarn(admitted, longRun, notesOverProgress(cmd))
	}
	return h.Run(cmd.Context(), c, r.options)
}

// longRun is when a run says what its limits allow. One that ends sooner has no need to.
const longRun = 30 * time.Second

// forewarn says after a wait what one stranger's bot could cost, where that is much. The function that it returns calls that off.
func forewarn(c *contest.Contest, wait time.Duration, note func(format string, args ...any)) (stop func()) {
	said := make(chan struct{})
	timer := time.AfterFunc(wait, func() {
		defer close(said)
		for _, g := range c.Games {
			if worst := forecast.WorstCase(g); hasStrangers(g) && worst.Time > forecast.Bearable {
				note("Note: %s %s", findings.WorstCase(worst), findings.WorstCaseAdvice(worst))
			}
		}
	})
	return func() {
		if !timer.Stop() {
			<-said
		}
	}
}

func hasStrangers(g *contest.Division) bool {
	return slices.ContainsFunc(g.Bots, func(bot contest.Bot) bool { return !bot.IsHouse(g) })
}

// withReplay adds to a referee's failure in a contest the command that shows its match.
func withReplay(err error, args []string, seed string) error {
	failed, ok := errors.AsType[*play.FailedError](err)
	if !ok {
		return err
	}
	words := []string{"ludus", "replay", contestFileArg(args), "--game", failed.Game, "--match", strconv.Itoa(failed.Match)}
	if seed != "" {
		words = append(words, "--seed", seed)
	}
	return fmt.Errorf("%w\nTo watch it: %s", err, joinWords(words))
}

// noteEntries tells of bots that were left out, and of a seed that an entrant could guess.
func noteEntries(cmd *cobra.Command, c *contest.Contest) {
	const shortestSecret = 20 // characters
	for _, g := range c.Games {
		if len(g.FinalCases) > 0 {
			notef(cmd, "Note: final_cases are for a served final, so %s is played on its other cases.", g.Name())
		}
		for _, bot := range g.Refused {
			notef(cmd, "Skipped: %s %s", bot.Label(), bot.Reason)
		}
	}
	if slices.ContainsFunc(c.Games, hasStrangers) && len(c.Seed) < shortestSecret {
		notef(cmd, "Note: the seed %q is short. An author who guesses it can foresee every draw; 'ludus init' writes a long one.", c.Seed)
	}
}

func writeResultsJSON(w io.Writer, _ game.Catalog, outcome *results.Results) error {
	data, err := outcome.Encode()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
