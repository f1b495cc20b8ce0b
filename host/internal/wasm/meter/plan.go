package meter

import "ludus/host/internal/wasm"

// How much fuel can be spent with no look at the counter.
const (
	maxUnchecked     = 4096 // on one path through a function
	maxUncheckedLeaf = 256  // in a function that has no loop and no call
)

// run is a stretch of code with one way in and no way out but a trap. It is paid
// for at its start. Its cost is negative if it mostly hands back a landing.
type run struct {
	start int // index of its first instruction
	cost  int64
	check bool // look at the counter once it is paid for
}

// plan says where one function pays, and what.
type plan struct {
	landing int64 // the module's landingPrice

	runs []run
	exit run // what is still owed on the way out
	// frame is what a call takes from the stack counter. It is 0 for a small
	// function that calls nothing, since there can be only one on the stack.
	frame int64
	joins []join // by instruction

	calls    bool // whether the bot's own code has any
	recurses bool // whether one is straight to itself
	survey   survey
	flow     flow
}

// join marks a loop or an end after which paths meet.
type join struct {
	exists  bool
	hasElse bool // marks an if, which is no join itself
	// A tight loop holds no other loop and no call. One that dispatches holds no other loop, and a
	// br_table. Table 2 takes it to be tight, since it often goes round without making any of its calls.
	tightLoop, dispatches bool

	variables int64 // how many may differ between the paths, going by the assignments alone
	waysBack  int64 // the branches to a loop
	// The values that the engine merges here, and their size. Only table 2 finds them.
	merged, mergedBytes int64
}

// make plans a function by table 1.
func (p *plan) make(m *wasm.Module, function uint32, body *wasm.Body) {
	*p = plan{landing: p.landing, runs: p.runs[:0], survey: p.survey, flow: p.flow, joins: append(p.joins[:0], make([]join, len(body.Instrs))...)}
	p.findJoins(m, body)
	p.divide(m, function, body)
	p.survey.make(m, body, p.runs)
	p.setFrame(p.roughFrame(m, body))

	var total int64
	loops := false
	for _, r := range p.runs {
		total += max(r.cost, 0)
		loops = loops || r.check
	}
	p.runs[0].check = p.frame > 0 || loops || total > maxUncheckedLeaf
}

// refine turns table 1's plan into table 2's, which follows more closely what
// the engine does. It only ever lowers a price, and only ever puts a payment off.
func (p *plan) refine(m *wasm.Module, function uint32, body *wasm.Body, measuredFrame int64) {
	p.flow.findMerges(m, body, p.survey.locals, p.joins)
	for i := range p.joins {
		p.joins[i].tightLoop = p.joins[i].tightLoop || p.joins[i].dispatches
	}
	if p.frame > 0 {
		// Table 2's stack is more than a quarter larger, so whatever nested under table 1 still does.
		size := min(p.closeFrame(m, function, body), p.frame*5/4)
		if measuredFrame > 0 {
			size = min(size, measuredFrame)
		}
		p.setFrame(size)
	}

	p.runs[0].cost -= int64(len(body.Locals)) - entryPrice(m, function, body)
	for i, r := range p.runs[1:] {
		if j := p.joins[r.start-1]; j.exists {
			p.runs[1+i].cost -= j.variables/variablesPerFuel - min(j.merged, j.variables)/variablesPerFuel
		}
	}
	p.discountLoads(body)
	p.postpone(body)
}

// targets yields the depths that an instruction can branch to.
func targets(body *wasm.Body, in wasm.Instr) []uint32 {
	switch in.Op {
	case wasm.Br, wasm.BrIf:
		return []uint32{in.A}
	case wasm.BrTable:
		return body.Labels[in.A:in.B]
	}
	return nil
}

// carried returns what a branch to a block, loop or if takes with it.
func carried(m *wasm.Module, opening wasm.Instr) []wasm.Type {
	if opening.Op == wasm.Loop {
		return m.BlockSignature(opening).Params
	}
	return m.BlockSignature(opening).Results
}

