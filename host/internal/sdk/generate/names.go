package generate

import (
	"regexp"
	"strings"

	"ludus/host/internal/game/manifest"
)

// The manifest has checked that names in one list differ by more than case and
// separators. So they stay distinct in any style, also with a _ at the end.

var humps = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string {
	parts := strings.FieldsFunc(humps.ReplaceAllString(name, "${1}_$2"), func(r rune) bool { return r == '_' || r == '-' })
	return strings.ToLower(strings.Join(parts, "_"))
}

func pascal(name string) string {
	var joined string
	for part := range strings.SplitSeq(snake(name), "_") {
		joined += strings.ToUpper(part[:1]) + part[1:]
	}
	return joined
}

func camel(name string) string { return strings.ToLower(name[:1]) + pascal(name)[1:] }

func startsWithDigit(name string) bool { return name[0] >= '0' && name[0] <= '9' }

// scope holds the names that are taken.
type scope map[string]bool

func reserve(words ...string) scope {
	s := scope{}
	for word := range strings.FieldsSeq(strings.Join(words, " ")) {
		s[word] = true
	}
	return s
}

// avoid returns name, with _ after it if it is taken.
func (s scope) avoid(name string) string {
	for s[name] {
		name += "_"
	}
	return name
}

// take claims the first of the choices that is free, or else a form of the last.
func (s scope) take(choices ...string) string {
	for len(choices) > 1 && s[choices[0]] {
		choices = choices[1:]
	}
	name := s.avoid(choices[0])
	s[name] = true
	return name
}

// sharedTypes are names that the SDKs and the referees' SDKs declare in most languages.
const sharedTypes = "Bot Play Rules Match Referee Set XY"

// names holds how one language spells a manifest's names.
type names struct {
	m      *manifest.Manifest
	module string
	global scope
	types  map[string]string // by the manifest's name

	asks, replies, methods []string // for each message

	field func(name string) string
}

// newNames gives each type a name in global, which holds the language's own.
func newNames(m *manifest.Manifest, global scope, typeName, method, field func(string) string) *names {
	n := &names{m: m, global: global, types: map[string]string{}, field: field}
	for _, t := range m.Types {
		n.types[t.Name] = global.take(typeName(t.Name), typeName(t.Name+"_type"))
	}
	for _, message := range m.Messages {
		n.asks = append(n.asks, global.take(typeName(message.Name), typeName(message.Name+"_message")))
		n.replies = append(n.replies, global.take(typeName(message.Name+"_reply")))
		n.methods = append(n.methods, method(message.Name))
	}
	return n
}

// styled returns a function that spells a name in a style, and avoids those that are taken.
func styled(style func(string) string, taken scope) func(string) string {
	return func(name string) string { return taken.avoid(style(name)) }
}

// moduleName returns name, unless the language or the SDK has a use for it.
func moduleName(name, suffix string, taken scope) string {
	if taken[name] {
		return name + suffix
	}
	return name
}

// scriptModule is the generated module of a script. It lies beside the
// strategy, because a project's ludus folder is not packed. Its name is fixed,
// so that a game called "random" hides nothing.
const scriptModule = "messages"

func (n *names) record(r record) string {
	switch {
	case r.message == nil:
		return n.types[r.Name]
	case r.isReply:
		return n.replies[r.index]
	}
	return n.asks[r.index]
}

func (n *names) isSingle() bool { return len(n.m.Messages) == 1 }
