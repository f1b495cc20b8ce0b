package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/param"
)

// matchSource is where replay and matches find a contest's game: in a result folder, or a contest file.
type matchSource struct {
	game   gameFlag
	seed   string
	loader *play.Loader
}

func (s *matchSource) addFlags(cmd *cobra.Command, games game.Catalog) {
	addGameFlag(cmd, games, &s.game, "the game, if the contest has several")
	addSeedFlag(cmd, &s.seed, "with a contest file: use this seed, not the file's")
	s.loader = newLoader(cmd, games)
}

// open returns the chosen game, settled, and its contest's seed.
func (s *matchSource) open(cmd *cobra.Command, path string) (_ *contest.Division, seed string, _ error) {
	c, err := s.openContest(cmd, path)
	if err != nil {
		return nil, "", err
	}
	switch chosen, err := s.game.find(c.Catalog()); {
	case err != nil:
		return nil, "", err
	case chosen != nil:
		g, err := c.Game(chosen.Info().Name)
		return g, c.Seed, err
	case len(c.Games) == 1:
		return c.Games[0], c.Seed, nil
	}
	return nil, "", usageErrorf("the contest has %d games; choose one with --game", len(c.Games))
}

// openContest returns a result folder's contest, or a contest file's as a run would settle it.
func (s *matchSource) openContest(cmd *cobra.Command, path string) (*contest.Contest, error) {
	if !strings.EqualFold(filepath.Ext(path), ".toml") {
		if s.seed != "" {
			return nil, usageErrorf("--seed is for a contest file; a result folder has its own")
		}
		f, err := archive.Open(s.loader.Games, path)
		if err != nil {
			return nil, err
		}
		return f.Contest, nil
	}
	c, err := loadContest([]string{path}, s.game)
	if err != nil {
		return nil, err
	}
	c.Seed = cmp.Or(s.seed, c.Seed)
	admitted, err := s.loader.Admit(cmd.Context(), c, true)
	if err != nil {
		return nil, err
	}
	admitted.Close()
	return admitted.Settled, nil
}

// entryName returns a typed name as it is spelt among the names. The order and spelling of its parameters do not matter.
func entryName(typed string, names []string) string {
	name := contest.CleanName(strings.TrimPrefix(typed, contest.HousePrefix))
	if slices.Contains(names, name) {
		return name
	}
	base, params := cutParams(name)
	return base + params
}

// cutParams parts "fox:b=1.0,a=2" into "fox" and ":a=2,b=1".
func cutParams(name string) (base, params string) {
	if colon := strings.LastIndex(name, ":"); colon >= 0 {
		if set, err := param.Parse(name[colon+1:]); err == nil {
			return name[:colon], ":" + set.String()
		}
	}
	return name, ""
}

// findEntry returns the index of one of a game's bots.
func findEntry(g *contest.Division, typed string) (int, error) {
	var names []string
	for _, bot := range g.Bots {
		names = append(names, bot.Name)
	}
	name := entryName(typed, names)
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	} else if slices.ContainsFunc(g.Refused, func(r contest.Refused) bool { return r.Name == name }) {
		return 0, fmt.Errorf("%s was refused, and played no match", name)
	}
	file, params := cutParams(name) // a bot's file is often typed for its name
	advice := cmp.Or(text.Suggest(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))+params, names), text.Suggest(name, names),
		"; its bots are "+text.Shorten(strings.Join(names, ", "), 400))
	return 0, fmt.Errorf("%s has no bot %s%s", g.Name(), text.Quote(name), advice)
}