func (p *plan) findJoins(m *wasm.Module, body *wasm.Body) {
	type construct struct {
		start, setsBefore int
		branches          int64
	}
	open := []construct{{start: -1}}
	sets, lastCall, lastLoop, lastTable := 0, -1, -1, -1
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		switch in.Op {
		case wasm.LocalSet, wasm.LocalTee:
			sets++
		case wasm.Block, wasm.Loop, wasm.If:
			open = append(open, construct{start: i, setsBefore: sets})
		case wasm.Else:
			p.joins[open[len(open)-1].start].hasElse = true
		case wasm.Call, wasm.CallIndirect:
			lastCall = i
		case wasm.BrTable:
			lastTable = i
		case wasm.End:
			c := open[len(open)-1]
			open = open[:len(open)-1]
			opening := body.Instrs[c.start]
			if c.branches == 0 && opening.Op != wasm.If {
				continue
			}
			at, values := i, len(carried(m, opening))
			if opening.Op == wasm.Loop {
				at = c.start
				innermost := lastLoop < at && values == 0
				p.joins[at].tightLoop, p.joins[at].dispatches = innermost && lastCall < at, innermost && lastTable > at
				p.joins[at].waysBack = c.branches
				lastLoop = i
			}
			variables := min(sets-c.setsBefore, len(body.Locals)) + values
			p.joins[at].exists, p.joins[at].variables = true, int64(variables)
		}
		for _, depth := range targets(body, in) {
			open[len(open)-1-int(depth)].branches++
		}
	}
}

// divide cuts the code into runs, and puts a check at the head of every loop
// and wherever some path has gone too long without one.
func (p *plan) divide(m *wasm.Module, function uint32, body *wasm.Body) {
	// For each open construct: the most unchecked fuel with which its else, or its end, is reached.
	type construct struct{ atElse, atEnd int64 }
	open := []construct{{}}
	var unchecked, idle int64
	begin := func(start int, cost int64, check bool) {
		if check = check || unchecked > maxUnchecked; check {
			unchecked = 0
		}
		unchecked += cost
		p.runs = append(p.runs, run{start, cost, check})
	}

	begin(0, int64(len(body.Locals))+2*p.landing, false) // it is entered, and may jump to its end
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		cost := price(m, in)
		if cost > 0 {
			idle = 0
		} else if in.Op != wasm.Block && in.Op != wasm.Nop {
			if idle++; idle > freeInARow {
				cost = 1
			}
		}
		p.runs[len(p.runs)-1].cost += cost
		unchecked += cost
		if _, isCall := callSignature(m, in); isCall {
			unchecked += maxUncheckedLeaf
			p.calls = true
			if in.Op == wasm.Call && in.A == function {
				p.recurses = true
				p.runs[len(p.runs)-1].check = false // the call is about to make one
			}
		}
		for _, depth := range targets(body, in) {
			target := &open[len(open)-1-int(depth)]
			target.atEnd = max(target.atEnd, unchecked)
		}
		switch top := &open[len(open)-1]; in.Op {
		case wasm.Block, wasm.Loop:
			open = append(open, construct{})
		case wasm.If:
			open = append(open, construct{unchecked, unchecked})
		case wasm.Else:
			top.atEnd, unchecked = max(top.atEnd, unchecked), top.atElse
		case wasm.End:
			unchecked = max(unchecked, top.atEnd)
			open = open[:len(open)-1]
		}

		switch join := p.joins[i]; {
		case jumps(in.Op): // only an else or an end can follow
		case join.exists && in.Op == wasm.Loop:
			begin(i+1, join.variables/variablesPerFuel, true)
		case join.exists:
			if !jumps(body.Instrs[i-1].Op) {
				p.runs[len(p.runs)-1].cost -= p.landing // running on into it is no jump
			}
			begin(i+1, join.variables/variablesPerFuel+p.landing, false)
		case in.Op == wasm.Else:
			begin(i+1, p.landing, false)
		case in.Op == wasm.If, in.Op == wasm.BrIf, unchecked > maxUnchecked,
			in.Op == wasm.End && jumps(body.Instrs[i-1].Op):
			begin(i+1, 0, false)
		}
	}
}

// jumps reports whether control never passes to the next instruction.
func jumps(op wasm.Op) bool {
	return op == wasm.Br || op == wasm.BrTable || op == wasm.Return || op == wasm.Unreachable
}
