package referee

import "unsafe"

func ask(seat int32, message []byte) int32 {
	return askAt(seat, unsafe.Pointer(unsafe.SliceData(message)), int32(len(message)))
}

//go:wasmimport ludus_referee ask
func askAt(seat int32, message unsafe.Pointer, length int32) int32

// A string is passed as its address and length.

//go:wasmimport ludus_referee illegal
func illegal(seat int32, reason string)

//go:wasmimport ludus_referee record
func record(event string)

//go:wasmimport ludus_referee dice
func dice(name string, n int64) int64

func readCase(part int32, into []byte) int32 {
	return caseAt(part, unsafe.Pointer(unsafe.SliceData(into)), int32(len(into)))
}

//go:wasmimport ludus_referee case
func caseAt(part int32, into unsafe.Pointer, room int32) int32
