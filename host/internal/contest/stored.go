package contest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/wasm/sandbox"
)

// Format is the version of a contest's JSON.
const Format = 1

// Stored is a contest as JSON, with every default spelt out and each module given by its hash.
type Stored struct {
	Format int              `json:"format"`
	Prices int              `json:"prices"`
	Name   string           `json:"name,omitempty"`
	Seed   string           `json:"seed"`
	Games  []StoredDivision `json:"games"`
}

// StoredDivision is a Division as JSON.
type StoredDivision struct {
	Game          string          `json:"game"`
	Version       int             `json:"version"`
	Rules         json.RawMessage `json:"rules"`
	Limits        results.Limits  `json:"limits"`
	MatchesPerBot int             `json:"matches_per_bot"`
	Bots          []Bot           `json:"bots"`
	Refused       []Refused       `json:"refused,omitempty"`
}

// Store returns the contest's stored form. The error is that of rules which JSON cannot hold.
func (c *Contest) Store() (*Stored, error) {
	stored := &Stored{Format: Format, Prices: sandbox.PriceVersion, Name: c.Name, Seed: c.Seed}
	for _, d := range c.Divisions {
		rules, err := json.Marshal(d.Rules)
		if err != nil {
			return nil, err
		}
		stored.Games = append(stored.Games, StoredDivision{
			Game: d.Name(), Version: d.Game.Info().Version, Rules: rules, Limits: d.Limits,
			MatchesPerBot: d.MatchesPerBot, Bots: d.Bots, Refused: d.Refused,
		})
	}
	return stored, nil
}

// Decode reads a stored contest. It returns a *results.VersionError for an unknown format.
func Decode(data []byte) (*Stored, error) {
	if err := results.CheckFormat(data, Format); err != nil {
		return nil, err
	}
	stored := new(Stored)
	if err := json.Unmarshal(data, stored); err != nil {
		return nil, err
	}
	return stored, nil
}

// CheckVersions returns a *results.VersionError unless this program has the
// contest's price table and games.
func (s *Stored) CheckVersions() error {
	if s.Prices != sandbox.PriceVersion {
		return &results.VersionError{What: fmt.Sprintf("price table %d", s.Prices)}
	}
	for _, d := range s.Games {
		if _, err := builtin.FindVersion(d.Game, d.Version); err != nil {
			return &results.VersionError{What: fmt.Sprintf("version %d of the game %s", d.Version, describe(d.Game))}
		}
	}
	return nil
}

// Restore returns the contest, checked as one from a stranger must be. It asks
// fetch for each module, by a well-formed hash, and checks that the bytes have it.
func (s *Stored) Restore(fetch func(sha256 string) ([]byte, error)) (*Contest, error) {
	if err := s.CheckVersions(); err != nil {
		return nil, err
	}
	if err := CheckSeed(s.Seed); err != nil {
		return nil, fmt.Errorf("seed %w", err)
	}
	if len(s.Games) == 0 {
		return nil, errors.New("no game is listed")
	}
	c := &Contest{Name: s.Name, Seed: s.Seed}
	for _, stored := range s.Games {
		if _, err := c.Division(stored.Game); err == nil {
			return nil, fmt.Errorf("%s is listed twice", stored.Game)
		}
		d, err := stored.restore()
		if err == nil {
			err = d.fetchModules(fetch)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", stored.Game, err)
		}
		c.Divisions = append(c.Divisions, d)
	}
	return c, nil
}

func (s StoredDivision) restore() (*Division, error) {
	g, err := builtin.FindVersion(s.Game, s.Version)
	if err != nil {
		return nil, err
	}
	d := &Division{Game: g, Rules: g.DefaultRules(), Limits: s.Limits, MatchesPerBot: s.MatchesPerBot, Bots: s.Bots, Refused: s.Refused}
	decoder := json.NewDecoder(bytes.NewReader(s.Rules))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(d.Rules); err != nil {
		return nil, fmt.Errorf("rules: %w", err)
	}
	if err := d.Rules.Validate(); err != nil {
		return nil, fmt.Errorf("rule %w", err)
	}
	if err := checkLimits(d.Limits); err != nil {
		return nil, fmt.Errorf("limit %w", err)
	}
	if d.MatchesPerBot < 0 || d.MatchesPerBot > 2*MaxMatchesPerBot { // rounding up may pass the file's bound
		return nil, outOfRange("matches_per_bot", 1, MaxMatchesPerBot, d.MatchesPerBot)
	}
	return d.Clone(), nil
}

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// IsHash reports whether s has the form that Hash returns.
func IsHash(s string) bool { return hashPattern.MatchString(s) }

func (d *Division) fetchModules(fetch func(sha256 string) ([]byte, error)) error {
	for bot := range d.Modules() {
		if !IsHash(bot.SHA256) {
			return fmt.Errorf("bot %s has a malformed hash", describe(bot.Name))
		}
		wasm, err := fetch(bot.SHA256)
		if err != nil {
			return fmt.Errorf("bot %s: %w", describe(bot.Name), err)
		}
		if found := Hash(wasm); found != bot.SHA256 {
			return fmt.Errorf("bot %s has been changed: its module's SHA-256 is %s, not the recorded %s", describe(bot.Name), found, bot.SHA256)
		}
		bot.Wasm = wasm
	}
	return nil
}

// Modules visits the bots, and the refused ones whose files were read.
func (d *Division) Modules() iter.Seq[*Bot] {
	return func(yield func(*Bot) bool) {
		for i := range d.Bots {
			if !yield(&d.Bots[i]) {
				return
			}
		}
		for i := range d.Refused {
			if bot := &d.Refused[i].Bot; bot.SHA256 != "" && !yield(bot) {
				return
			}
		}
	}
}
