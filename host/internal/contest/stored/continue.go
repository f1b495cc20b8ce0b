package stored

import (
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// Continue returns a contest file's contest as it goes on from s, which an earlier release may have begun. Whatever
// the file leaves to the release stays as s has it: the format, the price table, and the limits whose defaults follow from those.
func (s *Contest) Continue(c *contest.Contest) *contest.Contest {
	continued := *c
	continued.Games = slices.Clone(c.Games)
	for i, today := range c.Games {
		g := *today
		if continued.Games[i] = &g; !c.NamesPrices {
			_ = g.SetPrices(s.Prices) // an unknown table is left to show as a difference
		}
		if g.Prices != s.Prices {
			continue // it is another contest, and the earlier limits may not even be valid under its table
		}
		j := slices.IndexFunc(s.Games, func(earlier Division) bool { return earlier.Game == g.Name() })
		if j >= 0 {
			keepAddedFactors(&g.Limits.FuelFactor, s.Games[j].Limits.FuelFactor)
		}
		if g.Format = min(g.Format, s.ResultsFormat()); j >= 0 && g.Format != today.Format {
			keepDefaults(&g.Limits, contest.DefaultLimits(g.Info()), s.Games[j].Limits)
		}
	}
	return &continued
}

func keepDefaults(limits *results.Limits, defaults, earlier results.Limits) {
	if limits.FuelBank == defaults.FuelBank {
		limits.FuelBank = earlier.FuelBank
	}
	if limits.FuelFactor.Python == defaults.FuelFactor.Python {
		limits.FuelFactor.Python = earlier.FuelFactor.Python
	}
	if limits.FuelFactor.JavaScript == defaults.FuelFactor.JavaScript {
		limits.FuelFactor.JavaScript = earlier.FuelFactor.JavaScript
	}
}

func keepAddedFactors(factors *results.FuelFactor, earlier results.FuelFactor) {
	for _, language := range earlier.Added() {
		if !slices.Contains(factors.Added(), language) {
			factors.SetAdded(language, earlier.Of(language))
		}
	}
}

// HasAll reports whether all these bots' files were entered in the game.
func (s Division) HasAll(bots []contest.Bot) bool {
	entered := map[string]bool{}
	for _, bot := range (&contest.Division{Bots: s.Bots, Refused: s.Refused}).Entered() {
		entered[bot.SHA256] = true
	}
	return !slices.ContainsFunc(bots, func(bot contest.Bot) bool { return !entered[bot.SHA256] })
}
