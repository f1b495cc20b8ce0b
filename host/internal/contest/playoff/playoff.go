// Package playoff holds a play-off among the best bots of the main stage: it says
// who plays next, and who has won. It plays nothing itself. Start with Stage.Hold.
package playoff

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
)

// Bounds on a play-off, whose matches the results list one by one.
const (
	MaxTop     = 128
	MaxBestOf  = 999
	MaxMatches = 20_000
)

// Settings is the [games.NAME.playoff] table of a contest file.
type Settings struct {
	Top    int             `json:"top"`
	Format results.Pairing `json:"format"`
	// BestOf is the most matches in a knock-out's series. In a round robin it is the matches of each series, rounded up so that all hold each seat equally often.
	BestOf int `json:"best_of"`
}

// Default returns the settings that a contest file starts from. seats says how large a match among so many bots is.
func Default(seats func(bots int) int) *Settings {
	s := &Settings{Top: 8, Format: results.Knockout, BestOf: 7}
	if seats(2) != 2 {
		s.Format = results.RoundRobin
	}
	return s
}

// Check returns a *game.RuleError unless the play-off can be held.
func (s Settings) Check(seats func(bots int) int) error {
	if err := cmp.Or(game.CheckRange("playoff.top", s.Top, 2, MaxTop), game.CheckRange("playoff.best_of", s.BestOf, 1, MaxBestOf),
		game.CheckChoice("playoff.format", string(s.Format), string(results.Knockout), string(results.RoundRobin))); err != nil {
		return err
	}
	matches := float64((s.Top - 1) * s.BestOf)
	if s.Format == results.RoundRobin {
		size := min(s.Top, seats(s.Top))
		matches = combin.GeneralizedBinomial(float64(s.Top), float64(size)) * float64(s.rotations(size)*size)
	} else if seats(2) != 2 {
		return &game.RuleError{Key: "playoff.format", Problem: fmt.Sprintf(`cannot be "knockout" in a game of %d seats; use "round-robin"`, seats(2))}
	}
	if matches > MaxMatches+0.5 {
		return &game.RuleError{Key: "playoff.top", Problem: fmt.Sprintf("and best_of make %.0f matches, and a play-off has at most %d; lower one of them", matches, MaxMatches)}
	}
	return nil
}

// rotations returns how often a round robin's group of bots goes round the seats.
func (s Settings) rotations(size int) int { return (s.BestOf + size - 1) / size }

// Stage is a play-off that is about to be held.
type Stage struct {
	Settings
	Seeds []string // the best first
	Seats func(bots int) int
	Next  int // the number of the next match
	// Dice, unless nil, numbers the dice of a match that begins a series' round of the seats, counted from 0.
	Dice func(match, round int) int
	// Play fills in the scores of matches that do not depend on each other.
	Play func([]*results.Match) error
}

// Hold plays the play-off to its end.
func (s *Stage) Hold() (*results.Playoff, error) {
	hold := s.knockout
	if s.Format == results.RoundRobin && len(s.Seeds) > 1 {
		hold = s.roundRobin
	}
	held := &results.Playoff{Format: s.Format, Top: s.Top, BestOf: s.BestOf, Places: []results.Place{}, Rounds: []results.Round{}}
	for i, bot := range s.Seeds {
		held.Places = append(held.Places, results.Place{Bot: bot, Seed: i + 1})
	}
	if err := hold(held); err != nil {
		return nil, err
	}
	for i := range held.Places {
		held.Places[i].Place = i + 1
	}
	if len(held.Places) > 0 {
		held.Champion = held.Places[0].Bot
	}
	return held, nil
}

// playOn adds so many matches to each series, and plays them together. Its bots go round the seats, and a round of the seats has one set of dice.
func (s *Stage) playOn(all []results.Series, more func(*results.Series) int) (played bool, _ error) {
	var due []*results.Match
	for i := range all {
		series := &all[i]
		before, size := len(series.Matches), len(series.Bots)
		for turn := range more(series) {
			turn += before
			m := results.Match{Number: s.Next, Dice: s.Next, Scores: make([]float64, s.Seats(size))}
			if s.Next++; turn%size > 0 {
				m.Dice = series.Matches[turn-1].Dice
			} else if s.Dice != nil {
				m.Dice = s.Dice(m.Number, turn/size)
			}
			for seat := range m.Scores {
				m.Bots = append(m.Bots, series.Bots[(seat+turn)%size])
			}
			series.Matches = append(series.Matches, m)
		}
		for turn := before; turn < len(series.Matches); turn++ {
			due = append(due, &series.Matches[turn])
		}
	}
	if len(due) == 0 {
		return false, nil
	} else if err := s.Play(due); err != nil {
		return false, err
	}
	for i := range all {
		countWins(&all[i])
	}
	return true, nil
}

func newSeries(bots ...string) results.Series {
	return results.Series{Bots: bots, Wins: make([]int, len(bots)), Matches: []results.Match{}}
}

func countWins(series *results.Series) {
	clear(series.Wins)
	for _, m := range series.Matches {
		best := slices.Max(m.Scores)
		winner, alone := m.Bots[slices.Index(m.Scores, best)], true
		for seat, score := range m.Scores {
			alone = alone && (score < best || m.Bots[seat] == winner)
		}
		if alone {
			series.Wins[slices.Index(series.Bots, winner)]++
		}
	}
}

// record is how a bot did in some series.
type record struct {
	total       float64
	seats, wins int
}

func (r record) mean() float64 { return r.total / float64(max(1, r.seats)) }

func recordsIn(rounds ...results.Round) map[string]record {
	records := map[string]record{}
	for _, round := range rounds {
		for _, series := range round.Series {
			for _, m := range series.Matches {
				for seat, bot := range m.Bots {
					records[bot] = record{records[bot].total + m.Scores[seat], records[bot].seats + 1, records[bot].wins}
				}
			}
			for i, bot := range series.Bots {
				records[bot] = record{records[bot].total, records[bot].seats, records[bot].wins + series.Wins[i]}
			}
		}
	}
	return records
}

func setMeans(held *results.Playoff) map[string]record {
	records := recordsIn(held.Rounds...)
	for i, place := range held.Places {
		held.Places[i].Mean = records[place.Bot].mean()
	}
	return records
}
