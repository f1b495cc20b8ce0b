package manifest

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// schema turns the manifest's enums, structs and lists of fields into types.
type schema struct {
	structs  entry
	declared []string         // the names of all enums and structs
	types    map[string]*Type // those that are ready
	ordered  []*Type
	open     []string // the structs that are being read, outermost first
}

func readSchema(top entry) (*schema, error) {
	s := &schema{structs: top.Child("structs"), types: maps.Clone(scalars)}
	enums, err := top.Child("enums").Children(maxTypes)
	if err != nil {
		return nil, err
	}
	structs, err := s.structs.Children(maxTypes)
	if err != nil {
		return nil, err
	}
	taken := names{}
	for _, named := range slices.Concat(enums, structs) {
		if scalars[named.Name] != nil {
			return nil, named.Errorf("has the name of a built-in type")
		}
		if problem := taken.add(named.Name, identifier); problem != "" {
			return nil, named.Errorf("%s", problem)
		}
		s.declared = append(s.declared, named.Name)
	}
	for _, list := range enums {
		if err := s.readEnum(list); err != nil {
			return nil, err
		}
	}
	for _, list := range structs {
		if err := s.readStruct(list); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *schema) add(t *Type) {
	s.types[t.Name] = t
	s.ordered = append(s.ordered, t)
}

func (s *schema) readEnum(list entry) error {
	items, err := readLines(list)
	if err != nil {
		return err
	}
	if len(items) == 0 || len(items) > maxWords {
		return list.Errorf("must have from 1 to %d words, not %d", maxWords, len(items))
	}
	words, taken := make([]Word, len(items)), names{}
	for i, item := range items {
		words[i].Name, words[i].About = cutComment(item)
		if problem := taken.add(words[i].Name, word); problem != "" {
			return list.Item(i).Errorf("%s %s", quote(words[i].Name), problem)
		}
	}
	s.add(newEnum(list.Name, words))
	return nil
}

func cutComment(line string) (code, comment string) {
	code, comment, _ = strings.Cut(line, "#")
	return strings.TrimSpace(code), strings.TrimSpace(comment)
}

func (s *schema) readStruct(list entry) error {
	if s.types[list.Name] != nil {
		return nil // an earlier struct needed it
	}
	s.open = append(s.open, list.Name)
	t, err := s.readFields(list, nil, false)
	if err != nil {
		return err
	}
	if len(t.Fields) == 0 {
		return list.Errorf("has no fields")
	}
	s.open = s.open[:len(s.open)-1]
	t.Name = list.Name
	s.add(t)
	return nil
}

// readFields makes a struct of the given fields and those in a list.
func (s *schema) readFields(list entry, given []Field, isReply bool) (*Type, error) {
	items, err := readLines(list)
	if err != nil {
		return nil, err
	}
	if len(given)+len(items) > maxFields {
		return nil, list.Errorf("has %d fields, and the limit is %d", len(given)+len(items), maxFields)
	}
	fields := slices.Grow(given, len(items)) // counters point into it, so it must not move
	taken := names{}
	for i, item := range items {
		it := list.Item(i)
		field, err := s.readField(it, item, fields)
		if err != nil {
			return nil, err
		}
		switch problem := taken.add(field.Name, identifier); {
		case problem != "":
			return nil, it.Errorf("%s %s", quote(field.Name), problem)
		case len(given) > 0 && strings.EqualFold(withoutSeparators.Replace(field.Name), kindField):
			return nil, it.Errorf("%q is taken: it names the message, in a game that has several", kindField)
		case field.Optional && (!isReply || field.Counter != nil):
			return nil, it.Errorf("%s cannot be optional: ? is for a reply's own fields, without \"counted by\"", field.Name)
		}
		fields = append(fields, field)
	}
	t := newStruct("", fields)
	if err := t.checkLimits(); err != nil {
		return nil, list.Errorf("%v", err)
	}
	return t, nil
}

var (
	// name?: base(arguments)[length]… as storage counted by counter
	declaration = regexp.MustCompile(`^([^:? ]+) ?(\?)? ?: ?(\w+) ?(\([^()]*\))?((?: ?\[[^][]*\])*)(?: as (\w+))?(?: counted by (\w+))?$`)
	dimension   = regexp.MustCompile(`\[ ?(\.\.)? ?([^][]*?) ?\]`)
)

func (s *schema) readField(it entry, written string, earlier []Field) (Field, error) {
	code, about := cutComment(written)
	parts := declaration.FindStringSubmatch(code)
	if parts == nil {
		return Field{}, it.Errorf(`%s is not a field; write one as "name: type", such as "history: u8[..200]"`, quote(code))
	}
	field := Field{Name: parts[1], About: about, Optional: parts[2] != ""}
	base, arguments, dimensions, storage, counter := parts[3], parts[4], parts[5], parts[6], parts[7]
	if inner := s.structs.Child(base); inner.Data != nil && arguments == "" {
		if start := slices.Index(s.open, base); start >= 0 {
			return field, it.Errorf("%s contains itself: %s > %s", base, strings.Join(s.open[start:], " > "), base)
		}
		if err := s.readStruct(inner); err != nil {
			return field, err
		}
	}
	var err error
	field.Type, err = s.baseType(base, strings.ReplaceAll(arguments, " ", ""))
	if err == nil && storage != "" {
		field.Type, err = storedAs(field.Type, storage)
	}
	if err == nil {
		field.Type, err = repeated(field.Type, dimensions, counter != "")
	}
	if err == nil && counter != "" {
		field.Counter, err = findCounter(field.Type, counter, earlier)
	}
	if err != nil {
		return field, it.Errorf("%s %v", shorten(field.Name), err)
	}
	return field, nil
}

var (
	textArguments = regexp.MustCompile(`^\((\d+)\)$`)
	setArguments  = regexp.MustCompile(`^\((\d+)\.\.(\d+)\)$`)
	xyArguments   = regexp.MustCompile(`^\((\d+),(\d+)\)$`)
)

// numbers returns the one or two numbers that a pattern finds, or -1 for each that is missing or too great.
func numbers(pattern *regexp.Regexp, s string) (first, second int) {
	found := [2]int{-1, -1}
	for i, digits := range pattern.FindStringSubmatch(s) {
		if n, err := strconv.Atoi(digits); i > 0 && err == nil && n <= maxSize {
			found[i-1] = n
		}
	}
	return found[0], found[1]
}

func (s *schema) baseType(name, arguments string) (*Type, error) {
	if t := s.types[name]; t != nil && arguments == "" {
		return t, nil
	}
	switch name {
	case "text", "string", "str":
		if length, _ := numbers(textArguments, arguments); length > 0 && name == "text" {
			return newText(length), nil
		}
		return nil, fmt.Errorf("must be written like text(20), for up to 20 bytes; a message has room for %d", maxSize)
	case "set":
		if least, most := numbers(setArguments, arguments); 0 <= least && least <= most && most < 64 {
			return newSet(least, most), nil
		}
		return nil, errors.New("must be written like set(1..9), with members from 0 to 63")
	case "xy":
		if width, height := numbers(xyArguments, arguments); width > 0 && height > 0 {
			return newXY(width, height), nil
		}
		return nil, fmt.Errorf("must be written like xy(7, 6), with a width and a height from 1 to %d", maxSize)
	}
	known := slices.Concat(s.declared, strings.Fields("bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 text(n) set(a..b) xy(w,h)"))
	return nil, fmt.Errorf("has the unknown type %s%s", quote(name+arguments), text.SuggestOrList(name, known))
}

func storedAs(t *Type, name string) (*Type, error) {
	storage := scalars[name]
	if t.Kind == Int || t.Kind > XY || storage == nil || storage.Kind != Int {
		return nil, errors.New(`misuses "as", which stores a bool, an enum, a set or an xy as one of i8 to u64`)
	}
	if t.greatest() > storage.capacity() {
		return nil, fmt.Errorf("does not fit in %s", name)
	}
	stored := *t
	stored.Size, stored.Align, stored.Signed = storage.Size, storage.Align, storage.Signed
	return &stored, nil
}

// repeated applies dimensions as C does: u8[7][9] is 7 rows of 9.
func repeated(t *Type, dimensions string, counted bool) (*Type, error) {
	for i, parts := range slices.Backward(dimension.FindAllStringSubmatch(dimensions, -1)) {
		length, err := strconv.Atoi(parts[2])
		if err != nil || length < 1 || length > maxSize {
			return nil, fmt.Errorf("has the length %s; write [n] for exactly n or [..n] for up to n, from 1 to %d", shorten(parts[0]), maxSize)
		}
		if parts[1] == "" {
			t = newSequence(Array, t, length, false)
		} else {
			t = newSequence(List, t, length, i > 0 || !counted)
		}
		if err := t.checkLimits(); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func findCounter(list *Type, name string, earlier []Field) (*Field, error) {
	i := slices.IndexFunc(earlier, func(f Field) bool { return f.Name == name })
	switch {
	case list.Kind != List:
		return nil, errors.New(`has "counted by", which is for a list such as u8[..9]`)
	case i < 0 || earlier[i].Type.Kind != Int:
		return nil, fmt.Errorf("is counted by %s, which must be an earlier field and a whole number", shorten(name))
	case uint64(list.Len) > earlier[i].Type.capacity():
		return nil, fmt.Errorf("is counted by %s, which cannot reach %d", name, list.Len)
	}
	return &earlier[i], nil
}
