// Package contestfile reads and writes contest.toml. Start with Load; section.go
// has the typed reading that lets every error name its key.
package contestfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/text"
)

// Default is the contest file that commands read unless told otherwise.
const Default = "contest.toml"

const maxFileSize = 1 << 20

var (
	topKeys  = []string{"name", "seed", "prices", "limits", "runtimes", "games"}
	gameKeys = []string{"path", "matches_per_bot", "bots", "exclude", "limits", "rules"}
)

// file is a contest file whose bots are still unread.
type file struct {
	*contest.Contest
	patterns, excluded map[string][]string // by game
}

// Load reads a contest file and its bots. Unless only is nil, the other games are
// checked and then left out, with their bots unread. A game may have too few bots to play.
func Load(games game.Catalog, path string, only game.Game) (*contest.Contest, error) {
	f, err := open(games, path)
	if err != nil {
		return nil, err
	}
	if only != nil {
		g, err := f.game(only)
		if err != nil {
			return nil, err
		}
		f.Games = []*contest.Game{g}
	}
	for _, g := range f.Games {
		if err := botfile.Enter(g, filepath.Dir(path), f.patterns[g.Name()], f.excluded[g.Name()]); err != nil {
			return nil, f.Explain(fmt.Errorf("games.%s.%w", g.Name(), err))
		}
	}
	return f.Contest, nil
}

// Games returns the games that a contest file lists.
func Games(games game.Catalog, path string) (game.Catalog, error) {
	f, err := open(games, path)
	if err != nil {
		return nil, err
	}
	return f.Catalog(), nil
}

// Settings returns a game with a contest file's rules and limits, and no bots. With no path, it has the defaults.
func Settings(games game.Catalog, path string, g game.Game) (*contest.Game, error) {
	if path == "" {
		return contest.NewGame(g), nil
	}
	f, err := open(games, path)
	if err != nil {
		return nil, err
	}
	return f.game(g)
}

// game returns the file's settings for a game, which must be the very one that the file means.
func (f *file) game(wanted game.Game) (*contest.Game, error) {
	g, err := f.Game(wanted.Info().Name)
	if err == nil && g.Info().SHA256 != wanted.Info().SHA256 {
		return nil, f.Explain(fmt.Errorf("its %s is not the same game as the one that was given; give --game %[1]s", g.Name()))
	}
	return g, err
}

func open(games game.Catalog, path string) (*file, error) {
	source, err := files.ReadText(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	f := &file{&contest.Contest{File: path, Seed: contest.DefaultSeed}, map[string][]string{}, map[string][]string{}}
	top, err := parseTOML(source)
	if err == nil {
		err = f.read(games, top)
	}
	if err != nil {
		return nil, f.Explain(explainMisplaced(games, err))
	}
	return f, nil
}

// explainMisplaced says where a key belongs, if it is spelt right and stands in the wrong table.
func explainMisplaced(games game.Catalog, err error) error {
	unknown, ok := errors.AsType[*unknownKeyError](err)
	if !ok {
		return err
	}
	if _, err := games.Find(unknown.key); err == nil {
		return fmt.Errorf("unknown key %q; a game's table is [games.%s]", unknown.section.fullKey(unknown.key), unknown.key)
	}
	if unknown.section.path == "games" && text.Suggest(unknown.key, unknown.choices) == "" {
		return fmt.Errorf(`%w; the games are %s, and one of your own needs a key such as path = %s`, err, strings.Join(unknown.choices, ", "), text.Quote(unknown.key))
	}
	limitKeys, _ := game.Settings(new(results.Limits))
	home := ""
	switch {
	case slices.Contains(topKeys, unknown.key):
		home = "at the top of the file, before any [table]"
	case slices.Contains(limitKeys, unknown.key):
		home = "under [limits] or [games.NAME.limits]"
	case slices.Contains(gameKeys, unknown.key):
		home = "under [games.NAME]"
	}
	for _, g := range games.Latest() {
		if ruleKeys, _ := game.Settings(g.DefaultRules()); home == "" && slices.Contains(ruleKeys, unknown.key) {
			home = "under [games." + g.Info().Name + ".rules]"
		}
	}
	if home == "" {
		return err
	}
	return fmt.Errorf("unknown key %q; %q belongs %s", unknown.section.fullKey(unknown.key), unknown.key, home)
}

func (f *file) read(games game.Catalog, top section) error {
	listed, err := top.child("games")
	if err := cmp.Or(top.allowOnly(topKeys...), top.get("name", &f.Name), f.readSeed(top), err); err != nil {
		return err
	}
	offered, err := f.addOwnGames(games, listed)
	if err != nil {
		return err
	}
	if err := listed.allowOnly(offered.Names()...); err != nil {
		return err
	}
	for _, g := range offered {
		if _, present := listed.values[g.Info().Name]; present {
			if err := f.readGame(contest.NewGame(g), top, listed); err != nil {
				return err
			}
		}
	}
	if len(f.Games) == 0 {
		return fmt.Errorf(`no game is listed; add a table such as [games.%s], with bots = ["house:*"]`, games.Names()[0])
	}
	return nil
}

// addOwnGames returns the latest of the games, and then by name those that the file gives a path for.
func (f *file) addOwnGames(games game.Catalog, listed section) (game.Catalog, error) {
	offered := games.Latest()
	for _, name := range slices.Sorted(maps.Keys(listed.values)) {
		var path string
		own, _ := listed.child(name) // readGame reports what is no table
		if err := own.get("path", &path); err != nil {
			return nil, err
		} else if own.values["path"] == nil {
			continue
		}
		if err := checkPaths(own.fullKey("path"), path); err != nil {
			return nil, err
		}
		if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.File), path)
		}
		g, err := plugin.Read(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", own.fullKey("path"), err)
		} else if found := g.Info().Name; found != name {
			return nil, fmt.Errorf("%s leads to the game %s; call the table [games.%[2]s]", own.fullKey("path"), found)
		}
		offered = offered.With(game.Catalog{g})
	}
	return offered, nil
}

