package meter

import "ludus/host/internal/wasm"

// An instruction's price follows the slowest that a bot can make it run, so
// that fuel bounds time. docs/fuel.md has the table.
const (
	priceLoad         = 24 // may wait for main memory, and keep the next load waiting
	priceStore        = 8
	priceFloat        = 2
	priceSIMD         = 2 // some take a dozen machine instructions
	priceSlow         = 6 // division; and float products, which some processors are slow at for denormals
	priceTable        = 16
	priceBranchTable  = 4
	priceCall         = 6
	priceIndirectCall = 20
	priceBulk         = 40 // may miss twice; before its bytes or entries
	priceGrow         = 40

	// PricePerPage is for each page that a memory grows by, or that is put back after a match.
	PricePerPage = 4096
	// PricePerTableEntry is for each entry that an instruction covers, or that is put back.
	PricePerTableEntry = 1

	bytesPerFuelLog2 = 3 // bulk memory moves 8 bytes for a unit
	// Where paths meet, the engine may have to move every variable that they set.
	variablesPerFuel = 8
	// Locals, constants and labels are free, since they seldom become machine
	// instructions. They can, so only this many in a row are.
	freeInARow = 16

	// In a large module a jump may miss the caches, as a load may.
	codeBytesPerLanding = 12 << 10
	maxLandingPrice     = 20
)

// landingPrice is what it costs, in this module, to arrive somewhere new in the code.
func landingPrice(m *wasm.Module) int64 {
	return min(m.CodeSize()/codeBytesPerLanding, maxLandingPrice)
}

var prices = func() (table [wasm.OpCount]int64) {
	set := func(price int64, ops ...wasm.Op) {
		for _, op := range ops {
			table[op] = price
		}
	}
	for op := range wasm.Op(wasm.OpCount) {
		switch {
		case op.AccessesMemory() && len(op.Signature().Results) > 0:
			set(priceLoad, op)
		case op.AccessesMemory():
			set(priceStore, op)
		case op >= wasm.SIMD:
			set(priceSIMD, op)
		case floatOps[op].gives != noShape:
			set(priceFloat, op)
		default:
			set(1, op)
		}
	}
	set(0, wasm.Nop, wasm.Block, wasm.Loop, wasm.Else, wasm.End)
	set(0, wasm.LocalGet, wasm.LocalSet, wasm.LocalTee, wasm.I32Const, wasm.I64Const, wasm.F32Const, wasm.F64Const, wasm.V128Const)
	set(priceSlow, wasm.Span(0x6d, 0x70)...)           // i32 div and rem
	set(priceSlow, wasm.Span(0x7f, 0x82)...)           // i64
	set(priceSlow, 0x91, 0x94, 0x95, 0x9f, 0xa2, 0xa3) // float sqrt, mul and div
	set(priceSlow, wasm.SIMD+0xe3, wasm.SIMD+0xe6, wasm.SIMD+0xe7, wasm.SIMD+0xef, wasm.SIMD+0xf2, wasm.SIMD+0xf3)
	set(priceFloat, truncations...)
	set(priceBranchTable, wasm.BrTable)
	set(priceCall, wasm.Call)
	set(priceIndirectCall, wasm.CallIndirect)
	set(priceTable, wasm.TableGet, wasm.TableSet, wasm.TableSize, wasm.DataDrop, wasm.ElemDrop)
	set(priceBulk, wasm.MemoryInit, wasm.MemoryCopy, wasm.MemoryFill, wasm.TableInit, wasm.TableCopy, wasm.TableFill)
	set(priceGrow, wasm.MemoryGrow, wasm.TableGrow)
	return table
}()

// price returns what an instruction costs, apart from what depends on its operands.
func price(m *wasm.Module, in wasm.Instr) int64 {
	if signature, ok := callSignature(m, in); ok {
		return prices[in.Op] + int64(len(signature.Params)+len(signature.Results))
	}
	return prices[in.Op]
}

func callSignature(m *wasm.Module, in wasm.Instr) (signature wasm.Signature, ok bool) {
	switch in.Op {
	case wasm.Call:
		return m.Signature(in.A), true
	case wasm.CallIndirect:
		return m.Types[in.A], true
	}
	return signature, false
}

// entryPrice is what table 2 charges for a function's parameters and locals. The
// compiler does nothing for a local, and the interpreter no more than for a free instruction.
func entryPrice(m *wasm.Module, function uint32, body *wasm.Body) int64 {
	params := len(m.Signature(function).Params)
	return int64(params + (len(body.Locals)-params)/freeInARow)
}
