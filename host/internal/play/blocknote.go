package play

import (
	"encoding/json"
	"errors"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/wire"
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
func (b *Block) eachField(c *wire.Coder) {
	c.String(&b.Game)
	c.Int(&b.Number)
	c.Bytes(&b.Digest)
	c.Bytes((*[]byte)(&b.Played))
	totals := func(t *Totals) {
		wire.Each(c, &t.Scores, c.Float)
		c.Int64(&t.Moves)
		c.Int64(&t.Fuel)
		c.Int64(&t.MaxFuel)
	}
	wire.Each(c, &b.Bots, totals)
	wire.Each(c, &b.Candidates, func(t *CandidateTotals) {
		totals(&t.Totals)
		c.Int64(&t.AllMoves)
		c.Int64(&t.AllFuel)
		wire.Each(c, &t.AllScores, c.Float)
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
	c, r := wire.Coder{Data: slices.Grow(to, usualSize)}, rest{Failed: n.Failed, Faulty: map[int]rank.Usage{}}
	n.eachField(&c)
	for i := range len(n.Bots) + len(n.Candidates) {
		if t := n.totals(i); t.Faults != (results.Faults{}) || t.Failed > 0 {
			r.Faulty[i] = t.Usage
		}
	}
	if len(r.Failed)+len(r.Faulty) == 0 {
		return c.Data, nil
	}
	encoded, err := json.Marshal(r)
	return append(c.Data, encoded...), err
}

func (n *blockNote) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	c, r := wire.Coder{Data: data, Reading: true}, rest{}
	n.Block = new(Block)
	if n.eachField(&c); c.IsShort || len(c.Data) > 0 && json.Unmarshal(c.Data, &r) != nil {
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
