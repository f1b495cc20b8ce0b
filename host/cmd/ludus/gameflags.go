package main

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/wasm/sandbox"
)

// gameFlag is --game: a game's name, or the path of an organiser's own.
type gameFlag struct {
	builtIn game.Catalog
	value   string
}

func addGameFlag(cmd *cobra.Command, games game.Catalog, f *gameFlag, usage string) {
	f.builtIn = games
	cmd.Flags().Var(&parsedFlag{kind: "name", parse: func(value string) error {
		if f.value = value; value == "" {
			return errors.New("must not be empty")
		}
		return nil
	}}, "game", usage+": "+strings.Join(games.Names(), ", ")+", or your own game's folder or zip")
	_ = cmd.RegisterFlagCompletionFunc("game", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) { // the flag exists
		if names, directive := offerWords(games.Names(), typed); len(names) > 0 {
			return names, directive
		}
		return nil, cobra.ShellCompDirectiveDefault
	})
}

// find returns the game, or nil without the flag. A contest's own games come before the built-in ones, and those before a path.
func (f *gameFlag) find(ofContest game.Catalog) (game.Game, error) {
	if f.value == "" {
		return nil, nil
	}
	known := f.builtIn.With(ofContest)
	g, err := known.Find(f.value)
	if err == nil {
		return g, nil
	} else if !files.Exists(f.value) && !strings.ContainsAny(f.value, `/\.`) {
		return nil, usageErrorf("--game: %w", err)
	}
	own, err := plugin.Read(f.value)
	if err != nil {
		return nil, err
	}
	return own, nil
}

// findIn is find for a command that may have been given a contest file.
func (f *gameFlag) findIn(contestFile string) (game.Game, error) {
	if contestFile == "" || f.value == "" {
		return f.find(nil)
	}
	listed, err := contestfile.Games(f.builtIn, contestFile)
	if err != nil {
		return nil, err
	}
	return f.find(listed)
}

// name returns the game's name, for a command whose contest knows the rest. It is empty without the flag.
func (f *gameFlag) name() string {
	if g, err := f.find(nil); g != nil && err == nil {
		return g.Info().Name
	}
	return f.value
}

// settingsFlags are --contest, --rule, --seats, --case and --prices.
type settingsFlags struct {
	games         game.Catalog
	file          string
	rules         []string
	cases         []string
	seats, prices int
}

func (s *settingsFlags) add(cmd *cobra.Command, games game.Catalog, what string) {
	s.games = games
	addPathFlag(cmd, &s.file, "contest", "take the "+what+" from this contest file")
	cmd.Flags().StringArrayVar(&s.rules, "rule", nil, "change a rule, given as `KEY=VALUE`; may be repeated")
	addCountFlag(cmd, &s.seats, contest.MaxBots, "seats", "play matches of this size, where the game has several")
	cmd.Flags().StringArrayVar(&s.cases, "case", nil, "play on the case of this `name`, or in this file; may be repeated")
	addCountFlag(cmd, &s.prices, sandbox.DefaultPrices, "prices", "count fuel by this price table (default: the contest file's, or the latest)")
}

// of returns a game under the flags' rules and limits.
func (s *settingsFlags) of(chosen game.Game) (*contest.Division, error) {
	g, err := contestfile.Settings(s.games, s.file, chosen)
	if err != nil {
		return nil, err
	}
	return g, s.change(g)
}

// change applies all but --contest.
func (s *settingsFlags) change(g *contest.Division) error {
	if err := contestfile.SetRules(g, s.rules); err != nil {
		return usageErrorf("--rule, for %s: %w", g.Name(), err)
	}
	if s.seats != 0 {
		if err := g.SetSeats(s.seats); err != nil {
			return usageErrorf("--%w", err)
		}
	}
	if s.cases != nil {
		if err := contestfile.ChooseCases(g, s.cases); err != nil {
			return usageErrorf("--case: %w", err)
		}
	}
	return g.SetPrices(cmp.Or(s.prices, g.Prices))
}

// words returns the flags as they were given.
func (s *settingsFlags) words() (words []string) {
	if s.file != "" {
		words = append(words, "--contest", s.file)
	}
	if s.prices != 0 {
		words = append(words, "--prices", strconv.Itoa(s.prices))
	}
	if s.seats != 0 {
		words = append(words, "--seats", strconv.Itoa(s.seats))
	}
	for _, rule := range s.rules {
		words = append(words, "--rule", rule)
	}
	for _, name := range s.cases {
		words = append(words, "--case", name)
	}
	return words
}
