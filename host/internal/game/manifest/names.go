package manifest

import (
	"fmt"
	"regexp"
	"strings"
)

const maxName = 40

// spelling is what a kind of name may look like. No name needs an escape in
// JSON, and each makes an identifier in any language.
type spelling struct {
	pattern *regexp.Regexp
	rule    string
}

var (
	identifier = spelling{regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`), "a letter, then letters, digits and _"}
	word       = spelling{regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`), "a letter or digit, then letters, digits, _ and -"}
)

// names are those taken in one scope. Generated code spells a name in its own
// language's style, so two must differ by more than case and separators.
type names map[string]string

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// add takes a name, or returns the words that follow it in an error.
func (taken names) add(name string, s spelling) (problem string) {
	if len(name) > maxName || !s.pattern.MatchString(name) {
		return fmt.Sprintf("is not a valid name: use %s, up to %d in all", s.rule, maxName)
	}
	folded := strings.ToLower(withoutSeparators.Replace(name))
	switch other, ok := taken[folded]; {
	case !ok:
		taken[folded] = name
		return ""
	case other == name:
		return "is there twice"
	default:
		return fmt.Sprintf("is too like %q: names must differ by more than case, _ and -", other)
	}
}
