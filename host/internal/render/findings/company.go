package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// widestGrid is the most bots whose grid fits a terminal.
const widestGrid = 12

// companyText tells who helps whom. A large field has only each bot's best and worst company, unless wholeGrid is set.
func companyText(f *company.Findings, wholeGrid bool) string {
	parts := []string{"Who helps whom\n" + sentences(render.CompanyVerdict(f))}
	decimals := render.Decimals(f.Largest(), 3)
	if f.Found > 0 {
		parts = append(parts, gainsText(f, decimals)+sentences(render.Evidence))
	}
	if f.Matches > 0 && f.Complete && (wholeGrid || len(f.Bots) <= widestGrid) {
		parts = append(parts, gridText(f))
	} else if f.Matches > 0 {
		parts = append(parts, extremesText(f, decimals))
	}
	return strings.Join(parts, "\n")
}

// sentences puts each on a line of its own.
func sentences(paragraph string) string { return strings.ReplaceAll(paragraph, ". ", ".\n") + "\n" }

func gainsText(f *company.Findings, decimals int) string {
	rows := [][]string{{"Bot", "Gain", "± 95%", "Bot", "Gain", "± 95%", "Matches"}}
	for _, pair := range f.Pairs {
		var row []string
		for _, side := range pair.Bots {
			row = append(row, side.Bot, render.Signed(side.Gain, decimals), text.Number(side.Margin, decimals))
		}
		rows = append(rows, append(row, text.Count(pair.Matches)))
	}
	table := render.Columns(rows, []bool{true, false, false, true, false, false, false})
	if more := f.Found - len(f.Pairs); more > 0 {
		table += fmt.Sprintf("and %s more\n", text.Count(more))
	}
	return table
}

// changeText leaves room for the star, so that digits line up.
func changeText(e company.Effect, decimals int) string {
	if e.Clear {
		return render.Signed(e.Change, decimals) + "*"
	}
	return render.Signed(e.Change, decimals) + " "
}

func gridText(f *company.Findings) string {
	decimals := render.Decimals(f.Largest(), 2)
	rows := [][]string{{"", "Bot"}}
	for place, effects := range f.Grid() {
		rows[0] = append(rows[0], strconv.Itoa(place+1)+" ")
		row := []string{strconv.Itoa(place + 1), f.Bots[place].Bot}
		for _, effect := range effects {
			if effect == nil {
				row = append(row, "")
			} else {
				row = append(row, changeText(*effect, decimals))
			}
		}
		rows = append(rows, row)
	}
	return "How far each row's bot scores above or below its usual in each column's company (* beyond chance):\n" +
		render.Columns(rows, slices.Concat([]bool{false, true}, make([]bool, len(f.Bots))))
}

func extremesText(f *company.Findings, decimals int) string {
	cells := func(effects []company.Effect) []string {
		if len(effects) == 0 {
			return []string{"-", ""}
		}
		return []string{effects[0].With, changeText(effects[0], decimals)}
	}
	rows := [][]string{{"Bot", "Best with", "Change ", "Worst with", "Change "}}
	for _, bot := range f.Bots {
		rises, falls := bot.Extremes(1)
		rows = append(rows, slices.Concat([]string{bot.Bot}, cells(rises), cells(falls)))
	}
	more := "--grid shows every pair"
	if !f.Complete {
		more = "--json has more"
	}
	return fmt.Sprintf("How far each bot scores above or below its usual in others' company (* beyond chance; %s):\n", more) +
		render.Columns(rows, []bool{true, true, false, true, false})
}
