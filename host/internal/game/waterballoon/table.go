// Package waterballoon is the game Water Balloon Wars.
package waterballoon

const (
	soakingCost  = 4
	hitterReward = 3
)
