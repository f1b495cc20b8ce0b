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
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

const (
	// reportLogBytes is how much a report keeps of a seat's log from a match's start, and from before a fault.
	reportLogBytes = 8 << 10
	// longestJSON keeps from a report any match that would stall a reader's
	// browser, however well it compresses.
	longestJSON = 80 << 20
)

// packedMatch is a match as web/replay.js unpacks it.
type packedMatch struct {
	Number int
	Base64 template.HTML // no character of base64 needs escaping

	// For the list of matches:
	Label  string // who played and who won
	Faulty string // who made faults
	Title  string // its place in a play-off
	Places string // its bots' in the standings, with spaces between
}

// size is at least the bytes that the match adds to a page.
func (m packedMatch) size() int {
	const markup, longestEscape = 150, len("&#43;")
	return len(m.Base64) + longestEscape*len(m.Label+m.Faulty+m.Title) + len(m.Places) + markup
}

// pack compresses a match, with a built-in game's own words for each event. A referee's are in its events.
// Seats go by what their bots are called, and "entries" has the bots' own names.
func pack(r *replay.Replay, links Links) (_ packedMatch, jsonSize int, _ error) {
	shown := *r
	shown.Seats = slices.Clone(r.Seats)
	var bots, entries []string
	var scores []float64
	for i, seat := range r.Seats {
		shown.Seats[i].Bot = links.name(seat.Bot)
		bots, entries, scores = append(bots, seat.Bot), append(entries, text.Printable(seat.Bot)), append(scores, seat.Score)
	}
	names := shown.Names()
	for i, name := range names {
		names[i] = render.Isolate(name)
	}
	var told [][]string
	if r.GameSHA256 == "" {
		for _, entry := range r.Events {
			told = append(told, entry.Data.Tell(names))
		}
	}
	plain, err := json.Marshal(map[string]any{"replay": shown, "told": told, "entries": entries})
	if err != nil {
		return packedMatch{}, 0, fmt.Errorf("%s, match %d: %w", r.Game, r.Match, err)
	}
	label := render.MatchLabel(bots, scores, links.DisplayName)
	if r.Failure != nil && r.Ruling == nil {
		label = render.MatchLabel(bots, nil, links.DisplayName) + ": the referee failed"
	}
	if r.Case != "" {
		label += ", on " + render.Isolate(text.Shorten(r.Case, 60))
	}
	return packedMatch{Number: r.Match, Base64: compress(plain, gzip.DefaultCompression), Label: label, Faulty: faultyIn(&shown)}, len(plain), nil
}

// quickly is the level of compression for tables of figures, on which higher levels are slow and gain little.
const quickly = 2

// compress returns bytes gzipped, in base64.
func compress(plain []byte, level int) template.HTML {
	var compressed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&compressed, level) // the level is valid
	_, _ = zipper.Write(plain)                           // a buffer takes everything
	_ = zipper.Close()
	return template.HTML(base64.StdEncoding.EncodeToString(compressed.Bytes()))
}

// faultyIn names the first few bots that made a fault in a match.
func faultyIn(r *replay.Replay) string {
	const mostNames, longestName = 3, 40
	var names []string
	for _, move := range r.Moves() {
		if name := r.Seats[move.Seat].Bot; move.Fault != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = render.Isolate(text.Shorten(name, longestName))
	}
	return render.List(names, mostNames)
}

// packWithin packs a match for a report, with short logs or else only those of faults.
func packWithin(r *replay.Replay, links Links, room int) (_ packedMatch, fits bool, _ error) {
	for _, logBytes := range []int{reportLogBytes, 0} {
		match, jsonSize, err := pack(r.CutLogs(logBytes), links)
		if err != nil || jsonSize > longestJSON {
			return packedMatch{}, false, err
		}
		if match.size() <= room {
			return match, true, nil
		}
	}
	return packedMatch{}, false, nil
}
