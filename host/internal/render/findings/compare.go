package findings

import (
	"fmt"
	"math"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

const stoppedEarly = "Undecided: the comparison was stopped before it could tell."

// Compare tells the bots' author how a new one did against an old one.
func Compare(p *compare.Pair) string {
	table, warnings := pairTable(p, "Old", "New"), ""
	if p.Old.Disqualified {
		warnings += crashWarning("The old bot")
	}
	if p.New.Disqualified {
		warnings += crashWarning("The new bot")
	}
	return fmt.Sprintf("%s: %s matches each, in the same seats with the same dice\n%s\n%s\nDifference: %s\n%s\n%s",
		p.Game, text.Count(p.Matches), meansNote(p.Setting), table, Estimate(p), conclusion(p), warnings)
}

// meansNote says how to read means that are not plain scores, of which more is better.
func meansNote(s compare.Setting) string {
	switch {
	case s.Scoring == results.Relative:
		return "A score is the share of the best that these bots reached on its case.\n"
	case s.LowerIsBetter:
		return "Lower is better.\n"
	}
	return ""
}

func pairTable(p *compare.Pair, oldTitle, newTitle string) string {
	rows := [][]string{{"", "Bot", "Mean", "Faults", "Fuel/move"}}
	for i, side := range []compare.Side{p.Old, p.New} {
		rows = append(rows, []string{[...]string{oldTitle, newTitle}[i], side.Bot, scale(p.Margin).score(side.Mean), text.Count(side.Faults.Total()), text.Number(side.Fuel.Mean, 0)})
	}
	return render.Columns(rows, []bool{true, true, false, false, false})
}

func crashWarning(bot string) string {
	return bot + " crashes so often that a contest would disqualify it, whatever it scores; 'ludus check' says why.\n"
}

// Estimate writes the difference with its interval.
func Estimate(p *compare.Pair) string {
	s := scale(p.Margin)
	if p.CI95 == nil {
		return s.signed(p.Difference) + ", with too few matches for an interval"
	}
	return fmt.Sprintf("%s (95%%: %s)", s.signed(p.Difference), s.interval(p.CI95))
}

func conclusion(p *compare.Pair) string {
	switch p.Verdict {
	case stats.Better:
		return "The new bot is better."
	case stats.Worse:
		return "The new bot is worse."
	case stats.Same:
		return fmt.Sprintf("There is no difference beyond the margin of %v.", p.Margin)
	}
	return stoppedEarly
}

// Race tells the bots' author how many candidates did.
func Race(r *compare.Race) string {
	s, warnings := scale(r.Margin), ""
	rows := [][]string{{"Bot", "Matches", "Mean", "Faults", "Fuel/move", "Difference", "95%", "Result"}}
	for _, c := range r.Candidates {
		difference, result := s.signed(c.Difference), "close to "+c.Against
		switch {
		case c.Beaten:
			result = "beaten by " + c.Against
		case c.Against == "" && r.Verdict == compare.Won:
			difference, result = "", "wins"
		case c.Against == "":
			difference, result = "", "leads"
		case r.Verdict == compare.Undecided:
			result = "not yet told from " + c.Against
		}
		rows = append(rows, []string{c.Bot, text.Count(c.Matches), s.score(c.Mean), text.Count(c.Faults.Total()), text.Number(c.Fuel.Mean, 0), difference, s.interval(c.CI95), result})
		if c.Disqualified {
			warnings += crashWarning(c.Bot)
		}
	}
	return fmt.Sprintf("%s: %d candidates, each in the same seats with the same dice\n%s\n%s\n%s\n%s",
		r.Game, len(r.Candidates), meansNote(r.Setting), render.Columns(rows, []bool{true, false, false, false, false, false, false, true}), raceConclusion(r), warnings)
}

// Left returns the names of the candidates that are not beaten, the leader first.
func Left(r *compare.Race) (names []string) {
	for _, c := range r.Candidates {
		if !c.Beaten {
			names = append(names, c.Bot)
		}
	}
	return names
}

func raceConclusion(r *compare.Race) string {
	switch left := Left(r); r.Verdict {
	case compare.Won:
		return left[0] + " is the best."
	case compare.Same:
		others := fmt.Sprintf("the other %d that are left are", len(left)-1)
		if len(left) == 2 {
			others = left[1] + " is"
		}
		return fmt.Sprintf("There is no winner: %s within the margin of %v of %s.", others, r.Margin, left[0])
	}
	return stoppedEarly
}

// scale writes scores with the decimals that show two digits of itself, and at least two.
type scale float64

func (s scale) score(value float64) string {
	const fewest, most = 2, 9
	decimals := fewest
	for decimals < most && s > 0 && float64(s)*math.Pow10(decimals) < 10 {
		decimals++
	}
	return text.Number(value, decimals)
}

func (s scale) signed(value float64) string {
	if value > 0 {
		return "+" + s.score(value)
	} else if value < 0 {
		return "-" + s.score(-value) // an interval's end keeps its sign, however near it is to 0
	}
	return s.score(value)
}

func (s scale) interval(ends *[2]float64) string {
	if ends == nil {
		return ""
	}
	return s.signed(ends[0]) + " to " + s.signed(ends[1])
}
