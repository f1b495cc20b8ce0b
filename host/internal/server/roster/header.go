package roster

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gosimple/unidecode"

	"ludus/host/internal/text"
)

// Column is what a roster's column says of a person, in the user's words.
type Column string

// The kinds of column.
const (
	Ignored     Column = "ignored"
	fullName    Column = "name"
	firstName   Column = "first name"
	lastName    Column = "last name"
	displayName Column = "display name"
	email       Column = "email"
	id          Column = "id"
	botName     Column = "bot name"
	team        Column = "team" // only if the organiser says so: a column with that title may be a tutor's group
)

// Columns lists them all.
var Columns = []Column{Ignored, fullName, firstName, lastName, displayName, email, id, botName, team}

// titles are what each column may be called, in lower case and without accents,
// spaces or punctuation. Of two titles in one roster, the earlier here is taken.
var titles = map[Column][]string{
	displayName: {"displayname"},
	fullName:    {"fullname", "studentname", "name", "names", "student", "entrant", "participant", "team", "teamname", "nom", "nombre", "nome", "naam"},
	firstName:   {"firstname", "givenname", "forename", "first", "vorname", "prenom", "voornaam"},
	lastName:    {"lastname", "familyname", "surname", "last", "nachname", "familienname", "nomdefamille", "apellidos", "apellido", "cognome", "achternaam"},
	botName:     {"botname", "bot", "handle"},
	email:       {"email", "emailaddress", "mail", "emailadresse", "adresseemail", "courriel", "correo"},
	id:          {"studentid", "studentnumber", "idnumber", "sisuserid", "id", "matrikelnummer", "username", "userid", "login"},
}

// mostTitleLines is how far down the column titles may be.
const mostTitleLines = 30

// findTitles returns the row near the top, and the separator, that give the most known titles, or else the most cells.
func findTitles(source string) (best Sheet, rest string) {
	most := 0
	for line := 1; line <= mostTitleLines && source != ""; line++ {
		var row string
		row, source, _ = strings.Cut(source, "\n")
		// A tab comes first, so that in a lone column "García, José" stays whole.
		for _, separator := range "\t,;" {
			cells, err := newReader(row, separator).Read()
			if err != nil {
				continue
			}
			s := Sheet{line: line, separator: separator, Titles: trimmed(cells)}
			s.Columns = guess(s.Titles)
			score := min(len(s.Titles), MaxColumns+1)
			if s.hasNames() {
				score = 2 * MaxColumns * (len(s.Columns) - len(s.Unused()))
			}
			if score > most {
				best, rest, most = s, source, score
			}
		}
	}
	return best, rest
}

func guess(cells []string) []Column {
	plain, columns := plainTitles(cells), slices.Repeat([]Column{Ignored}, len(cells))
	for kind, known := range titles {
		if i := slices.IndexFunc(known, func(title string) bool { return slices.Contains(plain, title) }); i >= 0 {
			for at, title := range plain {
				if title == known[i] {
					columns[at] = kind
				}
			}
		}
	}
	return columns
}

func plainTitles(cells []string) (plain []string) {
	for _, cell := range cells {
		plain = append(plain, strings.Join(strings.FieldsFunc(strings.ToLower(unidecode.Unidecode(cell)), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}), ""))
	}
	return plain
}

// Use says what the column with a title holds.
func (s *Sheet) Use(title string, kind Column) error {
	at := slices.IndexFunc(s.Titles, func(t string) bool { return strings.EqualFold(t, title) })
	if at < 0 {
		return fmt.Errorf("has no column %s", text.Quote(title))
	} else if !slices.Contains(Columns, kind) {
		return fmt.Errorf("cannot have a column of the kind %s; there are %q", text.Quote(string(kind)), Columns)
	}
	for i, other := range s.Columns {
		if other == kind {
			s.Columns[i] = Ignored
		}
	}
	s.Columns[at], s.Chosen = kind, true
	return nil
}

// Unused returns the titles of the columns that are ignored.
func (s *Sheet) Unused() (unused []string) {
	for i, kind := range s.Columns {
		if kind == Ignored {
			unused = append(unused, s.Titles[i])
		}
	}
	return unused
}

