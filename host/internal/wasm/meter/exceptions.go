package meter

import (
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/wasm"
)

// The engine's own exceptions are unsound, so a module that has any is first lowered to one that has
// none, which is then validated and metered like any other. A throw sets a global and leaves for the
// nearest handler, or returns. Every call that can reach a throw is followed by a test of that global.
// So unwinding pays its fuel and gives back its stack as returning does, and no handler sees a trap.

// ExportThrown is an i32 global of a module that has exceptions. Unless it is
// zero after a call from the host, that call has failed: see ReadThrown.
const ExportThrown = reservedPrefix + "thrown"

// What ExportThrown holds, from its lowest bit up.
const (
	tagMask = 1<<10 - 1 // 1 more than the tag
	// A wide exception is one that carries anything but a single i32. It has one of these bits.
	wideAndLoose = 1 << 10
	wideAndKept  = 1 << 11
	throwerShift = 12
	throwerMask  = 1<<17 - 1
	rankShift    = 29 // see mark

	// With no tag, it says why throw_ref has trapped.
	thrownNull, thrownStale = wideAndLoose, wideAndKept
)

// ReadThrown returns why a call has failed, and if an exception ended it, the function that threw that.
func ReadThrown(thrown uint32) (reason string, thrower uint32, named bool) {
	switch thrown {
	case thrownNull:
		return "threw a null exception reference", 0, false
	case thrownStale:
		return "threw an exception again after too many newer ones were kept", 0, false
	}
	return "uncaught exception", thrown >> throwerShift & throwerMask, true
}

// An exnref becomes an i64 that is the exception itself: ExportThrown, and above that its one i32. So there is nothing to
// collect, however many a bot holds. No compiler throws more than a pointer. A wide exception has a serial number
// in place of the i32, and its values go into a ring of globals, where they last until their slot is needed again.
const (
	maxRingSlots  = 16
	maxRingValues = 1024
)

// Prices of the functions that lowering adds, on top of the call. They are flat, and their code is not metered.
const (
	priceLeave     = 9
	priceKeep      = 9 // and the same to throw again
	priceRingValue = 2 // for each value that a slot holds
)

// lowering builds a module without exceptions. Everything in the source keeps its index.
type lowering struct {
	builder
	source   *wasm.Module
	throwers *throwers

	thrown, value uint32                 // globals
	wide          map[wasm.Type][]uint32 // the globals that carry a wide exception, which all tags share
	serial        uint32                 // global: of the last that was kept
	ring          [][]move               // by slot

	leave, keep, raise uint32 // functions
	added              []flatFunction
}

// move pairs a global that carries a value with the one that keeps it.
type move struct{ carrier, keeper uint32 }

type flatFunction struct {
	price int64
	code  []byte // which has no locals and no calls
}

var errHasExceptions = errors.New("the module must be lowered first")

func lower(source *wasm.Module) (*lowering, error) {
	throwers, err := findThrowers(source)
	if err != nil {
		return nil, err
	}
	out := *source
	l := &lowering{builder: builder{&out, map[string]uint32{}}, source: source, throwers: throwers, wide: map[wasm.Type][]uint32{}}
	if err := l.lowerEntities(); err != nil {
		return nil, err
	}
	l.thrown, l.value = l.addVariable(wasm.I32), l.addVariable(wasm.I32)
	l.addCarriers()
	l.addFunctions()

	var body wasm.Body
	size := 0
	for function := uint32(source.ImportedFuncs()); int(function) < len(source.Funcs); function++ {
		if err := source.ReadBody(function, &body); err != nil {
			return nil, err
		}
		lowered := l.lowerFunction(function, &body)
		if size += len(lowered); lowered == nil || size > wasm.MaxModuleSize {
			return nil, fmt.Errorf("has more code than the limits allow once its exceptions are written as branches, by function %d", function)
		}
		out.Funcs[function].Body = lowered
	}
	return l, nil
}

func (l *lowering) lowerEntities() error {
	out := l.out
	if slices.ContainsFunc(out.Tables, func(t wasm.Table) bool { return t.Type == wasm.ExnRef }) ||
		slices.ContainsFunc(out.Elements, func(e wasm.Element) bool { return e.Type == wasm.ExnRef }) {
		return errors.New("has a table or an element segment of exnref; only locals, globals and other exceptions may hold an exception")
	}
	out.Types, out.Funcs, out.Globals, out.Tags = slices.Clone(out.Types), slices.Clone(out.Funcs), slices.Clone(out.Globals), nil
	out.Exports = slices.DeleteFunc(slices.Clone(out.Exports), func(e wasm.Export) bool { return e.Kind == wasm.KindTag })
	for i, signature := range out.Types {
		out.Types[i] = lowerSignature(signature)
	}
	for i := range out.Globals {
		g := &out.Globals[i]
		g.Type, g.Init = lowerType(g.Type), lowerInstr(g.Init)
	}
	return nil
}

func lowerType(t wasm.Type) wasm.Type {
	if t == wasm.ExnRef {
		return wasm.I64
	}
	return t
}

func lowerTypes(types []wasm.Type) []wasm.Type {
	lowered := make([]wasm.Type, len(types))
	for i, t := range types {
		lowered[i] = lowerType(t)
	}
	return lowered
}

func lowerSignature(s wasm.Signature) wasm.Signature {
	return wasm.Signature{Params: lowerTypes(s.Params), Results: lowerTypes(s.Results)}
}

