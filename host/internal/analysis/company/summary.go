package company

import "math"

// Extremes returns a bot's largest rises and its largest falls, at most so many of each, the largest first.
func (b Bot) Extremes(most int) (rises, falls []Effect) {
	for i := range min(most, len(b.Effects)) {
		if first := b.Effects[i]; first.Change > 0 {
			rises = append(rises, first)
		}
		if last := b.Effects[len(b.Effects)-1-i]; last.Change < 0 {
			falls = append(falls, last)
		}
	}
	return rises, falls
}

// Largest returns the size of the largest change.
func (f *Findings) Largest() (largest float64) {
	for _, bot := range f.Bots {
		for _, effect := range bot.Effects {
			largest = max(largest, math.Abs(effect.Change))
		}
	}
	return largest
}

// Grid returns each bot's effect with each other, both in the order of Bots. It is nil where there is none.
func (f *Findings) Grid() [][]*Effect {
	places := make(map[string]int, len(f.Bots))
	for place, bot := range f.Bots {
		places[bot.Bot] = place
	}
	grid := make([][]*Effect, len(f.Bots))
	for place, bot := range f.Bots {
		grid[place] = make([]*Effect, len(f.Bots))
		for i, effect := range bot.Effects {
			grid[place][places[effect.With]] = &bot.Effects[i]
		}
	}
	return grid
}
