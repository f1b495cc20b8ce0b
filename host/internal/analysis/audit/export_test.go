package audit

const (
	EnoughMoves = enoughMoves
	FuelBudget  = fuelBudget
	NoReply     = noReply
)

// MovesIn counts the moves that count in a quiz's first parts.
func (q *Quiz) MovesIn(parts int) (moves int) {
	for _, p := range q.Parts[:min(parts, len(q.Parts))] {
		for _, asked := range p.Questions {
			if asked.Counts {
				moves++
			}
		}
	}
	return moves
}

// Shorten keeps a quiz's first parts: as few as hold some moves that count.
func (q *Quiz) Shorten(moves int) {
	parts := 1
	for parts < len(q.Parts) && q.MovesIn(parts) < moves {
		parts++
	}
	q.Parts = q.Parts[:parts]
}

// Questions counts all that a bot is asked.
func (q *Quiz) Questions() (count int) {
	for _, p := range q.Parts {
		count += len(p.Questions)
	}
	return count
}
