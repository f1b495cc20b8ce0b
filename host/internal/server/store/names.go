package store

import (
	"regexp"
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

// checkName refuses a malformed name, and one like that of an entrant, a listed bot or any of also.
func checkName(q querier, name string, also []string) error {
	if !namePattern.MatchString(name) {
		return denial.New(denial.Invalid, "%s is not a valid name: use 1 to 32 of the letters a to z and A to Z, digits, - and _, and begin with a letter or digit", quoted(name))
	}
	taken, err := list(q, column[string], `SELECT name FROM entrants WHERE likeness = ?`, likeness(name))
	if err != nil {
		return err
	}
	taken = append(taken, also...)
	listed, err := listedGames(q)
	if err != nil {
		return err
	}
	for _, d := range listed {
		for _, bot := range d.Bots {
			taken = append(taken, bot.Name)
		}
	}
	for _, other := range taken {
		if other == name {
			return denial.New(denial.NameTaken, "the name %q is taken", name)
		} else if likeness(other) == likeness(name) {
			return denial.New(denial.NameTaken, "the name %q looks too like %q, which is taken", name, other)
		}
	}
	return nil
}
