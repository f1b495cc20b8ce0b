package script

import (
	"slices"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// This file finds the bulk work in the two stock interpreters, as scripts/python/bulk.txt does in our own
// build. Each function gets its share of the fuel factor, in percent. TestBulkWorkIsFair holds them to C's figures.
type shares map[uint32]int

// bytes gives the form that meter.Bulk takes.
func (s shares) bytes(m *wasm.Module) []byte {
	list := make([]byte, len(m.Funcs)-m.ImportedFuncs())
	for function, share := range s {
		list[int(function)-m.ImportedFuncs()] = byte(share / meter.ShareStep)
	}
	return list
}

// bySize makes two copies of a function, and has a call go to one by the size of its work.
func bySize(m *wasm.Module, function uint32, signature string, size code) (small, large uint32) {
	const mostSmall = 64
	var arguments code
	for i := range m.Signature(function).Params {
		arguments = append(arguments, get(uint32(i))...)
	}
	large, m.Funcs = uint32(len(m.Funcs)), append(m.Funcs, m.Funcs[function])
	wrap(m, function, signature, 0, func(inner code) []code {
		return []code{i32(mostSmall), size, op(wasm.I32LtS), when, arguments, call(large), op(wasm.Return), end, arguments, inner}
	})
	return large + 1, large
}

func (q *quickJS) bulk() shares {
	const count = 1
	short, long := bySize(q.Module, q.find("rqsort"), "iiiii>", get(count))
	return shares{short: 60, long: 650}
}

func stockPythonBulk(m *wasm.Module) shares {
	const binarySort, mergeLow, mergeHigh, multiply, divide = 1427, 1457, 1460, 1553, 1578
	const sqliteMerge, sqliteCompare = 9639, 9641
	const tagAt, shiftRight = 8, 0x76 // a long's count of digits, times 8; and i32.shr_u
	digits := func(local uint32) code { return slices.Concat(get(local), load(tagAt), i32(3), op(shiftRight)) }
	products := slices.Concat(digits(0), digits(1), op(wasm.I32Mul))
	_, longProduct := bySize(m, multiply, "ii>i", products)
	_, longQuotient := bySize(m, divide, "iii>i", products)
	return shares{binarySort: 5, mergeLow: 330, mergeHigh: 330, longProduct: 25, longQuotient: 25, sqliteMerge: 20, sqliteCompare: 20}
}
