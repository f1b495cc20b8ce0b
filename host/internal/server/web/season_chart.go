package web

import (
	"fmt"

	"ludus/host/internal/server/api"
)

// Across a chart, lengths are percentages, so that it fits any screen while its text keeps its size.
func percentOf(part, whole float64) string { return fmt.Sprintf("%.2f%%", 100*part/whole) }

// bar is one round's points in a row of the season table.
type bar struct {
	api.RoundScore
	Round            int
	X, Width, Y, Top string
}

func barsOf(scores []api.RoundScore) (bars []bar) {
	const (
		fewestSlots = 5   // so that a lone bar is not a block
		filled      = 0.8 // of a slot
		stub        = 4   // points, so that a round without any shows too
	)
	slots := float64(max(len(scores), fewestSlots))
	for i, score := range scores {
		height := max(score.Points, stub)
		bars = append(bars, bar{score, i + 1, percentOf(float64(i), slots), percentOf(filled, slots), percentOf(100-height, 100), percentOf(height, 100)})
	}
	return bars
}

// placesChart shows each entrant's place in the table after each round.
type placesChart struct {
	Height  int
	Rounds  []chartMark
	Lines   []chartLine
	LeftOut int // entrants below the lines
}

type chartMark struct {
	Round, Place int
	X            string
	Y            int
}

type chartLine struct {
	api.SeasonRow
	Colour   int // or -1 for grey
	Own      bool
	LabelY   int
	Marks    []chartMark
	Segments [][2]chartMark
}

// chartOf draws the first places, and the viewer's line wherever it ends.
func chartOf(table []api.SeasonRow, viewer string) *placesChart {
	const (
		mostLines = 60
		colours   = 9
		rowHeight = 22
		top       = 14
	)
	if len(table) == 0 || len(table[0].Rounds) < 2 {
		return nil
	}
	chart, rounds := new(placesChart), len(table[0].Rounds)
	for _, row := range table {
		if row.Rank == nil {
			continue
		} else if len(chart.Lines) >= mostLines && row.Name != viewer {
			chart.LeftOut++
			continue
		}
		line := chartLine{SeasonRow: row, Colour: len(chart.Lines), Own: row.Name == viewer, LabelY: top + rowHeight*(len(chart.Lines)+1)}
		if line.Colour >= colours {
			line.Colour = -1
		}
		chart.Lines = append(chart.Lines, line)
	}
	if len(chart.Lines) == 0 {
		return nil
	}
	for round := range rounds {
		chart.Rounds = append(chart.Rounds, chartMark{Round: round + 1, X: percentOf(float64(round), float64(rounds-1))})
	}
	for i := range chart.Lines {
		line := &chart.Lines[i]
		for round, score := range line.Rounds {
			if score.Place == nil {
				continue
			}
			mark := chart.Rounds[round]
			if mark.Place, mark.Y = *score.Place, top+rowHeight*min(*score.Place, len(chart.Lines)); round == rounds-1 {
				mark.Y = line.LabelY // entrants who share a place each have a label
			}
			if len(line.Marks) > 0 {
				line.Segments = append(line.Segments, [2]chartMark{line.Marks[len(line.Marks)-1], mark})
			}
			line.Marks = append(line.Marks, mark)
		}
	}
	chart.Height = top + rowHeight*(len(chart.Lines)+1)
	return chart
}
