package meter

import "ludus/host/internal/wasm"

// code is a function body being written. Its methods chain.
type code struct {
	bytes     []byte
	params    int
	locals    []wasm.Type // after the parameters
	scratches map[scratchName]uint32
}

func (c *code) instr(in wasm.Instr) *code {
	c.bytes = wasm.AppendInstr(c.bytes, in, nil)
	return c
}

func (c *code) op(ops ...wasm.Op) *code {
	for _, op := range ops {
		c.instr(wasm.Instr{Op: op})
	}
	return c
}

func (c *code) indexed(op wasm.Op, index uint32) *code {
	return c.instr(wasm.Instr{Op: op, A: index})
}

func (c *code) open(op wasm.Op) *code { return c.instr(wasm.Opening(op)) }

func (c *code) get(locals ...uint32) *code {
	for _, local := range locals {
		c.indexed(wasm.LocalGet, local)
	}
	return c
}

func (c *code) set(local uint32) *code { return c.indexed(wasm.LocalSet, local) }

func (c *code) getGlobal(global uint32) *code { return c.indexed(wasm.GlobalGet, global) }

func (c *code) setGlobal(global uint32) *code { return c.indexed(wasm.GlobalSet, global) }

func (c *code) call(function uint32) *code { return c.indexed(wasm.Call, function) }

func (c *code) i32(n int32) *code {
	return c.instr(wasm.Instr{Op: wasm.I32Const, Bits: uint64(int64(n))})
}

func (c *code) i64(n int64) *code { return c.instr(wasm.Instr{Op: wasm.I64Const, Bits: uint64(n)}) }

// take and give change a counter. The engine writes shorter code for a positive constant.
func (c *code) take(counter uint32, n int64) *code {
	switch {
	case n > 0:
		c.getGlobal(counter).i64(n).op(wasm.I64Sub).setGlobal(counter)
	case n < 0:
		c.getGlobal(counter).i64(-n).op(wasm.I64Add).setGlobal(counter)
	}
	return c
}

func (c *code) give(counter uint32, n int64) *code { return c.take(counter, -n) }

func (c *code) isNegative() *code { return c.i64(0).op(wasm.I64LtS) }

// copyOf leaves a local's value. The engine takes it for a new one, unless it is a reference.
func (c *code) copyOf(local uint32, t wasm.Type) *code {
	switch c.get(local); t {
	case wasm.I32:
		c.get(local).op(wasm.I32Or)
	case wasm.I64:
		c.get(local).op(wasm.I64Or)
	case wasm.F32, wasm.F64:
		c.op(bitsOf(t))
	case wasm.V128:
		c.get(local).op(wasm.V128Or)
	}
	return c
}

type scratchName struct {
	typ    wasm.Type
	number int
}

// scratch returns one of the locals of this type that the bot's code cannot name.
func (c *code) scratch(t wasm.Type, number int) uint32 {
	name := scratchName{t, number}
	if _, ok := c.scratches[name]; !ok {
		if c.scratches == nil {
			c.scratches = map[scratchName]uint32{}
		}
		c.scratches[name] = uint32(c.params + len(c.locals))
		c.locals = append(c.locals, t)
	}
	return c.scratches[name]
}

// finish closes the function and returns its body.
func (c *code) finish() []byte { return wasm.EncodeBody(c.locals, c.op(wasm.End).bytes) }
