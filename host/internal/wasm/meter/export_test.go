package meter

import (
	"cmp"
	"errors"

	"ludus/host/internal/wasm"
)

var Fragile = fragile

var Price, LandingPrice = price, landingPrice

// Frames returns what table 2 estimates for each function that a module defines.
func Frames(m *wasm.Module) (frames []int64) {
	var body wasm.Body
	if _, err := newRewriter(m, Options{Prices: PriceTable(2), MaxPages: 1024}).rewrite(nil); m.UsesExceptions || errors.Is(err, errHasExceptions) {
		l, _ := lower(m)
		m = l.out
	}
	var p plan
	for index := uint32(m.ImportedFuncs()); int(index) < len(m.Funcs) && m.ReadBody(index, &body) == nil; index++ {
		p.make(m, index, &body)
		p.refine(m, index, &body, 0)
		frames = append(frames, cmp.Or(p.frame, maxFreeFrame))
	}
	return frames
}

// CanonicaliseAlways returns code that fixes up an instruction's NaN, whoever
// reads it, by a select. It needs locals of types f32, f64 and v128 from this index on.
func CanonicaliseAlways(op wasm.Op, locals uint32) []byte {
	s := floatOps[op].gives
	if s == noShape {
		return nil
	}
	value, fix := locals+uint32(min(s, shapeF32x4)-shapeF32), nanFixes[s]
	c := new(code).set(value)
	if fix.typ == wasm.V128 {
		return c.get(value).instr(fix.canonical).get(value, value).op(fix.compare, wasm.V128Bitselect).bytes
	}
	return c.instr(fix.canonical).get(value, value, value).op(fix.compare, wasm.Select).bytes
}
