package meter

import (
	"math"

	"ludus/host/internal/wasm"
)

// survey counts, from above, what the engine's compiler has to keep track of in
// one metered function. Frames and effort are estimated from it, and no price is.
type survey struct {
	blocks, calls int64
	edges         int64 // blocks, and the labels of br_tables
	// lookups are the edges that each value is carried across.
	lookups int64
	// Where paths meet, each variable that may differ is merged, by a move on each path.
	// On the way back to a loop's head, every move goes through a place of its own.
	merged, moves, movesBack int64

	locals []localUse
}

// localUse tells a variable from a temporary, which is set once and read only
// further down the same pass through the code. A temporary never has to be
// merged, and an unoptimised build has thousands.
type localUse struct {
	variable  bool
	set, live bool // live while every path to here has passed the set
	setAt     int
	edges     int64 // before its latest use
}

func (s *survey) make(m *wasm.Module, body *wasm.Body, runs []run) {
	// It begins with the check on entry.
	*s = survey{blocks: 2, edges: 2, calls: 1, locals: append(s.locals[:0], make([]localUse, len(body.Locals))...)}
	s.followLocals(body, runs)
	var variables int64
	for _, local := range s.locals {
		if local.variable {
			variables++
		}
	}
	s.lookups += s.edges * (variables + int64(body.MaxHeight))
	s.countMoves(m, body, variables)
}

// countBlocks adds the blocks and calls that an instruction becomes.
func (s *survey) countBlocks(body *wasm.Body, in wasm.Instr, checked bool) {
	var edges int64
	if checked {
		edges, s.calls = 2, s.calls+1
	}
	switch {
	case in.Op == wasm.Block, in.Op == wasm.Loop, in.Op == wasm.If, in.Op == wasm.Br, in.Op == wasm.BrIf:
		edges++
	case in.Op == wasm.Call, in.Op == wasm.CallIndirect, needsHelper(in.Op):
		s.calls++
	case exposedNaN(body, in) != noShape:
		edges += 2
	}
	s.blocks += edges
	if in.Op == wasm.BrTable {
		edges += int64(in.B - in.A)
	}
	s.edges += edges
}

// followLocals finds the variables, and counts the blocks and what is carried across them.
func (s *survey) followLocals(body *wasm.Body, runs []run) {
	type construct struct {
		loop   bool
		loopAt int // where the innermost loop around its code begins
		leftAt int // where the first path leaves for its else or end
	}
	const never = math.MaxInt
	open := []construct{{loopAt: -1}}
	var live []uint32 // in the order that they were set
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		checked := false
		for ; len(runs) > 0 && runs[0].start == i; runs = runs[1:] {
			checked = checked || runs[0].check
		}
		s.countBlocks(body, in, checked)
		for _, depth := range targets(body, in) {
			if target := &open[len(open)-1-int(depth)]; !target.loop {
				target.leftAt = min(target.leftAt, i)
			}
		}
		switch top := open[len(open)-1]; in.Op {
		case wasm.LocalSet, wasm.LocalTee:
			local := &s.locals[in.A]
			*local = localUse{variable: local.variable || local.set, set: true, live: true, setAt: i, edges: s.edges}
			live = append(live, in.A)
		case wasm.LocalGet:
			local := &s.locals[in.A]
			if local.variable = local.variable || !local.live || local.setAt < top.loopAt; !local.variable {
				s.lookups += s.edges - local.edges
				local.edges = s.edges
			}
		case wasm.Block:
			open = append(open, construct{loopAt: top.loopAt, leftAt: never})
		case wasm.Loop:
			open = append(open, construct{loop: true, loopAt: i, leftAt: never})
		case wasm.If:
			open = append(open, construct{loopAt: top.loopAt, leftAt: i})
		case wasm.Else, wasm.End:
			for ; len(live) > 0 && s.locals[live[len(live)-1]].setAt > top.leftAt; live = live[:len(live)-1] {
				s.locals[live[len(live)-1]].live = false
			}
			if in.Op == wasm.End {
				open = open[:len(open)-1]
			}
		}
	}
}

func (s *survey) countMoves(m *wasm.Module, body *wasm.Body, variables int64) {
	type construct struct {
		opening              wasm.Instr
		setsBefore, branches int64
	}
	open := []construct{{}}
	var sets int64
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		for _, depth := range targets(body, in) {
			open[len(open)-1-int(depth)].branches++
		}
		switch in.Op {
		case wasm.LocalSet, wasm.LocalTee:
			if s.locals[in.A].variable {
				sets++
			}
		case wasm.Block, wasm.Loop:
			open = append(open, construct{in, sets, 0})
		case wasm.If:
			open = append(open, construct{in, sets, 1})
		case wasm.End:
			c := open[len(open)-1]
			open = open[:len(open)-1]
			if c.branches == 0 || c.branches == 1 && c.opening.Op == wasm.Block && jumps(body.Instrs[i-1].Op) {
				continue // only one path leads here
			}
			// What a label carries counts twice, since it may be vectors.
			merged := min(sets-c.setsBefore, variables) + 2*int64(len(carried(m, c.opening)))
			s.merged += merged
			s.moves += merged * c.branches
			if c.opening.Op == wasm.Loop {
				s.movesBack += merged * c.branches
			}
		}
	}
}
