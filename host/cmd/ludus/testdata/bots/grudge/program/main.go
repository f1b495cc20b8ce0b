package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	var grudge [10]int
	var turn struct {
		Turn, Smartness, Pot int
		Players              []int
		Votes                [][9]int
		Tie                  string
	}
	for in := json.NewDecoder(os.Stdin); in.Decode(&turn) == nil; {
		for i := 0; turn.Turn > 0 && i < 9; i++ {
			if turn.Votes[turn.Turn-1][i] == turn.Smartness {
				grudge[i+1]++
			}
		}
		lean, choice, most := turn.Pot+turn.Turn, 0, -1
		if turn.Tie == "remove-smarter" {
			lean++
		}
		for _, p := range turn.Players {
			if weight := 3*grudge[p] + p*lean%5; p != turn.Smartness && weight > most {
				choice, most = p, weight
			}
		}
		fmt.Println(choice)
	}
}
