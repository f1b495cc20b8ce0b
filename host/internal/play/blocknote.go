package play

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
)

// blockNote is a block on its way from a player, or nil for a pause.
//
// A block of quick bots is played in about the time that its JSON takes to read. So it is sent as numbers, with JSON only for what is seldom there.
type blockNote struct{ *Block }

// rest is what a blockNote sends as JSON.
type rest struct {
	Failed []FailedMatch      `json:",omitempty"`
	Faulty map[int]rank.Usage `json:",omitempty"`
}

// eachField writes or reads all but the rest.
func (b *Block) eachField(c *coder) {
	game, number := []byte(b.Game), int64(b.Number)
	c.bytes(&game)
	c.number(&number)
	b.Game, b.Number = string(game), int(number)
	c.bytes(&b.Digest)
	c.bytes((*[]byte)(&b.Played))
	totals := func(t *Totals) {
		each(c, &t.Scores, c.float)
		c.number(&t.Moves)
		c.number(&t.Fuel)
		c.number(&t.MaxFuel)
	}
	each(c, &b.Bots, totals)
	each(c, &b.Candidates, func(t *CandidateTotals) {
		totals(&t.Totals)
		c.number(&t.AllMoves)
		c.number(&t.AllFuel)
		each(c, &t.AllScores, c.float)
	})
}

// totals returns those of the bots and then those of the candidates.
func (b *Block) totals(i int) *Totals {
	if i < len(b.Bots) {
		return &b.Bots[i]
	}
	return &b.Candidates[i-len(b.Bots)].Totals
}

func (n blockNote) AppendBinary(to []byte) ([]byte, error) {
	if n.Block == nil {
		return to, nil
	}
	const usualSize = 2 << 10
	c, r := coder{data: slices.Grow(to, usualSize)}, rest{Failed: n.Failed, Faulty: map[int]rank.Usage{}}
	n.eachField(&c)
	for i := range len(n.Bots) + len(n.Candidates) {
		if t := n.totals(i); t.Faults != (results.Faults{}) || t.Failed > 0 {
			r.Faulty[i] = t.Usage
		}
	}
	if len(r.Failed)+len(r.Faulty) == 0 {
		return c.data, nil
	}
	encoded, err := json.Marshal(r)
	return append(c.data, encoded...), err
}

func (n *blockNote) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	c, r := coder{data: data, reading: true}, rest{}
	n.Block = new(Block)
	if n.eachField(&c); c.isShort || len(c.data) > 0 && json.Unmarshal(c.data, &r) != nil {
		return errors.New("a block is unreadable")
	}
	n.Failed = r.Failed
	for i, usage := range r.Faulty {
		if i < 0 || i >= len(n.Bots)+len(n.Candidates) {
			return errors.New("a block has the faults of no bot")
		}
		n.totals(i).Usage = usage
	}
	return nil
}

// coder appends values to data, or takes them from it, so that one list of fields serves both ways.
type coder struct {
	data             []byte
	reading, isShort bool
}

func (c *coder) number(value *int64) {
	switch {
	case !c.reading:
		c.data = binary.LittleEndian.AppendUint64(c.data, uint64(*value))
	case len(c.data) < 8:
		c.isShort = true
	default:
		*value, c.data = int64(binary.LittleEndian.Uint64(c.data)), c.data[8:]
	}
}

func (c *coder) float(value *float64) {
	bits := int64(math.Float64bits(*value))
	c.number(&bits)
	*value = math.Float64frombits(uint64(bits))
}

// length refuses more items than the data could hold.
func (c *coder) length(own, itemSize int) int {
	length := int64(own)
	if c.number(&length); c.reading && (length < 0 || length > int64(len(c.data)/itemSize)) {
		c.isShort, length = true, 0
	}
	return int(length)
}

func (c *coder) bytes(value *[]byte) {
	if length := c.length(len(*value), 1); !c.reading {
		c.data = append(c.data, *value...)
	} else if length > 0 {
		*value, c.data = c.data[:length:length], c.data[length:]
	}
}

func each[T any](c *coder, items *[]T, visit func(*T)) {
	if length := c.length(len(*items), 8); c.reading && length > 0 {
		*items = make([]T, length)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}
