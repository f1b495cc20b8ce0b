// A bot with an opening book, which makes a little garbage in each move.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

var scratch []byte

func main() {
	book := map[string][]int{}
	for position := range 8_000 {
		book[strconv.Itoa(position)] = []int{position % 7}
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		scratch = make([]byte, 100_000)
		fmt.Println(book["7"][0])
	}
}
