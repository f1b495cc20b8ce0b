package store

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gosimple/unidecode"
	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/server/denial"
)

// MaxDisplayName is the longest display name, in characters.
const MaxDisplayName = 80

// Label is what people call an entrant. It always has the name too, which
// nobody can imitate, since in a display name one letter can pose as another.
func (e Entrant) Label() string {
	if e.DisplayName == "" {
		return e.Name
	}
	return e.DisplayName + " (" + e.Name + ")"
}

// cleanDisplayName gives a display name one spelling, on one line, with nothing that could reorder or steer the text round it.
func cleanDisplayName(display string) (string, error) {
	clean := strings.Map(func(r rune) rune {
		const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need them
		if unicode.In(r, unicode.Cc, unicode.Cf) && !unicode.IsSpace(r) && r != nonJoiner && r != joiner {
			return -1
		}
		return r
	}, display)
	clean = norm.NFC.String(strings.Join(strings.Fields(clean), " "))
	switch {
	case !utf8.ValidString(display):
		return "", denial.New(denial.Invalid, "the name %s is not UTF-8", quoted(display))
	case !strings.ContainsFunc(clean, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) }):
		return "", denial.New(denial.Invalid, "the name %s has no letter or digit", quoted(display))
	case utf8.RuneCountInString(clean) > MaxDisplayName:
		return "", denial.New(denial.Invalid, "the name %s is longer than %d characters", quoted(clean), MaxDisplayName)
	}
	return clean, nil
}

// unlessSame is a display name as it is stored: one that only repeats the name says nothing.
func unlessSame(display, name string) string {
	if display == name {
		return ""
	}
	return display
}

var plainWords = regexp.MustCompile(`[A-Za-z0-9]+`)

// romanised returns a display name's words in ASCII.
func romanised(display string) []string {
	return plainWords.FindAllString(strings.ReplaceAll(unidecode.Unidecode(norm.NFKC.String(display)), "'", ""), -1)
}

// free returns a name for a display name's bots: "Jose-Diaz", or if that is like another, "Jose-Diaz-2".
func (t takenNames) free(display string) string {
	const longestStem = 26 // which leaves room for a number
	stem := display
	if !namePattern.MatchString(stem) {
		stem = cmp.Or(strings.Join(romanised(display), "-"), "entrant")
	}
	name := stem
	stem = strings.TrimRight(stem[:min(len(stem), longestStem)], "-")
	if !namePattern.MatchString(name) {
		name = stem
	}
	for number := 2; t[likeness(name)] != ""; number++ {
		name = fmt.Sprint(stem, "-", number)
	}
	return name
}

var alikeDigits = strings.NewReplacer("0", "o", "1", "l")

// readings returns what a display name can be read as. A capital I may be an l, but a small i is not: Lia is not Ila.
func readings(display string) (all [2]string) {
	plain := cmp.Or(strings.Join(romanised(display), ""), display)
	for i, reading := range []string{plain, strings.ReplaceAll(plain, "I", "l")} {
		all[i] = alikeDigits.Replace(strings.ToLower(reading))
	}
	return all
}

// checkPosing refuses a stranger's display name that reads as someone else's name or display name.
func checkPosing(q querier, display string, taken takenNames) error {
	if display == "" {
		return nil
	}
	others, err := list(q, column[string], `SELECT display_name FROM entrants WHERE display_name != ''`)
	for _, name := range taken {
		others = append(others, name)
	}
	slices.Sort(others)
	own := readings(display)
	for _, other := range others {
		if theirs := readings(other); slices.Contains(own[:], theirs[0]) || slices.Contains(own[:], theirs[1]) {
			return nameTaken(display, other)
		}
	}
	return err
}

// DisplayNames returns the display names of the entrants who have one, by name.
func (s *Store) DisplayNames() (map[string]string, error) {
	return byKey[string, string](s.db, `SELECT name, display_name FROM entrants WHERE display_name != ''`)
}