func (s *Sheet) has(kind Column) bool { return slices.Contains(s.Columns, kind) }

func (s *Sheet) hasNames() bool {
	return slices.ContainsFunc([]Column{displayName, fullName, firstName, lastName, botName}, s.has)
}

// ErrColumns is in the errors that saying what the columns hold would mend.
var ErrColumns = errors.New("say what its columns hold")

func (s *Sheet) checkColumns() error {
	if !s.hasNames() {
		return fmt.Errorf(`has no column of names; give it a first row with the title "name", or "first name" and "last name", or %w`, ErrColumns)
	}
	for i, kind := range s.Columns {
		if kind != Ignored && slices.Contains(s.Columns[i+1:], kind) {
			return fmt.Errorf("line %d has two columns called %s; rename the one that is not meant, or %w", s.line, text.Quote(string(kind)), ErrColumns)
		}
	}
	if isHalf := s.has(firstName) != s.has(lastName) && !s.has(fullName) && !s.has(displayName); isHalf && !s.Chosen && len(s.Unused()) > 0 {
		return fmt.Errorf("has only half of each name, and the other half may be under %s; correct that title, or %w", text.Quote(s.Unused()[0]), ErrColumns)
	}
	return nil
}

// person reads a row. Its errors are sentences whose subject is the line.
func (s *Sheet) person(row Row) (Person, error) {
	if len(row.Cells) > len(s.Titles) {
		return Person{}, fmt.Errorf("has %s in a column with no title; a name with %q in it needs quotation marks", text.Quote(row.Cells[len(row.Cells)-1]), string(s.separator))
	}
	cell := func(kind Column) string {
		if at := slices.Index(s.Columns, kind); at >= 0 && at < len(row.Cells) {
			return strings.TrimRight(row.Cells[at], ",;") // which a lone column can end in
		}
		return ""
	}
	p := Person{Line: row.Line, Name: cell(botName), Team: cell(team), FirstName: cell(firstName), LastName: cell(lastName), Email: cell(email), ID: cell(id)}
	full := cell(fullName)
	switch first, last := p.FirstName, p.LastName; {
	case s.has(displayName) && p.Name == "" && !strings.Contains(full, " "):
		p.Name = full // as in the list that an import writes
	case s.has(firstName) && s.has(lastName):
		full = cmp.Or(strings.TrimSpace(first+" "+last), full)
	case first+last != "" && !strings.Contains(" "+strings.ReplaceAll(full, ",", " ")+" ", " "+first+last+" "):
		// Beside one part of a name, "name" is the other: "Vorname;Name", "Nombre;Apellidos".
		p.FirstName, p.LastName = cmp.Or(first, full), cmp.Or(last, full)
		full = strings.TrimSpace(p.FirstName + " " + p.LastName)
	}
	switch p.DisplayName = cmp.Or(cell(displayName), full, p.Name); {
	case p.DisplayName == "":
		return Person{}, errors.New("has no name; fill it in, or delete the row")
	case slices.Contains(titles[fullName], strings.ToLower(p.DisplayName)):
		return Person{}, fmt.Errorf("has the column title %s for a name; delete the rows above the titles", text.Quote(p.DisplayName))
	case p.Email != "" && !strings.Contains(p.Email, "@"):
		return Person{}, fmt.Errorf("has %s for an email address; correct it, or delete the row", text.Quote(p.Email))
	}
	return p, nil
}

// totals are the words of a row that sums up the others, as plainTitles writes them.
var totals = regexp.MustCompile(`^\d*(grand|sub)?(total|totals|totale|totaal|sum|summe|gesamt|insgesamt|anzahl|count|average|mean|pointspossible)?(students|people|participants)?\d*$`)

// isTotal reports whether a row has no words but those: "Total: 30", "30 students".
func isTotal(cells []string) bool {
	words := strings.Join(plainTitles(cells), "")
	return totals.MatchString(words) && strings.ContainsFunc(words, unicode.IsLetter)
}
