package rank

import (
	"math"
	"slices"
)

// strengths are Bradley and Terry's, by bot: one beats another with a chance of its share of their two strengths.
//
// They are found with the four operations of arithmetic alone, which every processor rounds alike.
type strengths []float64

func (s strengths) chance(bot, opponent int32) float64 { return s[bot] / (s[bot] + s[opponent]) }

// record is what a bot won and lost against one opponent.
type record struct {
	opponent  int32
	won, lost float64
}

// records lists each bot's opponents. A draw is half won and half lost.
func (c *CrossTable) records() [][]record {
	met, all, records := make([]int, c.bots), make([]record, 2*len(c.pairs)), make([][]record, c.bots)
	for _, p := range c.pairs {
		met[p.Bot]++
		met[p.Opponent]++
	}
	for bot, count := range met {
		records[bot], all = all[:0:count], all[count:]
	}
	for _, p := range c.pairs {
		won, lost := points(p), points(p.Reversed())
		records[p.Bot] = append(records[p.Bot], record{p.Opponent, won, lost})
		records[p.Opponent] = append(records[p.Opponent], record{p.Bot, lost, won})
	}
	return records
}

// Strengths returns a figure for each bot by which to pair a Swiss round.
func (c *CrossTable) Strengths() []float64 { return c.strengths(swissPrior) }

// strengths returns those under which the results are likeliest. Without a prior there are none where some bots
// never gave a point to others, so such pairs are given a share of a draw: for each bot about one draw in all.
func (c *CrossTable) strengths(prior float64) strengths {
	records := c.records()
	if prior > 0 {
		return fit(records, prior)
	}
	class := classes(records)
	for bot, own := range records {
		for i, r := range own {
			if class[bot] != class[r.opponent] {
				half := 1 / float64(len(own)+len(records[r.opponent]))
				own[i].won, own[i].lost = r.won+half, r.lost+half
			}
		}
	}
	return fit(records, 0)
}

// classes gives two bots one number if a chain of points taken leads from each to the other, by Kosaraju's method.
func classes(records [][]record) []int {
	class, finished := make([]int, len(records)), make([]int32, 0, len(records))
	var down func(bot int32)
	down = func(bot int32) {
		class[bot] = -1
		for _, r := range records[bot] {
			if r.won > 0 && class[r.opponent] == 0 {
				down(r.opponent)
			}
		}
		finished = append(finished, bot)
	}
	var up func(bot int32, number int)
	up = func(bot int32, number int) {
		class[bot] = number
		for _, r := range records[bot] {
			if r.lost > 0 && class[r.opponent] < 0 {
				up(r.opponent, number)
			}
		}
	}
	for bot := range records {
		if class[bot] == 0 {
			down(int32(bot))
		}
	}
	for number, bot := range slices.Backward(finished) {
		if class[bot] < 0 {
			up(bot, number)
		}
	}
	return class
}

// fit improves one bot's strength at a time until none changes, by Newman's iteration (2023).
// Each bot is taken to have also won and lost so many matches against a strength of 1.
func fit(records [][]record, prior float64) strengths {
	const (
		settled  = 1e-9
		greatest = 1e150
		// Only a large field in which the better bot always wins needs more work than this, and its true gaps are infinite.
		mostWork, fewestPasses = 1 << 27, 100
	)
	s := slices.Repeat(strengths{1}, len(records))
	for pass, work, change := 0, 0, 1.0; change > settled && (work < mostWork || pass < fewestPasses); pass++ {
		change = 0
		for bot, own := range records {
			strength := s[bot]
			gained := prior / (strength + 1)
			given := gained
			for _, r := range own {
				theirs := s[r.opponent]
				share := 1 / (strength + theirs)
				gained += float64(r.won * theirs * share)
				given += float64(r.lost * share)
			}
			if work += len(own) + 1; given > 0 {
				s[bot] = min(max(gained/given, 1/greatest), greatest)
				change = max(change, math.Abs(s[bot]/strength-1))
			}
		}
	}
	return s
}

// log is the natural logarithm. The last bit of math.Log depends on the processor.
func log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	z, sum := (fraction-1)/(fraction+1), 0.0
	for odd, power := 1.0, z; odd < 36; odd, power = odd+2, power*z*z {
		sum += power / odd
	}
	return float64(2*sum) + float64(float64(exponent)*math.Ln2)
}
