package report

import (
	"cmp"
	"fmt"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// longestReason bounds, in bytes, why a bot was refused: a bot can choose some of those words.
const longestReason = 600

// standings are a game's, ready for its template.
type standings struct {
	Rows      []row
	Ticks     []tick
	Refused   []results.Refused
	Unlisted  int    // bots that there was no room for
	Failed    string // tells of the matches that the referee failed in
	Certainty string
	Exact     bool

	Detailed bool // each row opens to show the bot's detail

	AnyClose, AnyDisqualified, AnyInterval, AnyRating, AnyTieBreak bool
}

type row struct {
	results.Standing
	Link, DisplayName      string
	Tags                   []string
	Score                  string
	Interval, Ranks        string
	Points, PointsInterval string // its rating
	Settled                string // how it came above the next bot
	// At, From and To place the mean and its interval in the plot.
	At, From, To string
	Detail       detail
}

// newStandings lists at most so many standings, and as many refused bots.
func newStandings(g results.Division, links Links, limit int, detailed bool) standings {
	listed := g.Standings[:min(limit, len(g.Standings))]
	axis, decimals := axisFor(listed), decimalsFor(g)
	t := standings{Ticks: axis.ticks(), Detailed: detailed, Failed: render.Failures(g), Certainty: render.Certainty(g), Exact: g.Exact}
	for _, s := range listed {
		r := row{
			Standing: s,
			Score:    figure(s.Mean, decimals),
			Interval: interval(g, s, decimals),
			Link:     links.bot(s.Bot),
			Settled:  render.TieBreak(s),
			Ranks:    rankRange(s),
			At:       percent(axis.share(s.Mean)),
		}
		if allFailed(s) {
			r.Score, r.At = "–", ""
		}
		r.Points, r.PointsInterval = rating(s)
		if s.CI95 != nil {
			r.From, r.To = percent(axis.share(s.CI95[0])), percent(axis.share(s.CI95[1]))
		}
		if detailed {
			r.Detail = newDetail(g, s, links, decimals)
		}
		if links.DisplayName != nil && links.DisplayName(s.Bot) != s.Bot {
			r.DisplayName = links.DisplayName(s.Bot)
		}
		if links.Tags != nil {
			r.Tags = links.Tags(s.Bot)
		}
		if g.Playoff != nil && s.Bot == g.Playoff.Champion {
			r.Tags = append([]string{"champion"}, r.Tags...)
		}
		t.Rows = append(t.Rows, r)
		t.AnyRating, t.AnyTieBreak = t.AnyRating || s.Rating != nil, t.AnyTieBreak || r.Settled != ""
		t.AnyClose = t.AnyClose || s.CloseToNext
		t.AnyDisqualified = t.AnyDisqualified || s.Disqualified() && !allFailed(s)
		t.AnyInterval = t.AnyInterval || s.CI95 != nil
	}
	for _, refused := range g.Refused[:min(limit, len(g.Refused))] {
		refused.Reason = text.Shorten(refused.Reason, longestReason)
		t.Refused = append(t.Refused, refused)
	}
	t.Unlisted = len(g.Standings) + len(g.Refused) - len(t.Rows) - len(t.Refused)
	return t
}

// allFailed reports whether the referee failed in every match of a bot's, which then has no mean.
func allFailed(s results.Standing) bool { return s.Matches == 0 && s.Failed > 0 }

// Leaders returns the rows that share the first rank.
func (t standings) Leaders() []row {
	count := 0
	for count < len(t.Rows) && !t.Rows[count].Disqualified() && *t.Rows[count].Rank == *t.Rows[0].Rank {
		count++
	}
	return t.Rows[:count]
}

// LeaderNames names the first few of them.
func (t standings) LeaderNames() string {
	var names []string
	for _, r := range t.Leaders() {
		names = append(names, render.Isolate(text.Printable(cmp.Or(r.DisplayName, r.Bot))))
	}
	return render.List(names, 3)
}

func axisFor(listed []results.Standing) scale {
	if len(listed) == 0 {
		return scale{}
	}
	axis := scale{listed[0].Mean, listed[0].Mean}
	for _, s := range listed {
		if !allFailed(s) {
			axis = axis.including(s.Mean)
		}
		if s.CI95 != nil {
			axis = axis.including(s.CI95[0]).including(s.CI95[1])
		}
	}
	return axis
}

func rating(s results.Standing) (points, interval string) {
	points, low, high := render.Rating(s)
	if low != "" {
		interval = low + " to " + high
	}
	return strings.ReplaceAll(points, "-", "−"), strings.ReplaceAll(interval, "-", "−")
}

func interval(g results.Division, s results.Standing, decimals int) string {
	if g.Exact {
		return "exact"
	} else if s.CI95 == nil {
		return ""
	}
	return figure(s.CI95[0], decimals) + " to " + figure(s.CI95[1], decimals)
}

func rankRange(s results.Standing) string {
	switch ranks := s.RankRange; {
	case ranks == nil:
		return ""
	case ranks[0] == ranks[1]:
		return fmt.Sprint(ranks[0])
	default:
		return fmt.Sprintf("%d–%d", ranks[0], ranks[1])
	}
}

func decimalsFor(g results.Division) int {
	return render.MeanDecimals(g.Standings, func(s results.Standing) float64 { return s.Mean })
}
