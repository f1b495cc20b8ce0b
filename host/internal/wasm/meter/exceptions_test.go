package meter_test

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox"
)

// A thrower writes a random program that throws and catches, in both forms. Its reference is no WebAssembly at all:
// each piece comes with Go code that does the same, and adds up the prices of docs/fuel.md.
type thrower struct {
	*rand.Rand
	m         *wasm.Module
	code      []byte
	labels    int // how many constructs are open
	functions [functions]struct {
		run             piece
		throws, catches bool
	}
	function int

	sum          uint32 // global 0, which every step is mixed into
	fuel         int64
	caught, lost int
}

// piece runs some code, and returns the exception that leaves it, or nil.
type piece func() *exception

type exception struct {
	tag       int
	value     uint32
	delegated bool // to the caller, past this function's handlers
}

// payloads are those of the tags. The last is wide.
var payloads = [][]wasm.Type{nil, {wasm.I32}, {wasm.I64}}

const (
	anyTag    = -1
	i32Mul    = 0x6c
	i32Store  = 0x36
	keepPrice = 16 + 2 // since the module has one wide value
)

func (g *thrower) emit(instrs ...wasm.Instr) {
	for _, in := range instrs {
		g.code = wasm.AppendInstr(g.code, in, nil)
	}
}

func (g *thrower) pay(fuel int) { g.fuel += int64(fuel) }

func (g *thrower) typeOf(s wasm.Signature) uint32 {
	g.m.Types = append(g.m.Types, s)
	return uint32(len(g.m.Types) - 1)
}

// inside writes what lies in a construct that has just been opened.
func (g *thrower) inside(write func() piece) piece {
	g.labels++
	defer func() { g.labels-- }()
	return write()
}

func (g *thrower) sequence(depth int) piece {
	k := g.IntN(1000)
	g.emit(op(wasm.GlobalGet), i32(33), op(i32Mul), i32(k), op(wasm.I32Add), op(wasm.GlobalSet))
	var pieces []piece
	for range min(depth, 1+g.IntN(2)) {
		pieces = append(pieces, []func(int) piece{g.throw, g.call, g.try, g.tryTable}[g.IntN(4)](depth-1))
	}
	return func() *exception {
		g.sum, g.fuel = g.sum*33+uint32(k), g.fuel+4
		for _, run := range pieces {
			if e := run(); e != nil {
				return e
			}
		}
		return nil
	}
}

// sometimes throws if two bits of the sum are clear, so that no code is dead.
func (g *thrower) sometimes(throw piece, instrs ...wasm.Instr) piece {
	bits := 3 << g.IntN(8)
	g.functions[g.function].throws = true
	g.emit(op(wasm.GlobalGet), i32(bits), op(wasm.I32And), op(wasm.I32Eqz), wasm.Opening(wasm.If))
	g.emit(append(instrs, op(wasm.End))...)
	return func() *exception {
		if g.pay(4); g.sum&uint32(bits) == 0 {
			return throw()
		}
		return nil
	}
}

func (g *thrower) throw(int) piece {
	tag, value := g.IntN(len(payloads)), g.IntN(1000)
	instrs := [][]wasm.Instr{nil, {i32(value)}, {{Op: wasm.I64Const, Bits: uint64(value)}}}[tag]
	return g.sometimes(func() *exception {
		g.pay(2 + len(payloads[tag]))
		return &exception{tag: tag, value: uint32(value)}
	}, append(instrs, op(wasm.Throw, tag))...)
}

func (g *thrower) call(depth int) piece {
	if g.function == functions-1 {
		return g.throw(depth)
	}
	index := g.function + 1 + g.IntN(functions-1-g.function)
	callee := g.functions[index]
	g.functions[g.function].throws = g.functions[g.function].throws || callee.throws
	g.emit(op(wasm.Call, index))
	return func() *exception {
		if g.pay(6); callee.throws {
			g.pay(2)
		}
		return callee.run()
	}
}

