package report

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

const (
	// reportLogBytes is how much of a seat's log in one match a report keeps.
	reportLogBytes = 8 << 10
	// longestJSON keeps from a report any match that would stall a reader's
	// browser, however well it compresses.
	longestJSON = 32 << 20
)

// packedMatch is a match as web/replay.js unpacks it.
type packedMatch struct {
	Number int
	Faulty string        // who made faults, for the list of matches
	Base64 template.HTML // no character of base64 needs escaping
}

// size is the bytes that the match adds to a page.
func (m packedMatch) size() int {
	const markup = 100
	return len(m.Base64) + len(template.HTMLEscapeString(m.Faulty)) + 4*strings.Count(m.Faulty, "+") + markup
}

// pack compresses a match, with a built-in game's own words for each event. A referee's are in its events.
func pack(r *replay.Replay) (_ packedMatch, jsonSize int, _ error) {
	shown := *r
	shown.Seats = slices.Clone(r.Seats)
	for i, seat := range r.Seats {
		shown.Seats[i].Bot = text.Printable(seat.Bot)
	}
	names := r.Names()
	for i, name := range names {
		names[i] = isolate(name)
	}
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
	return packedMatch{r.Match, faultyIn(r), template.HTML(base64.StdEncoding.EncodeToString(compressed.Bytes()))}, len(plain), nil
}

// isolate keeps a name that runs from right to left from turning the sentence around it.
func isolate(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return name
	}
	return "\u2068" + name + "\u2069"
}

// faultyIn names the first few bots that made a fault in a match.
func faultyIn(r *replay.Replay) string {
	const mostNames, longestName = 3, 40
	var names []string
	for _, entry := range r.Events {
		for _, move := range entry.Moves {
			if name := r.Seats[move.Seat].Bot; move.Fault != nil && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for i, name := range names {
		names[i] = isolate(text.Shorten(text.Printable(name), longestName))
	}
	if len(names) > mostNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames-1], ", "), len(names)-mostNames+1)
	}
	return strings.Join(names, ", ")
}

// packWithin packs a match for a report, with short logs or else only those of faults.
func packWithin(r *replay.Replay, room int) (_ packedMatch, fits bool, _ error) {
	for _, logBytes := range []int{reportLogBytes, 0} {
		match, jsonSize, err := pack(r.CutLogs(logBytes))
		if err != nil || jsonSize > longestJSON {
			return packedMatch{}, false, err
		}
		if match.size() <= room {
			return match, true, nil
		}
	}
	return packedMatch{}, false, nil
}
