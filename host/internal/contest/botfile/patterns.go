package botfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// Enter reads into g the bots that some patterns match, less those of the excluded
// names. Paths start at dir. An error begins with the key at fault: "bots" or "exclude".
func Enter(g *contest.Division, dir string, patterns, excluded []string) error {
	var bots []contest.Bot
	var names []string
	for _, pattern := range patterns {
		matched, err := matchEntry(g, dir, pattern)
		if err != nil {
			return fmt.Errorf("bots: %w", err)
		}
		for _, bot := range matched {
			bots, names = append(bots, bot), append(names, bot.Name)
		}
	}
	for _, name := range excluded {
		if !slices.Contains(names, contest.CleanName(name)) {
			return fmt.Errorf("exclude: no bot is named %s%s", text.Quote(name), text.Suggest(name, names))
		}
		bots = slices.DeleteFunc(bots, func(bot contest.Bot) bool { return bot.Name == contest.CleanName(name) })
	}
	if err := readAll(g, bots); err != nil {
		return fmt.Errorf("bots: %w", err)
	}
	return nil
}

func readAll(g *contest.Division, bots []contest.Bot) error {
	_ = contest.SortBots(bots) // a bot that two patterns match is no clash
	bots = slices.CompactFunc(bots, sameBot)
	if len(bots) > contest.MaxBots {
		return fmt.Errorf("a game takes at most %d bots, and these are %d", contest.MaxBots, len(bots))
	}
	if err := contest.SortBots(bots); err != nil {
		return fmt.Errorf(`%w, or list it under another name, as in "old=v1/fox.wasm"`, err)
	}
	for _, bot := range bots {
		var err error
		if bot.SHA256 == "" {
			err = read(&bot)
		}
		switch {
		case errors.Is(err, ErrTooLarge):
			g.Refused = append(g.Refused, contest.Refused{Bot: bot, Reason: ErrTooLarge.Error()})
		case err != nil:
			return err
		default:
			g.Bots = append(g.Bots, bot)
		}
	}
	return nil
}

