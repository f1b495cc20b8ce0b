package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"ludus/host/internal/render"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// versionsCharted is how many of the latest versions with a figure the chart has.
const versionsCharted = 12

// history is how each of an entrant's versions has stood.
type history struct {
	Versions []rankedVersion // the latest first
	// Playing is the number of the active version, and Shown that of the latest one with the bytes that the standings have. Either may be 0.
	Playing, Shown int
	// Verdict compares the active version with the best earlier one, if their intervals are apart.
	Verdict string
	IsWorse bool
	Chart   *historyChart // nil with fewer than two figures
}

type rankedVersion struct {
	service.Submission
	Figure         *service.Figure
	Mean, Interval string
	SameAs         int // the first version with the same bytes, if it is another
	CanRestore     bool
}

type historyChart struct {
	Ticks  []chartTick
	Points []chartPoint
}

// Heights are in pixels from the top, and X is a percentage.
type chartTick struct {
	Y     float64
	Label string
}

type chartPoint struct {
	*rankedVersion
	X, LastX            string
	Y, LastY, Low, High float64
}

func historyOf(versions []service.Submission, figures map[int64]service.Figure, shownSHA256 string) (h history) {
	decimals := render.MeanDecimals(slices.Collect(maps.Values(figures)), func(f service.Figure) float64 { return f.Mean })
	var active service.Submission
	firstWith := map[string]int{}
	for _, s := range slices.SortedFunc(slices.Values(versions), func(a, b service.Submission) int { return a.Version - b.Version }) {
		v := rankedVersion{Submission: s, SameAs: firstWith[s.SHA256]}
		firstWith[s.SHA256] = cmp.Or(v.SameAs, s.Version)
		if f, ok := figures[s.ID]; ok {
			if v.Figure, v.Mean = &f, text.Number(f.Mean, decimals); f.Low != nil {
				v.Interval = text.Number(*f.Low, decimals) + " to " + text.Number(*f.High, decimals)
			}
		}
		if s.Active {
			active, h.Playing = s, s.Version
		}
		if s.SHA256 == shownSHA256 {
			h.Shown = s.Version
		}
		h.Versions = append(h.Versions, v)
	}
	for i, v := range h.Versions {
		h.Versions[i].CanRestore = v.SHA256 != active.SHA256
	}
	h.Chart = historyChartOf(slices.Clone(h.Versions))
	slices.Reverse(h.Versions)
	h.judge()
	return h
}

func (h *history) judge() {
	hasInterval := func(v rankedVersion) bool { return v.Figure != nil && v.Figure.Low != nil }
	if len(h.Versions) == 0 || !h.Versions[0].Active || !hasInterval(h.Versions[0]) {
		return
	}
	now := h.Versions[0]
	// Another round may have other rules.
	earlier := slices.DeleteFunc(slices.Clone(h.Versions), func(v rankedVersion) bool {
		return !hasInterval(v) || !v.CanRestore || v.Figure.Round != now.Figure.Round
	})
	if len(earlier) == 0 {
		return
	}
	best := slices.MaxFunc(earlier, func(a, b rankedVersion) int { return cmp.Compare(*a.Figure.Low, *b.Figure.Low) })
	if h.IsWorse = *now.Figure.High < *best.Figure.Low; h.IsWorse {
		h.Verdict = fmt.Sprintf("Version %d scores less than version %d did: %s against %s.", now.Version, best.Version, now.Mean, best.Mean)
	} else if !slices.ContainsFunc(earlier, func(v rankedVersion) bool { return *v.Figure.High >= *now.Figure.Low }) {
		h.Verdict = fmt.Sprintf("Version %d scores more than version %d did: %s against %s.", now.Version, best.Version, now.Mean, best.Mean)
	}
}

// historyChartOf takes versions with the first one first.
func historyChartOf(versions []rankedVersion) *historyChart {
	const top, bottom = 12, 140
	versions = slices.DeleteFunc(versions, func(v rankedVersion) bool { return v.Figure == nil || v.Figure.Matches == 0 })
	if versions = versions[max(0, len(versions)-versionsCharted):]; len(versions) < 2 {
		return nil
	}
	ends := func(f *service.Figure) (low, high float64) { return *cmp.Or(f.Low, &f.Mean), *cmp.Or(f.High, &f.Mean) }
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range versions {
		low, high := ends(v.Figure)
		least, most = min(least, low), max(most, high)
	}
	if most-least < 1e-6*max(1, math.Abs(most)) {
		least, most = least-1, most+1
	}
	// The axis runs between round numbers, in a few steps.
	step := math.Pow(10, math.Floor(math.Log10((most-least)/4)))
	step *= slices.MinFunc([]float64{1, 2, 5, 10}, func(a, b float64) int {
		return cmp.Compare(math.Abs((most-least)/step/a-3), math.Abs((most-least)/step/b-3))
	})
	least, most = step*math.Floor(least/step), step*math.Ceil(most/step)
	height := func(score float64) float64 { return math.Round(bottom - (bottom-top)*(score-least)/(most-least)) }

	c := new(historyChart)
	for score := least; score < most+step/2; score += step {
		c.Ticks = append(c.Ticks, chartTick{height(score), text.Number(score, max(0, -int(math.Floor(math.Log10(step)+1e-9))))})
	}
	for i := range versions {
		low, high := ends(versions[i].Figure)
		p := chartPoint{rankedVersion: &versions[i], X: fmt.Sprintf("%.1f%%", 100*(float64(i)+0.5)/float64(len(versions))), Y: height(versions[i].Figure.Mean), Low: height(low), High: height(high)}
		if i > 0 {
			p.LastX, p.LastY = c.Points[i-1].X, c.Points[i-1].Y
		}
		c.Points = append(c.Points, p)
	}
	return c
}
