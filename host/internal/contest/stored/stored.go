// Package stored is a contest as JSON: contest.json, a served contest's terms, and
// what workers are sent. Of writes one, and Decode and Restore read one back.
package stored

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/game/plugin"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// The versions of a contest's JSON. The first two both give results in results.FirstFormat, and
// differ only in whether a bot has parameters. The third gives them in results.Format.
const (
	firstFormat           = 1
	firstFormatWithParams = 2
	Format                = 3
)

// FormatFor returns the version that stands for a format of results.
func FormatFor(resultsFormat int) int {
	if resultsFormat == results.FirstFormat {
		return firstFormat
	}
	return Format
}

// ResultsFormat returns the format of the contest's results.
func (s *Contest) ResultsFormat() int {
	if s.Format < Format {
		return results.FirstFormat
	}
	return results.Format
}

// Contest has every default spelt out, and each bot given by its hash.
type Contest struct {
	Format int        `json:"format"`
	Prices int        `json:"prices"`
	Name   string     `json:"name,omitempty"`
	Seed   string     `json:"seed"`
	Games  []Division `json:"games"`
}

// Division is a contest.Division as JSON.
type Division struct {
	Game          string                   `json:"game"`
	Version       int                      `json:"version"`
	SHA256        string                   `json:"game_sha256,omitempty"` // of an organiser's own game
	Rules         json.RawMessage          `json:"rules"`
	Limits        results.Limits           `json:"limits"`
	Runtimes      map[pack.Language]string `json:"runtimes,omitempty"` // their hashes
	MatchesPerBot int                      `json:"matches_per_bot"`
	Seats         int                      `json:"seats,omitempty"` // if the contest chose among several, and 1 for any game of one seat or side
	contest.Tournament
	contest.Casebook
	SkipFailed bool              `json:"skip_failed,omitempty"` // in place of Rulings, in the first formats
	Rulings    bool              `json:"rulings,omitempty"`
	Bots       []contest.Bot     `json:"bots"`
	Refused    []contest.Refused `json:"refused,omitempty"`
}

// Of returns a contest's stored form. The error is that of rules which JSON cannot hold.
func Of(c *contest.Contest) (*Contest, error) {
	s := &Contest{Format: FormatFor(c.Format()), Prices: c.Prices(), Name: c.Name, Seed: c.Seed}
	for _, g := range c.Games {
		rules, err := json.Marshal(g.Rules)
		if err != nil {
			return nil, err
		}
		if s.Format == firstFormat && slices.ContainsFunc(g.Entered(), func(bot contest.Bot) bool { return !bot.Params.IsZero() }) {
			s.Format = firstFormatWithParams
		}
		var tournament contest.Tournament
		if s.Format == Format {
			tournament = g.Tournament
		}
		s.Games = append(s.Games, Division{
			Game: g.Name(), Version: g.Info().Version, SHA256: g.Info().SHA256, Rules: rules, Limits: g.Limits, Runtimes: g.Runtimes.Hashes(),
			MatchesPerBot: g.MatchesPerBot, Seats: g.ChosenSeats, Tournament: tournament, Casebook: g.Casebook,
			SkipFailed: g.SurvivesFailures && !g.HasRulings(), Rulings: g.HasRulings(), Bots: g.Bots, Refused: g.Refused,
		})
	}
	return s, nil
}

// Decode reads a stored contest. It returns a *results.VersionError for an unknown format.
func Decode(data []byte) (*Contest, error) {
	return results.DecodeFormat[Contest](data, firstFormat, firstFormatWithParams, Format)
}

// CheckVersions returns a *results.VersionError unless the contest's price table and games are known.
func (s *Contest) CheckVersions(games game.Catalog) error {
	if !sandbox.KnownPrices(s.Prices) {
		return &results.VersionError{What: fmt.Sprintf("price table %d", s.Prices)}
	}
	for _, g := range s.Games {
		if g.SHA256 == "" && games.Version(g.Game, g.Version) == nil {
			return &results.VersionError{What: fmt.Sprintf("version %d of the game %s", g.Version, text.Quote(g.Game))}
		}
	}
	return nil
}

