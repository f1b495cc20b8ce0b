package meter

import "ludus/host/internal/wasm"

// A load is dear because a chain of them can wait for main memory at every
// link. Table 2 charges less for those that cannot add a link, which are most of
// the loads in unoptimised code. Each takes its address from a local, as an
// earlier load has done since that local was set and since the last call. Either
//   - the earlier one is on every path to it and has the same offset, so the bytes are in the cache; or
//   - it paid in full, in the same run and at an offset nearby, so the processor waits for both at once.
const (
	priceLoadAgain = 4
	nearbyBytes    = 256
)

// earlierLoads is what is known of the loads on every path to a place in the code.
type earlierLoads struct {
	forgetBefore int        // the last call, or the head of the last loop
	setAt        []int      // by local
	paid         []paidLoad // by local: the last load through it at the full price
	placeAt      map[place]int
	places       []place // in the order that they were first loaded
}

type paidLoad struct {
	at     int
	offset int64
}

type place struct {
	local, offset uint32
	op            wasm.Op
}

// discountLoads takes what table 2 saves on loads off each run's cost.
func (p *plan) discountLoads(body *wasm.Body) {
	const never = 1 << 62
	e := earlierLoads{setAt: make([]int, len(body.Locals)), paid: make([]paidLoad, len(body.Locals)), placeAt: map[place]int{}}
	leftAt := []int{never} // for each open construct: where the first path leaves for its else or end
	current := 0
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		if current+1 < len(p.runs) && p.runs[current+1].start == i {
			current++
		}
		for _, depth := range targets(body, in) {
			target := &leftAt[len(leftAt)-1-int(depth)]
			*target = min(*target, i)
		}
		switch in.Op {
		case wasm.LocalSet, wasm.LocalTee:
			e.setAt[in.A] = i
		case wasm.Call, wasm.CallIndirect, wasm.MemoryInit, wasm.MemoryCopy, wasm.MemoryFill:
			e.forgetBefore = i
		case wasm.Loop:
			e.forgetBefore, leftAt = i, append(leftAt, never)
		case wasm.Block:
			leftAt = append(leftAt, never)
		case wasm.If:
			leftAt = append(leftAt, i)
		case wasm.Else, wasm.End:
			e.forgetAfter(leftAt[len(leftAt)-1])
			if in.Op == wasm.End {
				leftAt = leftAt[:len(leftAt)-1]
			}
		default:
			if local, ok := addressLocal(body, i); ok {
				p.runs[current].cost -= priceLoad - e.price(place{local, in.B, in.Op}, i, p.runs[current].start)
			}
		}
	}
}

// addressLocal returns the local that holds the address, if this is a load and one does.
func addressLocal(body *wasm.Body, at int) (local uint32, ok bool) {
	if op := body.Instrs[at].Op; !op.AccessesMemory() || len(op.Signature().Params) > 1 {
		return 0, false
	}
	source := body.Instrs[at-1]
	if source.Op == wasm.I32WrapI64 { // Go's pointers have 64 bits
		source = body.Instrs[at-2]
	}
	return source.A, source.Op == wasm.LocalGet || source.Op == wasm.LocalTee
}

// price notes a load, and returns what it costs.
func (e *earlierLoads) price(p place, at, runStart int) int64 {
	since := max(e.forgetBefore, e.setAt[p.local])
	if e.placeAt[p] > since {
		return priceLoadAgain
	}
	e.placeAt[p], e.places = at, append(e.places, p)
	paid := &e.paid[p.local]
	if distance := int64(p.offset) - paid.offset; paid.at > since && paid.at >= runStart && max(distance, -distance) <= nearbyBytes {
		return priceLoadAgain
	}
	*paid = paidLoad{at, int64(p.offset)}
	return priceLoad
}

// forgetAfter drops the loads that a path has passed by.
func (e *earlierLoads) forgetAfter(at int) {
	for ; len(e.places) > 0; e.places = e.places[:len(e.places)-1] {
		last := e.places[len(e.places)-1]
		if loadedAt, known := e.placeAt[last]; known && loadedAt < at {
			return
		}
		delete(e.placeAt, last)
	}
}
