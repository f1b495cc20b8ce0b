package tune

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/param"
)

// Bounds on a search.
const (
	MaxRanges = 32
	largest   = 1e15 // whole numbers are exact up to here
	narrowest = 1e-9 // times the larger end, or 1: there must be numbers enough between the ends
)

// Range is the values of one parameter to search, with both ends.
type Range struct {
	Name    string  `json:"name"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Integer bool    `json:"integer"`
}

// ParseRange reads "greed=0..1", or "depth=1..6:int" for whole numbers.
func ParseRange(written string) (r Range, err error) {
	name, span, _ := strings.Cut(written, "=")
	span, kind, hasKind := strings.Cut(span, ":")
	low, high, isSpan := strings.Cut(span, "..")
	if !isSpan || strings.HasPrefix(high, ".") || strings.Contains(high, "..") {
		return r, errors.New("write one NAME=LOW..HIGH, as in greed=0..1, or depth=1..6:int for whole numbers")
	} else if hasKind && kind != "int" {
		return r, fmt.Errorf("a range may end in :int, for whole numbers, but not in %s", text.Quote(":"+kind))
	}
	r = Range{Name: strings.TrimSpace(name), Integer: hasKind}
	if err := param.CheckName(r.Name); err != nil {
		return r, err
	}
	if r.Low, err = r.parseEnd(low); err == nil {
		r.High, err = r.parseEnd(high)
	}
	switch {
	case err != nil:
		return r, err
	case r.Low == r.High:
		return r, fmt.Errorf("the range has one value; to fix a parameter, put it after the bot, as in fox.wasm:%s=%s", r.Name, param.Format(r.Low))
	case r.Low > r.High:
		return r, errors.New("the lower end comes first")
	case !r.Integer && r.High-r.Low < narrowest*max(1, -r.Low, r.High):
		return r, errors.New("the range is too narrow to search; let the bot scale a wider one")
	}
	return r, nil
}

func (r Range) parseEnd(written string) (float64, error) {
	end, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
	if err != nil || !(math.Abs(end) <= largest) {
		return 0, fmt.Errorf("each end must be a number from %g to %g, such as 0.5, not %s", -largest, largest, text.Quote(written))
	} else if r.Integer && end != math.Trunc(end) {
		return 0, fmt.Errorf("the ends of an :int range must be whole, not %s", param.Format(end))
	}
	return end, nil
}

// exponent is that of the power of ten which values are multiples of. A real range has a thousand of those or more.
func (r Range) exponent() int {
	if r.Integer {
		return 0
	}
	_, digits, _ := strings.Cut(strconv.FormatFloat(r.High-r.Low, 'e', 3, 64), "e")
	exponent, _ := strconv.Atoi(digits) // a number was printed
	return exponent - 3
}

// round returns the nearest value that may be tried.
func (r Range) round(value float64) float64 {
	exponent := r.exponent()
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.0fe%d", value/math.Pow10(exponent), exponent), 64) // likewise
	return min(max(rounded, r.Low), r.High)
}

// axis returns the stretch of numbers that the search sees as 0 to 1. It passes both ends,
// so that they are tried as well: a parameter is often best at one.
func (r Range) axis() (start, length float64) {
	past := (r.High - r.Low) / 10
	if r.Integer {
		past = 0.5 // every value has an equal share
	}
	return r.Low - past, r.High - r.Low + past + past
}

// value returns the value at a position of the search, which is mirrored at 0 and 1.
func (r Range) value(position float64) float64 {
	if position = math.Mod(math.Abs(position), 2); position > 1 {
		position = 2 - position
	}
	start, length := r.axis()
	return r.round(start + float64(position*length))
}

func (r Range) position(value float64) float64 {
	start, length := r.axis()
	return (value - start) / length
}

// leastSpread is a standard deviation of positions that still tries a value's neighbours.
func (r Range) leastSpread() float64 {
	_, length := r.axis()
	return math.Pow10(r.exponent()) / length / 3
}

// point has a value for each range.
type point []float64

// space is the ranges of a search.
type space []Range

func (s space) pointAt(positions []float64) point {
	p := make(point, len(s))
	for i, r := range s {
		p[i] = r.value(positions[i])
	}
	return p
}

func (s space) positionsOf(p point) []float64 {
	positions := make([]float64, len(s))
	for i, r := range s {
		positions[i] = r.position(p[i])
	}
	return positions
}

// mean adds in a fixed order, unlike gonum's: it can fall just between two values, where the last bit decides.
func (s space) mean(points []point) point {
	mean := make(point, len(s))
	for i, r := range s {
		for _, p := range points {
			mean[i] += p[i]
		}
		mean[i] = r.round(mean[i] / float64(len(points)))
	}
	return mean
}
