package meter

import (
	"fmt"

	"ludus/host/internal/wasm"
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
	// The meter may add a global for each passive segment.
	var passive int64
	for _, d := range m.Data {
		if d.Mode == wasm.Passive {
			passive++
		}
	}
	for _, element := range m.Elements {
		if element.Mode == wasm.Passive {
			passive++
		}
	}
	e.mutableGlobals += min(passive, maxHelpers)
	e.limit = min(baseModuleEffort+effortPerCodeByte*m.CodeSize(), maxModuleEffort)
}

func readingEffort(body *wasm.Body) int64 {
	return 25*int64(body.OperandUses) + 10*int64(len(body.Locals))
}

// addReading bounds a pass that only reads the code.
func (e *effort) addReading(body *wasm.Body) error {
	e.total += readingEffort(body)
	return e.check()
}

func (e *effort) addFunction(index uint32, body *wasm.Body, p *plan) error {
	if p.frame > maxFrame {
		return fmt.Errorf("has a function, number %d, with too many values for one stack frame; split it, or build with optimisation", index)
	}
	s := &p.survey
	function := readingEffort(body) + s.blocks*s.blocks/6 +
		40*(s.merged+s.moves+s.movesBack) + 5*s.lookups +
		s.edges*(100+5*e.mutableGlobals) + // every global is looked up in every block
		s.calls*(50+5*e.mutableGlobals) // and loaded again after a call
	e.total += function
	// These fill memory sooner than they take time, and the next function uses that memory again.
	function += 15*s.lookups + 25*s.calls*e.mutableGlobals
	if function > maxFunctionEffort {
		return fmt.Errorf("has a function, number %d, that is too hard to compile: its branches, calls, locals and globals come to %d units of effort; the limit is %d. Split it, or build with optimisation",
			index, function, maxFunctionEffort)
	}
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
