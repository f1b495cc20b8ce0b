package play

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"math"

	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// Worker plays a field's matches on one goroutine, and keeps its instances between them.
type Worker struct {
	field   *Field
	plan    schedule.Plan
	seating *schedule.Seating
	runner  *match.Runner
	modules []*sandbox.Image // by seat
	digest  hash.Hash
	record  []byte // scratch for the digest
}

// NewWorker returns a worker that abandons its match when ctx ends.
func (f *Field) NewWorker(ctx context.Context) *Worker {
	plan := f.Division.Plan(f.Seed)
	return &Worker{
		field:   f,
		plan:    plan,
		seating: plan.NewSeating(),
		runner:  match.NewRunner(ctx, f.Division.Rules, plan.Seats),
		modules: make([]*sandbox.Image, plan.Seats),
		digest:  sha256.New(),
	}
}

// Close frees the worker's instances.
func (w *Worker) Close() { w.runner.Close() }

// Lineup returns the schedule's bot for each seat of a match, as an index into
// the division's bots. It is valid until the next Lineup or PlayBlock.
func (w *Worker) Lineup(number int) []int { return w.seating.Lineup(number) }

// PlayMatch plays a lineup with the dice of a numbered match. The outcomes, by
// seat, are valid until the worker plays again.
func (w *Worker) PlayMatch(number int, lineup []int, watch match.Watch) ([]match.Outcome, error) {
	for seat, bot := range lineup {
		w.modules[seat] = w.field.Modules[bot]
	}
	outcomes, err := w.runner.Play(w.modules, w.plan.Dice(number), watch)
	if err != nil {
		return nil, fmt.Errorf("%s, match %d: %w", w.plan.Game, number, err)
	}
	return outcomes, nil
}

// PlayBlock plays a numbered block. Any number will do, also past the division's last.
func (w *Worker) PlayBlock(number int) (*Block, error) {
	block := newBlock(w.plan, number)
	w.digest.Reset()
	for played := number * w.plan.Bots; played < (number+1)*w.plan.Bots; played++ {
		lineup := w.Lineup(played)
		outcomes, err := w.PlayMatch(played, lineup, match.Watch{})
		if err != nil {
			return nil, err
		}
		w.record = w.record[:0]
		for seat, bot := range lineup {
			block.Bots[bot].addSeat(played, seat, &outcomes[seat])
			w.record = appendOutcome(w.record, bot, &outcomes[seat])
		}
		w.digest.Write(w.record)
	}
	block.Digest = w.digest.Sum(nil)
	return block, nil
}

// appendOutcome writes what the digest covers of one seat. Stored results depend on these bytes.
func appendOutcome(record []byte, bot int, o *match.Outcome) []byte {
	record = binary.LittleEndian.AppendUint64(record, math.Float64bits(o.Score))
	for _, count := range [...]int64{int64(bot), o.Moves, o.Fuel, o.MaxFuel, o.Faults.Fuel, o.Faults.Trap, o.Faults.Illegal} {
		record = binary.AppendUvarint(record, uint64(count))
	}
	return record
}
