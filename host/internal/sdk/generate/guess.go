package generate

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/game/manifest"
)

// guess is a value that fits its type, and is the likeliest to be legal that a
// manifest shows. What it does not state is false, the first word, the least
// member or the cell (0, 0). docs/manifest.md gives the rules.
type guess struct {
	*manifest.Type
	field  *field
	number float64 // of an Int or a Float, or of those in a sequence
	count  int     // of a sequence's items
	// from is a set or a list in the message, whose first member is better than the guess.
	from *field
}

// guessFields returns a guess for each field of t that is not optional. For a reply, ask is its message.
func guessFields(t, ask *typ) []guess {
	var guesses []guess
	for _, f := range fieldsOf(t) {
		if f.Optional && room(t, f) < 0 {
			continue
		}
		number, stated := rangeStart(f.About, leaf(f.Type))
		g := guess{Type: f.Type, field: f, number: number}
		switch room := room(t, f); {
		case room >= 0:
			g.number = min(max(number, 0), float64(room))
		case f.Counter != nil:
			g.count = int(guesses[slices.IndexFunc(guesses, func(g guess) bool { return g.field == f.Counter })].number)
		case f.Type.Kind == manifest.Array:
			g.count = f.Type.Len
		case ask != nil:
			g.from = source(f, ask, stated)
		}
		guesses = append(guesses, g)
	}
	return guesses
}

// room returns the length of the shortest list that f counts, or -1 if it counts none.
func room(t *typ, f *field) int {
	least := -1
	for _, list := range t.Fields {
		if list.Counter == f && (least < 0 || list.Type.Len < least) {
			least = list.Type.Len
		}
	}
	return least
}

// item returns the guess for each item of a sequence.
func (g guess) item() guess {
	item := guess{Type: g.Item, number: g.number}
	if g.Item.Kind == manifest.Array {
		item.count = g.Item.Len
	}
	return item
}

// isZero reports whether all of the guess's bytes are.
func (g guess) isZero() bool {
	switch g.Kind {
	case manifest.Array, manifest.List:
		return g.count == 0 || g.Kind == manifest.Array && g.item().isZero()
	case manifest.Struct:
		return !slices.ContainsFunc(guessFields(g.Type, nil), func(g guess) bool { return !g.isZero() })
	}
	return g.Kind != manifest.Set && g.number == 0
}

// literal writes the number as every language reads it.
func (g guess) literal() string {
	digits := strconv.FormatFloat(g.number, 'f', -1, 64)
	if g.Kind == manifest.Float && !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits
}

const numeral = `(-?\d+(?:,\d{3})*(?:\.\d+)?)`

var (
	statedRange  = regexp.MustCompile(`(?i)(?:^|[^\w.,-])` + numeral + ` ?(?:to|\.\.=?) ?-?\d|\bfrom ` + numeral)
	statedSource = regexp.MustCompile(`(?i)\bone of (?:the )?(\w+)`)
)

// rangeStart returns the first number of a range in a comment, if t can hold it.
func rangeStart(comment string, t *typ) (number float64, ok bool) {
	found := statedRange.FindStringSubmatch(comment)
	if found == nil || t.Kind != manifest.Int && t.Kind != manifest.Float {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(found[1]+found[2], ",", ""), 64)
	least, most := -float64(math.MaxInt32), float64(math.MaxInt32) // a greater literal needs a suffix in some languages
	if t.Kind == manifest.Int {
		if span := math.Ldexp(1, 8*t.Size); t.Signed {
			least, most = max(least, -span/2), min(most, span/2-1)
		} else {
			least, most = 0, min(most, span-1)
		}
		number = math.Ceil(number)
	}
	if err != nil || number < least || number > most {
		return 0, false
	}
	if number == 0 {
		return 0, true // and not -0
	}
	return number, true
}

// source returns the set or list of a message that a field of its reply is chosen from, if any.
func source(f *field, ask *typ, hasRange bool) *field {
	var sets []*field
	named := statedSource.FindStringSubmatch(f.About)
	for _, offer := range fieldsOf(ask) {
		isSet := offer.Type.Kind == manifest.Set && f.Type.Kind == manifest.Int
		isList := offer.Type.Kind == manifest.List && f.Type.Item == nil && reflect.DeepEqual(offer.Type.Item, f.Type)
		if (isSet || isList) && named != nil && strings.EqualFold(named[1], offer.Name) {
			return offer
		}
		if isSet {
			sets = append(sets, offer)
		}
	}
	if len(sets) == 1 && !hasRange {
		return sets[0]
	}
	return nil
}

// guessedStructs returns the named structs that a starter spells out, given those guesses that it does.
func guessedStructs(m *manifest.Manifest, spelled func(guess) bool) []*typ {
	needed := map[string]bool{}
	var visit func(guesses ...guess)
	visit = func(guesses ...guess) {
		for _, g := range guesses {
			switch {
			case !spelled(g):
			case g.count > 0:
				visit(g.item())
			case g.Kind == manifest.Struct && !needed[g.Name]:
				needed[g.Name] = true
				visit(guessFields(g.Type, nil)...)
			}
		}
	}
	for _, message := range m.Messages {
		visit(guessFields(message.Reply.Type, message.Ask.Type)...)
	}
	return slices.DeleteFunc(slices.Clone(m.Types), func(t *typ) bool { return !needed[t.Name] })
}

func readsMessage(guesses []guess) bool {
	return slices.ContainsFunc(guesses, func(g guess) bool { return g.from != nil })
}
