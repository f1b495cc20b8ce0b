package contest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
)

// DefaultFile is the contest file that commands read unless told otherwise.
const DefaultFile = "contest.toml"

const maxFileSize = 1 << 20

var (
	topKeys      = []string{"name", "seed", "limits", "games"}
	divisionKeys = []string{"matches_per_bot", "bots", "exclude", "limits", "rules"}
)

// Load reads a contest file and its bots. If only names any games, the others
// are checked and then left out, with their bots unread. A game may have too
// few bots to play: Settle says so.
func Load(path string, only ...string) (*Contest, error) {
	c, entries, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	for _, name := range only {
		if _, err := c.Division(name); err != nil {
			return nil, err
		}
	}
	c.Divisions = slices.DeleteFunc(c.Divisions, func(d *Division) bool {
		return len(only) > 0 && !slices.Contains(only, d.Name())
	})
	for _, d := range c.Divisions {
		if err := entries[d].enter(d, filepath.Dir(path)); err != nil {
			return nil, c.Explain(err)
		}
	}
	return c, nil
}

// LoadSettings reads a contest file for one game's rules and limits, and reads no bots.
func LoadSettings(path, game string) (*Division, error) {
	c, _, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	return c.Division(game)
}

func readSettings(path string) (*Contest, map[*Division]entryList, error) {
	data, err := ReadFile(path, maxFileSize, fmt.Errorf("a contest file is at most %s", FormatSize(maxFileSize)))
	if err != nil {
		return nil, nil, err
	}
	c := &Contest{File: path, Seed: DefaultSeed}
	top, err := parseTOML(data)
	if err != nil {
		return nil, nil, c.Explain(err)
	}
	entries, err := c.read(top)
	if err != nil {
		return nil, nil, c.Explain(explainMisplaced(err))
	}
	return c, entries, nil
}

func parseTOML(data []byte) (table, error) {
	if bytes.HasPrefix(data, []byte("\x00asm")) {
		return table{}, errors.New("this is a WebAssembly module, not a contest file; list it under bots in one")
	}
	source, _, err := transform.Bytes(unicode.BOMOverride(unmarkedEncoding(data)), data)
	if err != nil {
		return table{}, err
	}
	var top table
	err = toml.Unmarshal(source, &top.values)
	if bad, ok := errors.AsType[toml.ParseError](err); ok {
		return table{}, fmt.Errorf("line %d: %s%s", bad.Position.Line, bad.Message, syntaxAdvice(string(source), bad))
	}
	return top, err
}

