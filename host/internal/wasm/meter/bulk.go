package meter

import "math"

// Bulk takes a script's fuel factor back from the functions of its runtime that are compiled
// work, and not interpreting: sorts and matrix products. The zero value changes no price.
type Bulk struct {
	Factor float64
	// Shares has a byte for each function that the module defines: the part of Factor
	// that its prices are multiplied by, in steps of ShareStep. It may stop short.
	Shares string
}

// ShareStep is in percent.
const ShareStep = 5

// weight is what the prices in a function are multiplied by.
func (b Bulk) weight(defined uint32) int64 {
	if int(defined) >= len(b.Shares) {
		return 1
	}
	return max(1, int64(math.Round(b.Factor*float64(b.Shares[defined])*ShareStep/100)))
}

// weigh multiplies every payment of a finished plan.
func (p *plan) weigh(weight int64) {
	for i := range p.runs {
		p.runs[i].cost *= weight
	}
	p.exit.cost *= weight
}
