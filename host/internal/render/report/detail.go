package report

import (
	"math"
	"net/url"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// detail is one bot's record, ready for its template.
type detail struct {
	results.Standing
	Sum, Interval          string
	Points, PointsInterval string // its rating
	Seats                  []seatBar
	Baseline               int
	FaultRows              []faultRow
	MeanFuel               string
	FuelLimit              int64
	Sides                  bool
	CaseRows               []caseRow
}

type caseRow struct {
	results.CaseScore
	Score, Share, Link string
}

// seatBar is a bar of the chart of score by seat. X and Middle are percentages; the rest, pixels.
type seatBar struct {
	Seat             int // from 1
	Score, Short     string
	X, Middle, Width string
	Y, Height        int
	Numbered         bool
}

// LabelY is the height of the figure above the bar.
func (b seatBar) LabelY() int { return b.Y - 4 }

type faultRow struct {
	Kind  string // as in replays
	Name  string
	Count int64
	First *int
	Link  string
}

func faultsOf(s results.Standing) []faultRow {
	rows := []faultRow{
		{Kind: "fuel", Name: "Out of fuel", Count: s.Faults.Fuel, First: s.FirstFaults.Fuel},
		{Kind: "trap", Name: "Trap", Count: s.Faults.Trap, First: s.FirstFaults.Trap},
		{Kind: "illegal", Name: "Illegal move", Count: s.Faults.Illegal, First: s.FirstFaults.Illegal},
	}
	if s.Faults.Referee > 0 {
		rows = append(rows, faultRow{Kind: "referee", Name: "Made the referee fail", Count: s.Faults.Referee, First: s.FirstFaults.Referee})
	}
	return rows
}

func newDetail(g results.Division, s results.Standing, links Links, decimals int) detail {
	d := detail{
		Standing:  s,
		Sides:     g.Sides != nil,
		Sum:       figure(s.Total, 1),
		Interval:  interval(g, s, decimals),
		FaultRows: faultsOf(s),
		MeanFuel:  figure(s.Fuel.Mean, 1),
		FuelLimit: g.Limits.For(s.Language).FuelPerMove,
	}
	d.Points, d.PointsInterval = rating(s)
	if s.Total == math.Trunc(s.Total) {
		d.Sum = figure(s.Total, 0)
	}
	for i, f := range d.FaultRows {
		if f.First != nil && links.Match != nil {
			d.FaultRows[i].Link = atFault(links.Match(*f.First), f.Kind, s.Bot)
		}
	}
	for _, c := range s.Cases {
		row := caseRow{CaseScore: c, Score: strings.Replace(render.Score(c.Mean), "-", "−", 1)}
		if c.Relative != nil {
			row.Share = text.Number(100**c.Relative, 1) + "%"
		}
		if c.Match >= 0 && links.Match != nil {
			row.Link = links.Match(c.Match)
		}
		d.CaseRows = append(d.CaseRows, row)
	}
	d.Seats, d.Baseline = seatBars(s.SeatMeans, decimals)
	return d
}

// atFault makes a match's address open at a bot's first fault of a kind: see web/place.js.
func atFault(match, kind, bot string) string {
	joint := "#"
	if strings.Contains(match, "#") {
		joint = "&"
	}
	return match + joint + "fault=" + kind + "&bot=" + url.QueryEscape(text.Printable(bot))
}

func seatBars(means []float64, decimals int) (bars []seatBar, baseline int) {
	const (
		top, bottom = 16, 92
		mostLabels  = 13 // that fit a phone's width
	)
	var axis scale
	for _, mean := range means {
		axis = axis.including(mean)
	}
	if axis == (scale{}) {
		axis.high = 1
	}
	level := func(value float64) int { return bottom - int(math.Round(axis.share(value)*(bottom-top))) }
	shortDecimals := decimals - 1
	if max(-axis.low, axis.high) >= 10 {
		shortDecimals = 0
	}
	seats, baseline := float64(len(means)), level(0)
	for seat, mean := range means {
		bar := seatBar{
			Seat:     seat + 1,
			Score:    figure(mean, decimals),
			X:        percent((float64(seat) + 0.125) / seats),
			Middle:   percent((float64(seat) + 0.5) / seats),
			Width:    percent(0.75 / seats),
			Y:        min(level(mean), baseline),
			Height:   max(level(mean)-baseline, baseline-level(mean)),
			Numbered: seat%((len(means)-1)/mostLabels+1) == 0,
		}
		if len(means) <= mostLabels {
			bar.Short = figure(mean, shortDecimals)
		}
		bars = append(bars, bar)
	}
	return bars, baseline
}