// handler writes the code that takes a tag's values, and may throw its exception again by these instructions.
// It returns nil, and false, for another tag's exception.
func (g *thrower) handler(tag, depth int, again ...wasm.Instr) func(*exception) (_ *exception, caught bool) {
	values := 0
	if tag != anyTag && payloads[tag] != nil {
		values = 1
		g.emit([]wasm.Instr{op(wasm.I32WrapI64), op(wasm.GlobalGet), op(wasm.I32Add), op(wasm.GlobalSet)}[2-tag:]...)
	}
	var held exception
	body, rethrow := g.sequence(depth), func() *exception { return nil }
	if again != nil {
		rethrow = g.sometimes(func() *exception { g.pay(keepPrice + 1); return new(held) }, again...)
	}
	return func(e *exception) (*exception, bool) {
		if tag != anyTag {
			if g.pay(4); tag != e.tag {
				return nil, false
			}
		}
		if g.caught++; values > 0 {
			g.sum, g.fuel = g.sum+e.value, g.fuel+int64(2+tag)
		}
		if g.pay(1 + values); again != nil {
			g.pay(keepPrice)
		}
		if e := body(); e != nil {
			return e, true
		}
		held = *e
		return rethrow(), true
	}
}

// guarded runs a body under its handlers. Either form pays for one jump on each way out.
func (g *thrower) guarded(body piece, handlers ...func(*exception) (*exception, bool)) piece {
	g.functions[g.function].catches = true
	return func() *exception {
		e := body()
		if e != nil && e.delegated {
			return e
		}
		for i := 0; e != nil && i < len(handlers); i++ {
			if thrown, caught := handlers[i](e); caught && thrown != nil {
				return thrown
			} else if caught {
				e = nil
			}
		}
		g.pay(1)
		return e
	}
}

func (g *thrower) try(depth int) piece {
	outside := g.labels
	g.emit(wasm.Opening(wasm.Try))
	return g.inside(func() piece {
		body := g.sequence(depth)
		if g.IntN(6) == 0 {
			g.emit(op(wasm.Delegate, outside))
			run := g.guarded(body)
			return func() *exception {
				if e := run(); e != nil {
					return &exception{e.tag, e.value, true}
				}
				return nil
			}
		}
		var handlers []func(*exception) (*exception, bool)
		for _, tag := range append(g.Perm(len(payloads))[:g.IntN(3)], slices.Repeat([]int{anyTag}, g.IntN(2))...) {
			g.emit(map[bool]wasm.Instr{true: op(wasm.CatchAll), false: op(wasm.Catch, tag)}[tag == anyTag])
			handlers = append(handlers, g.handler(tag, depth, [][]wasm.Instr{nil, {op(wasm.Rethrow, 1)}}[g.IntN(2)]...))
		}
		g.emit(op(wasm.End))
		return g.guarded(body, handlers...)
	})
}

func (g *thrower) tryTable(depth int) piece {
	tag, form, local := g.IntN(len(payloads)+1)-1, g.IntN(2), 1+depth
	var given []wasm.Type
	if tag != anyTag {
		given = payloads[tag]
	}
	given = append(slices.Clone(given), slices.Repeat([]wasm.Type{wasm.ExnRef}, form)...)
	g.emit(wasm.Opening(wasm.Block), wasm.OpeningOf(wasm.Block, g.typeOf(wasm.Signature{Results: given})))
	table := wasm.Opening(wasm.TryTable)
	table.B = 3
	g.code = wasm.AppendInstr(g.code, table, []uint32{uint32(form + 2*min(1, -min(tag, 0))), uint32(tag), 0})
	g.labels += 2
	body := g.inside(func() piece { return g.sequence(depth) })
	g.emit(op(wasm.End), op(wasm.Br, 1), op(wasm.End))
	g.labels--
	var again []wasm.Instr
	if form == 1 {
		g.emit(op(wasm.LocalSet, local))
		again = []wasm.Instr{op(wasm.LocalGet, local), op(wasm.ThrowRef)}
	}
	handle := g.handler(tag, depth, again...)
	g.emit(op(wasm.End))
	g.labels--
	return g.guarded(func() *exception {
		e := body()
		if e == nil {
			g.pay(1) // the program's own br
		}
		return e
	}, func(e *exception) (*exception, bool) {
		thrown, caught := handle(e)
		if thrown != nil {
			g.pay(1) // this form jumps to its handler, and not out of it
		}
		return thrown, caught
	})
}

