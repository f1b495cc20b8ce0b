package plugin

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// Results depend on these, so they stay as they are for the manifest's format 1.
const (
	playExport    = "ludus_play_v1"
	leastBuffer   = 1 << 10
	fuelPerStep   = 2_000_000_000 // or for a whole match, in results of format 1
	scriptFactor  = 20
	memoryLimit   = 256 << 20
	format1Memory = 64 << 20
	// longestLine has room for a message's JSON and its arrays, as shared and as a seat's own, and for an event.
	longestLine = 64 << 20
)

// Spec returns what the sandbox must know of the referee, less the engine and the prices.
func (g *Plugin) Spec(format1 bool) sandbox.Spec {
	fuel, atStart, memory := cmp.Or(g.info.Referee.FuelPerStep, fuelPerStep), int64(fuelPerStep), cmp.Or(g.info.Referee.Memory, memoryLimit)
	if format1 {
		memory = format1Memory
	}
	if g.Referee.Language != "" {
		fuel, atStart = fuel*scriptFactor, atStart*scriptFactor
	}
	return sandbox.Spec{
		Referee: true, Export: playExport, BufferSize: max(leastBuffer, g.info.BufferSize), MaxOutput: longestLine, Format1: format1,
		Limits: sandbox.Limits{FuelPerMove: fuel, FuelPerMatch: fuel, FuelAtStart: max(fuel, atStart), Memory: memory},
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
	pool     *sandbox.Pool
	instance *sandbox.Instance // in a match
	inMove   bool              // it is running, and has called the host
	random   dice.Stream
	host     host

	setup         []byte // the first message of every match with setupCase
	setupCase     *game.Case
	draft, shared manifest.Draft // of a program's messages
}

func (r *rules) NewReferee(seats int) game.Referee {
	m := r.game.info.Manifest
	made := &referee{rules: r, host: host{manifest: m, replied: make([]bool, seats), most: boundsOf(m, seats)}}
	if r.referee != nil && r.referee.Format1() {
		made.host.most = format1Bounds
	} else if r.referee != nil {
		made.host.endStep = made.endStep
	}
	return made
}

// endStep counts the fuel since the last ask, and gives the referee its fill again.
func (r *referee) endStep() {
	used, step := &r.host.match.Used, r.instance.NextStep(r.inMove)
	used.Fuel, used.WorstStep = used.Fuel+step, max(used.WorstStep, step)
}

func (r *referee) move(message []byte) ([]byte, *sandbox.Fault) {
	r.inMove = true
	reply, _, fault := r.instance.Move(message)
	r.inMove = false
	return reply, fault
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
	r.instance = instance
	instance.SetHost(&r.host)

	play := r.playModule
	if r.referee.IsProgram() {
		play = r.playProgram
	}
	fault := play(m)
	r.endStep()
	if m.Used.Memory = instance.MemorySize(); fault == nil {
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
	r.fail(m, r.game.Explain(r.reason(fault, m), fault.Stack, r.host.log))
}

// reason adds to a fault's what the game's author can do about it.
func (r *referee) reason(fault *sandbox.Fault, m *game.Match) string {
	limits := r.game.Spec(r.referee.Format1()).Limits
	switch {
	case fault.Kind == sandbox.FaultFuel && r.referee.Format1():
		return fmt.Sprintf("used up the %s fuel that it has for a match", text.Count(limits.FuelPerMatch))
	case fault.Kind == sandbox.FaultFuel:
		return fmt.Sprintf("used up the %s fuel that it has between two asks; if that is no endless loop, raise fuel_per_step under [referee] in the manifest", text.Count(limits.FuelPerMatch))
	case m.Used.Memory > limits.Memory/4*3 || strings.HasPrefix(fault.Reason, "MemoryError"):
		return fmt.Sprintf("%s (it may have %s; memory under [referee] in the manifest changes that)", fault.Reason, text.Size(limits.Memory))
	case m.Case == nil && readsCase.MatchString(fault.Reason):
		return fault.Reason + noCase
	}
	return fault.Reason
}

const noCase = " (the match has no case: list some under cases in the contest file or the manifest, or give --case)"

// LacksCase reports whether a referee failed for want of a case.
func LacksCase(f *game.Failure) bool { return strings.HasSuffix(f.Reason, noCase) }

var readsCase = regexp.MustCompile(`\.case\b`)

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
func (r *referee) playModule(m *game.Match) *sandbox.Fault {
	const scoreSize = 8
	if r.setup == nil {
		numbers := r.numbers()
		r.setup, _ = binary.Append(nil, binary.LittleEndian, [2]uint32{uint32(len(m.Seats)), uint32(len(numbers))}) // numbers have a size
		r.setup, _ = binary.Append(r.setup, binary.LittleEndian, numbers)
	}
	scores, fault := r.move(r.setup)
	if fault != nil {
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
