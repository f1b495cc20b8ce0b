package contest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/wasm/sandbox"
)

// Bounds on the size of a contest.
const (
	MaxBots          = 5000
	MaxMatchesPerBot = 1_000_000_000
)

// Division is one game as a contest holds it, with its rules, limits and bots: a [games.NAME] section of the file.
type Division struct {
	game.Game
	Rules  game.Rules
	Limits results.Limits
	// Format is that of its results, and Prices the number of the price table. All games of a contest have the same.
	Format, Prices int
	Runtimes       Runtimes
	// MatchesPerBot is a minimum, rounded up to whole blocks. 0 is the game's default.
	MatchesPerBot int
	// ChosenSeats, unless 0, is the size of each match. Otherwise as many bots are seated as fit.
	ChosenSeats int
	Tournament
	Casebook
	// FinalCases are those that a contest file keeps for a served final, which seals them.
	FinalCases []game.CaseFile
	// SurvivesFailures is set for a served game, which must go on when its referee fails.
	// The match then gets a ruling, or in results.FirstFormat is left out of the means.
	SurvivesFailures bool
	Bots             []Bot
	Refused          []Refused

	// paired has the matches from firstPaired on: see After.
	paired      []schedule.Fixture
	firstPaired int
}

// NewDivision returns a game with its default rules and limits, and no bots.
func NewDivision(g game.Game) *Division {
	made := &Division{Game: g, Rules: g.DefaultRules(), Limits: DefaultLimits(g.Info()), Format: results.Format, Prices: sandbox.DefaultPrices, Casebook: Casebook{Cases: g.Info().OwnCases}}
	if made.IsSolo() {
		made.ChosenSeats = 1 // so that its terms say so without the game
	}
	return made
}

// Plugin returns the game if it is an organiser's own, and otherwise nil.
func (g *Division) Plugin() *plugin.Plugin {
	own, _ := g.Game.(*plugin.Plugin)
	return own
}

// SetPrices chooses the price table. The first is there to compute old results again, so it brings their format.
func (g *Division) SetPrices(number int) error {
	if !sandbox.KnownPrices(number) {
		return game.CheckRange("prices", number, 1, sandbox.DefaultPrices)
	}
	if g.Prices = number; !g.TakesScripts() {
		g.Format, g.Limits.FuelBank, g.Limits.FuelFactor = results.FirstFormat, 0, results.FuelFactor{}
	}
	return nil
}

// Upgrade brings a game that began in an earlier format to today's, for a contest that has yet to begin.
// It reports whether it did: the earlier runtimes should then give way too.
func (g *Division) Upgrade() bool {
	if g.Format == results.Format || !g.TakesScripts() {
		return false
	}
	g.Format, g.Limits.FuelBank = results.Format, defaultFuelBank
	return true
}

// HasRulings reports whether a match whose referee fails is given scores all the same.
func (g *Division) HasRulings() bool { return g.SurvivesFailures && g.Format != results.FirstFormat }

// Name returns the game's name.
func (g *Division) Name() string { return g.Info().Name }

// Ranker returns what ranks the game's matches, which come in blocks of this shape.
func (g *Division) Ranker(shape schedule.Shape) rank.Ranker {
	least, most := g.Rules.ScoreRange()
	return rank.Ranker{
		Format: g.Format, Limits: g.Limits, Least: least, Most: most, Shape: shape, SharedDice: g.SharesDice(),
		Cases: g.Cases, Relative: g.Scoring == results.Relative, LowerIsBetter: g.Info().LowerIsBetter,
	}
}

// NewResult returns the game's results before any match. The error is that of rules which JSON cannot hold.
func (g *Division) NewResult(seats int) (results.Division, error) {
	rules, err := json.Marshal(g.Rules)
	info := g.Info()
	result := results.Division{Game: info.Name, Version: info.Version, SHA256: info.SHA256, Rules: rules, Limits: g.Limits, Runtimes: g.Runtimes.Hashes(), Seats: seats}
	result.Rulings, result.ChosenSeats, result.Sides = g.HasRulings(), g.ChosenSeats, info.Sides
	result.Cases, result.Scoring, result.LowerIsBetter = g.Cases, g.Scoring, info.LowerIsBetter
	for _, bot := range g.Refused {
		result.Refused = append(result.Refused, results.Refused{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Reason: bot.Reason})
	}
	return result, err
}

// Entering returns the same contest with other bots.
func (g *Division) Entering(bots ...Bot) *Division {
	other := *g
	other.Bots, other.Refused, other.paired = slices.Clone(bots), nil, nil
	return &other
}

// With returns the same game, rules and limits for other matches than the contest's own: these bots are shuffled, and have no play-off.
func (g *Division) With(bots ...Bot) *Division {
	other := g.Entering(bots...)
	other.Tournament = Tournament{Pairing: results.Shuffled}
	return other
}

// Entered returns all the bots whose files there are, the refused ones too.
func (g *Division) Entered() []Bot {
	bots := slices.Clone(g.Bots)
	for _, refused := range g.Refused {
		if refused.SHA256 != "" {
			bots = append(bots, refused.Bot)
		}
	}
	return bots
}

// Settle returns the game as it is played and recorded, once it is known who is
// refused: those bots set apart, the rest in order of name, so that the order
// of entry changes nothing, the pairing chosen, and the matches in whole blocks.
func (g *Division) Settle(refused []Refused) (*Division, error) {
	settled := g.Entering()
	settled.Refused = slices.Clone(g.Refused)
	for _, bot := range g.Bots {
		if i := slices.IndexFunc(refused, func(r Refused) bool { return r.Name == bot.Name }); i >= 0 {
			settled.Refused = append(settled.Refused, Refused{Bot: bot, Reason: refused[i].Reason})
		} else {
			settled.Bots = append(settled.Bots, bot)
		}
	}
	slices.SortStableFunc(settled.Refused, func(a, b Refused) int { return strings.Compare(a.Name, b.Name) })
	if err := SortBots(settled.Bots); err != nil {
		return nil, err
	}
	switch count := len(settled.Bots); {
	case count < g.FewestBots():
		return nil, fmt.Errorf("%s needs at least %s, and has %d", g.Name(), []string{"one bot", "two bots"}[g.FewestBots()-1], count)
	case count > MaxBots:
		return nil, fmt.Errorf("%s takes at most %d bots, and has %d", g.Name(), MaxBots, count)
	}
	if err := settled.CheckTournament(len(settled.Bots)); err != nil {
		return nil, fmt.Errorf("%s: %w", g.Name(), err)
	}
	if settled.Pairing = settled.MainPairing(); g.Format == results.FirstFormat {
		settled.Pairing = ""
	}
	settled.MatchesPerBot = settled.SeatsEach()
	return settled, nil
}
