package live

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"ludus/host/internal/contest/rank"
)

// Key is a hash of a match's dice and of the bot in each seat. Under one seed and one set of terms, nothing else decides its result.
type Key [16]byte

// Result is a remembered match.
type Result struct {
	ID    int64 // later results have higher ones
	Key   Key
	Seats []rank.Outcome // nil if the referee failed without a ruling
}

// The first byte of an encoded result. A match with a ruling has one more count for each seat.
const (
	plainFormat  = 1
	rulingFormat = 2
)

// failed reports whether the referee failed in the match.
func (r *Result) failed() bool { return r.Seats == nil || r.Seats[0].Failed }

// countsOf leads to the whole numbers that a format stores of a seat.
func countsOf(o *rank.Outcome, format byte) []*int64 {
	counts := []*int64{&o.Moves, &o.Fuel, &o.MaxFuel, &o.Faults.Fuel, &o.Faults.Trap, &o.Faults.Illegal}
	if format == rulingFormat {
		counts = append(counts, &o.Faults.Referee)
	}
	return counts
}

// Encode returns the stored form of all but the ID.
func (r *Result) Encode() []byte {
	data := append([]byte{plainFormat}, r.Key[:]...)
	if r.Seats != nil && r.failed() {
		data[0] = rulingFormat
	}
	for _, o := range r.Seats {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(o.Score))
		for _, count := range countsOf(&o, data[0]) {
			data = binary.AppendUvarint(data, uint64(*count))
		}
	}
	return data
}

var errUnreadable = errors.New("a remembered match is unreadable")

// DecodeResult is the inverse of Encode.
func DecodeResult(id int64, data []byte) (*Result, error) {
	const header, scoreSize = 1 + len(Key{}), 8
	if len(data) < header || data[0] != plainFormat && data[0] != rulingFormat {
		return nil, errUnreadable
	}
	r, format := &Result{ID: id, Key: Key(data[1:])}, data[0]
	for data = data[header:]; len(data) > 0; {
		if len(data) < scoreSize {
			return nil, errUnreadable
		}
		o := rank.Outcome{Score: math.Float64frombits(binary.LittleEndian.Uint64(data)), Failed: format == rulingFormat}
		data = data[scoreSize:]
		for _, field := range countsOf(&o, format) {
			count, size := binary.Uvarint(data)
			if size <= 0 {
				return nil, errUnreadable
			}
			*field, data = int64(count), data[size:]
		}
		r.Seats = append(r.Seats, o)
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
