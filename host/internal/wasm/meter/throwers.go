package meter

import (
	"fmt"

	"ludus/host/internal/wasm"
)

// throwers knows which calls can reach a throw. It goes by the calls alone, and ignores handlers on the way.
type throwers struct {
	m *wasm.Module
	// The nodes of the call graph are the functions, and then the types: an
	// indirect call leads to its type, and that to every function that a table may hold.
	nodeOfType []uint32 // equal signatures share one
	callers    [][]uint32
	reached    []bool

	keeps bool // whether any code takes hold of an exception, to throw it again
	// indirect has the types of indirect calls and of the functions that they may reach.
	indirect map[uint32]bool
}

// findThrowers validates all of a module's code.
func findThrowers(m *wasm.Module) (*throwers, error) {
	nodes := len(m.Funcs) + len(m.Types)
	t := &throwers{m: m, callers: make([][]uint32, nodes), reached: make([]bool, nodes), indirect: map[uint32]bool{}}
	first := map[string]uint32{}
	for i, signature := range m.Types {
		key := signature.String()
		if _, ok := first[key]; !ok {
			first[key] = uint32(len(m.Funcs) + i)
		}
		t.nodeOfType = append(t.nodeOfType, first[key])
	}
	for in := range m.Constants {
		t.note(0, *in, nil)
	}
	var body wasm.Body
	var e effort
	e.begin(m)
	for function := uint32(m.ImportedFuncs()); int(function) < len(m.Funcs); function++ {
		if err := m.ReadBody(function, &body); err != nil {
			return nil, err
		} else if err := e.addReading(&body); err != nil {
			return nil, err
		}
		for _, in := range body.Instrs {
			t.note(function, in, body.Labels)
		}
	}
	t.spread()
	return t, t.checkIndirectTypes()
}

func (t *throwers) note(function uint32, in wasm.Instr, labels []uint32) {
	link := func(caller, callee uint32) {
		if known := t.callers[callee]; len(known) == 0 || known[len(known)-1] != caller {
			t.callers[callee] = append(known, caller)
		}
	}
	switch in.Op {
	case wasm.Call:
		link(function, in.A)
	case wasm.CallIndirect:
		link(function, t.nodeOfType[in.A])
		t.indirect[in.A] = true
	case wasm.RefFunc:
		link(t.nodeOfType[t.m.Funcs[in.A].Type], in.A)
		t.indirect[t.m.Funcs[in.A].Type] = true
	case wasm.Throw, wasm.ThrowRef, wasm.Rethrow:
		t.reached[function], t.keeps = true, t.keeps || in.Op != wasm.Throw
	case wasm.TryTable:
		for c := range in.Clauses(labels) {
			t.keeps = t.keeps || c.Ref
		}
	}
}

// spread goes from the functions that throw to all that lead to them.
func (t *throwers) spread() {
	var waiting []uint32
	for node, throws := range t.reached {
		if throws {
			waiting = append(waiting, uint32(node))
		}
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		for _, caller := range t.callers[waiting[0]] {
			if !t.reached[caller] {
				t.reached[caller], waiting = true, append(waiting, caller)
			}
		}
	}
}

func (t *throwers) mayThrow(call wasm.Instr) bool {
	if call.Op == wasm.CallIndirect {
		return t.reached[t.nodeOfType[call.A]]
	}
	return t.reached[call.A]
}

// checkIndirectTypes keeps an indirect call from passing an i64 off as an exception, which it would once both are lowered.
func (t *throwers) checkIndirectTypes() error {
	sources := map[string]string{}
	for i, signature := range t.m.Types {
		if !t.indirect[uint32(i)] {
			continue
		}
		source, lowered := signature.String(), lowerSignature(signature).String()
		if other, ok := sources[lowered]; ok && other != source {
			return fmt.Errorf("calls functions of types %.100s and %.100s through tables; those may not differ only in having exnref for i64", other, source)
		}
		sources[lowered] = source
	}
	return nil
}
