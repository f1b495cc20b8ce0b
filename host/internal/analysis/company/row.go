package company

import "slices"

// fewestBlocks is how many blocks must have two bots together before they are tested.
const fewestBlocks = 5

// row measures one bot at a time against all the others, so that memory does not grow with the number of pairs.
type row struct {
	*Record

	bot       int
	mean      float64
	residuals []float64 // the bot's scores, less its mean in the same seat
	spread    float64   // their variance
	cells     []cell    // by other bot
	met       []int     // the others that sat in some of the bot's matches, and not in all
}

// cell is what is known of the row's bot with one other.
type cell struct {
	matches int
	share   float64 // of the bot's matches
	// weight is what the change would be worth in independent matches: one over its variance, if the scores' is 1.
	weight float64
	change float64

	blocks   int // that had the two together
	variance float64

	// The same for the block being read.
	blockMatches int
	blockSum     float64
}

// measure finds a bot's change with each other bot.
func (r *row) measure(bot int) {
	r.bot, r.met = bot, r.met[:0]
	clear(r.cells)
	r.findResiduals()
	for i, h := range r.held[bot] {
		for _, other := range r.table(h) {
			c := &r.cells[other]
			if c.matches++; c.matches == 1 {
				r.met = append(r.met, int(other))
			}
			c.change += r.residuals[i]
		}
	}
	r.met = slices.DeleteFunc(r.met, func(other int) bool { return r.cells[other].matches >= len(r.residuals) })
	for _, other := range r.met {
		// The residuals add up to nothing, so their sum with the other also gives their sum without.
		c := &r.cells[other]
		c.share = float64(c.matches) / float64(len(r.residuals))
		c.weight = float64(float64(c.matches) * (1 - c.share))
		c.change /= c.weight
	}
}

// findResiduals takes the worth of the seats out of the bot's scores, where it would only be noise.
func (r *row) findResiduals() {
	held := r.held[r.bot]
	// Counting from a seat's first score makes the residuals of a constant one exactly 0.
	seats := make([]struct{ count, first, sum float64 }, r.seats)
	r.mean, r.spread, r.residuals = 0, 0, r.residuals[:0]
	for _, h := range held {
		s, score := &seats[h.seat], h.score
		if s.count++; s.count == 1 {
			s.first = score
		}
		s.sum += score - s.first
		r.mean += score
	}
	for _, h := range held {
		s := &seats[h.seat]
		residual := h.score - s.first - s.sum/s.count
		r.residuals = append(r.residuals, residual)
		r.spread += float64(residual * residual)
	}
	r.mean /= float64(max(1, len(held)))
	r.spread /= float64(max(1, len(held)))
}

// measureSpread finds the variance of each change from how much the blocks disagree about it. Single matches
// would mislead: those of a block seat the same neighbours, and may share their dice.
func (r *row) measureSpread() {
	held := r.held[r.bot]
	var all struct{ sums, products, sizes float64 } // over blocks: sum², sum × size, size²
	var present []uint16
	for from, to := 0, 0; from < len(held); from = to {
		sum := 0.0
		present = present[:0]
		for ; to == from || to < len(held) && !held[to].startsBlock; to++ {
			sum += r.residuals[to]
			for _, other := range r.table(held[to]) {
				c := &r.cells[other]
				if c.blockMatches++; c.blockMatches == 1 {
					present = append(present, other)
				}
				c.blockSum += r.residuals[to]
			}
		}
		size := float64(to - from)
		for _, other := range present {
			r.cells[other].endBlock(sum, size)
		}
		all.sums += float64(sum * sum)
		all.products += float64(sum * size)
		all.sizes += float64(size * size)
	}

	var squares, weights float64
	for _, other := range r.met {
		c := &r.cells[other]
		// This is endBlock's "apart", squared and summed over all blocks.
		shift := float64(c.change * c.share)
		c.variance += float64(c.share * c.share * (all.sums + float64(2*shift*all.products) + float64(shift*shift*all.sizes)))
		if c.blocks > 1 {
			c.variance = float64(max(0, c.variance) * (float64(c.blocks) / float64(c.blocks-1)))
			squares, weights = squares+c.variance, weights+c.weight
		}
	}
	// A run of matches without a rare mishap looks steadier than it is. So none counts as steadier than the bot's average.
	for _, other := range r.met {
		c := &r.cells[other]
		c.variance = max(c.variance/c.weight, squares/max(1, weights)) / c.weight
	}
}

// endBlock adds the square of a block's pull on the change, given the sum and the number of all its residuals.
// Most blocks lack most pairs, so all are counted later as if the two were apart, and this adds only the difference.
func (c *cell) endBlock(sum, size float64) {
	apart := -float64(c.share * (sum + float64(c.change*c.share*size)))
	pull := apart + c.blockSum - float64(c.change*(1-float64(2*c.share))*float64(c.blockMatches))
	c.variance += float64(pull*pull) - float64(apart*apart)
	c.blocks++
	c.blockMatches, c.blockSum = 0, 0
}

func (r *row) judged(other int) bool { return r.cells[other].blocks >= fewestBlocks }
