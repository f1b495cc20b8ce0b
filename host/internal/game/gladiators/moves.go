package gladiators

// MostMoves returns the most moves that a seat makes in a match, for forecasts.
func (r *Rules) MostMoves() int { return r.MaxIterations * r.MaxSteps }
