package meter

import "ludus/host/internal/wasm"

// Table 2 puts payments off, so that one covers several runs. What a path owes
// is known from the code alone, because every branch to a label is made to owe
// the same. Nothing is paid early, and a function has paid in full when it returns.
const (
	maxOwed = 256
	// Every call in progress may owe fuel, and may spend some on its way out with
	// no look at the counter. Each is held to the frame's size over this, so that
	// a full stack adds up to less than 7 million.
	frameBytesPerFuel = 10
)

// debt is what every branch to a label owes. The first one sets it.
type debt struct {
	fuel  int64
	known bool
}

// postpone changes each run's cost into its payment, which is often nothing.
func (p *plan) postpone(body *wasm.Body) {
	limit := int64(maxOwed)
	if p.calls {
		limit = min(limit, p.frame/frameBytesPerFuel)
	}
	p.exit.check = p.calls && p.costAfterCalls(body) > p.frame/frameBytesPerFuel

	var owed int64
	var current *run
	// arrive ends the current run, owing what a label asks. If it asks nothing yet, the run need not pay.
	arrive := func(label *debt) {
		if owed += current.cost; !label.known {
			*label = debt{known: true}
			if owed <= limit {
				label.fuel = max(owed, 0)
			}
		}
		current.cost, owed, current = owed-label.fuel, label.fuel, nil
	}

	type construct struct {
		label  *debt
		atElse int64
	}
	debts := p.labelDebts(body)
	open, runs := []construct{{label: debts(-1)}}, p.runs
	for i, in := range body.Instrs {
		if len(runs) > 0 && runs[0].start == i {
			if current != nil {
				arrive(new(debt))
			}
			current, runs = &runs[0], runs[1:]
		}
		switch top := &open[len(open)-1]; in.Op {
		case wasm.Br, wasm.BrIf, wasm.BrTable:
			arrive(open[len(open)-1-int(targets(body, in)[0])].label)
		case wasm.Return, wasm.Unreachable:
			if in.Op == wasm.Return && p.exit.check {
				arrive(open[0].label)
			} else {
				arrive(&debt{known: true})
			}
		case wasm.Block:
			open = append(open, construct{label: debts(i)})
		case wasm.Loop:
			if open = append(open, construct{label: debts(i)}); p.joins[i].exists {
				arrive(open[len(open)-1].label)
			}
		case wasm.If:
			// Where there is no else, this is a branch to the end.
			label := debts(i)
			if p.joins[i].hasElse {
				arrive(new(debt))
			} else {
				arrive(label)
			}
			open = append(open, construct{label, owed})
		case wasm.Else:
			if current != nil {
				arrive(top.label)
			}
			owed = top.atElse
		case wasm.End:
			if p.joins[i].exists || len(open) == 1 {
				if current != nil {
					arrive(top.label)
				}
				owed = top.label.fuel
			}
			open = open[:len(open)-1]
		}
	}
	p.exit.cost = owed
}

// labelDebts returns the debt of the label that an instruction opens, or of the
// function's own for -1. All those that a br_table names share one.
func (p *plan) labelDebts(body *wasm.Body) func(opening int) *debt {
	inTable, shared := map[int]bool{}, new(debt)
	open := []int{-1}
	for i, in := range body.Instrs {
		switch in.Op {
		case wasm.Block, wasm.Loop, wasm.If:
			open = append(open, i)
		case wasm.End:
			open = open[:len(open)-1]
		case wasm.BrTable:
			for _, depth := range targets(body, in) {
				inTable[open[len(open)-1-int(depth)]] = true
			}
		}
	}
	return func(opening int) *debt {
		if inTable[opening] {
			return shared
		}
		return new(debt)
	}
}

// costAfterCalls bounds what can be spent between a call's return and the function's own, outside loops.
func (p *plan) costAfterCalls(body *wasm.Body) (cost int64) {
	first := 0
	for op := body.Instrs[0].Op; op != wasm.Call && op != wasm.CallIndirect; op = body.Instrs[first].Op {
		first++
	}
	for _, r := range p.runs {
		if r.start > first {
			cost += max(r.cost, 0)
		}
	}
	return cost
}
