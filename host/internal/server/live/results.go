package live

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
)

// Key is a hash of a match's dice and of the bot in each seat. Under one seed and one set of terms, nothing else decides its result.
type Key [16]byte

// Result is a remembered match.
type Result struct {
	ID    int64 // later results have higher ones
	Key   Key
	Seats []rank.Outcome // nil if the referee failed
}

// resultFormat is the first byte of an encoded result.
const resultFormat = 1

// Encode returns the stored form of all but the ID.
func (r *Result) Encode() []byte {
	data := append([]byte{resultFormat}, r.Key[:]...)
	for _, o := range r.Seats {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(o.Score))
		for _, count := range [...]int64{o.Moves, o.Fuel, o.MaxFuel, o.Faults.Fuel, o.Faults.Trap, o.Faults.Illegal} {
			data = binary.AppendUvarint(data, uint64(count))
		}
	}
	return data
}

var errUnreadable = errors.New("a remembered match is unreadable")

// DecodeResult is the inverse of Encode.
func DecodeResult(id int64, data []byte) (*Result, error) {
	const header, scoreSize = 1 + len(Key{}), 8
	if len(data) < header || data[0] != resultFormat {
		return nil, errUnreadable
	}
	r := &Result{ID: id, Key: Key(data[1:])}
	for data = data[header:]; len(data) > 0; {
		if len(data) < scoreSize {
			return nil, errUnreadable
		}
		score := math.Float64frombits(binary.LittleEndian.Uint64(data))
		data = data[scoreSize:]
		var counts [6]int64
		for i := range counts {
			count, size := binary.Uvarint(data)
			if size <= 0 {
				return nil, errUnreadable
			}
			counts[i], data = int64(count), data[size:]
		}
		r.Seats = append(r.Seats, rank.Outcome{
			Score: score, Moves: counts[0], Fuel: counts[1], MaxFuel: counts[2], Faults: results.Faults{Fuel: counts[3], Trap: counts[4], Illegal: counts[5]},
		})
	}
	r.Seats = slices.Clone(r.Seats) // without the room that it grew
	return r, nil
}

// spareSeats bounds the matches that are kept though they no longer count, in case a bot's earlier version comes back. Up to twice that piles up between sweeps.
const spareSeats = 125_000

// resultSet holds a game's results, and says how they have changed since they were last saved.
type resultSet struct {
	results map[Key]*Result
	lastID  int64
	unswept int // seats that have been added since the last sweep

	added   []*Result
	dropped []int64
}

func (m *resultSet) resultOf(s *slot) *Result {
	if s.result == nil {
		s.result = m.results[s.key]
	}
	return s.result
}

func (m *resultSet) recall(r *Result) {
	m.results[r.Key], m.lastID = r, max(m.lastID, r.ID)
	m.unswept += r.size()
}

func (r *Result) size() int { return max(1, len(r.Seats)) }

func (m *resultSet) add(key Key, seats []rank.Outcome) {
	if m.results[key] == nil {
		r := &Result{ID: m.lastID + 1, Key: key, Seats: seats}
		m.recall(r)
		m.added = append(m.added, r)
	}
}

// sweep forgets the oldest results that are not wanted.
func (m *resultSet) sweep(wanted map[Key]bool) {
	var spare []*Result
	for key, r := range m.results {
		if !wanted[key] {
			spare = append(spare, r)
		}
	}
	slices.SortFunc(spare, func(a, b *Result) int { return cmp.Compare(b.ID, a.ID) })
	seats := 0
	for _, r := range spare {
		if seats += r.size(); seats > spareSeats {
			delete(m.results, r.Key)
			m.dropped = append(m.dropped, r.ID)
		}
	}
	m.unswept = 0
}
