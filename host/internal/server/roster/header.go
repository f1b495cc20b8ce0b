package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gosimple/unidecode"

	"ludus/host/internal/text"
)

// column is something that a roster can say of a person.
type column int

const (
	displayName column = iota
	fullName
	firstName
	lastName
	botName
	email
	id
	columnKinds
)

// titles are what each column may be called, in lower case and without accents,
// spaces or punctuation. Of two titles in one roster, the earlier here is taken.
var titles = [columnKinds][]string{
	displayName: {"displayname"},
	fullName:    {"fullname", "studentname", "name", "names", "student", "entrant", "participant", "team", "teamname", "nom", "nombre", "nome", "naam"},
	firstName:   {"firstname", "givenname", "forename", "first", "vorname", "prenom", "voornaam"},
	lastName:    {"lastname", "familyname", "surname", "last", "nachname", "nomdefamille", "apellidos", "apellido", "cognome", "achternaam"},
	botName:     {"botname", "bot", "handle"},
	email:       {"email", "emailaddress", "mail", "emailadresse", "courriel", "correo"},
	id:          {"studentid", "studentnumber", "idnumber", "sisuserid", "id", "matrikelnummer", "username", "userid", "login"},
}

// mostTitleLines is how far down the column titles may be.
const mostTitleLines = 30

// header is the row of column titles.
type header struct {
	line      int
	separator rune
	titles    []string
	at        map[column]int
	rest      string // the lines after it
}

// findHeader returns the row near the top, and the separator, that give the most known titles.
func findHeader(source string) (best header, _ error) {
	for line := 1; line <= mostTitleLines && source != ""; line++ {
		var row string
		row, source, _ = strings.Cut(source, "\n")
		// A tab comes first, so that in a lone column "García, José" stays whole.
		for _, separator := range "\t,;" {
			cells, err := newReader(row, separator).Read()
			if err != nil {
				continue
			}
			h := header{line: line, separator: separator, titles: trimmed(cells), rest: source}
			if h.at = locate(h.titles); h.hasNames() && len(h.at) > len(best.at) {
				best = h
			}
		}
	}
	if best.line == 0 {
		return best, errors.New(`has no column of names; give it a first row with the title "name", or "first name" and "last name"`)
	}
	return best, best.checkTitles()
}

func locate(cells []string) map[column]int {
	plain := plainTitles(cells)
	at := map[column]int{}
	for kind, known := range titles {
		for _, title := range slices.Backward(known) {
			if i := slices.Index(plain, title); i >= 0 {
				at[column(kind)] = i
			}
		}
	}
	return at
}

func plainTitles(cells []string) (plain []string) {
	for _, cell := range cells {
		plain = append(plain, strings.Join(strings.FieldsFunc(strings.ToLower(unidecode.Unidecode(cell)), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}), ""))
	}
	return plain
}

func (h header) has(kind column) bool {
	_, found := h.at[kind]
	return found
}

func (h header) hasNames() bool {
	return slices.ContainsFunc([]column{displayName, fullName, firstName, lastName, botName}, h.has)
}

func (h header) checkTitles() error {
	plain := plainTitles(h.titles)
	for kind := range columnKinds {
		if i := h.at[kind]; h.has(kind) && slices.Contains(plain[i+1:], plain[i]) {
			return fmt.Errorf("line %d has two columns called %s; rename the one that is not meant", h.line, text.Quote(h.titles[i]))
		}
	}
	return nil
}

// person reads a row. Its errors are sentences whose subject is the line.
func (h header) person(row []string, line int, openAtEnd bool) (Person, error) {
	if len(row) > len(h.titles) {
		return Person{}, fmt.Errorf("has %s in a column with no title; a name with %q in it needs quotation marks", text.Quote(row[len(row)-1]), string(h.separator))
	}
	cell := func(kind column) string {
		if !h.has(kind) || h.at[kind] >= len(row) {
			return ""
		}
		return strings.TrimRight(row[h.at[kind]], ",;") // which a lone column can end in
	}
	// Between tabs a lone quotation mark is allowed, and one that is never closed takes in other rows.
	if slices.ContainsFunc(row, func(cell string) bool {
		return h.separator == '\t' && strings.Contains(cell, "\n") && (openAtEnd || strings.ContainsAny(cell, "\t\""))
	}) {
		return Person{}, errors.New("has a quotation mark that takes in the lines after it; save the file again from a spreadsheet")
	}
	p := Person{Line: line, Name: cell(botName), Email: cell(email), ID: cell(id)}
	full := cell(fullName)
	switch first, last := cell(firstName), cell(lastName); {
	case h.has(displayName) && p.Name == "" && !strings.Contains(full, " "):
		p.Name = full // as in the list that an import writes
	case h.has(firstName) && h.has(lastName):
		full = cmp.Or(strings.TrimSpace(first+" "+last), full)
	case !strings.Contains(" "+strings.ReplaceAll(full, ",", " ")+" ", " "+first+last+" "):
		// Beside one part of a name, "name" is the other: "Vorname;Name", "Nombre;Apellidos".
		full = strings.Join(strings.Fields(first+" "+full+" "+last), " ")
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
