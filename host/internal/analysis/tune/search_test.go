package tune

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// climb searches without bots. It returns the last centre, and a hash of every point that was tried.
func climb(s space, seed uint64, score func(point) float64) (point, string) {
	start := s.pointAt(slices.Repeat([]float64{0.5}, len(s)))
	search, tried := newSearch(s, start, rand.NewPCG(seed, 0)), sha256.New()
	for range Stages {
		_ = search.stage(func(points []point) ([]int, error) {
			fmt.Fprintln(tried, points)
			order, scores := make([]int, len(points)), make([]float64, len(points))
			for i, p := range points {
				order[i], scores[i] = i, score(p)
			}
			slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
			return order, nil
		})
	}
	fmt.Fprintln(tried, search.finalists())
	return search.centre, fmt.Sprintf("%x", tried.Sum(nil)[:8])
}

var mixed = space{{"a", 0, 1, false}, {"b", -300, 700, false}, {"c", 1, 12, true}, {"d", 0.001, 0.002, false}}

// nearness has no product, so it is the same on every processor.
func nearness(s space, best point) func(point) float64 {
	return func(p point) (score float64) {
		for i, r := range s {
			score -= math.Abs(r.position(p[i]) - r.position(best[i]))
		}
		return score
	}
}

// gonum's arithmetic differs between processors, and with its assembly left out. The candidates must not.
func TestASeedGivesTheSameCandidatesOnEveryProcessor(t *testing.T) {
	all := sha256.New()
	for seed := range uint64(20) {
		_, tried := climb(mixed, seed, nearness(mixed, point{0.8, 0, 9, 0.0012}))
		fmt.Fprintln(all, tried)
	}
	if got := fmt.Sprintf("%x", all.Sum(nil)[:8]); got != "111eeb29dce9f4fd" {
		t.Errorf("the candidates hash to %s", got)
	}
}

func TestASearchNarrowsOnTheBest(t *testing.T) {
	for _, best := range []point{{0.8, 0, 9, 0.0012}, {0, 700, 1, 0.002}} {
		for seed := range uint64(5) {
			if got, _ := climb(mixed, seed, nearness(mixed, best)); nearness(mixed, best)(got) < -0.04 || got[2] != best[2] {
				t.Errorf("seed %d found %v, not %v", seed, got, best)
			}
		}
	}
}

func TestValuesAreShortAndStayInTheirRange(t *testing.T) {
	for _, written := range []string{"a=0..1", "a=-.35..0.9", "a=0.12345..0.98765", "a=1e-6..2e-6", "a=-1e15..1e15", "a=0..1:int", "a=-3..3:int"} {
		r, err := ParseRange(written)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[float64]bool{}
		for position := -3.0; position < 3; position += 0.0137 {
			value := r.value(position)
			digits, _, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
			if seen[value] = true; value < r.Low || value > r.High || r.Integer && value != math.Trunc(value) || len(digits) > len("-1.2345") {
				t.Errorf("%s has the value %v", written, value)
			}
		}
		if !seen[r.Low] || !seen[r.High] || r.Integer && len(seen) != int(r.High-r.Low)+1 {
			t.Errorf("%s has only %v", written, seen)
		}
	}
}

func TestBadRangesAreExplained(t *testing.T) {
	for written, want := range map[string]string{
		"": "NAME=LOW..HIGH", "greed": "NAME=LOW..HIGH", "greed=0.4": "NAME=LOW..HIGH", "greed=0-1": "NAME=LOW..HIGH", "greed=0...1": "NAME=LOW..HIGH",
		"a=0..1,b=0..1": "write one", "0..1": "NAME=LOW..HIGH", "a b=0..1": "cannot name", "=0..1": "cannot name",
		"a=0..": "must be a number", "a=0,5..1": "such as 0.5", "a=NaN..1": "must be a number", "a=0..Inf": "must be a number", "a=0..1e300": "must be a number",
		"a=2..1": "lower end", "a=1..1": "fox.wasm:a=1", "a=0..1.5:int": "whole", "a=0..1:log": `":log"`, "a=1..1.0000000000001": "too narrow",
	} {
		if _, err := ParseRange(written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", written, err, want)
		}
	}
}