// lowerInstr replaces an instruction that does no more than name the type exnref.
func lowerInstr(in wasm.Instr) wasm.Instr {
	const blockOf = -0x80 // added to a type
	switch named := in.A == uint32(wasm.ExnRef); {
	case named && in.Op == wasm.RefNull:
		return zeroOf(wasm.I64)
	case named && in.Op == wasm.RefIsNull:
		in.Op = wasm.I64Eqz
	case named && in.Op == wasm.SelectTyped:
		in.A = uint32(wasm.I64)
	case in.Op >= wasm.Block && in.Op <= wasm.If && int64(in.Bits) == blockOf+int64(wasm.ExnRef):
		in.Bits += uint64(wasm.I64 - wasm.ExnRef)
	}
	return in
}

func isWide(payload []wasm.Type) bool {
	return len(payload) > 1 || len(payload) == 1 && payload[0] != wasm.I32
}

// carriers returns the globals that hold the values of an exception on its way, and adds any that are lacking.
func (l *lowering) carriers(tag uint32) (globals []uint32) {
	payload := l.source.Payload(tag)
	if !isWide(payload) {
		return []uint32{l.value}[:len(payload)]
	}
	used := map[wasm.Type]int{}
	for _, t := range lowerTypes(payload) {
		if used[t] == len(l.wide[t]) {
			l.wide[t] = append(l.wide[t], l.addVariable(t))
		}
		globals = append(globals, l.wide[t][used[t]])
		used[t]++
	}
	return globals
}

func (l *lowering) addCarriers() {
	first := uint32(len(l.out.Globals))
	for tag := range l.source.Tags {
		l.carriers(uint32(tag))
	}
	width := uint32(len(l.out.Globals)) - first
	if width == 0 || !l.throwers.keeps {
		return
	}
	slots := uint32(maxRingSlots) // a power of two, so that serial numbers may wrap round
	for slots*width > maxRingValues {
		slots /= 2
	}
	l.ring = make([][]move, slots)
	for slot := range l.ring {
		for carrier := first; carrier < first+width; carrier++ {
			l.ring[slot] = append(l.ring[slot], move{carrier, l.addVariable(l.out.Globals[carrier].Type)})
		}
	}
	l.serial = l.addVariable(wasm.I32)
}

func (l *lowering) addFunctions() {
	add := func(signature string, price int64, c *code) uint32 {
		body := c.finish()
		l.added = append(l.added, flatFunction{price, c.bytes[:len(c.bytes)-1]})
		return l.addFunction(wasm.ParseSignature(signature), body)
	}
	price := int64(priceKeep)
	if l.ring != nil {
		price += priceRingValue * int64(len(l.ring[0]))
	}
	l.leave = add("i>", priceLeave, l.writeLeave())
	l.keep = add(">I", price, l.writeKeep())
	l.raise = add("I>", price, l.writeRaise())
}

// writeLeave takes a function's mark, and gives it to the exception unless that has one of as high a rank.
func (l *lowering) writeLeave() *code {
	const mark = 0
	c := new(code).getGlobal(l.thrown).i32(1<<throwerShift - 1).op(wasm.I32And).get(mark).op(wasm.I32Or).getGlobal(l.thrown)
	c.getGlobal(l.thrown).i32(1<<rankShift-1).op(wasm.I32Or).get(mark).op(wasm.I32LtU, wasm.Select)
	return c.setGlobal(l.thrown)
}

// writeKeep returns the exception that is on its way, as an exnref.
func (l *lowering) writeKeep() *code {
	c := new(code)
	if l.ring != nil {
		c.getGlobal(l.thrown).i32(wideAndLoose).op(wasm.I32And).open(wasm.If)
		c.getGlobal(l.thrown).i32(wideAndLoose | wideAndKept).op(wasm.I32Xor).setGlobal(l.thrown)
		c.getGlobal(l.serial).i32(1).op(wasm.I32Add).setGlobal(l.serial).getGlobal(l.serial).setGlobal(l.value)
		l.inSlot(c, func(m move) { c.getGlobal(m.carrier).setGlobal(m.keeper) })
		c.op(wasm.End)
	}
	c.getGlobal(l.value).op(wasm.I64ExtendU).i64(32).op(wasm.I64Shl)
	return c.getGlobal(l.thrown).op(wasm.I64ExtendU, wasm.I64Or)
}

// writeRaise takes an exnref, and sets it on its way again.
func (l *lowering) writeRaise() *code {
	const exception = 0
	c := new(code)
	trapIf := func(why int32) { c.open(wasm.If).i32(why).setGlobal(l.thrown).op(wasm.Unreachable, wasm.End) }
	c.get(exception).op(wasm.I64Eqz)
	trapIf(thrownNull)
	c.get(exception).op(wasm.I32WrapI64).setGlobal(l.thrown)
	c.get(exception).i64(32).op(wasm.I64ShrU, wasm.I32WrapI64).setGlobal(l.value)
	if l.ring != nil {
		c.getGlobal(l.thrown).i32(wideAndKept).op(wasm.I32And).open(wasm.If)
		c.getGlobal(l.serial).getGlobal(l.value).op(wasm.I32Sub).i32(int32(len(l.ring))).op(wasm.I32GeU)
		trapIf(thrownStale)
		l.inSlot(c, func(m move) { c.getGlobal(m.keeper).setGlobal(m.carrier) })
		c.op(wasm.End)
	}
	return c
}

// inSlot writes the moves for the slot that the exception's serial number leads to.
func (l *lowering) inSlot(c *code, write func(move)) {
	c.open(wasm.Block)
	for slot, moves := range l.ring {
		c.getGlobal(l.value).i32(int32(len(l.ring) - 1)).op(wasm.I32And).i32(int32(slot)).op(wasm.I32Eq).open(wasm.If)
		for _, m := range moves {
			write(m)
		}
		c.indexed(wasm.Br, 1).op(wasm.End)
	}
	c.op(wasm.End)
}
