package play

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"iter"
	"math"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// Job plays a game's matches on one goroutine, and keeps its instances between them.
type Job struct {
	*match.Runner
	ctx     context.Context
	game    *Loaded
	seating schedule.Seating
	places  places
	seated  []*sandbox.Image
	digest  hash.Hash
	record  []byte // scratch for the digest
}

// NewJob returns a job that abandons its match when ctx ends.
func (g *Loaded) NewJob(ctx context.Context) *Job {
	seats := g.Shape.Seats
	return &Job{
		ctx:     ctx,
		game:    g,
		seating: g.Schedule.NewSeating(),
		places:  g.newPlaces(),
		Runner:  g.NewRunner(ctx, seats),
		seated:  make([]*sandbox.Image, seats),
		digest:  sha256.New(),
	}
}

// Close frees the job's instances.
func (j *Job) Close() { j.Runner.Close() }

// PlayMatch plays a lineup, which is an index into the bots for each seat, with the
// dice of a numbered match. The outcomes, by seat, are valid until the job plays again.
func (j *Job) PlayMatch(number int, lineup []int, watch match.Watch) ([]rank.Outcome, error) {
	if seats := len(lineup); seats != len(j.seated) { // a play-off's matches may be smaller
		j.Close()
		j.Runner, j.seated = j.game.NewRunner(j.ctx, seats), make([]*sandbox.Image, seats)
	}
	for seat, bot := range lineup {
		j.seated[seat] = j.game.Images[bot]
	}
	outcomes, err := j.Play(j.seated, j.game.Schedule.Dice(number), watch)
	if err != nil {
		return nil, fmt.Errorf("%s, match %d: %w", j.game.Name(), number, err)
	}
	return outcomes, nil
}

// PlayBlock plays a numbered block. Any number will do, also past the game's last.
func (j *Job) PlayBlock(number int) (*Block, error) {
	block := newBlock(j.game, number)
	j.digest.Reset()
	clear(j.places.held)
	for played, lineup := range j.matches(number) {
		outcomes, err := j.PlayMatch(played, lineup, match.Watch{})
		if failure, ok := errors.AsType[*game.Failure](err); ok {
			block.Failed = append(block.Failed, FailedMatch{Match: played, Lineup: slices.Clone(lineup)})
			if !j.game.SurvivesFailures {
				block.Failed[0].Failure = failure
				break
			}
			fmt.Fprint(j.digest, "failed")
			continue
		} else if err != nil {
			return nil, err
		} else if ruling := j.Ruling; ruling != nil {
			block.Failed = append(block.Failed, FailedMatch{Match: played, Lineup: slices.Clone(lineup)})
			fmt.Fprint(j.digest, "ruling", ruling.Blamed, ruling.PlayedAgain)
		}
		block.add(j.game, j.places, played, lineup, outcomes)
		j.record = j.record[:0]
		for seat, bot := range lineup {
			j.record = appendOutcome(j.record, bot, &outcomes[seat])
		}
		j.digest.Write(j.record)
	}
	block.Digest = j.digest.Sum(nil)
	return block, nil
}

// matches yields a block's matches. With candidates, it yields those of the last bot once for each.
func (j *Job) matches(block int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		g, last := j.game, j.game.Shape.Bots-1
		for candidate := range max(1, g.Candidates) {
			for number, lineup := range g.Shape.Block(j.seating, block) {
				for seat, bot := range lineup {
					if bot == last {
						lineup[seat] += candidate
					}
				}
				if (g.Candidates == 0 || slices.Contains(lineup, last+candidate)) && !yield(number, lineup) {
					return
				}
			}
		}
	}
}

// appendOutcome writes what the digest covers of one seat. Stored results depend on these bytes.
func appendOutcome(record []byte, bot int, o *rank.Outcome) []byte {
	record = binary.LittleEndian.AppendUint64(record, math.Float64bits(o.Score))
	for _, count := range [...]int64{int64(bot), o.Moves, o.Fuel, o.MaxFuel, o.Faults.Fuel, o.Faults.Trap, o.Faults.Illegal} {
		record = binary.AppendUvarint(record, uint64(count))
	}
	return record
}
