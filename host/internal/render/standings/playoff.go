package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// playoffSheets has a play-off's series, if it is a knock-out, and its places.
func playoffSheets(p *results.Playoff) []sheet {
	decimals := render.MeanDecimals(p.Places, func(place results.Place) float64 { return place.Mean })
	places := sheet{columns: []column{{"Place", false}, {"Bot", true}, {"Seed", false}, {"Mean", false}}}
	for _, place := range p.Places {
		places.rows = append(places.rows, []string{strconv.Itoa(place.Place), text.Printable(place.Bot), strconv.Itoa(place.Seed), text.Number(place.Mean, decimals)})
	}
	places.notes = []string{"Champion: " + text.Printable(p.Champion)}
	sheets := []sheet{places}
	if p.Format == results.Knockout {
		sheets = []sheet{knockoutSheet(p), places}
	}
	sheets[0].title, sheets[0].summary, sheets[0].minor = "Play-off", render.PlayoffFormat(p), true
	return sheets
}

func knockoutSheet(p *results.Playoff) sheet {
	s := sheet{columns: []column{{"Round", true}, {"Winner", true}, {"Loser", true}, {"Wins", true}, {"Matches", true}}}
	for _, round := range p.Rounds {
		for _, series := range round.Series {
			row := []string{text.Printable(round.Name), text.Printable(series.Winner), "-", "bye", "-"}
			if winner := slices.Index(series.Bots, series.Winner); len(series.Bots) == 2 && len(series.Wins) == 2 && winner >= 0 {
				wins := fmt.Sprintf("%d-%d, %s", series.Wins[winner], series.Wins[1-winner], render.Decider(series))
				row[2], row[3], row[4] = text.Printable(series.Bots[1-winner]), strings.TrimSuffix(wins, ", "), cmp.Or(numbers(series.Matches), "-")
			}
			s.rows = append(s.rows, row)
		}
	}
	return s
}

// numbers lists matches as "7, 9", or as "7 to 12" if none is missing.
func numbers(matches []results.Match) string {
	if last := len(matches) - 1; last > 1 && matches[last].Number-matches[0].Number == last {
		return fmt.Sprintf("%d to %d", matches[0].Number, matches[last].Number)
	}
	var each []string
	for _, match := range matches {
		each = append(each, strconv.Itoa(match.Number))
	}
	return strings.Join(each, ", ")
}
