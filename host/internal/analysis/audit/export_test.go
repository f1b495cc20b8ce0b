package audit

const (
	EnoughMoves = enoughMoves
	FuelBudget  = fuelBudget
	NoReply     = noReply
)

// MovesIn counts the moves that count in a quiz's first parts.
func (q *Quiz) MovesIn(parts int) (moves int) {
	for _, p := range q.parts[:min(parts, len(q.parts))] {
		for _, asked := range p.questions {
			if asked.counts {
				moves++
			}
		}
	}
	return moves
}

// Shorten keeps a quiz's first parts: as few as hold some moves that count.
func (q *Quiz) Shorten(moves int) {
	parts := 1
	for parts < len(q.parts) && q.MovesIn(parts) < moves {
		parts++
	}
	q.parts = q.parts[:parts]
}

// Questions counts all that a bot is asked.
func (q *Quiz) Questions() (count int) {
	for _, p := range q.parts {
		count += len(p.questions)
	}
	return count
}
