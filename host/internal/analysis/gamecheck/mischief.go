package gamecheck

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// mischief returns what a seat answers in place of its bot's reply.
type mischief func(stream *dice.Stream, form *manifest.Layout, reply []byte) (spoilt []byte, ok bool)

// meddler is a game's referee with something between it and the seats.
type meddler struct {
	game.Referee
	manifest *manifest.Manifest
	mischief mischief // nil leaves the bots alone
	oneIn    int      // of the replies is spoilt

	lastMischief string // ends a sentence about the match
	used         game.Used
}

func (d *meddler) Close() {
	if sandboxed, ok := d.Referee.(interface{ Close() }); ok {
		sandboxed.Close()
	}
}

func (d *meddler) Play(m *game.Match) {
	meddled, stream := *m, m.Dice.Stream("audit", 1)
	meddled.Seats, d.lastMischief = nil, ""
	for index, seat := range m.Seats {
		meddled.Seats = append(meddled.Seats, &meddledSeat{Seat: seat, meddler: d, index: index, stream: stream})
	}
	d.Referee.Play(&meddled)
	m.Err, d.used = meddled.Err, meddled.Used
}

type meddledSeat struct {
	game.Seat
	*meddler
	index  int
	stream *dice.Stream
}

func (s *meddledSeat) Ask(message []byte) ([]byte, bool) {
	reply, ok := s.Seat.Ask(message)
	if s.mischief == nil || s.stream.IntN(s.oneIn) > 0 {
		return reply, ok
	}
	kind, _ := s.manifest.MessageOf(message) // the referee's message has been checked
	reply, ok = s.mischief(s.stream, &kind.Reply, reply)
	told := "nothing"
	if line, err := kind.Reply.AppendJSON(nil, reply); ok && err == nil {
		told = text.Shorten(text.Printable(string(line)), 200)
	}
	s.lastMischief = fmt.Sprintf(", where the last spoilt reply was seat %d's to %s: %s", s.index, kind.Name, told)
	return reply, ok
}

func absent(*dice.Stream, *manifest.Layout, []byte) ([]byte, bool) { return nil, false }

// garbage is noise of the reply's length or another, all ones (which is NaN, or -1), or the reply with one bad byte.
func garbage(stream *dice.Stream, form *manifest.Layout, reply []byte) ([]byte, bool) {
	spoilt, way := slices.Clone(reply), stream.IntN(4)
	if way == 0 {
		spoilt = make([]byte, stream.IntN(form.Size+1))
	}
	one := stream.IntN(max(1, len(spoilt)))
	for i := range spoilt {
		if way == 1 {
			spoilt[i] = 0xff
		} else if way != 2 || i == one {
			spoilt[i] = byte(stream.Uint64())
		}
	}
	return spoilt, true
}

// random is a reply that fits the manifest, with many small numbers, since those are often legal.
func random(stream *dice.Stream, form *manifest.Layout, reply []byte) ([]byte, bool) {
	if spoilt, err := form.AppendBinary(nil, inventor{stream, anyStyle}.value(nil, form.Type, nil)); err == nil {
		return spoilt, true
	}
	return reply, true
}

// inventor writes the JSON of values that fit a manifest: random ones, or the extremes of one style of odd reply.
type inventor struct {
	stream *dice.Stream
	style  int
}

const anyStyle = -1

// choose returns one of so many choices. A style keeps to the first few, which are the extremes.
func (v inventor) choose(extremes, all int) int {
	if v.style == anyStyle {
		return v.stream.IntN(all)
	}
	return v.style % extremes
}

// value appends one value. A count, unless nil, is the length that a list must have.
func (v inventor) value(line []byte, t *manifest.Type, count *int) []byte {
	stream := v.stream
	pick := func(extremes []string, others ...string) []byte {
		return append(line, slices.Concat(extremes, others)[v.choose(len(extremes), len(extremes)+len(others))]...)
	}
	switch t.Kind {
	case manifest.Bool:
		return pick([]string{"true", "false"})
	case manifest.Int:
		extremes := []string{"0", fmt.Sprint(uint64(math.MaxUint64) >> (64 - 8*t.Size))}
		if least := int64(math.MinInt64) >> (64 - 8*t.Size); t.Signed {
			extremes = []string{"-1", fmt.Sprint(least), fmt.Sprint(-(least + 1))}
		}
		small := strconv.Itoa(stream.IntN(12))
		return pick(extremes, small, small, small, "1")
	case manifest.Float:
		return pick(oddFloats, "0", "-1", fmt.Sprint(stream.Float64()), fmt.Sprint(stream.IntN(12)))
	case manifest.Enum:
		return strconv.AppendQuote(line, t.Words[stream.IntN(len(t.Words))].Name)
	case manifest.Set:
		var all []int
		for member := t.Least; member <= t.Most; member++ {
			all = append(all, member)
		}
		return pick([]string{strings.ReplaceAll(fmt.Sprint(all), " ", ","), "[]"}, fmt.Sprintf("[%d]", all[stream.IntN(len(all))]))
	case manifest.XY:
		anywhere := fmt.Sprintf("[%d,%d]", stream.IntN(t.Width), stream.IntN(t.Height))
		return pick([]string{"[0,0]", fmt.Sprintf("[%d,%d]", t.Width-1, t.Height-1)}, anywhere, anywhere, anywhere, anywhere)
	case manifest.Text:
		return pick([]string{longestText(oddTexts[v.choose(len(oddTexts), len(oddTexts))], t.Len)}, `""`, `"\u0000"`)
	case manifest.Struct:
		return v.fields(line, t)
	}
	length := t.Len
	if count != nil {
		length = *count
	} else if t.Kind == manifest.List {
		length = []int{t.Len, 0, 1, stream.IntN(t.Len + 1)}[v.choose(1, 4)]
	}
	line = append(line, '[')
	for range length {
		line = append(v.value(line, t.Item, nil), ',')
	}
	return append(bytes.TrimSuffix(line, []byte{','}), ']')
}

func (v inventor) fields(line []byte, t *manifest.Type) []byte {
	counts := map[string]*int{} // by the field that holds one
	for _, field := range t.Fields {
		if field.Counter != nil {
			counts[field.Counter.Name] = new([]int{field.Type.Len, 0, 1}[v.choose(1, 3)])
		}
	}
	line = append(line, '{')
	for _, field := range t.Fields {
		line = fmt.Appendf(line, "%q:", field.Name)
		switch {
		case counts[field.Name] != nil:
			line = strconv.AppendInt(line, int64(*counts[field.Name]), 10)
		case field.Counter != nil:
			line = v.value(line, field.Type, counts[field.Counter.Name])
		default:
			line = v.value(line, field.Type, nil)
		}
		line = append(line, ',')
	}
	return append(bytes.TrimSuffix(line, []byte{','}), '}')
}
