package tune

import (
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/pack"
)

// The shares of the matches, in percent. The last test has the rest.
const (
	searchShare    = 75
	finalistsShare = 10
	testShare      = 100 - searchShare - finalistsShare
)

// A default budget follows from fuel and not from the clock, so it is the same on every machine.
const (
	// defaultWork takes about a minute on two cores.
	defaultWork = 500_000_000_000
	// A search of fewer ranges than this needs less, and gets its share.
	fullRanges = 3
	// What the host does for a seat and for a move, as fuel.
	seatWork = 5000
	moveWork = 1500

	// However dear the matches, a candidate has this many blocks. However cheap, a search has no more than this many contests' worth.
	fewestBlocks = 4
	mostContests = 5000
)

// refereeWork is about what a script referee adds to a move. Its fuel is in no block.
var refereeWork = map[pack.Language]int64{pack.JavaScript: 600_000, pack.Python: 1_000_000}

// resetWork is about what it takes to put a script's memory back after a match.
var resetWork = map[pack.Language]int64{pack.JavaScript: 400_000, pack.Python: 2_000_000}

// workOf estimates what one of a candidate's blocks took.
func workOf(g *contest.Division, candidate pack.Language, block *play.CandidateTotals) float64 {
	perMove, seats := int64(moveWork), int64(g.Seats())
	if own := g.Plugin(); own != nil {
		perMove += refereeWork[own.Referee.Language]
	}
	return float64(block.AllFuel + block.AllMoves*perMove + seats*min(seats, int64(len(g.Bots)))*seatWork + seats*resetWork[candidate])
}

// defaultBudget returns the matches for a search of so many ranges and candidates, whose blocks take so much work.
func defaultBudget(g *contest.Division, ranges, candidates int, blockWork float64) int {
	blocks := min(int(defaultWork/fullRanges*float64(min(ranges, fullRanges))/blockWork), mostContests*g.Blocks())
	return max(blocks, fewestBlocks*candidates*100/searchShare) * g.Seats()
}
