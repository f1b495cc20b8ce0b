package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

const (
	largestGrid = 100 // bots
	largestOpen = 40  // a larger table starts folded
	shades      = 4   // of a rise, and of a fall
)

// companyView is who helps whom, ready for its template.
type companyView struct {
	Verdict, Evidence string
	Pairs             []pairRow
	MorePairs         int

	// It has a Grid, or else Extremes, or neither.
	Grid     []gridRow
	Extremes []extremesRow
	Open     bool
	NoRoom   bool
}

type pairRow struct {
	Sides   [2]sideCells
	Matches int
}

type sideCells struct{ Bot, Link, Gain, Margin string }

type gridRow struct {
	Place int // from 1
	Bot   string
	Cells []gridCell
}

type gridCell struct {
	Change, Class string
	Matches       int
}

type extremesRow struct {
	Bot   string
	Lists [2][]extreme // rises and falls
}

type extreme struct {
	gridCell
	With string
}

// Pairs draws the pairs of bots that gain from each other, and, folded, how each bot's score changes with the others.
func Pairs(f *company.Findings, links Links) (template.HTML, error) {
	return companyWithin(f, links, MaxSize/4, false)
}

// fitCompany draws who helps whom within some room.
func (p *reportPage) fitCompany(found []*company.Findings, room int) (err error) {
	for _, s := range p.Sections {
		if i := slices.IndexFunc(found, func(f *company.Findings) bool { return f.Game == s.Game }); i >= 0 {
			if s.Company, err = companyWithin(found[i], s.links, room/len(p.Sections), len(found[i].Bots) <= largestOpen); err != nil {
				return err
			}
		}
	}
	return nil
}

// companyWithin draws the fullest form that fits: with the grid, with each bot's extremes, or with fewer and fewer pairs.
func companyWithin(f *company.Findings, links Links, room int, open bool) (template.HTML, error) {
	v := companyView{Verdict: render.CompanyVerdict(f), Evidence: render.Evidence, Pairs: pairRows(f, links), Open: open}
	if len(f.Bots) <= largestGrid {
		v.Grid = gridRows(f, links)
	} else {
		v.Extremes = extremesRows(f, links)
	}
	for {
		v.MorePairs = f.Found - len(v.Pairs)
		drawn, err := piece("company", v)
		switch {
		case err != nil || len(drawn) <= room:
			return drawn, err
		case v.Grid != nil:
			v.Grid, v.Extremes = nil, extremesRows(f, links)
		case v.Extremes != nil:
			v.Extremes, v.NoRoom = nil, true
		case len(v.Pairs) > 0:
			v.Pairs = v.Pairs[:len(v.Pairs)/2]
		default:
			return "", nil
		}
	}
}

func signed(change float64, decimals int) string {
	return strings.Replace(render.Signed(change, decimals), "-", "−", 1)
}

func pairRows(f *company.Findings, links Links) (rows []pairRow) {
	decimals := render.Decimals(f.Largest(), 3)
	for _, pair := range f.Pairs {
		row := pairRow{Matches: pair.Matches}
		for i, side := range pair.Bots {
			row.Sides[i] = sideCells{Bot: links.name(side.Bot), Link: links.bot(side.Bot), Gain: signed(side.Gain, decimals), Margin: text.Number(side.Margin, decimals)}
		}
		rows = append(rows, row)
	}
	return rows
}

// cellOf colours only a change that is beyond chance, so that noise shows no pattern.
func cellOf(e company.Effect, largest float64) gridCell {
	cell := gridCell{Change: signed(e.Change, render.Decimals(largest, 2)), Matches: e.Matches}
	if e.Clear {
		cell.Class = shadeOf(e.Change / largest)
	}
	return cell
}

// shadeOf returns the classes that colour a cell, for a share from -1 to 1.
func shadeOf(share float64) string {
	hue := "rise"
	if share < 0 {
		hue = "fall"
	}
	return fmt.Sprintf("%s shade-%.0f", hue, math.Ceil(math.Abs(share)*shades))
}

func gridRows(f *company.Findings, links Links) (rows []gridRow) {
	listed, largest := map[[2]string]bool{}, f.Largest()
	for _, pair := range f.Pairs {
		a, b := pair.Bots[0].Bot, pair.Bots[1].Bot
		listed[[2]string{a, b}], listed[[2]string{b, a}] = true, true
	}
	for place, effects := range f.Grid() {
		row := gridRow{Place: place + 1, Bot: links.name(f.Bots[place].Bot), Cells: make([]gridCell, len(effects))}
		row.Cells[place].Class = "self"
		for i, effect := range effects {
			if effect == nil {
				continue
			}
			if row.Cells[i] = cellOf(*effect, largest); listed[[2]string{f.Bots[place].Bot, effect.With}] {
				row.Cells[i].Class += " listed"
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func extremesRows(f *company.Findings, links Links) (rows []extremesRow) {
	largest := f.Largest()
	for _, bot := range f.Bots {
		row := extremesRow{Bot: links.name(bot.Bot)}
		rises, falls := bot.Extremes(3)
		for i, effects := range [][]company.Effect{rises, falls} {
			for _, effect := range effects {
				row.Lists[i] = append(row.Lists[i], extreme{cellOf(effect, largest), links.name(effect.With)})
			}
		}
		if len(rises)+len(falls) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}
