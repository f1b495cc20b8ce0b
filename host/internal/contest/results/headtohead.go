package results

// HeadToHead is how each two bots of a game did in the matches that they shared. A bot wins where it scores more than the other.
type HeadToHead struct {
	Bots  []string // in order of name
	Pairs []Pair   // those that met, in no order that matters
}

// Pair is one bot's record against another. In a match where they hold several seats, each two of those count.
type Pair struct {
	Bot, Opponent       int32 // indices into the bots
	Wins, Draws, Losses int64
	// Total and OpponentTotal add up the two bots' scores.
	Total, OpponentTotal float64
}

// Matches returns how often the two met.
func (p Pair) Matches() int64 { return p.Wins + p.Draws + p.Losses }

// Mean returns the bot's mean score against the opponent.
func (p Pair) Mean() float64 { return p.Total / float64(p.Matches()) }

// Reversed returns the opponent's record.
func (p Pair) Reversed() Pair {
	return Pair{Bot: p.Opponent, Opponent: p.Bot, Wins: p.Losses, Draws: p.Draws, Losses: p.Wins, Total: p.OpponentTotal, OpponentTotal: p.Total}
}
