package meter

import (
	"iter"
	"slices"

	"ludus/host/internal/wasm"
)

// flow finds the variables that the engine's compiler really merges where paths
// meet: those that differ between the paths, and that may be read afterwards.
// Its work is branches times variables, which the limit on effort bounds.
type flow struct {
	m     *wasm.Module
	body  *wasm.Body
	joins []join

	variableOf []int32  // by local; negative for a temporary
	locals     []uint32 // by variable
	closing    []int32  // by instruction: for an else or an end, what opened its construct
	// By join: the variables that may be read before they are set again. A loop keeps only those that it sets.
	needed []variableSet
}

type variableSet []uint64

func (s variableSet) has(v int) bool { return s[v/64]>>(v%64)&1 != 0 }
func (s variableSet) add(v int)      { s[v/64] |= 1 << (v % 64) }
func (s variableSet) remove(v int)   { s[v/64] &^= 1 << (v % 64) }

// addAll takes nil as the empty set.
func (s variableSet) addAll(other variableSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// findMerges fills in merged and mergedBytes for every join.
func (f *flow) findMerges(m *wasm.Module, body *wasm.Body, locals []localUse, joins []join) {
	n := len(body.Instrs)
	*f = flow{
		m: m, body: body, joins: joins, variableOf: f.variableOf[:0], locals: f.locals[:0],
		closing: append(f.closing[:0], make([]int32, n)...), needed: append(f.needed[:0], make([]variableSet, n)...),
	}
	for i, local := range locals {
		f.variableOf = append(f.variableOf, -1)
		if local.variable {
			f.variableOf[i], f.locals = int32(len(f.locals)), append(f.locals, uint32(i))
		}
	}
	f.matchEnds()
	// The first pass leaves out the ways back to loops, and finds what the second assumes of them.
	f.findNeeded(false)
	f.findNeeded(true)
	f.followValues()
}

// mergedAtLoop yields the locals that go round a loop.
func (f *flow) mergedAtLoop(opening int) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for v, local := range f.locals {
			if f.needed[opening].has(v) && !yield(local) {
				return
			}
		}
	}
}

func (f *flow) code() []wasm.Instr { return f.body.Instrs[:len(f.body.Instrs)-1] }

func (f *flow) matchEnds() {
	var open []int32
	for i, in := range f.code() {
		switch in.Op {
		case wasm.Block, wasm.Loop, wasm.If:
			open = append(open, int32(i))
		case wasm.Else:
			f.closing[i] = open[len(open)-1]
		case wasm.End:
			f.closing[i], open = open[len(open)-1], open[:len(open)-1]
		}
	}
}

// findNeeded goes backwards through the code, keeping the set of variables that are still to be read.
func (f *flow) findNeeded(waysBack bool) {
	type construct struct {
		end int
		// What is needed where a branch to it arrives, where its condition fails, and round the innermost loop.
		atLabel, atElse, inLoop variableSet
	}
	open := []construct{{}}
	live := make(variableSet, (len(f.locals)+63)/64)
	nextSet := slices.Repeat([]int{len(f.body.Instrs)}, len(f.locals))
	for i, in := range slices.Backward(f.code()) {
		if jumps(in.Op) {
			clear(live)
		}
		for _, depth := range targets(f.body, in) {
			live.addAll(open[len(open)-1-int(depth)].atLabel)
		}
		switch top := &open[len(open)-1]; in.Op {
		case wasm.LocalGet:
			if v := f.variableOf[in.A]; v >= 0 {
				live.add(int(v))
			}
		case wasm.LocalSet, wasm.LocalTee:
			if v := f.variableOf[in.A]; v >= 0 {
				live.remove(int(v))
				nextSet[v] = i
			}
		case wasm.End:
			c := construct{end: i, inLoop: top.inLoop}
			if start := f.closing[i]; f.joins[i].exists {
				f.needed[i] = append(f.needed[i][:0], live...)
				c.atLabel, c.atElse = f.needed[i], f.needed[i]
			} else if f.joins[start].exists && waysBack {
				f.needed[start].addAll(top.inLoop)
				c.atLabel, c.inLoop = f.needed[start], f.needed[start]
			}
			open = append(open, c)
		case wasm.Else:
			top.atElse = slices.Clone(live)
			copy(live, top.atLabel)
		case wasm.If:
			live.addAll(top.atElse)
			fallthrough
		case wasm.Block, wasm.Loop:
			if f.joins[i].exists {
				f.needed[i] = append(f.needed[i][:0], live...)
				for v, at := range nextSet {
					if waysBack && at > top.end {
						f.needed[i].remove(v)
					}
				}
			}
			open = open[:len(open)-1]
		}
	}
}

// values says which value each variable holds: the place of the code that set or merged it.
// It is nil where no path leads.
type values []int32

const differing = -1

// meet returns the values that one more path leaves at a join.
func (joined values) meet(path values) values {
	if joined == nil {
		return slices.Clone(path)
	}
	for v, value := range path {
		if joined[v] != value {
			joined[v] = differing
		}
	}
	return joined
}

// followValues goes forwards through the code, and counts what is merged.
func (f *flow) followValues() {
	type construct struct {
		loop          bool
		atElse, atEnd values
	}
	open := []construct{{loop: true}} // nothing is merged at the function's end either
	now := make(values, len(f.locals))
	for i, in := range f.code() {
		for _, depth := range targets(f.body, in) {
			if target := &open[len(open)-1-int(depth)]; !target.loop {
				target.atEnd = target.atEnd.meet(now)
			}
		}
		if jumps(in.Op) {
			now = nil
		}
		switch top := &open[len(open)-1]; in.Op {
		case wasm.LocalSet, wasm.LocalTee:
			if v := f.variableOf[in.A]; v >= 0 && now != nil {
				now[v] = int32(i + 1)
			}
		case wasm.Block:
			open = append(open, construct{})
		case wasm.If:
			open = append(open, construct{atElse: slices.Clone(now)})
		case wasm.Loop:
			open = append(open, construct{loop: true})
			if f.joins[i].exists {
				for v := range now {
					if f.needed[i].has(v) {
						now[v] = differing
					}
				}
				f.merge(i, in, now)
			}
		case wasm.Else:
			top.atEnd, now, top.atElse = top.atEnd.meet(now), top.atElse, nil
		case wasm.End:
			if f.joins[i].exists {
				now = top.atEnd.meet(now).meet(top.atElse)
				f.merge(i, f.body.Instrs[f.closing[i]], now)
			}
			open = open[:len(open)-1]
		}
	}
}

// merge gives a new value to each variable that differs at a join.
func (f *flow) merge(at int, opening wasm.Instr, now values) {
	j := &f.joins[at]
	j.merged, j.mergedBytes = int64(len(carried(f.m, opening))), sizeOf(carried(f.m, opening)...)
	for v, value := range now {
		if value != differing {
			continue
		}
		now[v] = int32(at + 1)
		if f.needed[at].has(v) {
			j.merged++
			j.mergedBytes += sizeOf(f.body.Locals[f.locals[v]])
		}
	}
}
