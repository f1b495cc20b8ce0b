package meter

import (
	"fmt"

	"ludus/host/internal/meter/wasm"
)

// Limits on the effort of compiling, in the units of effort.addFunction.
const (
	maxFunctionEffort = 50_000_000
	maxModuleEffort   = 2_000_000_000
)

// effort estimates, from the code alone, how hard a module is to compile. The
// engine's time and memory grow with products of counts that are each small
// enough to pass the static limits.
type effort struct {
	mutableGlobals int64
	total          int64
}

func (e *effort) begin(m *wasm.Module) {
	for _, g := range m.Globals {
		if g.Mutable {
			e.mutableGlobals++
		}
	}
}

func (e *effort) addFunction(index uint32, body *wasm.Body, p *plan) error {
	if p.frame > maxFrame {
		return fmt.Errorf("has a function, number %d, with too many values for one stack frame; split it", index)
	}
	blocks, calls := p.branches, p.calls
	for _, r := range p.runs {
		if r.check {
			blocks, calls = blocks+2, calls+1
		}
	}
	for _, in := range body.Instrs {
		if needsHelper(in.Op) {
			calls++
		} else if exposedNaN(body, in) != noShape {
			blocks += 2
		}
	}
	// The engine tracks every variable in every block, and loads every global again after a call.
	function := 10*int64(body.OperandUses) + blocks*(100+int64(len(body.Locals))+e.mutableGlobals) + 20*calls*e.mutableGlobals
	if function > maxFunctionEffort {
		return fmt.Errorf("has a function, number %d, that is too hard to compile: its branches, calls, locals and globals come to %d units of effort; the limit is %d",
			index, function, maxFunctionEffort)
	}
	e.total += function
	return e.check()
}

// checkTotal adds what the engine does afresh for every function of the metered module.
func (e *effort) checkTotal(m *wasm.Module) error {
	each := int64(len(m.Types) + 10*len(m.Globals))
	for _, f := range m.Funcs {
		signature := m.Types[f.Type]
		e.total += each + 100*int64(len(signature.Params)+len(signature.Results))
	}
	return e.check()
}

func (e *effort) check() error {
	if e.total > maxModuleEffort {
		return fmt.Errorf("is too hard to compile: its functions, types and globals come to more than %d units of effort, which is the limit", int64(maxModuleEffort))
	}
	return nil
}
