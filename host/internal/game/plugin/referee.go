package plugin

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// Results depend on these, so they stay as they are for the manifest's format 1.
const (
	playExport  = "ludus_play_v1"
	leastBuffer = 1 << 10
	moduleFuel  = 2_000_000_000
	scriptFuel  = 40_000_000_000
	memoryLimit = 64 << 20
)

// Spec returns what the sandbox must know of the referee, less the engine and the prices.
func (g *Plugin) Spec() sandbox.Spec {
	fuel := int64(moduleFuel)
	if g.Referee.Language != "" {
		fuel = scriptFuel
	}
	return sandbox.Spec{
		Referee: true, Export: playExport, BufferSize: max(leastBuffer, g.info.BufferSize),
		Limits: sandbox.Limits{FuelPerMove: fuel, FuelPerMatch: fuel, FuelAtStart: fuel, Memory: memoryLimit},
	}
}

// Explain words what went wrong in the referee. A script ran under another name than its author gave it.
func (g *Plugin) Explain(reason string, stack, log []string) *game.Failure {
	rename := strings.NewReplacer(g.Referee.Language.Entry(), g.RefereeFile, "marked @ludus.bot", "marked @ludus.game").Replace
	failure := &game.Failure{Reason: rename(reason)}
	for _, call := range stack {
		failure.Stack = append(failure.Stack, rename(call))
	}
	if g.Referee.Language == "" { // a script's stack says it all, and a panic's message is in the log
		failure.Log = slices.Clone(log)
	}
	return failure
}

// referee plays matches in the sandbox, for one goroutine.
type referee struct {
	*rules
	pool    *sandbox.Pool
	random  dice.Stream
	setup   []byte // the first message of every match
	message []byte // scratch for a program's, in binary
	host    host
}

func (r *rules) NewReferee(seats int) game.Referee {
	return &referee{rules: r, host: host{manifest: r.game.info.Manifest, replied: make([]bool, seats), strict: r.referee != nil && r.referee.Format1()}}
}

// Close frees the referee's instance.
func (r *referee) Close() {
	if r.pool != nil {
		r.pool.Close()
	}
}

func (r *referee) Play(m *game.Match) {
	if r.referee == nil {
		m.Err = errors.New("the game's referee has not been loaded")
		return
	} else if r.pool == nil {
		r.pool, r.host.logLine = sandbox.NewPool(m.Context), r.host.addLine
	}
	r.random.Reset(m.Dice, ownStream, 0)
	r.host.begin(m)
	instance, err := r.pool.Acquire(r.referee, &r.random, r.host.logLine)
	if m.Err = err; err != nil {
		return
	}
	defer r.pool.Release(instance)
	instance.SetHost(&r.host)

	play := r.playModule
	if r.referee.IsProgram() {
		play = r.playProgram
	}
	m.Fuel = 0
	fault := play(instance, m)
	if fault == nil {
		fault = r.checkScores(m.Scores)
	}
	switch {
	case fault == nil:
		r.end(m)
		return
	case fault.Kind == sandbox.FaultCancelled:
		m.Err = errors.New(fault.Reason)
		return
	}
	reason := fault.Reason
	if fault.Kind == sandbox.FaultFuel {
		reason = fmt.Sprintf("used up the %s fuel that it has for a match", text.Count(r.game.Spec().Limits.FuelPerMatch))
	}
	r.fail(m, r.game.Explain(reason, fault.Stack, r.host.log))
}

func (*referee) end(m *game.Match) {
	if m.Recorder != nil {
		m.Recorder.Record(newEvent("end", "", map[string]any{"scores": m.Scores}))
	}
}

func (*referee) fail(m *game.Match, failure *game.Failure) {
	if m.Err = failure; m.Recorder != nil {
		m.Recorder.Record(newEvent("failure", "The referee failed: "+failure.Reason, map[string]any{"stack": failure.Stack}))
	}
}

func mistake(format string, args ...any) *sandbox.Fault {
	return &sandbox.Fault{Kind: sandbox.FaultTrap, Reason: text.Printable(fmt.Sprintf(format, args...))}
}

// playModule makes the whole match one move of the referee's, during which it calls the host.
func (r *referee) playModule(instance *sandbox.Instance, m *game.Match) *sandbox.Fault {
	const scoreSize = 8
	if r.setup == nil {
		numbers := r.numbers()
		r.setup, _ = binary.Append(nil, binary.LittleEndian, [2]uint32{uint32(len(m.Seats)), uint32(len(numbers))}) // numbers have a size
		r.setup, _ = binary.Append(r.setup, binary.LittleEndian, numbers)
	}
	scores, fuel, fault := instance.Move(r.setup)
	if m.Fuel = fuel; fault != nil {
		return fault
	} else if len(scores) != scoreSize*len(m.Scores) {
		return mistake("returned %d bytes, and the scores of %d seats take %d", len(scores), len(m.Scores), scoreSize*len(m.Scores))
	}
	for seat := range m.Scores {
		m.Scores[seat] = math.Float64frombits(binary.LittleEndian.Uint64(scores[scoreSize*seat:]))
	}
	return nil
}

func (r *referee) checkScores(scores []float64) *sandbox.Fault {
	least, most := r.ScoreRange()
	for seat, score := range scores {
		if !(score >= least && score <= most) { // NaN fails too
			return mistake("gave seat %d the score %v, and the manifest's scores are from %v to %v", seat, score, least, most)
		}
	}
	return nil
}
