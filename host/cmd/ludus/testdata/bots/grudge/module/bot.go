package main

import "ludus/abi/sdk/go/weakestlink"

var grudge [10]int32

func vote(turn *weakestlink.Turn) (choice int32) {
	for _, vote := range turn.LastVotes() {
		if vote.Target == turn.Smartness {
			grudge[vote.Voter]++
		}
	}
	lean, most := turn.Pot+turn.Turn+int32(turn.Tie), int32(-1)
	for _, p := range turn.Opponents() {
		if weight := 3*grudge[p] + p*lean%5; weight > most {
			choice, most = p, weight
		}
	}
	return choice
}

func init() { weakestlink.Play(vote) }

func main() {}
