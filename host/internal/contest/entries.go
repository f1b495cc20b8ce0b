package contest

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/bots"
	"ludus/host/internal/text"
)

// entryList is a game's bots and exclude keys.
type entryList struct {
	table    table
	patterns []string
	excluded []string
}

// entry is a bot that a pattern matched, still unread.
type entry struct {
	name   string
	origin string // a path, or house:NAME
	house  bool
}

// enter reads the listed bots into d. Paths start at dir.
func (l entryList) enter(d *Division, dir string) error {
	var entries []entry
	for _, pattern := range l.patterns {
		matched, err := matchPattern(d.Name(), dir, pattern)
		if err != nil {
			return fmt.Errorf("%s: %w", l.table.fullKey("bots"), err)
		}
		entries = append(entries, matched...)
	}
	entries, err := l.exclude(entries)
	if err != nil {
		return fmt.Errorf("%s: %w", l.table.fullKey("exclude"), err)
	}
	if err := readEntries(d, entries); err != nil {
		return fmt.Errorf("%s: %w", l.table.fullKey("bots"), err)
	}
	return nil
}

func (l entryList) exclude(entries []entry) ([]entry, error) {
	var names []string
	for _, e := range entries {
		names = append(names, e.name)
	}
	for _, name := range l.excluded {
		if !slices.Contains(names, cleanName(name)) {
			return nil, fmt.Errorf("no bot is named %s%s", describe(name), text.Suggest(name, names))
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.name == cleanName(name) })
	}
	return entries, nil
}

func readEntries(d *Division, entries []entry) error {
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	entries = slices.CompactFunc(entries, sameEntry)
	if len(entries) > MaxBots {
		return fmt.Errorf("a game takes at most %d bots, and these are %d", MaxBots, len(entries))
	}
	for i, e := range entries {
		if i > 0 && entries[i-1].name == e.name {
			return nameClash(entries[i-1].unread(), e.unread())
		}
		switch bot, err := e.read(d.Name()); {
		case errors.Is(err, ErrTooLarge):
			d.Refused = append(d.Refused, Refused{Bot: e.unread(), Reason: ErrTooLarge.Error()})
		case err != nil:
			return err
		default:
			d.Bots = append(d.Bots, bot)
		}
	}
	return nil
}

func (e entry) unread() Bot { return Bot{Name: e.name, Origin: e.origin} }

func (e entry) read(game string) (Bot, error) {
	if e.house {
		return HouseBot(game, e.name)
	}
	return readBotFile(e.origin)
}

func sameEntry(a, b entry) bool {
	if a == b || a.name != b.name || a.house || b.house {
		return a == b
	}
	first, errFirst := os.Stat(a.origin)
	second, errSecond := os.Stat(b.origin)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// matchPattern returns at least one entry, or an error.
func matchPattern(game, dir, pattern string) ([]entry, error) {
	var entries []entry
	if wanted, ok := strings.CutPrefix(pattern, HousePrefix); ok {
		for _, name := range bots.Names(game) {
			if matches(wanted, name) {
				entries = append(entries, entry{name: name, origin: HousePrefix + name, house: true})
			}
		}
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s matches no house bot%s", describe(pattern), text.Suggest(pattern, houseChoices(game)))
		}
		return entries, nil
	}

	// A file written on Windows must name the same bots everywhere.
	wanted := filepath.FromSlash(strings.ReplaceAll(pattern, `\`, "/"))
	if filepath.IsAbs(wanted) {
		dir = filepath.VolumeName(wanted) + string(filepath.Separator)
		wanted = wanted[len(filepath.VolumeName(wanted)):]
	}
	parts := strings.Split(wanted, string(filepath.Separator))
	folders := 0
	for _, found := range expand(dir, parts) {
		if info, err := os.Stat(found); err == nil && info.IsDir() {
			folders++
		} else {
			entries = append(entries, entry{name: botName(found), origin: found})
		}
	}
	switch {
	case len(entries) > 0:
		return entries, nil
	case folders > 0:
		return nil, fmt.Errorf("%s is a folder; did you mean %q?", describe(pattern), path.Join(pattern, "*.wasm"))
	case slices.Contains(bots.Names(game), pattern):
		return nil, fmt.Errorf("%s matches no file; did you mean %q?", describe(pattern), HousePrefix+pattern)
	}
	choices := nearbyModules(dir, parts, path.Dir(filepath.ToSlash(pattern)))
	return nil, fmt.Errorf("%s matches no file%s", describe(pattern), text.Suggest(pattern, choices))
}

// expand returns the paths under dir that match the parts of a pattern. Unlike
// filepath.Glob it takes dir literally, and lets a name with brackets match itself.
func expand(dir string, parts []string) []string {
	if len(parts) == 0 {
		return []string{dir}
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

// matches works as a shell does: a wildcard skips hidden files, such as the
// "._fox.wasm" that macOS puts in archives. Accents match however they are
// composed, and ".wasm" in any case, so that no entry is passed over in silence.
func matches(pattern, name string) bool {
	if strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") {
		return false
	}
	pattern, name = usualSpelling(pattern), usualSpelling(name)
	matched, _ := path.Match(pattern, name) // a malformed pattern can only be a literal name
	return matched || pattern == name
}

func usualSpelling(name string) string {
	if extension := path.Ext(name); strings.EqualFold(extension, ".wasm") {
		name = strings.TrimSuffix(name, extension) + ".wasm"
	}
	return norm.NFC.String(name)
}

// nearbyModules lists the modules in the folder that a pattern points to, under that folder's given spelling.
func nearbyModules(dir string, parts []string, spelling string) []string {
	var choices []string
	for _, found := range expand(dir, append(slices.Clone(parts[:len(parts)-1]), "*.wasm")) {
		choices = append(choices, path.Join(spelling, filepath.Base(found)))
	}
	return choices
}

func houseChoices(game string) []string {
	choices := []string{HousePrefix + "*"}
	for _, name := range bots.Names(game) {
		choices = append(choices, HousePrefix+name)
	}
	return choices
}
