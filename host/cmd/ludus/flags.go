package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/player"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// parsedFlag is a flag that a function reads. Its errors are errors of usage.
type parsedFlag struct {
	kind, value string
	parse       func(string) error
}

func (f *parsedFlag) Type() string   { return f.kind }
func (f *parsedFlag) String() string { return f.value }

func (f *parsedFlag) Set(value string) error {
	f.value = value
	return f.parse(value)
}

// addChoiceFlag adds a flag that takes one of some words, and completes them in a shell.
func addChoiceFlag(cmd *cobra.Command, name, initial, usage string, choices []string, choose func(string)) {
	cmd.Flags().Var(&parsedFlag{kind: "name", value: initial, parse: func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("the choices are %s%s", strings.Join(choices, ", "), text.Suggest(value, choices))
		}
		choose(value)
		return nil
	}}, name, usage+": "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// requireFlags makes it an error of usage to leave out one of a command's flags.
func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if err := cmd.MarkFlagRequired(name); err != nil {
			panic(err)
		}
	}
	// Cobra's own check, which comes after this, would not say what a flag takes.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateRequiredFlags()
		for _, name := range names {
			if flag := cmd.Flag(name); !flag.Changed {
				err = errors.Join(err, fmt.Errorf("  --%s  %s", name, flag.Usage))
			}
		}
		return err
	}
}

func defaultLoader(cmd *cobra.Command, games game.Catalog) *play.Loader {
	warn := func(message string) { notef(cmd, "Warning: %s", message) }
	return &play.Loader{Games: games, Runtimes: script.DefaultStore(), Warn: warn, Player: player.ForCommands(warn)}
}

// inThisProcess is for a command that follows each move of its matches, and so cannot leave them to the player.
func inThisProcess(loader *play.Loader) *play.Loader {
	loader.Player = nil
	return loader
}

// newLoader returns a command's loader, with the flag that chooses its engine.
func newLoader(cmd *cobra.Command, games game.Catalog) *play.Loader {
	loader := defaultLoader(cmd, games)
	addEngineFlag(cmd, func(engine sandbox.Engine) { loader.Engine = engine })
	return loader
}

// addHostFlags is newLoader and addJobsFlag, for a command that needs no more than package host.
func addHostFlags(cmd *cobra.Command, games game.Catalog) *host.Options {
	options := &host.Options{Games: games, Warn: defaultLoader(cmd, games).Warn}
	addJobsFlag(cmd, &options.Jobs)
	addEngineFlag(cmd, func(engine sandbox.Engine) { options.Interpreter = engine == sandbox.Interpreter })
	return options
}

func addEngineFlag(cmd *cobra.Command, set func(sandbox.Engine)) {
	engines := map[string]sandbox.Engine{"compiler": sandbox.Compiler, "interpreter": sandbox.Interpreter}
	addChoiceFlag(cmd, "engine", "compiler", "how to run bots", []string{"compiler", "interpreter"}, func(name string) { set(engines[name]) })
}

// addCountFlag adds a flag for a number from 1 to most. Without the flag, count stays 0.
func addCountFlag(cmd *cobra.Command, count *int, most int, name, usage string) {
	cmd.Flags().Var(&parsedFlag{kind: "N", parse: func(value string) (err error) {
		*count, err = parseCount(value, most)
		return err
	}}, name, usage)
}

func parseCount(value string, most int) (int, error) {
	count, err := strconv.Atoi(value)
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("must be a whole number from 1 to %d", most)
	}
	return count, nil
}

func addJobsFlag(cmd *cobra.Command, jobs *int) {
	const mostJobs = 1024
	addCountFlag(cmd, jobs, mostJobs, "jobs", "matches to play at once (default: one for each core)")
}

// addSeedFlag adds --seed, with what seed holds as its default.
func addSeedFlag(cmd *cobra.Command, seed *string, usage string) {
	cmd.Flags().Var(&parsedFlag{kind: "text", value: *seed, parse: func(value string) error {
		*seed = value
		return contest.CheckSeed(value)
	}}, "seed", usage)
}

// addPathFlag adds a flag for a file or folder. An empty one, as an unset shell variable gives, is refused.
func addPathFlag(cmd *cobra.Command, path *string, name, usage string) {
	cmd.Flags().Var(&parsedFlag{kind: "path", parse: func(value string) error {
		if *path = value; value == "" {
			return errors.New("must not be empty")
		}
		return nil
	}}, name, usage)
}

// addOutputFlag adds a flag for a file to write. It refuses a bot's name:
// whoever takes the flag for a switch, as in "--html fox.wasm", would lose the bot.
func addOutputFlag(cmd *cobra.Command, path *string, name, usage string) {
	addPathFlag(cmd, path, name, usage)
	flag := cmd.Flag(name).Value.(*parsedFlag)
	setPath := flag.parse
	flag.parse = func(value string) error {
		if botfile.IsBotName(value) {
			return errors.New("it takes the name of a file to write, and that is a bot's")
		}
		return setPath(value)
	}
}

// contestFileArg returns the contest file that a command's optional argument names.
func contestFileArg(args []string) string {
	if len(args) == 0 {
		return contestfile.Default
	}
	return args[0]
}

// addLimitFlag adds a flag that takes from 1 to most units, with what limit holds as its default.
func addLimitFlag[T int | int64](cmd *cobra.Command, limit *T, unit T, most int, name, usage string) {
	cmd.Flags().Var(&parsedFlag{kind: "N", value: fmt.Sprint(*limit / unit), parse: func(value string) error {
		units, err := parseCount(value, most)
		*limit = T(units) * unit
		return err
	}}, name, usage)
}

func addTimeFlag(cmd *cobra.Command, span *time.Duration, initial time.Duration, name, usage string) {
	*span = initial
	cmd.Flags().Var(&parsedFlag{kind: "time", value: initial.String(), parse: func(value string) (err error) {
		if *span, err = time.ParseDuration(value); err != nil || *span <= 0 {
			return errors.New("must be a length of time, such as 30s or 5m")
		}
		return nil
	}}, name, usage)
}
