package script

import (
	"slices"

	"ludus/host/internal/wasm"
)

// Both stock interpreters decide when to collect garbage by counting objects, so a few large
// ones could fill the memory first. This glue goes around wasi-libc's allocator, and counts bytes.

// allocator has the indices of dlmalloc's functions. Its calloc calls malloc.
type allocator struct{ malloc, realloc, free uint32 }

// sizeOf gives the size of the block that a local points to, which dlmalloc keeps before it.
func sizeOf(local uint32) code {
	return slices.Concat(get(local), i32(4), sub, load(0), i32(-8), op(wasm.I32And))
}

// collectWhenFull has malloc collect and try again before it fails. That is a last resort,
// since an interpreter does not expect a collection there. Allocated runs with a new block in local 1.
func collectWhenFull(m *wasm.Module, malloc uint32, collect, allocated code) {
	const size, block = 0, 1
	failed, setFailed := addGlobal(m, 0) // so that a run of failures, as in reporting one, collects only once
	wrap(m, malloc, "i>i", 1, func(inner code) []code {
		return []code{
			get(size), inner, set(block),
			get(block), failed, op(wasm.I32Or), not, when,
			i32(1), setFailed, collect, get(size), inner, set(block),
			end,
			get(block), when, i32(0), setFailed, allocated, end,
			get(block),
		}
	})
}

// watchHeap has CPython collect whenever its heap has grown by a share of the memory. Collect runs a full
// collection, and gives the number of objects found. Soon has the interpreter call a C function at its next safe point.
func watchHeap(m *wasm.Module, a allocator, collect code, soon func(function code) code) {
	const firstRoom = 4 << 20
	room, setRoom := addGlobal(m, firstRoom) // bytes that may be added before the next collection
	due, setDue := addGlobal(m, 0)
	isOver := slices.Concat(room, i32(0), op(wasm.I32LtS))

	// A collection that found nothing suggests a script that keeps what it makes, so the next is much later.
	whenSafe := pointerTo(m, addFunction(m, "i>i", 0,
		isOver, when,
		i32(wasm.PageSize/8), i32(wasm.PageSize/2), collect, op(wasm.Select), op(wasm.MemorySize), op(wasm.I32Mul), setRoom,
		end,
		i32(0), setDue, i32(0)))
	take := func(block uint32) code {
		return slices.Concat(room, sizeOf(block), sub, setRoom, isOver, when, due, not, when, i32(1), setDue, soon(whenSafe), end, end)
	}
	giveBack := slices.Concat(get(0), when, room, sizeOf(0), add, setRoom, end)

	collectWhenFull(m, a.malloc, slices.Concat(collect, drop), take(1))
	wrap(m, a.free, "i>", 0, func(inner code) []code { return []code{giveBack, get(0), inner} })
	// It may resize in place, or call the other two, so what they count is set aside.
	wrap(m, a.realloc, "ii>i", 2, func(inner code) []code {
		const old, size, block, without = 0, 1, 2, 3
		return []code{
			room, set(without),
			get(old), when, room, sizeOf(old), add, set(without), end,
			get(old), get(size), inner, set(block),
			get(block), when, get(without), setRoom, take(block), end,
			get(block),
		}
	})
}
