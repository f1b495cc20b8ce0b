// A stock program: for each line it answers with its count of moves, the line's length and the next byte of a file.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
)

func main() {
	book, err := os.Open("data/book.txt")
	if err != nil {
		log.Fatal(err)
	}
	listed, _ := os.ReadDir("data")
	if len(listed) != 1 || os.WriteFile("data/book.txt", nil, 0o600) == nil {
		log.Fatal("wrong files: ", listed)
	}
	lines := bufio.NewScanner(os.Stdin)
	for moves := 1; lines.Scan(); moves++ {
		var next [1]byte
		_, _ = book.Read(next[:])
		fmt.Fprintln(os.Stderr, "thinking")
		fmt.Printf("%d %d %c\n", moves, len(lines.Text()), next[0])
	}
}
