package sandbox

import (
	"maps"
	"math"
	"sync"
	"sync/atomic"

	"ludus/abi"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/param"
)

// paramImport is param(name, length, default). It exists from price table 2 on.
var paramImport = wasm.Import{Module: abi.ImportModule, Name: "param"}

func (in *Instance) importParam(stack []uint64) {
	name := in.paidBytes(uint32(stack[0]), uint32(stack[1]))
	in.askForParam(name, math.Float64frombits(stack[2]))
	if value, isSet := in.module.spec.World.Params[string(name)]; isSet {
		stack[0] = math.Float64bits(value)
	} else {
		stack[0] = stack[2]
	}
}

// askForParam notes a read. What was noted before changes neither the price nor the outcome.
func (in *Instance) askForParam(name []byte, byDefault float64) {
	const itemsPerRead = 2 // two lookups
	in.pay(itemsPerRead * in.prices().PerItem)
	read := &in.module.paramsRead
	if _, known := read.current()[string(name)]; known {
		return
	}
	if err := param.CheckName(string(name[:min(len(name), param.MaxName+1)])); err != nil {
		panic(trap(text.Printable(err.Error())))
	}
	if len(read.current()) < param.MaxCount {
		read.add(map[string]float64{string(name): byDefault})
	}
}

// paramsRead has the default of each parameter that an image's instances have asked for.
// The map is replaced and never changed, so that a move takes no lock.
type paramsRead struct {
	mu       sync.Mutex
	defaults atomic.Pointer[map[string]float64]
}

func (r *paramsRead) current() map[string]float64 {
	if defaults := r.defaults.Load(); defaults != nil {
		return *defaults
	}
	return nil
}

// add keeps the first default of a name.
func (r *paramsRead) add(defaults map[string]float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := map[string]float64{}
	maps.Copy(all, defaults)
	maps.Copy(all, r.current())
	r.defaults.Store(&all)
}

// ParamsRead returns the parameters that the bot has asked for, with their defaults: in its start-up,
// and in the matches that it has played in this process. A program's use of its environment does not show.
func (m *Image) ParamsRead() map[string]float64 {
	m.paramsRead.add(m.state.ParamsRead)
	return maps.Clone(m.paramsRead.current())
}
