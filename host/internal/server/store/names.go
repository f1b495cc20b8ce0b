package store

import (
	"regexp"
	"slices"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

// Names are ASCII, so that no other script can imitate one. An entrant's name is also their bots'.
var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$`)

// titles are the names that a stranger could pose under.
var titles = []string{"admin", "administrator", "house", "ludus", "organiser", "organizer"}

var (
	alikeCharacters = strings.NewReplacer("-", "", "_", "", " ", "", ".", "", "0", "o", "1", "l", "i", "l")
	alikePairs      = strings.NewReplacer("rn", "m", "vv", "w")
)

// likeness is the same for names that a reader could take for each other. It
// is stored, so a change here needs a migration.
func likeness(name string) string {
	return alikePairs.Replace(alikeCharacters.Replace(strings.ToLower(name)))
}

// quoted repeats a stranger's word in a message.
func quoted(word string) string { return `"` + text.Printable(text.Shorten(word, 80)) + `"` }

// takenNames holds the names that are in use, by likeness.
type takenNames map[string]string

// namesInUse returns those of the entrants, past and present, and of the listed bots, and some more.
func namesInUse(q querier, more []string) (takenNames, error) {
	names, err := list(q, column[string], `SELECT name FROM former_names UNION ALL SELECT name FROM entrants`)
	if err != nil {
		return nil, err
	}
	listed, err := seasonGames(q)
	for _, d := range listed {
		for _, bot := range d.Bots {
			names = append(names, bot.Name)
		}
	}
	taken := takenNames{}
	for _, name := range slices.Concat(more, names) {
		taken[likeness(name)] = name
	}
	return taken, err
}

// check refuses a malformed name, and one like a name in use.
func (t takenNames) check(name string) error {
	if !namePattern.MatchString(name) {
		return denial.New(denial.Invalid, "%s is not a valid name: use 1 to 32 of the letters a to z and A to Z, digits, - and _, and begin with a letter or digit", quoted(name))
	} else if other := t[likeness(name)]; other != "" {
		return nameTaken(name, other)
	}
	return nil
}

func nameTaken(name, other string) error {
	if other == name {
		return denial.New(denial.NameTaken, "the name %s is taken", quoted(name))
	}
	return denial.New(denial.NameTaken, "the name %s looks too like %s, which is taken", quoted(name), quoted(other))
}
