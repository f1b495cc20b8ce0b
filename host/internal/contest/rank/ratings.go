package rank

import (
	"math"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// On Elo's scale, a lead of 400 is ten wins to one.
const (
	meanRating = 1500
	eloPerLog  = 400 / math.Ln10
)

// model is some strengths, and how far they can be trusted.
type model struct {
	*CrossTable
	strengths
	// These go by bot. Its level is the logarithm of its strength, less the field's mean of that. Its information says how well
	// that is known if its opponents' levels are, and its doubt is the share that their errors add to its variance.
	levels, information, doubt []float64
	opponents                  []int // how many
	// stretch is the variance of a factor on all levels, which is large where only near neighbours have close matches.
	stretch float64
	// dispersion is the variance of results over that of independent wins and losses. Draws lower it, and a shared match or shared dice raise it.
	dispersion float64
}

// model takes each bot to have also won and lost so many matches against a middling one.
func (c *CrossTable) model(prior float64) *model {
	s := c.strengths(prior)
	m := &model{CrossTable: c, strengths: s, levels: make([]float64, c.bots), information: make([]float64, c.bots), doubt: make([]float64, c.bots), opponents: make([]int, c.bots)}
	bothWays(c.pairs, func(p results.Pair) {
		m.information[p.Bot] += m.weight(p)
		m.opponents[p.Bot]++
	})
	var total, rated float64
	for bot, strength := range s {
		if m.opponents[bot] > 0 {
			total, rated = total+log(strength), rated+1
		}
	}
	var together, alone float64 // the information about that factor, and what it would be if the levels' errors were independent
	for bot, strength := range s {
		level, fromPrior := log(strength)-total/rated, 2*prior*strength/(strength+1)/(strength+1)
		m.levels[bot], m.information[bot] = level, m.information[bot]+fromPrior
		together += float64(fromPrior * level * level)
		alone += float64(m.information[bot] * level * level)
	}
	for _, p := range c.pairs {
		weight, gap := m.weight(p), m.levels[p.Bot]-m.levels[p.Opponent]
		shared := float64((weight / m.information[p.Bot]) * (weight / m.information[p.Opponent]))
		m.doubt[p.Bot] += shared
		m.doubt[p.Opponent] += shared
		together += float64(weight * gap * gap)
	}
	if 0 < together && together < alone {
		m.stretch = 1/together - 1/alone
	}
	m.dispersion = m.measureDispersion()
	return m
}

func (m *model) weight(p results.Pair) float64 {
	return float64(float64(p.Matches()) * m.chance(p.Bot, p.Opponent) * m.chance(p.Opponent, p.Bot))
}

// variance is that of a bot's level. Two bots' add up to about that of their gap, like Firth's quasi-variances.
func (m *model) variance(bot int) float64 {
	others := float64(m.bots-1) / float64(m.bots) // which makes it exact for an even field
	return m.dispersion * ((1+m.doubt[bot])*others*others/m.information[bot] + float64(2*m.stretch*m.levels[bot]*m.levels[bot]))
}

func (m *model) measureDispersion() float64 {
	const evenMatch = 0.25 // both sums begin with one, so that a few draws do not pass for certainty
	squares, expected, surprises := evenMatch, evenMatch, make([]float64, m.bots)
	for _, block := range m.sample {
		for _, match := range block {
			for seat, bot := range match.lineup {
				for other, opponent := range match.lineup {
					if opponent == bot {
						continue
					}
					chance, won := m.chance(int32(bot), int32(opponent)), 0.5
					if match.scores[seat] > match.scores[other] {
						won = 1
					} else if match.scores[seat] < match.scores[other] {
						won = 0
					}
					surprises[bot] += won - chance
					expected += float64(chance * (1 - chance))
				}
			}
		}
		for _, surprise := range surprises {
			squares += float64(surprise * surprise)
		}
		clear(surprises)
	}
	return m.refitting(m.blocks) * squares / expected
}

// hasInterval is false for a bot that has met so few others that its errors are far from normal.
func (m *model) hasInterval(bot int) bool {
	const fewestOpponents = 8
	return m.blocks > m.spent() && m.opponents[bot] >= min(fewestOpponents, m.bots-1)
}

// bound is how many standard errors chance explains, given how well the dispersion is known.
func (m *model) bound() float64 { return stats.Bound(1+m.bots/2*(len(m.sample)-1), 1) }

// refitting is by how much results spread more about the truth than about what was fitted to so many blocks of them.
func (m *model) refitting(blocks int) float64 {
	return float64(blocks) / float64(max(1, blocks-m.spent()))
}

// spent is how many of a bot's blocks the fit takes up: one for its own strength, and unless all have met, one for its opponents'.
func (m *model) spent() int {
	if m.allMet() {
		return 1
	}
	return 2
}

func (m *model) allMet() bool { return len(m.pairs) == len(m.index) }

// rate gives each row, by bot, a rating that is fitted to all matches at once. A match of several
// seats counts as a result between each two of them, which estimates Plackett and Luce's model.
func (m *model) rate(rows []results.Standing, exact bool) {
	tenths := func(rating float64) float64 { return math.Round(rating*10) / 10 }
	for bot, level := range m.levels {
		if rows[bot].Rating, rows[bot].RatingCI95 = nil, nil; m.opponents[bot] == 0 {
			continue
		}
		rating := meanRating + float64(eloPerLog*level)
		if rows[bot].Rating = new(tenths(rating)); exact {
			rows[bot].RatingCI95 = &[2]float64{tenths(rating), tenths(rating)}
		} else if m.hasInterval(bot) {
			margin := float64(eloPerLog * m.bound() * math.Sqrt(m.variance(bot)))
			rows[bot].RatingCI95 = &[2]float64{tenths(rating - margin), tenths(rating + margin)}
		}
	}
}
