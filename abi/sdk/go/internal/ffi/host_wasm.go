package ffi

import "unsafe"

//go:wasmexport ludus_buffer
func buffer(int32) unsafe.Pointer { return unsafe.Pointer(&Buffer) }

// Random returns the next number of the seat's stream.
//
//go:wasmimport ludus random
func Random() uint64

// Log adds a line to the seat's log. A string is passed as its address and length.
//
//go:wasmimport ludus log
func Log(line string)

// Param returns a parameter's value, or else the default.
//
//go:wasmimport ludus param
func Param(name string, byDefault float64) float64

// Fuel returns the fuel left in this move.
//
//go:wasmimport ludus fuel
func Fuel() int64
