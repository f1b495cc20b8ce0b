// The kernels of kernels.c again, because Go's compiler makes very different code.
package main

import (
	"encoding/binary"
	"unsafe"
)

func main() {}

var buffer [80]byte

//go:wasmexport ludus_buffer
func sharedBuffer(int32) unsafe.Pointer { return unsafe.Pointer(&buffer) }

func reply(checksum uint32) int32 {
	binary.LittleEndian.PutUint32(buffer[:], checksum)
	return 4
}

func fibonacci(n int32) uint32 {
	if n < 2 {
		return uint32(n)
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

//go:wasmexport recursion
func recursion(size int32) int32 { return reply(fibonacci(size)) }

var composite [1 << 19]bool

//go:wasmexport sieve
func sieve(size int32) int32 {
	end, primes := 1<<size, uint32(0)
	clear(composite[:end])
	for i := 2; i < end; i++ {
		if !composite[i] {
			primes++
			for multiple := 2 * i; multiple < end; multiple += i {
				composite[multiple] = true
			}
		}
	}
	return reply(primes)
}

var a, b, product [64 * 64]float64

//go:wasmexport matrix
func matrix(size int32) int32 {
	n := int(size)
	for i := range n * n {
		a[i], b[i] = float64(i%7)+0.5, float64(i%5)-1.25
	}
	for row := range n {
		for column := range n {
			sum := 0.0
			for k := range n {
				sum += a[row*n+k] * b[k*n+column]
			}
			product[row*n+column] = sum
		}
	}
	return reply(uint32(product[n*n/2]))
}

//go:wasmexport playouts
func playouts(size int32) int32 {
	state, won := uint64(88172645463325252), uint32(0)
	for range size * 30 {
		in, pot := [9]byte{1, 2, 3, 4, 5, 6, 7, 8, 9}, uint32(0)
		for left := 9; left > 2; left-- {
			var votes [9]byte
			for i := range left {
				state ^= state << 13
				state ^= state >> 7
				state ^= state << 17
				votes[(state>>32)*uint64(left)>>32]++
				pot += uint32(in[i])
			}
			weakest := 0
			for i := 1; i < left; i++ {
				if votes[i] > votes[weakest] {
					weakest = i
				}
			}
			copy(in[weakest:], in[weakest+1:left])
		}
		if in[0] == 5 || in[1] == 5 {
			won += pot
		}
	}
	return reply(won)
}

// vote is a trivial move, for measuring what a seat costs.
//
//go:wasmexport weakest_link_v1
func vote(int32) int32 { return reply(binary.LittleEndian.Uint32(buffer[4:])) }
