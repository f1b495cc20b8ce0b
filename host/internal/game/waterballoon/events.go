package waterballoon

import (
	"fmt"
	"strings"
)

// Events name players by seat, and round places and vectors to four decimals.

// nobody stands where an event has no seat to name.
const nobody = -1

// Start is a match's first event.
type Start struct {
	Steps   int          `json:"steps"`
	Stats   []Stats      `json:"stats"`   // by seat
	Order   []int        `json:"order"`   // the seats, in their order of acting
	Players [][2]float64 `json:"players"` // by seat: x, y
	Balloon [3]float64   `json:"balloon"` // x, y, height
}

// Stats is what a player declared.
type Stats struct {
	Speed    float64 `json:"speed"`
	Strength float64 `json:"strength"`
	Luck     float64 `json:"luck"`
}

// Type implements game.Event.
func (Start) Type() string { return "start" }

// Tell implements game.Event.
func (s Start) Tell(names []string) []string {
	lines := []string{fmt.Sprintf("%d players, %d steps. In order of acting:", len(s.Order), s.Steps)}
	for _, seat := range s.Order {
		stats, at := s.Stats[seat], s.Players[seat]
		lines = append(lines, fmt.Sprintf("  %s at %s: speed %.4g, strength %.4g, luck %.4g",
			names[seat], tuple(at[:]), stats.Speed, stats.Strength, stats.Luck))
	}
	return lines
}

// Step is the field when a step is over.
type Step struct {
	Step    int          `json:"step"`    // from 0
	Players [][2]float64 `json:"players"` // by seat: x, y
	// Balloon is x, y, height. After a burst it is the new one, right above the splash.
	Balloon [3]float64 `json:"balloon"`
	Hits    []Hit      `json:"hits,omitempty"`   // those that counted, on the balloon of the step before
	Misses  []int      `json:"misses,omitempty"` // seats that hit out of reach
	Hitter  int        `json:"hitter"`           // the last hitter, or -1
	Burst   *Burst     `json:"burst,omitempty"`
}

// Hit is a hit that counted.
type Hit struct {
	Seat   int        `json:"seat"`
	Vector [3]float64 `json:"vector"` // as the bot gave it
}

// Burst costs one player 4 points, and gives 3 to the step's Hitter.
type Burst struct {
	Soaked int   `json:"soaked"`
	Scores []int `json:"scores"` // by seat, after the burst
}

// Type implements game.Event.
func (Step) Type() string { return "step" }

// Tell implements game.Event.
func (s Step) Tell(names []string) []string {
	var line strings.Builder
	fmt.Fprintf(&line, "Step %d: ", s.Step)
	for _, hit := range s.Hits {
		fmt.Fprintf(&line, "%s hits %s; ", names[hit.Seat], tuple(hit.Vector[:]))
	}
	if s.Burst == nil {
		fmt.Fprintf(&line, "the balloon is over %s at height %.1f.", tuple(s.Balloon[:2]), s.Balloon[2])
		return []string{line.String()}
	}
	fmt.Fprintf(&line, "the balloon bursts at %s.", tuple(s.Balloon[:2]))
	points := fmt.Sprintf("  %s is soaked and loses %d (now %d)", names[s.Burst.Soaked], soakingCost, s.Burst.Scores[s.Burst.Soaked])
	if s.Hitter != nobody {
		points += fmt.Sprintf("; %s hit last and gains %d (now %d)", names[s.Hitter], hitterReward, s.Burst.Scores[s.Hitter])
	}
	return []string{line.String(), points + "."}
}

func tuple(values []float64) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = fmt.Sprintf("%.1f", round(value, 10))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