func newThrower(seed uint64) *thrower {
	const depth = 4
	g := &thrower{Rand: rand.New(rand.NewPCG(seed, 0)), m: &wasm.Module{
		Types:    []wasm.Signature{wasm.ParseSignature("i>i"), {}},
		Funcs:    make([]wasm.Func, functions),
		Memories: []wasm.Memory{{Bounds: wasm.Bounds{Min: 1}}},
		Globals:  []wasm.Global{{Type: wasm.I32, Mutable: true, Init: i32(0)}},
		Exports:  []wasm.Export{{Name: "memory", Kind: wasm.KindMemory}, {Name: "ludus_buffer"}, {Name: "move", Index: 1}},
	}}
	for _, payload := range payloads {
		g.m.Tags = append(g.m.Tags, wasm.Tag{Type: g.typeOf(wasm.Signature{Params: payload})})
	}
	g.emit(i32(0), op(wasm.End))
	g.m.Funcs[0].Body = wasm.EncodeBody(nil, g.code)
	for g.function = functions - 1; g.function > 0; g.function-- {
		g.code = nil
		body, f := g.sequence(depth), &g.functions[g.function]
		if g.m.Funcs[g.function].Type = 1; g.function == 1 {
			g.m.Funcs[1].Type = 0
			g.emit(i32(0), op(wasm.GlobalGet), op(i32Store), i32(4))
		}
		g.emit(op(wasm.End))
		g.m.Funcs[g.function].Body = wasm.EncodeBody(slices.Repeat([]wasm.Type{wasm.ExnRef}, depth+1), g.code)
		f.run = func() *exception {
			if e := body(); e != nil {
				g.pay(16)
				return &exception{tag: e.tag, value: e.value}
			} else if f.throws || f.catches {
				g.pay(1)
			}
			return nil
		}
	}
	return g
}

func TestGeneratedModulesThatThrow(t *testing.T) {
	t.Parallel()
	var returned, caught, lost int
	for seed := range sample(100) {
		g := newThrower(seed)
		var want []move
		for len(want) < movesPerMatch && g.lost == 0 {
			g.fuel = 1 + 1 + 8 // the move's parameter, and storing the sum
			if g.functions[1].run() != nil {
				want, g.lost = append(want, move{Trap: "uncaught exception"}), 1
			} else {
				want = append(want, move{Memory: sha256.Sum256(binary.LittleEndian.AppendUint32(nil, g.sum)), Fuel: g.fuel})
			}
		}
		compiled, interpreted := playMetered(t, g.m.Encode(), 2, sandbox.Compiler, false), playMetered(t, g.m.Encode(), 2, sandbox.Interpreter, false)
		if !slices.Equal(compiled, interpreted) {
			t.Fatalf("seed %d: the engines differ:\n%v\n%v", seed, compiled, interpreted)
		}
		if last := &compiled[len(compiled)-1]; last.Trap != "" {
			last.Trap, _, _ = strings.Cut(last.Trap, ", thrown in ")
			last.Fuel = 0 // which the manual gives only roughly
		}
		if !slices.Equal(compiled, want) {
			t.Fatalf("seed %d: the moves are\n%v\nand by the reference\n%v", seed, compiled, want)
		}
		returned, caught, lost = returned+len(want)-g.lost, caught+g.caught, lost+g.lost
	}
	if t.Logf("%d moves returned, %d exceptions were caught, and %d were not", returned, caught, lost); min(returned, caught) < int(sample(100)) || lost == 0 {
		t.Error("the generator should cover each of those well")
	}
}
