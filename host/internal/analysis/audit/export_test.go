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
