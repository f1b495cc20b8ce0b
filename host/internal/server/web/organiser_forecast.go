package web

import (
	"cmp"
	"slices"
	"time"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// dearestListed is how many of a game's bots the forecast shows before it is opened.
const dearestListed = 5

// forecastSection is what the organiser's page says of the final's length, and of the referee's failures so far.
type forecastSection struct {
	Failures []failures
	// CoreTime is the whole final's, and Length that on the server's Cores. With workers there are no Cores.
	CoreTime, Length     string
	Cores                int
	Unmeasured, Measured int
	Games                []gameForecast // none once the final is played
}

type gameForecast struct {
	Game, Time    string
	Matches       int
	Worst, Advice string
	Dearest, Rest botForecasts
}

type botForecasts struct {
	Game string
	Bots []botForecast
}

type botForecast struct {
	Name, DisplayName string
	Each, Time        string
	Share             float64 // of the game's time
	Measured, Known   bool
}

func (s *site) forecastSection(viewer service.Entrant) (forecastSection, error) {
	section := forecastSection{Failures: s.failures()}
	if s.For(viewer).Status().Reveal != nil {
		return section, nil
	}
	f, err := s.Forecast()
	if err != nil {
		return section, err
	}
	names, err := s.DisplayNames()
	if err != nil {
		return section, err
	}
	var coreTime, length time.Duration
	for _, worst := range s.WorstCases() {
		shown := gameForecast{Game: worst.Game, Worst: findings.WorstCase(worst), Advice: findings.WorstCaseAdvice(worst)}
		for _, g := range f.Games {
			if g.Game == worst.Game {
				shown.addBots(g, names)
				coreTime, length = forecast.Sum(coreTime, g.Time), forecast.Sum(length, g.On(max(1, f.Cores)))
				section.Unmeasured, section.Measured = section.Unmeasured+g.Unmeasured, section.Measured+len(g.Bots)-g.Unmeasured
			}
		}
		section.Games = append(section.Games, shown)
	}
	section.CoreTime, section.Length, section.Cores = text.Duration(coreTime), text.Duration(length), f.Cores
	return section, nil
}

func (shown *gameForecast) addBots(g forecast.Estimate, names map[string]string) {
	var bots []botForecast
	for _, bot := range g.Bots {
		bots = append(bots, botForecast{bot.Name, names[bot.Name], text.Duration(bot.Each), text.Duration(bot.Time), float64(bot.Time) / float64(max(1, g.Time)), bot.Measured, bot.Time > 0})
	}
	dearest := min(dearestListed, len(bots))
	shown.Time, shown.Matches = text.Duration(g.Time), g.Matches
	shown.Dearest, shown.Rest = botForecasts{g.Game, bots[:dearest]}, botForecasts{g.Game, bots[dearest:]}
}

// failures are the first matches of a game's latest ranking that its referee failed in.
type failures struct {
	Ranked  *service.Ranking
	Matches []failedMatch
	Bots    []results.Standing // the few that were blamed most, and then that sat in most
}

type failedMatch struct {
	Number int
	Bots   []string // by seat
}

func (s *site) failures() (all []failures) {
	for _, status := range s.Status().Games {
		ranked := status.Ranking
		if ranked == nil || ranked.Result.Failed == 0 {
			continue
		}
		bots := slices.DeleteFunc(slices.Clone(ranked.Result.Standings), func(s results.Standing) bool { return s.Failed == 0 })
		slices.SortStableFunc(bots, func(a, b results.Standing) int {
			return cmp.Or(cmp.Compare(b.Faults.Referee, a.Faults.Referee), b.Failed-a.Failed)
		})
		found := failures{Ranked: ranked, Bots: bots[:min(len(bots), 10)]}
		for _, number := range ranked.Result.FirstFailed {
			found.Matches = append(found.Matches, failedMatch{number, s.SeatedIn(ranked, number)})
		}
		all = append(all, found)
	}
	return all
}
