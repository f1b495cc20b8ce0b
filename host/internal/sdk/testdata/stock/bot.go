// The stock bots use no SDK and no special option. Each counts the squares of 0
// to 499 by their last digit, in its language's usual containers, and tells how
// many end in 6. It votes for the number of moves that it has made.
package main

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"time"
	"unsafe"
)

var (
	buffer []byte
	moves  uint32
)

//go:wasmexport ludus_buffer
func ludusBuffer(size int32) unsafe.Pointer {
	buffer = make([]byte, size)
	return unsafe.Pointer(&buffer[0])
}

//go:wasmexport weakest_link_v1
func move(int32) int32 {
	squares := map[int][]int{}
	done := make(chan bool)
	go func() {
		for i := range 500 {
			squares[i*i%10] = append(squares[i*i%10], i*i)
		}
		time.Sleep(time.Hour)
		close(done)
	}()
	<-done
	runtime.GC()
	moves++
	fmt.Printf("move %d: %d squares end in 6\n", moves, len(squares[6]))
	binary.LittleEndian.PutUint32(buffer, moves)
	return 4
}

func main() {}
