package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// What a referee may do in one match. docs/referees.md lists them.
const (
	asksPerSeat   = 100_000
	mostStreams   = 64
	longestName   = 40
	longestReason = 200
	keptLines     = 20
)

// bounds are those that differ between formats.
type bounds struct {
	asks                             int64
	events, largestEvent, eventBytes int
	// strict makes a failure of an event past a limit.
	strict bool
}

var format1Bounds = bounds{asks: 100_000, events: 100_000, largestEvent: 16 << 10, eventBytes: 16 << 20, strict: true}

func boundsOf(m *manifest.Manifest, seats int) bounds {
	return bounds{asks: cmp.Or(m.Referee.AsksPerSeat, asksPerSeat) * int64(seats), events: 1_000_000, largestEvent: 4 << 20, eventBytes: 64 << 20}
}

// ownStream is what ludus.random draws from. With the host's other streams, it is closed to Dice.
const ownStream = "referee"

var closedStreams = []string{"seat", "schedule", "lineup", "audit", ownStream}

// host is the sandbox.Host of a referee. It counts the same whether or not the match is
// recorded, so a referee cannot tell. Its errors are sentences whose subject is the referee.
type host struct {
	manifest *manifest.Manifest
	match    *game.Match
	logLine  sandbox.Log
	most     bounds
	// endStep, unless nil, is called at each ask.
	endStep func()

	events, eventBytes int
	replied            []bool // by seat: its last reply may still be called illegal
	streams            []namedStream
	open               int // of the streams, in this match
	log                []string
}

type namedStream struct {
	name string
	dice.Stream
}

func (h *host) begin(m *game.Match) {
	h.match, m.Used, h.events, h.eventBytes, h.open, h.log = m, game.Used{}, 0, 0, 0, h.log[:0]
	clear(h.replied)
}

func (h *host) addLine(line string) {
	h.log = append(h.log[max(0, len(h.log)-keptLines+1):], line)
	if h.match.Recorder != nil {
		h.match.Recorder.Record(newEvent("log", line, nil))
	}
}

func (h *host) checkSeat(seat int) error {
	if seat < 0 || seat >= len(h.replied) {
		return fmt.Errorf("named seat %d, and the match has seats 0 to %d", seat, len(h.replied)-1)
	}
	return nil
}

// noFields stands for a reply of no bytes, which is not the same as none.
var noFields = []byte{}

func (h *host) Ask(seat int, message []byte) ([]byte, error) {
	kind, err := h.manifest.MessageOf(message)
	if err == nil {
		err = kind.Ask.Check(message)
	}
	if err != nil {
		return nil, misfit(err)
	} else if err := h.checkSeat(seat); err != nil {
		return nil, err
	} else if h.match.Used.Asks++; h.match.Used.Asks > h.most.asks {
		return nil, fmt.Errorf("asked more than %s times in one match; if that is no endless loop, raise asks_per_seat under [referee] in the manifest", text.Count(h.most.asks))
	} else if h.endStep != nil {
		h.endStep()
	}
	reply, ok := h.match.Seats[seat].Ask(message)
	if ok {
		if err := kind.Reply.Check(reply); err != nil {
			h.match.Seats[seat].Illegal(err.Error())
			ok = false
		}
	}
	if h.replied[seat] = ok; !ok {
		return nil, nil
	} else if len(reply) == 0 {
		return noFields, nil
	}
	return reply, nil
}

func (h *host) Illegal(seat int, reason []byte) error {
	err := h.checkSeat(seat)
	if err == nil && h.replied[seat] {
		h.replied[seat] = false
		h.match.Seats[seat].Illegal(text.Printable(text.Shorten(string(reason[:min(len(reason), longestReason+1)]), longestReason)))
	}
	return err
}

// Record leaves a note in place of an event that passes a limit. A bot's reply can cause that, and must not end the match by it.
func (h *host) Record(data []byte) error {
	wasFull := h.events > h.most.events || h.eventBytes > h.most.eventBytes
	if h.events++; len(data) <= h.most.largestEvent {
		h.eventBytes += len(data)
	}
	var excess string
	switch {
	case wasFull:
		return nil
	case h.events > h.most.events:
		excess = fmt.Sprintf("recorded more than %s events in one match", text.Count(h.most.events))
	case len(data) > h.most.largestEvent:
		excess = fmt.Sprintf("recorded an event of %s bytes, and the limit is %s", text.Count(len(data)), text.Size(int64(h.most.largestEvent)))
	case h.eventBytes > h.most.eventBytes:
		excess = fmt.Sprintf("recorded more than %s of events in one match", text.Size(int64(h.most.eventBytes)))
	}
	switch {
	case excess != "" && h.most.strict:
		return errors.New(excess)
	case h.match.Recorder == nil:
	case excess != "":
		h.match.Recorder.Record(newEvent(Dropped, "Left out of the replay: the referee "+excess+".", nil))
	default:
		h.match.Recorder.Record(parseEvent(data))
	}
	return nil
}

func (h *host) Case() (name, contents string, ok bool) {
	if played := h.match.Case; played != nil {
		return played.Name, played.Text, true
	}
	return "", "", false
}

func (h *host) Dice(name []byte, below uint64) (uint64, error) {
	i := slices.IndexFunc(h.streams[:h.open], func(s namedStream) bool { return s.name == string(name) })
	if i < 0 {
		if err := h.openStream(name); err != nil {
			return 0, err
		}
		i = h.open - 1
	}
	switch {
	case below == 0:
		return h.streams[i].Uint64(), nil
	case below > math.MaxInt64:
		return 0, errors.New("asked the dice for a number below a negative one")
	}
	return uint64(h.streams[i].IntN(int(below))), nil
}

// openStream reuses the last match's, which usually has the same name, so that a match allocates nothing.
func (h *host) openStream(name []byte) error {
	switch {
	case len(name) > longestName:
		return fmt.Errorf("gave a stream of dice a name of more than %d bytes", longestName)
	case h.open == mostStreams:
		return fmt.Errorf("used more than %d streams of dice in one match", mostStreams)
	case slices.Contains(closedStreams, string(name)):
		return fmt.Errorf("drew from the stream %q, which is Ludus's own; choose another name", name)
	case h.open == len(h.streams):
		h.streams = append(h.streams, namedStream{})
	}
	stream := &h.streams[h.open]
	if stream.name != string(name) {
		stream.name = string(name)
	}
	stream.Reset(h.match.Dice, stream.name, 0)
	h.open++
	return nil
}
