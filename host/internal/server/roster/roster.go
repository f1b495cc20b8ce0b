// Package roster reads a class list as spreadsheets save it, and writes the list
// of sign-in links that goes back to the class. Start with Open.
package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"ludus/host/internal/text"
)

// Limits on a roster.
const (
	MaxBytes   = 2 << 20
	MaxPeople  = 5000
	MaxColumns = 1000
)

// Person is one row of a roster. All but DisplayName may be empty.
type Person struct {
	Line                             int
	DisplayName, FirstName, LastName string
	// Name is for their bots, if the roster chooses it. Rows with one Name are a team, and so are those with one Team.
	Name, Team string
	Email, ID  string
}

// Sheet is a roster's cells, with a guess at what they mean. The caller may change that before it asks for People.
type Sheet struct {
	// Text is the file, or a workbook's sheet as text. Open gives the same Sheet for it.
	Text    string
	Titles  []string
	Columns []Column // by title
	Chosen  bool     // the Columns are the organiser's word
	Rows    []Row

	line      int // of the titles
	separator rune
}

// Row is one of those under the titles.
type Row struct {
	Line    int
	Cells   []string
	LeftOut bool // at first, if it is a total
}

// Open reads a roster. Its errors, like those of People, are sentences whose subject is the file, or one of its lines.
func Open(file []byte) (*Sheet, error) {
	source, err := decode(file)
	if err != nil {
		return nil, err
	}
	s, rest := findTitles(source)
	if s.Text = source; len(s.Titles) > MaxColumns {
		return nil, fmt.Errorf("has more than %s columns, which is the limit", text.Count(MaxColumns))
	}
	for rows := newReader(rest, cmp.Or(s.separator, ',')); ; {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return &s, nil
		} else if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d has a quotation mark out of place; save the file again from a spreadsheet", s.line+broken.StartLine)
		}
		if cells = trimmed(cells); len(cells) == 0 || slices.Equal(cells, s.Titles) {
			continue
		}
		line, _ := rows.FieldPos(0)
		// Between tabs a lone quotation mark is allowed, and one that is never closed takes in other rows.
		if slices.ContainsFunc(cells, func(cell string) bool {
			return s.separator == '\t' && strings.Contains(cell, "\n") && (isOpenAtEnd(rows, rest) || strings.ContainsAny(cell, "\t\""))
		}) {
			return nil, fmt.Errorf("line %d has a quotation mark that takes in the lines after it; save the file again from a spreadsheet", s.line+line)
		}
		if s.Rows = append(s.Rows, Row{s.line + line, cells, isTotal(cells)}); len(s.Rows) > MaxPeople {
			return nil, fmt.Errorf("lists more than %s people, which is the limit", text.Count(MaxPeople))
		}
	}
}

// People returns those of the rows that are not left out.
func (s *Sheet) People() (people []Person, _ error) {
	if err := s.checkColumns(); err != nil {
		return nil, err
	}
	for _, row := range s.Rows {
		if row.LeftOut {
			continue
		}
		person, err := s.person(row)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", row.Line, err)
		}
		people = append(people, person)
	}
	if len(people) == 0 {
		return nil, errors.New("lists nobody under its column titles")
	}
	return people, checkDistinct(people)
}

const saveAdvice = `save it as .xlsx or "CSV UTF-8"`

func decode(file []byte) (string, error) {
	if len(file) > MaxBytes {
		return "", fmt.Errorf("is larger than the limit of %s", text.Size(MaxBytes))
	}
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		return fromWorkbook(file)
	}
	source, err := text.Decode(file)
	if err != nil {
		return "", err
	}
	if strings.Contains(source, "\x00") {
		return "", errors.New("is not text, and may be an old or locked workbook; " + saveAdvice)
	}
	source = text.LineEnds.Replace(source)
	for i, line := range strings.Split(source, "\n") {
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d is not UTF-8: %s; %s", i+1, text.Quote(line), saveAdvice)
		}
	}
	return source, nil
}

func newReader(source string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(source))
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = separator, -1, separator != '\t'
	// Cells that were copied from a sheet come with tabs, and with their quotation marks as they stand.
	rows.LazyQuotes = separator == '\t'
	return rows
}

// isOpenAtEnd reports whether the row just read took the rest of the source, with no closing quotation mark.
func isOpenAtEnd(rows *csv.Reader, source string) bool {
	return rows.InputOffset() == int64(len(source)) && !strings.HasSuffix(strings.TrimSpace(source), `"`)
}

// trimmed returns a row without space round its cells, or empty cells at its end.
func trimmed(row []string) []string {
	for i, cell := range row {
		row[i] = strings.Trim(strings.TrimSpace(cell), "\ufeff\u200b")
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// checkDistinct refuses two rows that a later import could not tell apart.
func checkDistinct(people []Person) error {
	type key struct{ what, value string }
	lines := map[key]int{}
	for _, p := range people {
		keys := []key{{"ID", p.ID}, {"email address", p.Email}}
		advice := "correct one, or delete it"
		if p.ID+p.Email == "" {
			keys, advice = []key{{"name", strings.TrimSpace(p.DisplayName + " " + p.Name)}}, `if they are two people, add a column "email" or "id"`
		}
		for _, k := range keys {
			folded := key{k.what, strings.ToLower(k.value)}
			if first := lines[folded]; first != 0 && k.value != "" {
				return fmt.Errorf("lines %d and %d have the same %s, %s; %s", first, p.Line, k.what, text.Quote(k.value), advice)
			}
			lines[folded] = p.Line
		}
	}
	return nil
}
