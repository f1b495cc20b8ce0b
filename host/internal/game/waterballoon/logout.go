package waterballoon

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// The format has no escapes, so a name must lose its separators.
var logSeparators = strings.NewReplacer(":", "_", ";", "_", ",", "_", "!", "_")

// writeLog writes the log.out that the original contest's viewers read.
func writeLog(w io.Writer, names []string, events []game.Event) error {
	out := bufio.NewWriter(w)
	labels := make([]string, len(names))
	for seat, name := range names {
		labels[seat] = logSeparators.Replace(text.Printable(name))
	}
	scores := make([]int, len(names))
	writeLine := func(players [][2]float64, balloon [3]float64) {
		for seat, at := range players {
			fmt.Fprintf(out, "%s:%s,%s:%d;", labels[seat], decimal(at[0]), decimal(at[1]), scores[seat])
		}
		fmt.Fprintf(out, "!%s,%s,%s\n", decimal(balloon[0]), decimal(balloon[1]), decimal(balloon[2]))
	}
	for _, event := range events {
		switch event := event.(type) {
		case Start:
			writeLine(event.Players, event.Balloon)
		case Step:
			if event.Burst != nil {
				scores = event.Burst.Scores
			}
			writeLine(event.Players, event.Balloon)
		}
	}
	return out.Flush()
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
