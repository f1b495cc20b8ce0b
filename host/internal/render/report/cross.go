package report

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// largestLookUp is the most bots whose records a report carries.
const largestLookUp = 1000

// crossView is a head to head, ready for its templates.
type crossView struct {
	Rows   []crossRow
	Bots   int // in the whole field
	Linked bool
}

type crossRow struct {
	Place      int // from 1
	Name, Link string
	Cells      []crossCell
}

// crossCell is one bot's record against another. It is empty if they never met.
type crossCell struct {
	results.Pair
	Record, Own, Other string // the last two are means
	Class, Link        string
}

// CrossTable draws how each of a game's first bots did against each other. It is empty without a head to head.
func CrossTable(g results.Division, links Links) (template.HTML, error) {
	cross := render.NewCross(g)
	if cross == nil {
		return "", nil
	}
	return piece("cross", newCrossView(cross, render.LargestCrossTable, decimalsFor(g), links))
}

// Opponents draws one bot's record against each that it met. It is empty without a head to head.
func Opponents(g results.Division, bot string, links Links) (template.HTML, error) {
	cross := render.NewCross(g)
	if cross == nil || !slices.Contains(cross.Bots, bot) {
		return "", nil
	}
	var rows []crossRow
	decimals := decimalsFor(g)
	for place, pair := range cross.Row(slices.Index(cross.Bots, bot), len(cross.Bots)) {
		if opponent := cross.Bots[place]; pair.Matches() > 0 {
			rows = append(rows, crossRow{place + 1, links.name(opponent), links.bot(opponent), []crossCell{newCrossCell(cross, pair, decimals, links)}})
		}
	}
	return piece("opponents", rows)
}

func newCrossView(cross *render.Cross, most, decimals int, links Links) crossView {
	v, shown := crossView{Bots: len(cross.Bots), Linked: links.Pair != nil}, min(most, len(cross.Bots))
	for place, bot := range cross.Bots[:shown] {
		row := crossRow{place + 1, links.name(bot), links.bot(bot), make([]crossCell, shown)}
		row.Cells[place].Class = "self"
		for opponent, pair := range cross.Row(place, shown) {
			if pair.Matches() > 0 {
				row.Cells[opponent] = newCrossCell(cross, pair, decimals, links)
			}
		}
		v.Rows = append(v.Rows, row)
	}
	return v
}

func newCrossCell(cross *render.Cross, p results.Pair, decimals int, links Links) crossCell {
	cell := crossCell{Pair: p, Record: render.Record(p, "–"), Own: figure(p.Mean(), decimals), Other: figure(p.Reversed().Mean(), decimals)}
	if p.Wins != p.Losses {
		cell.Class = shadeOf(float64(p.Wins-p.Losses) / float64(p.Matches()))
	}
	if links.Pair != nil {
		cell.Link = links.Pair(cross.Bots[p.Bot], cross.Bots[p.Opponent])
	}
	return cell
}

// lookUp is what web/pairs.js needs to show any bot's or pair's record.
type lookUp struct {
	Game           string
	Bots           string // JSON: each one's own name, and what it is called
	Count, LeftOut int
	Decimals       int
	Packed         template.HTML
}

// newLookUp packs the records among the first bots. Each is five varints, and like is kept with like, which compresses best:
// all wins, then all draws, losses, means and opponents' means. The pairs run (1, 0), (2, 0), (2, 1), (3, 0) and so on.
func newLookUp(game string, cross *render.Cross, count, decimals int, links Links) lookUp {
	const largest = 1 << 51 // that JavaScript reads exactly
	var columns [5][]byte
	var bots [][2]string
	unit := math.Pow10(decimals)
	whole := func(mean float64) int64 { return int64(max(-largest, min(math.RoundToEven(mean*unit), largest))) }
	for place, bot := range cross.Bots[:count] {
		bots = append(bots, [2]string{text.Printable(bot), links.name(bot)})
		for _, p := range cross.Row(place, place) {
			values := [5]int64{}
			if p.Matches() > 0 {
				values = [5]int64{p.Wins, p.Draws, p.Losses, whole(p.Mean()), whole(p.Reversed().Mean())}
			}
			for i, value := range values {
				columns[i] = binary.AppendVarint(columns[i], value)
			}
		}
	}
	names, _ := json.Marshal(bots) // strings always have an encoding
	return lookUp{game, string(names), count, len(cross.Bots) - count, decimals, compress(bytes.Join(columns[:], nil), quickly)}
}

// fitHeadToHead draws each game's head to head within some room, among as many of its first bots as fit.
func (p *reportPage) fitHeadToHead(room int) (err error) {
	room /= max(1, len(p.Sections))
	for _, s := range p.Sections {
		cross, decimals := render.NewCross(s.Division), decimalsFor(s.Division)
		if cross == nil {
			continue
		}
		for count := min(len(cross.Bots), largestLookUp); count > 1; {
			if s.Cross, err = piece("report-cross", struct {
				Table crossView
				lookUp
			}{newCrossView(cross, min(count, render.LargestCrossTable), decimals, s.links), newLookUp(s.Game, cross, count, decimals, s.links)}); err != nil {
				return err
			} else if len(s.Cross) <= room {
				break
			}
			count, s.Cross = int(0.95*float64(count)*math.Sqrt(float64(room)/float64(len(s.Cross)))), ""
		}
	}
	return nil
}

// linkToPair returns the address of a pair's record within the report, as web/pairs.js reads it.
func (s *section) linkToPair(bot, opponent string) string {
	return fmt.Sprintf("#game=%s&pair=%d-%d", s.Game, s.places[bot], s.places[opponent])
}
