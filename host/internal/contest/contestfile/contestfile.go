// Package contestfile reads and writes contest.toml. Start with Load.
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
	"ludus/host/internal/contest/playoff"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
	"ludus/host/internal/wasm/sandbox"
)

// Default is the contest file that commands read unless told otherwise.
const Default = "contest.toml"

const maxFileSize = 1 << 20

var (
	topKeys  = []string{"name", "seed", "prices", "limits", "runtimes", "games"}
	gameKeys = []string{"path", "matches_per_bot", "bots", "exclude", "seats", "cases", "final_cases", "scoring", "pairing", "playoff", "limits", "rules"}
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
		f.Games = []*contest.Division{g}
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
func Settings(games game.Catalog, path string, g game.Game) (*contest.Division, error) {
	if path == "" {
		return contest.NewDivision(g), nil
	}
	f, err := open(games, path)
	if err != nil {
		return nil, err
	}
	return f.game(g)
}

// game returns the file's settings for a game, which must be the very one that the file means.
func (f *file) game(wanted game.Game) (*contest.Division, error) {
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
	if err := f.read(games, source); err != nil {
		if unknown, ok := errors.AsType[*tomlfile.UnknownKeyError](err); ok {
			unknown.Advice = cmp.Or(whereItBelongs(games, unknown), unknown.Advice)
		}
		return nil, f.Explain(err)
	}
	return f, nil
}

// whereItBelongs has advice for a key that is spelt right and stands in the wrong table.
func whereItBelongs(games game.Catalog, unknown *tomlfile.UnknownKeyError) string {
	name := unknown.Name
	belongs := fmt.Sprintf("; %q belongs ", name)
	limitKeys, _ := game.Settings(new(results.Limits))
	playoffKeys, _ := game.Settings(new(playoff.Settings))
	switch _, err := games.Find(name); {
	case err == nil:
		return "; a game's table is [games." + name + "]"
	case unknown.Key == "games."+name && text.Suggest(name, unknown.Known) == "":
		return "; the games are " + strings.Join(unknown.Known, ", ") + ", and one of your own needs a key such as path = " + text.Quote(name)
	case slices.Contains(topKeys, name):
		return belongs + "at the top of the file, before any [table]"
	case slices.Contains(limitKeys, name):
		return belongs + "under [limits] or [games.NAME.limits]"
	case slices.Contains(playoffKeys, name):
		return belongs + "under [games.NAME.playoff]"
	case slices.Contains(gameKeys, name):
		return belongs + "under [games.NAME]"
	}
	for _, g := range games.Latest() {
		if ruleKeys, _ := game.Settings(g.DefaultRules()); slices.Contains(ruleKeys, name) {
			return belongs + "under [games." + g.Info().Name + ".rules]"
		}
	}
	return ""
}

func (f *file) read(games game.Catalog, source string) error {
	if strings.HasPrefix(source, "\x00asm") {
		return errors.New("this is a WebAssembly module, not a contest file; list it under bots in one")
	}
	top, err := tomlfile.Parse(source)
	if err != nil {
		return err
	}
	if err := cmp.Or(top.AllowOnly(topKeys...), top.Child("name").Get(&f.Name), f.readSeed(top.Child("seed"))); err != nil {
		return err
	}
	listed := top.Child("games")
	offered, err := f.addOwnGames(games, listed)
	if err := cmp.Or(err, listed.AllowOnly(offered.Names()...)); err != nil {
		return err
	}
	for _, g := range offered {
		if own := listed.Child(g.Info().Name); own.Data != nil {
			if err := f.readGame(contest.NewDivision(g), top, own); err != nil {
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
func (f *file) addOwnGames(games game.Catalog, listed *tomlfile.Value) (game.Catalog, error) {
	offered := games.Latest()
	tables, _ := listed.Data.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		var path string
		given := listed.Child(name).Child("path")
		if given.Data == nil {
			continue
		} else if err := cmp.Or(given.Get(&path), checkPaths(given, path)); err != nil {
			return nil, err
		}
		if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.File), path)
		}
		g, err := plugin.Read(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", given.Key, err)
		} else if found := g.Info().Name; found != name {
			return nil, given.Errorf("leads to the game %s; call the table [games.%[1]s]", found)
		}
		offered = offered.With(game.Catalog{g})
	}
	return offered, nil
}

func (f *file) readSeed(given *tomlfile.Value) error {
	switch seed := given.Data.(type) {
	case nil:
	case int64:
		f.Seed = strconv.FormatInt(seed, 10)
	case string:
		f.Seed = seed
	default:
		return given.MustBe("a whole number or a string in quotes")
	}
	if err := contest.CheckSeed(f.Seed); err != nil {
		return given.Errorf("%v", err)
	}
	return nil
}

func (f *file) readGame(g *contest.Division, top, own *tomlfile.Value) error {
	var patterns, excluded []string
	err := cmp.Or(own.AllowOnly(gameKeys...), f.readPrices(g, top), readRuntimes(g, top),
		readLimits(g, top.Child("limits")), readLimits(g, own.Child("limits")), readRules(g, own.Child("rules")), readMatches(g, own),
		readSeats(g, own), f.readCases(g, own), readTournament(g, own),
		own.Child("bots").Get(&patterns), own.Child("exclude").Get(&excluded), checkPaths(own.Child("bots"), patterns...))
	f.Games, f.patterns[g.Name()], f.excluded[g.Name()] = append(f.Games, g), patterns, excluded
	return err
}

func (f *file) readPrices(g *contest.Division, top *tomlfile.Value) error {
	number, given := g.Prices, top.Child("prices")
	f.NamesPrices = given.Data != nil
	return cmp.Or(given.Get(&number), explain(top, g.SetPrices(number)))
}

func readMatches(g *contest.Division, own *tomlfile.Value) error {
	given := own.Child("matches_per_bot")
	if err := given.Get(&g.MatchesPerBot); err != nil || given.Data == nil {
		return err
	}
	return explain(own, game.CheckRange(given.Name, g.MatchesPerBot, 1, contest.MaxMatchesPerBot))
}

func readSeats(g *contest.Division, own *tomlfile.Value) error {
	seats, given := 0, own.Child("seats")
	if err := given.Get(&seats); err != nil || given.Data == nil {
		return err
	}
	return explain(own, g.SetSeats(seats))
}

func readTournament(g *contest.Division, own *tomlfile.Value) (err error) {
	if given := own.Child("playoff"); given.Data != nil {
		g.Playoff = playoff.Default(g.PlayoffSeats)
		err = fill(given, g.Playoff)
	}
	return cmp.Or(err, own.Child("pairing").Get(&g.Pairing), explain(own, g.CheckTournament(contest.MaxBots)))
}

// SetTournament changes the pairing and the play-off, given as in a game's table: pairing = "swiss", playoff.top = 8.
func SetTournament(g *contest.Division, settings []string) error {
	own, err := tomlfile.Parse(strings.Join(settings, "\n"))
	if err != nil {
		return err
	}
	return cmp.Or(own.AllowOnly("pairing", "playoff"), readTournament(g, own))
}

func readLimits(g *contest.Division, limits *tomlfile.Value) (err error) {
	if factors := limits.Child("fuel_factor"); factors.Data != nil && !g.TakesScripts() {
		return factors.Errorf("needs price table 2 or later; table %d takes no scripts", g.Prices)
	}
	return cmp.Or(limits.Child("memory").AsSize(sandbox.MaxMemory), fill(limits, &g.Limits), readFactors(g, limits.Child("fuel_factor")), explain(limits, g.CheckLimits()))
}

func readRules(g *contest.Division, rules *tomlfile.Value) error {
	return cmp.Or(fill(rules, g.Rules), explain(rules, g.Rules.Validate()))
}

// SetRules changes rules given as KEY=VALUE, with the values written as in a
// contest file. A word needs no quotes.
func SetRules(g *contest.Division, settings []string) error {
	rules := map[string]any{}
	for _, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("%s is not of the form KEY=VALUE", text.Quote(setting))
		}
		key = strings.TrimSpace(key)
		rules[key] = strings.TrimSpace(value)
		if parsed, err := tomlfile.Parse("value = " + value); err == nil {
			rules[key] = parsed.Child("value").Data
		}
	}
	return readRules(g, tomlfile.Of(rules))
}

// SetLimits changes limits given as KEY=VALUE, with the values written as in a contest file.
func SetLimits(g *contest.Division, settings []string) error {
	parsed, err := tomlfile.Parse(strings.Join(settings, "\n"))
	if err != nil {
		return err
	}
	return readLimits(g, tomlfile.Of(map[string]any{"limits": parsed.Data}).Child("limits"))
}