// Restore returns the contest, checked as one from a stranger must be. Its bots and runtimes are fetched when they are read.
func (s *Contest) Restore(games game.Catalog, fetch blob.Fetch) (*contest.Contest, error) {
	if err := s.CheckVersions(games); err != nil {
		return nil, err
	}
	if err := contest.CheckSeed(s.Seed); err != nil {
		return nil, fmt.Errorf("seed %w", err)
	}
	if len(s.Games) == 0 {
		return nil, errors.New("no game is listed")
	}
	c := &contest.Contest{Name: s.Name, Seed: s.Seed}
	for _, listed := range s.Games {
		if _, err := c.Game(listed.Game); err == nil {
			return nil, fmt.Errorf("%s is listed twice", listed.Game)
		}
		found, err := listed.find(games, fetch)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", text.Printable(listed.Game), err)
		}
		g := contest.NewDivision(found)
		g.Format, g.Prices = s.ResultsFormat(), s.Prices
		if err := listed.restore(g, fetch); err != nil {
			return nil, fmt.Errorf("%s: %w", listed.Game, err)
		}
		c.Games = append(c.Games, g)
	}
	return c, nil
}

// find takes a built-in game from the catalog, and fetches an organiser's own by its hash.
func (s Division) find(games game.Catalog, fetch blob.Fetch) (game.Game, error) {
	if s.SHA256 == "" {
		return games.Version(s.Game, s.Version), nil
	}
	file, err := blob.Stored(s.SHA256, fetch).Read()
	if err != nil {
		return nil, fmt.Errorf("the game %w", err)
	}
	own, err := plugin.Open(file)
	if err != nil {
		return nil, err
	} else if info := own.Info(); info.Name != s.Game || info.Version != s.Version {
		return nil, fmt.Errorf("the game with its hash is version %d of %s", info.Version, info.Name)
	}
	return own, nil
}

func (s Division) restore(g *contest.Division, fetch blob.Fetch) error {
	g.Limits, g.MatchesPerBot, g.Bots, g.Refused = s.Limits, s.MatchesPerBot, slices.Clone(s.Bots), slices.Clone(s.Refused)
	for i, bot := range g.Bots {
		g.Bots[i].Blob = blob.Stored(bot.SHA256, fetch)
	}
	for i, bot := range g.Refused {
		g.Refused[i].Blob = blob.Stored(bot.SHA256, fetch)
	}
	g.SurvivesFailures, g.Runtimes = s.SkipFailed || s.Rulings, Runtimes(s.Runtimes, fetch)
	decoder := json.NewDecoder(bytes.NewReader(s.Rules))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(g.Rules); err != nil {
		return fmt.Errorf("rules: %w", err)
	}
	if err := g.Rules.Validate(); err != nil {
		return fmt.Errorf("rule %w", err)
	}
	if err := g.CheckLimits(); err != nil {
		return fmt.Errorf("limit %w", err)
	}
	if g.Tournament, g.Casebook = s.Tournament, s.Fetching(g, fetch); s.Seats != g.ChosenSeats {
		if err := g.SetSeats(s.Seats); err != nil {
			return err
		}
	}
	return cmp.Or(g.CheckCases(), g.CheckTournament(len(g.Bots)), game.CheckRange("matches_per_bot", g.MatchesPerBot, 0, 2*contest.MaxMatchesPerBot)) // rounding up may pass the file's bound
}

// Runtimes returns the runtimes with these hashes, which are fetched when they are read.
func Runtimes(hashes map[pack.Language]string, fetch blob.Fetch) contest.Runtimes {
	runtimes := contest.Runtimes{}
	for language, sha256 := range hashes {
		runtimes[language] = blob.Stored(sha256, fetch)
	}
	return runtimes
}
