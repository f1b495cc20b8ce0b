package manifest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ludus/host/internal/text"
)

// maxExact is the greatest whole number that every language holds exactly.
const maxExact = 1<<53 - 1

// entry is a value in a file, which can say where it stands. Its value and its
// place are nil if the file leaves it out, and the methods that read it then do nothing.
type entry struct {
	source string
	key    string // in full: "rules.stones.default"
	name   string // the last part of that
	value  any
	place  *place
}

// parseTOML uses a library that takes linear time over a stranger's deeply dotted key.
func parseTOML(data []byte) (entry, error) {
	if len(data) > MaxFileSize {
		return entry{}, fmt.Errorf("a manifest is at most %s", text.Size(MaxFileSize))
	}
	source, err := text.Decode(data)
	if err != nil {
		return entry{}, err
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(source), &values); err != nil {
		line := 0
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = bad.Position()
		}
		problem := strings.TrimPrefix(err.Error(), "toml: ")
		switch { // the library names a byte, which says little
		case strings.HasSuffix(problem, "at start of value"):
			problem = `expected a value; text needs straight "quotes", and a space must not be a no-break space`
		case strings.HasSuffix(problem, "U+000D"):
			problem = "lines must end with LF or CRLF, not CR"
		}
		return entry{}, atLine(line, problem)
	}
	return entry{source: source, value: values, place: locate([]byte(source))}, nil
}

func atLine(line int, problem string) error {
	const longest = 500
	problem = text.Printable(text.Shorten(problem, longest))
	if line == 0 {
		return errors.New(problem)
	}
	return fmt.Errorf("line %d: %s", line, problem)
}

// lineNumber returns the line of e's key, or 0 for the file's top table.
func (e entry) lineNumber() int {
	if e.key == "" || e.place == nil {
		return 0
	}
	return lineAt(e.source, e.place.offset)
}

// errorf returns an error whose words follow e's key.
func (e entry) errorf(format string, args ...any) error {
	return atLine(e.lineNumber(), shorten(e.key)+" "+fmt.Sprintf(format, args...))
}

func (e entry) mustBe(what string) error {
	return e.errorf("must be %s, not %s", what, describe(e.value))
}

func describe(value any) string {
	switch value := value.(type) {
	case string:
		return quote(value)
	case float64:
		return strings.Trim(string(appendFloat(nil, value)), `"`)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = describe(item)
		}
		return "[" + shorten(strings.Join(items, ", ")) + "]"
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(value)
}

func shorten(s string) string {
	const longestShown = 60
	return text.Shorten(s, longestShown)
}

func quote(s string) string { return strconv.Quote(shorten(s)) }

func (e entry) child(name string) entry {
	child := entry{source: e.source, key: strings.TrimPrefix(e.key+"."+name, "."), name: name}
	if table, ok := e.value.(map[string]any); ok {
		child.value, child.place = table[name], e.place.keys[name]
	}
	return child
}

// children returns the entries of a table, which may have at most limit.
func (e entry) children(limit int) ([]entry, error) {
	if e.value == nil {
		return nil, nil
	}
	if _, ok := e.value.(map[string]any); !ok {
		return nil, e.mustBe("a table")
	}
	var children []entry
	for _, name := range e.place.names {
		if len(children) == limit {
			return nil, e.child(name).errorf("is one too many: %s may have %d entries", e.key, limit)
		}
		children = append(children, e.child(name))
	}
	return children, nil
}

func (e entry) allowOnly(known ...string) error {
	children, err := e.children(math.MaxInt)
	for _, child := range children {
		switch name := child.name; {
		case slices.Contains(known, name):
		case slices.Contains(topKeys, name):
			return child.errorf("is misplaced: %s belongs at the top of the file, before any [table]", name)
		default:
			return atLine(child.lineNumber(), "unknown key "+quote(child.key)+advise(name, known))
		}
	}
	return err
}

// advise ends a message about an unknown name with the one that is close, or else with all.
func advise(name string, known []string) string {
	if suggestion := text.Suggest(name, known); suggestion != "" {
		return suggestion
	}
	const longest = 200
	return "; the choices are " + text.Shorten(strings.Join(known, ", "), longest)
}

func (e entry) require(names ...string) error {
	for _, name := range names {
		if child := e.child(name); child.value == nil {
			return atLine(e.lineNumber(), child.key+" is missing")
		}
	}
	return nil
}

func whole[T int | int64](e entry, into *T, least, most T) error {
	if e.value == nil {
		return nil
	}
	value, ok := e.value.(int64)
	if !ok || value < int64(least) || value > int64(most) {
		return e.mustBe(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	*into = T(value)
	return nil
}

func (e entry) flag(into *bool) error {
	var ok bool
	if *into, ok = e.value.(bool); !ok && e.value != nil {
		return e.mustBe("true or false")
	}
	return nil
}

// line reads text that is safe to print as it is, or to put in a line of comment.
func (e entry) line(into *string) error {
	value, ok := e.value.(string)
	if !ok && e.value != nil {
		return e.mustBe("text in quotes")
	}
	if *into, ok = oneLine(value); !ok {
		return e.mustBe("text without control characters")
	}
	return nil
}

func oneLine(s string) (string, bool) {
	s = strings.Join(strings.Fields(s), " ")
	return s, text.Printable(s) == s
}

// pair reads two finite numbers, the lesser first.
func (e entry) pair() (least, most float64, ok bool) {
	list, _ := e.value.([]any)
	if len(list) != 2 {
		return 0, 0, false
	}
	least, most = number(list[0]), number(list[1])
	return least, most, -maxExact <= least && least <= most && most <= maxExact
}

// number returns NaN for what is not a number.
func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}

// item is one string in a list.
type item struct {
	list   entry
	offset int
	text   string // as one line
}

func (e entry) lines() ([]item, error) {
	list, ok := e.value.([]any)
	if !ok && e.value != nil {
		return nil, e.mustBe(`a list, such as ["a", "b"]`)
	}
	items := make([]item, len(list))
	for i, value := range list {
		written, ok := value.(string)
		if !ok {
			return nil, e.mustBe("a list of texts in quotes")
		}
		items[i] = item{list: e, offset: e.place.items[i]}
		if items[i].text, ok = oneLine(written); !ok {
			return nil, items[i].errorf("%s has a control character", quote(written))
		}
	}
	return items, nil
}

func (it item) errorf(format string, args ...any) error {
	return atLine(lineAt(it.list.source, it.offset), shorten(it.list.key)+": "+fmt.Sprintf(format, args...))
}
