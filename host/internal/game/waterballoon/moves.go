package waterballoon

// MostMoves returns the most moves that a seat makes in a match, for forecasts. The first asks for its stats.
func (r *Rules) MostMoves() int { return 1 + r.Steps }
