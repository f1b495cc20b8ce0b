package render

import (
	"fmt"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// Pairing says who met whom in a game's main stage. It is empty for shuffled blocks.
func Pairing(g results.Division) string {
	switch {
	case g.Seats == 1 && len(g.Cases) > 0:
		return text.Plural(len(g.Cases), "case", "cases")
	case g.Pairing == results.Swiss:
		return text.Plural(g.Blocks, "Swiss round", "Swiss rounds")
	case g.Pairing == results.RoundRobin && g.Adjusted:
		return "partial round robin"
	case g.Pairing == results.RoundRobin:
		return "round robin"
	}
	return ""
}

// Places words the size of a game's matches.
func Places(g results.Division) string {
	return (&manifest.Manifest{Sides: g.Sides}).Places(g.Seats)
}

// Certainty says that a game's means are relative, turned round, exact or adjusted. It is empty if they are none of those.
func Certainty(g results.Division) string {
	switch {
	case g.Scoring == results.Relative:
		return "Each case counts as a share of the best bot's score on it, so 1 is the best on every case"
	case g.LowerIsBetter:
		return "Lower is better"
	case g.Exact:
		return "The means are exact: all bots met equally often, and other dice changed nothing"
	case g.Adjusted:
		return "Not all bots met equally often, so each mean allows for the strength of the bot's opponents"
	}
	return ""
}

// TieBreak says what put a bot above the next one, which has the same mean. It is empty if nothing had to.
func TieBreak(s results.Standing) string {
	switch s.TieBreak {
	case results.ByHeadToHead:
		return "head to head"
	case results.ByOpponents:
		return "by how well the bots that it beat did"
	}
	return text.Printable(s.TieBreak)
}

// Rating returns a bot's rating and the ends of its interval in whole points. Any that it lacks is empty.
func Rating(s results.Standing) (rating, low, high string) {
	points := func(value float64) string { return strings.ReplaceAll(text.Count(value), ",", "") }
	if s.Rating != nil {
		rating = points(*s.Rating)
	}
	if ends := s.RatingCI95; ends != nil && ends[0] != ends[1] {
		low, high = points(ends[0]), points(ends[1])
	}
	return rating, low, high
}

// PlayoffFormat describes a play-off: "knock-out of 8, best of 7".
func PlayoffFormat(p *results.Playoff) string {
	if p.Format == results.Knockout {
		return fmt.Sprintf("knock-out of %d, best of %d", len(p.Places), p.BestOf)
	}
	return fmt.Sprintf("round robin of %d", len(p.Places))
}

// Tournament says in sentences how a game's bots will meet, if there is anything to say.
func Tournament(g *contest.Division) string {
	words := map[results.Pairing]string{
		results.RoundRobin: "They meet in a round robin, from both seats. ",
		results.Swiss:      "They meet in Swiss rounds, each against bots that have done about as well. ",
	}[g.MainPairing()]
	switch info := g.Info(); {
	case g.IsSolo():
		words = "Each plays alone, with the same dice as the others. " + words
	case info.Sides != nil:
		words = fmt.Sprintf("A match has %s, and one bot fills all seats of its side. They share no memory. ", info.Places(g.Seats())) + words
	case g.ChosenSeats != 0:
		words = fmt.Sprintf("A match has %s. ", info.Places(g.ChosenSeats)) + words
	case g.SeatsFor(2) < g.SeatsFor(contest.MaxBots):
		words = fmt.Sprintf("A match seats as many bots as fit, up to %d. ", g.SeatsFor(contest.MaxBots)) + words
	}
	if g.Sealed != nil {
		words += fmt.Sprintf("The final is played on %s, fixed by the commitment and published with it. ", text.Plural(g.Sealed.Count, "secret case", "secret cases"))
	}
	if how := Certainty(results.Division{Scoring: g.Scoring, LowerIsBetter: g.Info().LowerIsBetter}); how != "" {
		words += how + ". "
	}
	if p := g.Playoff; p != nil && p.Format == results.Knockout {
		words += fmt.Sprintf("The best %d then play a knock-out, best of %d. A level series goes to the higher total score, and then to the better seed.", p.Top, p.BestOf)
	} else if p != nil {
		words += fmt.Sprintf("The best %d then play a round robin of their own.", p.Top)
	}
	return strings.TrimSpace(words)
}

// Decider says what settled a series of a knock-out that was level on wins. It is empty for any other.
func Decider(s results.Series) string {
	return map[string]string{results.ByScore: "on total score", results.BySeed: "as the better seed"}[s.DecidedBy]
}