func sameBot(a, b contest.Bot) bool {
	if a.Name != b.Name || a.Params != b.Params {
		return false
	}
	first, errFirst := os.Stat(Source(a))
	second, errSecond := os.Stat(Source(b))
	return a.Origin == b.Origin || errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// matchEntry is matchPattern for a pattern that may have a name and parameters.
func matchEntry(g game.Game, dir, written string) ([]contest.Bot, error) {
	e, err := parseEntry(written, func(source string) bool {
		_, err := matchPattern(g, dir, source)
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	bots, err := matchPattern(g, dir, e.source)
	if len(bots) > 1 && e.name != "" && !strings.Contains(e.name, "*") {
		return nil, fmt.Errorf("%s gives one name to %d bots; put a * in it for each one's own name, as in %s",
			text.Quote(written), len(bots), text.Quote(e.name+"-*="+e.source))
	}
	for i, bot := range bots {
		bots[i] = e.apply(bot)
	}
	return bots, err
}

// matchPattern returns at least one bot, or an error. Only house bots come read.
func matchPattern(g game.Game, dir, pattern string) (entries []contest.Bot, err error) {
	if wanted, ok := strings.CutPrefix(pattern, contest.HousePrefix); ok {
		entries = slices.DeleteFunc(contest.HouseBots(g), func(bot contest.Bot) bool { return !matches(wanted, bot.Name) })
		if len(entries) == 0 {
			choices := []string{contest.HousePrefix + "*"}
			for _, bot := range contest.HouseBots(g) {
				choices = append(choices, bot.Origin)
			}
			return nil, fmt.Errorf("%s matches no house bot%s", text.Quote(pattern), text.Suggest(pattern, choices))
		}
		return entries, nil
	}

	paths, folders := Files(dir, pattern)
	for _, found := range paths {
		entries = append(entries, unread(found))
	}
	dir, parts := split(dir, pattern)
	switch {
	case len(entries) > 0:
		return entries, nil
	case folders > 0:
		kind := path.Ext(append(nearbyBots(dir, append(parts, ""), ""), ".wasm")[0])
		return nil, fmt.Errorf("%s is a folder; did you mean %q?", text.Quote(pattern), path.Join(pattern, "*"+kind))
	case g.Info().HouseBots[pattern] != nil:
		return nil, fmt.Errorf("%s matches no file; did you mean %q?", text.Quote(pattern), contest.HousePrefix+pattern)
	}
	choices := nearbyBots(dir, parts, path.Dir(filepath.ToSlash(pattern)))
	return nil, fmt.Errorf("%s matches no file%s", text.Quote(pattern), text.Suggest(pattern, choices))
}

// Files returns the files under dir that a pattern matches, and counts the folders that it does.
func Files(dir, pattern string) (paths []string, folders int) {
	for _, found := range expand(split(dir, pattern)) {
		if info, err := os.Stat(found); err == nil && info.IsDir() {
			folders++
		} else {
			paths = append(paths, found)
		}
	}
	return paths, folders
}

// split returns where a pattern begins, and its parts.
func split(dir, pattern string) (string, []string) {
	// A file written on Windows must name the same files everywhere.
	wanted := filepath.FromSlash(strings.ReplaceAll(pattern, `\`, "/"))
	if filepath.IsAbs(wanted) {
		dir = filepath.VolumeName(wanted) + string(filepath.Separator)
		wanted = wanted[len(filepath.VolumeName(wanted)):]
	}
	return dir, strings.Split(wanted, string(filepath.Separator))
}

// expand returns the paths under dir that match the parts of a pattern. Unlike
// filepath.Glob it takes dir literally, and lets a name with brackets match itself.
func expand(dir string, parts []string) []string {
	if len(parts) == 0 {
		return []string{dir}
	}
	if parts[0] == "**" {
		return expandBelow(dir, parts[1:])
	}
	literal := filepath.Join(dir, parts[0])
	if _, err := os.Lstat(literal); err == nil {
		return expand(literal, parts[1:])
	}
	var found []string
	children, _ := os.ReadDir(dir) // what cannot be listed matches nothing
	for _, child := range children {
		if matches(parts[0], child.Name()) {
			found = append(found, expand(filepath.Join(dir, child.Name()), parts[1:])...)
		}
	}
	return found
}

// expandBelow is expand in dir and in every folder under it that is not hidden. With no parts, it finds all bots there.
func expandBelow(dir string, parts []string) (found []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be listed matches nothing
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || pack.IsLitter(name)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case len(parts) > 0 && entry.IsDir(), len(parts) == 0 && IsBotName(name):
			found = append(found, expand(filepath.Join(dir, name), parts)...)
		}
		return nil
	})
	return found
}

// matches works as a shell does: a wildcard skips hidden files, such as the
// "._fox.wasm" that macOS puts in archives. Accents match however they are
// composed, and extensions in any case, so that no entry is passed over in silence.
func matches(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	pattern, name = usualSpelling(pattern), usualSpelling(name)
	matched, _ := path.Match(pattern, name) // a malformed pattern can only be a literal name
	return matched || pattern == name
}

func usualSpelling(name string) string {
	if extension := path.Ext(name); IsBotName(name) {
		name = strings.TrimSuffix(name, extension) + strings.ToLower(extension)
	}
	return norm.NFC.String(name)
}

// nearbyBots lists the bots in the folder that a pattern points to, under that folder's given spelling.
func nearbyBots(dir string, parts []string, spelling string) []string {
	var choices []string
	for _, found := range expand(dir, append(slices.Clone(parts[:len(parts)-1]), "*")) {
		if IsBotName(found) {
			choices = append(choices, path.Join(spelling, filepath.Base(found)))
		}
	}
	return choices
}
