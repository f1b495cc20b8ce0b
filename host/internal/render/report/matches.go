package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/replay"
)

// Featured returns the numbers of the matches that a report should carry: three
// from far apart in the schedule, the first with a fault, and the first that the referee failed in.
func Featured(g results.Division) []int {
	if g.Matches == 0 {
		return nil
	}
	numbers := []int{0, g.Matches / 2, g.Matches - 1}
	var faulty []int
	for _, s := range g.Standings {
		faulty = append(faulty, firstFaults(s)...)
	}
	if len(faulty) > 0 {
		numbers = append(numbers, slices.Min(faulty))
	}
	if len(g.FirstFailed) > 0 {
		numbers = append(numbers, g.FirstFailed[0])
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// Pending is a match that may still be being recorded.
type Pending struct {
	Game   string
	Number int
	Wait   func() (*replay.Replay, error)
}

// TooLong reports whether a game's matches have more moves than a report could
// have room for. Recording them would only fill the memory, so Write expects
// none, and names the featured ones as left out.
func TooLong(g results.Division) bool {
	const mostMoves = 500_000 // in an average match
	var moves int64
	for _, s := range g.Standings {
		moves += s.Moves
	}
	return moves > mostMoves*int64(g.Matches)
}

// fitMatches takes a match from each game in turn, so that no game's matches
// crowd out another's first.
func (p *reportPage) fitMatches(replays []Pending, room int) (left int, _ error) {
	queues := map[string][]Pending{}
	for _, match := range replays {
		queues[match.Game] = append(queues[match.Game], match)
	}
	for turn := range replays {
		for _, s := range p.Sections {
			queue := queues[s.Game]
			if turn >= len(queue) {
				continue
			}
			recorded, err := queue[turn].Wait()
			if err != nil {
				return 0, err
			}
			size, err := s.carry(recorded, room)
			if err != nil {
				return 0, err
			}
			room -= size
		}
	}
	return room, nil
}

// playoffQueue lists a play-off's matches from the last back, since the final matters most.
func playoffQueue(g results.Division) (numbers []int) {
	for _, match := range slices.Backward(playoffMatches(g)) {
		numbers = append(numbers, match.Number)
	}
	return numbers
}

// fitRecorded gives some room to the matches that wanted lists, a game at a time.
func (p *reportPage) fitRecorded(record func(game string, number int) (*replay.Replay, error), wanted func(results.Division) []int, room int) error {
	// A match must be played to be measured, so a game gives up after a few that are too large.
	const mostMisses = 3
	queues, misses := map[*section][]int{}, map[*section]int{}
	for _, s := range p.Sections {
		if record != nil && !TooLong(s.Division) {
			queues[s] = slices.DeleteFunc(wanted(s.Division), func(number int) bool { return s.carries(number) || slices.Contains(s.LeftOut, number) })
		}
	}
	for turn := 0; len(queues) > 0; turn++ {
		for _, s := range p.Sections {
			if turn >= len(queues[s]) || misses[s] == mostMisses {
				delete(queues, s)
				continue
			} else if s.carries(queues[s][turn]) { // it may be wanted for two reasons
				continue
			}
			recorded, err := record(s.Game, queues[s][turn])
			if err != nil {
				return err
			}
			size, err := s.carry(recorded, room)
			if err != nil {
				return err
			}
			if room -= size; size == 0 {
				misses[s]++
			}
		}
	}
	return nil
}

// faultyMatches lists each faulty bot's first such match, from the best bot down, and then the first of its other kinds of fault.
func faultyMatches(g results.Division) []int {
	var firsts, others []int
	for _, s := range g.Standings {
		if numbers := firstFaults(s); len(numbers) > 0 {
			firsts, others = append(firsts, numbers[0]), append(others, numbers[1:]...)
		}
	}
	seen := map[int]bool{}
	return slices.DeleteFunc(append(firsts, others...), func(number int) (repeated bool) {
		repeated, seen[number] = seen[number], true
		return repeated
	})
}

// caseMatches lists each bot's first match on each case, from the best bot down, as far as they are quick to play again.
func caseMatches(g results.Division) (numbers []int) {
	const mostMatches, mostMoves, mostFuel = 1000, 1_000_000, 100e9
	seen, moves, fuel := map[int]bool{}, 0.0, 0.0
	for _, s := range g.Standings {
		each := float64(s.Moves) / float64(max(1, s.Matches)) * float64(g.Seats)
		for _, c := range s.Cases {
			if seen[c.Match] || c.Match < 0 {
				continue
			} else if moves, fuel = moves+each, fuel+float64(each*s.Fuel.Mean); len(numbers) == mostMatches || moves > mostMoves || fuel > mostFuel {
				return numbers
			}
			numbers, seen[c.Match] = append(numbers, c.Match), true
		}
	}
	return numbers
}

// firstFaults returns the first match of each kind of fault that a bot made, in order.
func firstFaults(s results.Standing) (numbers []int) {
	for _, f := range faultsOf(s) {
		if f.First != nil {
			numbers = append(numbers, *f.First)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// carry adds a match to the section's player, in order, and returns its size: 0 if it does not fit.
func (s *section) carry(r *replay.Replay, room int) (size int, _ error) {
	match, fits, err := packWithin(r, s.links, room)
	var places []string
	for _, seat := range r.Seats {
		places = append(places, strconv.Itoa(s.places[seat.Bot]))
	}
	if match.Title, match.Places = s.titles[r.Match], strings.Join(places, " "); err != nil || !fits || match.size() > room {
		return 0, err
	}
	place, _ := s.find(match.Number)
	s.Player.Matches = slices.Insert(s.Player.Matches, place, match)
	s.LeftOut = slices.DeleteFunc(s.LeftOut, func(number int) bool { return number == match.Number })
	return match.size(), nil
}

func (s *section) find(number int) (place int, found bool) {
	return slices.BinarySearchFunc(s.Player.Matches, number, func(m packedMatch, number int) int { return cmp.Compare(m.Number, number) })
}

func (s *section) carries(number int) bool {
	_, found := s.find(number)
	return found
}

// linkTo returns a match's address within the report, as web/place.js reads it.
func (s *section) linkTo(number int) string {
	return fmt.Sprintf("#game=%s&match=%d", s.Game, number)
}

// unlinkMissing takes back the links to faults and cases whose matches found no room, and counts the play-off's that found none.
func (s *section) unlinkMissing() {
	for number := range s.titles {
		if !s.carries(number) {
			s.Unwatched++
		}
	}
	for _, row := range s.Rows.Rows {
		for i, f := range row.Detail.FaultRows {
			if f.First != nil && !s.carries(*f.First) {
				row.Detail.FaultRows[i].Link, s.Unlinked = "", true
			}
		}
		for i, c := range row.Detail.CaseRows {
			if !s.carries(c.Match) {
				row.Detail.CaseRows[i].Link = ""
			}
		}
	}
}
