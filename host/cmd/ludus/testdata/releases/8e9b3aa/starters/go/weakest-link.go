// A Weakest Link bot. Players are known by their smartness, from 1 to 9.
package main

import (
	"fmt"

	"ludus/abi/sdk/go/weakestlink"
)

func init() { weakestlink.Play(vote) }

func vote(turn *weakestlink.Turn) int32 {
	opponents := turn.Opponents() // least smart first

	// Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
	if opponents[1] < turn.Smartness {
		return opponents[0]
	}
	// A smarter player who has voted against me may do so again.
	for _, attack := range turn.VotesAgainstMe() {
		if attack.Voter > turn.Smartness && turn.IsIn(attack.Voter) {
			fmt.Println("paying back", attack.Voter)
			return attack.Voter
		}
	}
	return opponents[len(opponents)-1]
}

// main never runs, but Go requires it.
func main() {}
