package report

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

const (
	// reportLogBytes is how much of a seat's log in one match a report keeps.
	reportLogBytes = 8 << 10
	// longestJSON keeps from a report any match that would stall a reader's
	// browser, however well it compresses.
	longestJSON = 32 << 20

	logCutNote = "[the rest of this log is left out of the report; `ludus replay` shows it]"
)

// packedMatch is a match as web/replay.js unpacks it.
type packedMatch struct {
	Number int
	Base64 template.HTML // no character of base64 needs escaping
}

// size is the bytes that the match adds to a page.
func (m packedMatch) size() int {
	const markup = 100
	return len(m.Base64) + markup
}

// pack compresses a match, with a built-in game's own words for each event. A referee's are in its events.
func pack(r *replay.Replay) (_ packedMatch, jsonSize int, _ error) {
	shown := *r
	shown.Seats = slices.Clone(r.Seats)
	for i, seat := range r.Seats {
		shown.Seats[i].Bot = text.Printable(seat.Bot)
	}
	names := r.Names()
	var told [][]string
	if r.GameSHA256 == "" {
		for _, entry := range r.Events {
			told = append(told, entry.Data.Tell(names))
		}
	}
	plain, err := json.Marshal(map[string]any{"replay": shown, "told": told})
	if err != nil {
		return packedMatch{}, 0, fmt.Errorf("%s, match %d: %w", r.Game, r.Match, err)
	}
	var compressed bytes.Buffer
	zipper := gzip.NewWriter(&compressed)
	_, _ = zipper.Write(plain) // a buffer takes everything
	_ = zipper.Close()
	return packedMatch{r.Match, template.HTML(base64.StdEncoding.EncodeToString(compressed.Bytes()))}, len(plain), nil
}

// packWithin packs a match for a report, with short logs or else none.
func packWithin(r *replay.Replay, room int) (_ packedMatch, fits bool, _ error) {
	for _, logBytes := range []int{reportLogBytes, 0} {
		match, jsonSize, err := pack(cutLogs(r, logBytes))
		if err != nil || jsonSize > longestJSON {
			return packedMatch{}, false, err
		}
		if match.size() <= room {
			return match, true, nil
		}
	}
	return packedMatch{}, false, nil
}

// cutLogs returns a copy of a match in which each seat's log ends, with a note,
// at the first line that would take it past the limit.
func cutLogs(r *replay.Replay, limit int) *replay.Replay {
	cut := *r
	cut.Events = slices.Clone(r.Events)
	used := make([]int, len(r.Seats))
	for e := range cut.Events {
		moves := slices.Clone(cut.Events[e].Moves)
		for m, move := range moves {
			var kept []string
			for _, line := range move.Logs {
				if used[move.Seat] > limit {
					break
				}
				if used[move.Seat] += len(line) + 1; used[move.Seat] > limit {
					line = logCutNote
				}
				kept = append(kept, line)
			}
			moves[m].Logs = kept
		}
		cut.Events[e].Moves = moves
	}
	return &cut
}
