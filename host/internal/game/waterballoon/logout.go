package waterballoon

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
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
		// A match that another process played has its events only as JSON. A Start has the same two fields as a Step.
		var step Step
		data, err := json.Marshal(event)
		if err := cmp.Or(err, json.Unmarshal(data, &step)); err != nil || len(step.Players) != len(names) || step.Burst != nil && len(step.Burst.Scores) != len(names) {
			return cmp.Or(err, errors.New("an event does not fit the match"))
		} else if step.Burst != nil {
			scores = step.Burst.Scores
		}
		writeLine(step.Players, step.Balloon)
	}
	return out.Flush()
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
