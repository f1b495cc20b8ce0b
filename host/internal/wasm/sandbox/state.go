package sandbox

import (
	"errors"
	"slices"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// portableState is what start-up left outside memory, in a form that any
// instance can take on, in any process. A reference is the number of its
// origin: see meter.ExportGather.
type portableState struct {
	StartUp       StartUp
	Buffer        int
	Clock, Upkeep int64
	Dates         dates
	SawChance     bool
	Globals       []uint64
	Descriptors   []descriptor
	Tables        [][]uint32 // those that code can change
	ParamsRead    map[string]float64
}

// references translates between one instance's references and their origins.
type references struct {
	in      *Instance
	origins []uint64
	lists   int
	err     error // the first; calls do nothing after it

	functions map[string]api.Function
	stack     [3]uint64
}

// gatherReferences must come before any of the bot's code runs.
func (in *Instance) gatherReferences() *references {
	r := &references{in: in, functions: map[string]api.Function{}}
	if in.sandboxed.ExportedFunction(meter.ExportGather) != nil {
		r.lists = int(uint32(r.call(meter.ExportGather)))
		r.origins = r.list(0)
	}
	return r
}

func (r *references) call(export string, arguments ...uint64) uint64 {
	if r.err != nil {
		return 0
	}
	if r.functions[export] == nil {
		r.functions[export] = r.in.sandboxed.ExportedFunction(export)
	}
	copy(r.stack[:], arguments)
	r.err = r.functions[export].CallWithStack(r.in.callContext, r.stack[:])
	return r.stack[0]
}

func (r *references) list(number int) []uint64 {
	length := uint32(r.call(meter.ExportLength, uint64(number)))
	var list []uint64
	for i := uint32(0); i < length && r.err == nil; i++ {
		list = append(list, r.call(meter.ExportGet, uint64(number), uint64(i)))
	}
	return list
}

// translate returns the arguments of meter.ExportRestore, with each reference among them changed.
func (s *startState) translate(globals []uint64, change func(uint64) uint64) []uint64 {
	if s.restore == nil {
		return nil
	}
	globals, slot := slices.Clone(globals), 0
	for _, t := range s.restore.Definition().ParamTypes() {
		switch wasm.Type(t) {
		case wasm.FuncRef:
			globals[slot] = change(globals[slot])
		case wasm.V128:
			slot++ // it takes two
		}
		slot++
	}
	return globals
}

// capture returns the state of an instance that has run start-up and saved.
func (r *references) capture() (portableState, error) {
	numbers := make(map[uint64]uint64, len(r.origins))
	for number, reference := range slices.Backward(r.origins) {
		numbers[reference] = uint64(number)
	}
	originOf := func(reference uint64) uint64 {
		number, ok := numbers[reference]
		if !ok && r.err == nil {
			r.err = errors.New("start-up left a function reference that has no origin")
		}
		return number
	}
	in, s := r.in, &r.in.startState
	state := portableState{StartUp: in.startUp, Buffer: in.buffer, Clock: s.clock, Dates: s.dates, Upkeep: s.upkeep, Globals: s.translate(s.globals, originOf)}
	state.Descriptors, state.ParamsRead = slices.Clone(in.descriptors), in.module.paramsRead.current()
	state.SawChance = in.sawChance()
	for number := 1; number < r.lists; number++ {
		var table []uint32
		for _, reference := range r.list(number) {
			table = append(table, uint32(originOf(reference)))
		}
		state.Tables = append(state.Tables, table)
	}
	return state, r.err
}

// resume gives a blank instance the image's state, as if it had run start-up.
func (in *Instance) resume() error {
	state, s, r := &in.module.state, &in.startState, in.gatherReferences()
	for i, table := range state.Tables {
		r.call(meter.ExportExtend, uint64(1+i), uint64(len(table)))
		for at, origin := range table {
			if origin != 0 && r.err == nil {
				r.call(meter.ExportSet, uint64(1+i), uint64(at), r.origins[origin])
			}
		}
	}
	if r.err != nil {
		return r.err
	}
	in.startUp, in.buffer, s.clock, s.dates, s.upkeep = state.StartUp, state.Buffer, state.Clock, state.Dates, state.Upkeep
	s.restore = in.sandboxed.ExportedFunction(meter.ExportRestore)
	s.globals = s.translate(state.Globals, func(origin uint64) uint64 { return r.origins[origin] })
	s.scratch = make([]uint64, len(s.globals))
	if err := in.adopt(in.module.memory); err != nil {
		return err
	}
	return in.restoreGlobals()
}
