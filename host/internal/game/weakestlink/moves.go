package weakestlink

import abi "ludus/abi/weakestlink"

// MostMoves returns the most moves that a seat makes in a match, for forecasts.
func (*Rules) MostMoves() int { return abi.Turns }
