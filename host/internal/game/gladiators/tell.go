package gladiators

import (
	"fmt"
	"strings"

	abi "ludus/abi/gladiators"
)

// The sides' marks on the grid. A cell that both walked shows bothMark.
const (
	sideMarks = "AB"
	bothMark  = '*'
)

// Tell implements game.Event.
func (i Iteration) Tell(names []string) []string {
	heading := fmt.Sprintf("Iteration %d: %d towers, %d of them new.", i.Iteration, len(i.Towers), i.NewTowers)
	if i.TowersMove {
		heading += " They move after each step."
	}
	lines := []string{heading}
	for side, c := range i.Champions {
		lines = append(lines,
			fmt.Sprintf("  %s sends gladiator %d: age %d, resistance %.1f (its population's mean is %.1f)",
				sideName(names, side), c.ID, c.Age, c.Resistance, i.Populations[side].MeanResistance),
			fmt.Sprintf("    emotional intelligence %.1f, physical condition %.1f, upper-body strength %.1f, lower-body strength %.1f",
				c.EmotionalIntelligence, c.PhysicalCondition, c.UpperBodyStrength, c.LowerBodyStrength),
			fmt.Sprintf("    survival probability %.2f, expected generations %.1f", c.SurvivalProbability, c.ExpectedGenerations))
	}
	return lines
}

// Tell implements game.Event.
func (s Step) Tell([]string) []string {
	var parts []string
	for side, w := range s.Walkers {
		switch {
		case !w.Stepped:
		case w.Resistance > 0:
			parts = append(parts, fmt.Sprintf("%c at %s takes %d damage, %.1f left", sideMarks[side], place(w.Cell), w.Damage, w.Resistance))
		default:
			parts = append(parts, fmt.Sprintf("%c at %s takes %d damage and falls", sideMarks[side], place(w.Cell), w.Damage))
		}
	}
	return []string{fmt.Sprintf("  Step %d: %s.", s.Step, strings.Join(parts, "; "))}
}

// Tell draws the grid with both routes, and a key beside it.
func (c Crossing) Tell(names []string) []string {
	grid := []byte(strings.Repeat(".", abi.Cells))
	var key []string
	for side, route := range c.Routes {
		for _, cell := range route {
			if grid[cell] == '.' || grid[cell] == sideMarks[side] {
				grid[cell] = sideMarks[side]
			} else {
				grid[cell] = bothMark
			}
		}
		key = append(key, fmt.Sprintf("%s %s at step %d", sideName(names, side), c.ending(side), len(route)-2))
	}
	for _, tower := range c.Towers {
		grid[tower.Cell] = byte('0' + tower.Damage)
	}
	key = append(key, string(bothMark)+" both routes", "towers, where they ended: 1 plain, 2 fire, 4 explosive")

	lines := make([]string, abi.Side)
	for y := range lines {
		lines[y] = "    " + strings.Join(strings.Split(string(grid[y*abi.Side:][:abi.Side]), ""), " ")
		if y < len(key) {
			lines[y] += "    " + key[y]
		}
	}
	return lines
}

func (c Crossing) ending(side int) string {
	last := place(c.Routes[side][len(c.Routes[side])-1])
	switch c.Outcomes[side] {
	case arrived:
		return fmt.Sprintf("arrived with %.1f left", c.Left[side])
	case standing:
		return fmt.Sprintf("stood on %s with %.1f left", last, c.Left[side])
	}
	return "fell on " + last
}

// Tell implements game.Event.
func (r Result) Tell(names []string) []string {
	for side, score := range r.Scores {
		if score == 1 {
			return []string{fmt.Sprintf("%s reaches the Colosseum in iteration %d, and wins.", sideName(names, side), r.Iterations)}
		}
	}
	if r.Arrival {
		return []string{fmt.Sprintf("Both reach the Colosseum in iteration %d with the same resistance: a draw.", r.Iterations)}
	}
	return []string{fmt.Sprintf("Nobody has reached the Colosseum by iteration %d: a draw.", r.Iterations)}
}

func sideName(names []string, side int) string {
	return fmt.Sprintf("%s (%c)", names[side], sideMarks[side])
}

func place(cell int) string {
	x, y := coordinates(cell)
	return fmt.Sprintf("(%d, %d)", x, y)
}
