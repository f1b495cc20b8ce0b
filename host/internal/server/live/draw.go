package live

import (
	"slices"

	"ludus/host/internal/contest"
)

// DrawFormat is the version of a Draw's JSON, and of the seating that it stands for.
const DrawFormat = 1

// Draw says who sits in the matches of some standings. With their seed, it is enough to play any of them again.
//
// Matches are numbered block by block: first the field's, and then each slow bot's.
type Draw struct {
	Format int           `json:"format"`
	Bots   []contest.Bot `json:"bots"`
	Rings  []DrawnRing   `json:"rings"`
}

// DrawnRing is the field, or a slow bot and its opponents.
type DrawnRing struct {
	Bots []int  `json:"bots"` // indexes into the draw's
	Slow string `json:"slow,omitempty"`
}

func drawOf(rings []*ring) Draw {
	d, indexes := Draw{Format: DrawFormat}, map[[2]string]int{}
	for _, r := range rings {
		var drawn DrawnRing
		for i, bot := range r.bots {
			id := [2]string{bot.Name, bot.Identity()}
			if _, listed := indexes[id]; !listed {
				indexes[id], d.Bots = len(d.Bots), append(d.Bots, bot)
			}
			if drawn.Bots = append(drawn.Bots, indexes[id]); i == r.slow {
				drawn.Slow = bot.Name
			}
		}
		d.Rings = append(d.Rings, drawn)
	}
	return d
}

func (d Draw) rings(g *contest.Division, seed string) (all numbering) {
	for _, drawn := range d.Rings {
		var bots []contest.Bot
		for _, i := range drawn.Bots {
			bots = append(bots, d.Bots[i])
		}
		all = append(all, newRing(g, seed, bots, drawn.Slow))
	}
	return all
}

// Match returns the bot in each seat of a numbered match, and its dice as a schedule.Fixture has them.
func (d Draw) Match(g *contest.Division, seed string, number int) (seated []contest.Bot, dice int) {
	r, at := d.rings(g, seed).find(number)
	f := r.fixture(at)
	for _, bot := range f.Lineup {
		seated = append(seated, r.bots[bot])
	}
	return seated, f.Dice
}

// numbering numbers the matches of some rings.
type numbering []*ring

// stride is how many numbers a block takes.
func (n numbering) stride() (width int) {
	for _, r := range n {
		width += r.width()
	}
	return width
}

func (n numbering) number(r *ring, at position) int {
	offset := at.match
	if !r.isField() {
		offset = slices.Index(r.matches(at.block), at)
	}
	return at.block*n.stride() + n[:slices.Index(n, r)].stride() + offset
}

func (n numbering) find(number int) (*ring, position) {
	block, offset := number/n.stride(), number%n.stride()
	for offset >= n[0].width() {
		offset, n = offset-n[0].width(), n[1:]
	}
	return n[0], n[0].matches(block)[offset]
}