// unmarkedEncoding recognises UTF-16 without a byte-order mark: a contest file
// begins with an ASCII character, half of which is then zero.
func unmarkedEncoding(data []byte) transform.Transformer {
	switch {
	case len(data) >= 2 && data[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case len(data) >= 2 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

// syntaxAdvice recognises what editors and word processors do to a file.
func syntaxAdvice(source string, bad toml.ParseError) string {
	line := ""
	if lines := strings.Split(source, "\n"); bad.Position.Line >= 1 && bad.Position.Line <= len(lines) {
		line = strings.TrimSuffix(lines[bad.Position.Line-1], "\r")
	}
	switch {
	case strings.Contains(bad.Message, "UTF-8"):
		return "; save the file as UTF-8"
	case strings.Contains(bad.Message, "escape"), strings.Contains(bad.Message, "hexadecimal digits after"): // C:\Users
		return "; write paths with /, or in 'single quotes'"
	case strings.Contains(line, "\r"):
		return "; end lines with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case strings.ContainsAny(line, "“”‘’"):
		return `; use straight "quotes"`
	}
	return ""
}

// explainMisplaced says where a key belongs, if it is spelt right and stands in the wrong table.
func explainMisplaced(err error) error {
	unknown, ok := errors.AsType[*unknownKeyError](err)
	if !ok {
		return err
	}
	if _, err := builtin.Find(unknown.key); err == nil {
		return fmt.Errorf("unknown key %q; a game's table is [games.%s]", unknown.table.fullKey(unknown.key), unknown.key)
	}
	limitKeys, _ := structFields(new(results.Limits))
	home := ""
	switch {
	case slices.Contains(topKeys, unknown.key):
		home = "at the top of the file, before any [table]"
	case slices.Contains(limitKeys, unknown.key):
		home = "under [limits] or [games.NAME.limits]"
	case slices.Contains(divisionKeys, unknown.key):
		home = "under [games.NAME]"
	}
	for _, g := range builtin.All() {
		if ruleKeys, _ := structFields(g.DefaultRules()); home == "" && slices.Contains(ruleKeys, unknown.key) {
			home = "under [games." + g.Info().Name + ".rules]"
		}
	}
	if home == "" {
		return err
	}
	return fmt.Errorf("unknown key %q; %q belongs %s", unknown.table.fullKey(unknown.key), unknown.key, home)
}

// read takes the settings from the file's top table, and returns each game's list of entries.
func (c *Contest) read(top table) (map[*Division]entryList, error) {
	if err := top.allowOnly(topKeys...); err != nil {
		return nil, err
	}
	if err := top.get("name", &c.Name); err != nil {
		return nil, err
	}
	if err := c.readSeed(top); err != nil {
		return nil, err
	}
	listed, err := top.child("games")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, g := range builtin.All() {
		names = append(names, g.Info().Name)
	}
	if err := listed.allowOnly(names...); err != nil {
		return nil, err
	}
	entries := map[*Division]entryList{}
	for _, g := range builtin.All() {
		if _, present := listed.values[g.Info().Name]; !present {
			continue
		}
		d := NewDivision(g)
		if entries[d], err = d.read(top, listed); err != nil {
			return nil, err
		}
		c.Divisions = append(c.Divisions, d)
	}
	if len(c.Divisions) == 0 {
		return nil, fmt.Errorf(`no game is listed; add a table such as [games.%s], with bots = ["house:*"]`, names[0])
	}
	return entries, nil
}

func (c *Contest) readSeed(top table) error {
	switch seed := top.values["seed"].(type) {
	case nil:
	case int64:
		c.Seed = strconv.FormatInt(seed, 10)
	case string:
		c.Seed = seed
	default:
		return fmt.Errorf("seed must be a whole number or a string in quotes, not %s", describe(seed))
	}
	if err := CheckSeed(c.Seed); err != nil {
		return fmt.Errorf("seed %w", err)
	}
	return nil
}

func (d *Division) read(top, listed table) (entryList, error) {
	own, err := listed.child(d.Name())
	if err != nil {
		return entryList{}, err
	}
	entries := entryList{table: own}
	for _, err := range []error{
		own.allowOnly(divisionKeys...),
		d.readLimits(top),
		d.readLimits(own),
		d.readRules(own),
		d.readMatches(own),
		own.get("bots", &entries.patterns),
		own.get("exclude", &entries.excluded),
	} {
		if err != nil {
			return entryList{}, err
		}
	}
	return entries, nil
}

func (d *Division) readMatches(own table) error {
	const key = "matches_per_bot"
	if err := own.get(key, &d.MatchesPerBot); err != nil {
		return err
	}
	if _, present := own.values[key]; present && (d.MatchesPerBot < 1 || d.MatchesPerBot > MaxMatchesPerBot) {
		return own.explain(outOfRange(key, 1, MaxMatchesPerBot, d.MatchesPerBot))
	}
	return nil
}

func (d *Division) readLimits(parent table) error {
	limits, err := parent.child("limits")
	if err != nil {
		return err
	}
	if size, ok := limits.values["memory"].(string); ok {
		limits.values = maps.Clone(limits.values)
		if limits.values["memory"], err = parseSize(size); err != nil {
			return fmt.Errorf("%s %w", limits.fullKey("memory"), err)
		}
	}
	if err := limits.fill(&d.Limits); err != nil {
		return err
	}
	return limits.explain(checkLimits(d.Limits))
}

func (d *Division) readRules(own table) error {
	rules, err := own.child("rules")
	if err != nil {
		return err
	}
	return d.setRules(rules)
}

func (d *Division) setRules(rules table) error {
	if err := rules.fill(d.Rules); err != nil {
		return err
	}
	return rules.explain(d.Rules.Validate())
}

// SetRules changes rules given as KEY=VALUE, with the values written as in a
// contest file. A word needs no quotes.
func (d *Division) SetRules(settings []string) error {
	rules := table{values: map[string]any{}}
	for _, setting := range settings {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return fmt.Errorf("%s is not of the form KEY=VALUE", describe(setting))
		}
		key = strings.TrimSpace(key)
		rules.values[key] = strings.TrimSpace(value)
		if parsed, err := parseTOML([]byte("value = " + value)); err == nil {
			rules.values[key] = parsed.values["value"]
		}
	}
	return d.setRules(rules)
}
