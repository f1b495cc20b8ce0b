package meter

import (
	"fmt"

	"ludus/host/internal/meter/wasm"
)

// Limits on the effort of compiling. A unit is roughly a tenth of a microsecond.
const (
	maxFunctionEffort = 100_000_000
	// A module is allowed a base, and more for each byte of its code, up to a ceiling.
	baseModuleEffort  = 100_000_000
	effortPerCodeByte = 100
	maxModuleEffort   = 2_000_000_000
)

// effort estimates, from the code alone, how hard a module is to compile. The
// engine's time and memory grow with products of counts that are each small
// enough to pass the static limits. The weights are from timing such modules.
type effort struct {
	mutableGlobals int64
	total, limit   int64
}

func (e *effort) begin(m *wasm.Module) {
	for _, g := range m.Globals {
		if g.Mutable {
			e.mutableGlobals++
		}
	}
	e.limit = baseModuleEffort
	for _, f := range m.Funcs {
		e.limit = min(e.limit+effortPerCodeByte*int64(len(f.Body)), maxModuleEffort)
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
	edges, variables := blocks+int64(len(body.Labels)), int64(len(body.Locals))+e.mutableGlobals
	function := 25*int64(body.OperandUses) + 80*p.joinedVariables + blocks*blocks/6 +
		edges*(100+5*variables) + // every variable is looked up in every block
		calls*(50+5*e.mutableGlobals) // and every global loaded again after a call
	if function > maxFunctionEffort {
		return fmt.Errorf("has a function, number %d, that is too hard to compile: its branches, calls, locals and globals come to %d units of effort; the limit is %d",
			index, function, maxFunctionEffort)
	}
	e.total += function
	return e.check()
}

// checkTotal adds what the engine does afresh for every function of the metered module.
func (e *effort) checkTotal(m *wasm.Module) error {
	each := int64(100 + len(m.Types)/4 + len(m.Globals))
	for _, f := range m.Funcs {
		signature := m.Types[f.Type]
		e.total += each + 25*int64(len(signature.Params)+len(signature.Results))
	}
	return e.check()
}

func (e *effort) check() error {
	if e.total > e.limit {
		return fmt.Errorf("is too hard to compile: its code, types and globals come to more than %d units of effort, the limit for its size", e.limit)
	}
	return nil
}