func (f *file) readSeed(top section) error {
	switch seed := top.values["seed"].(type) {
	case nil:
	case int64:
		f.Seed = strconv.FormatInt(seed, 10)
	case string:
		f.Seed = seed
	default:
		return fmt.Errorf("seed must be a whole number or a string in quotes, not %s", describe(seed))
	}
	if err := contest.CheckSeed(f.Seed); err != nil {
		return fmt.Errorf("seed %w", err)
	}
	return nil
}

func (f *file) readGame(g *contest.Game, top, listed section) error {
	var patterns, excluded []string
	own, err := listed.child(g.Name())
	err = cmp.Or(err, own.allowOnly(gameKeys...), f.readPrices(g, top), readRuntimes(g, top), readLimits(g, top), readLimits(g, own), readRules(g, own), readMatches(g, own),
		own.get("bots", &patterns), own.get("exclude", &excluded), checkPaths(own.fullKey("bots"), patterns...))
	f.Games, f.patterns[g.Name()], f.excluded[g.Name()] = append(f.Games, g), patterns, excluded
	return err
}

func (f *file) readPrices(g *contest.Game, top section) error {
	number := g.Prices
	_, f.NamesPrices = top.values["prices"]
	return cmp.Or(top.get("prices", &number), g.SetPrices(number))
}

func readMatches(g *contest.Game, own section) error {
	const key = "matches_per_bot"
	if err := own.get(key, &g.MatchesPerBot); err != nil || own.values[key] == nil {
		return err
	}
	return own.explain(game.CheckRange(key, g.MatchesPerBot, 1, contest.MaxMatchesPerBot))
}

func readLimits(g *contest.Game, parent section) error {
	limits, err := parent.child("limits")
	if err != nil {
		return err
	}
	factors, err := limits.child("fuel_factor")
	if err == nil && factors.values != nil && !g.TakesScripts() {
		err = fmt.Errorf("%s needs price table 2 or later; table %d takes no scripts", factors.path, g.Prices)
	}
	if err := cmp.Or(err, factors.fill(&g.Limits.FuelFactor)); err != nil {
		return err
	}
	limits.values = maps.Clone(limits.values)
	delete(limits.values, "fuel_factor")
	if size, ok := limits.values["memory"].(string); ok {
		if limits.values["memory"], err = parseSize(size); err != nil {
			return fmt.Errorf("%s %w", limits.fullKey("memory"), err)
		}
	}
	if err := limits.fill(&g.Limits); err != nil {
		return err
	}
	return limits.explain(g.CheckLimits())
}

func readRules(g *contest.Game, own section) error {
	rules, err := own.child("rules")
	if err != nil {
		return err
	}
	return setRules(g, rules)
}

func setRules(g *contest.Game, rules section) error {
	if err := rules.fill(g.Rules); err != nil {
		return err
	}
	return rules.explain(g.Rules.Validate())
}

// SetRules changes rules given as KEY=VALUE, with the values written as in a
// contest file. A word needs no quotes.
func SetRules(g *contest.Game, settings []string) error {
	rules := section{values: map[string]any{}}
	for _, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("%s is not of the form KEY=VALUE", describe(setting))
		}
		key = strings.TrimSpace(key)
		rules.values[key] = strings.TrimSpace(value)
		if parsed, err := parseTOML("value = " + value); err == nil {
			rules.values[key] = parsed.values["value"]
		}
	}
	return setRules(g, rules)
}

// SetLimits changes limits given as KEY=VALUE, with the values written as in a contest file.
func SetLimits(g *contest.Game, settings []string) error {
	top, err := parseTOML("[limits]\n" + strings.Join(settings, "\n"))
	if err != nil {
		return err
	}
	return readLimits(g, top)
}
