package weakestlink

import (
	"fmt"
	"strings"

	abi "ludus/abi/weakestlink"
)

// Events name players by smartness, which is the seat plus 1.

// Turn is one round of voting. A match has seven.
type Turn struct {
	Turn    int              `json:"turn"`    // from 0
	Pot     int              `json:"pot"`     // with this turn's money in
	Votes   [abi.Players]int `json:"votes"`   // by seat: whom it voted for, or 0 if it had left
	Removed int              `json:"removed"` // who leaves
	Tied    bool             `json:"tied"`    // whether the tie rule chose
}

// Type implements game.Event.
func (Turn) Type() string { return "turn" }

// Tell implements game.Event.
func (t Turn) Tell(names []string) []string {
	lines := []string{fmt.Sprintf("Turn %d: the pot is %d.", t.Turn, t.Pot)}
	for target := 1; target <= abi.Players; target++ {
		var voters []string
		for seat, vote := range t.Votes {
			if vote == target {
				voters = append(voters, player(names, seat+1))
			}
		}
		if len(voters) > 0 {
			lines = append(lines, fmt.Sprintf("  %d against %s: %s", len(voters), player(names, target), strings.Join(voters, ", ")))
		}
	}
	how := ""
	if t.Tied {
		how = ", by the tie rule"
	}
	return append(lines, fmt.Sprintf("  %s leaves%s.", player(names, t.Removed), how))
}

// FaceOff ends a match.
type FaceOff struct {
	Pot       int    `json:"pot"`
	Finalists [2]int `json:"finalists"` // the less smart first
	Winner    int    `json:"winner"`
}

// Type implements game.Event.
func (FaceOff) Type() string { return "face-off" }

// Tell implements game.Event.
func (f FaceOff) Tell(names []string) []string {
	a, b := f.Finalists[0], f.Finalists[1]
	return []string{
		fmt.Sprintf("Face-off: %s against %s, at odds of %d to %d.", player(names, a), player(names, b), a, b),
		fmt.Sprintf("  %s wins the pot of %d.", player(names, f.Winner), f.Pot),
	}
}

func player(names []string, smartness int) string {
	return fmt.Sprintf("%s (%d)", names[smartness-1], smartness)
}
