// Package roster reads a class list as spreadsheets save it, and writes the list
// of sign-in links that goes back to the class. Start with Read.
package roster

import (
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
	MaxBytes  = 2 << 20
	MaxPeople = 5000
)

// Person is one row of a roster. All but DisplayName may be empty.
type Person struct {
	Line        int
	DisplayName string
	Name        string // for their bots, if the roster chooses it
	Email, ID   string
}

// Read returns a roster's people. Its errors are sentences whose subject is the file, or one of its lines.
func Read(file []byte) ([]Person, error) {
	source, err := decode(file)
	if err != nil {
		return nil, err
	}
	head, err := findHeader(source)
	if err != nil {
		return nil, err
	}
	var people []Person
	for rows := newReader(head.rest, head.separator); ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d has a quotation mark out of place; save the file again from a spreadsheet", head.line+broken.StartLine)
		}
		if row = trimmed(row); len(row) == 0 || slices.Equal(row, head.titles) {
			continue
		}
		line, _ := rows.FieldPos(0)
		person, err := head.person(row, head.line+line, isOpenAtEnd(rows, head.rest))
		if err != nil {
			return nil, fmt.Errorf("line %d %w", head.line+line, err)
		}
		if people = append(people, person); len(people) > MaxPeople {
			return nil, fmt.Errorf("lists more than %s people, which is the limit", text.Count(MaxPeople))
		}
	}
	if len(people) == 0 {
		return nil, errors.New("lists nobody under its column titles")
	}
	return people, checkDistinct(people)
}

const saveAdvice = `save it as "CSV UTF-8"`

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

func decode(file []byte) (string, error) {
	if len(file) > MaxBytes {
		return "", fmt.Errorf("is larger than the limit of %s", text.Size(MaxBytes))
	}
	source, err := text.Decode(file)
	if err != nil {
		return "", err
	}
	if strings.Contains(source, "\x00") {
		return "", errors.New("is not text, and may be a workbook; " + saveAdvice)
	}
	source = lineEnds.Replace(source)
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
		keys := []key{{"bot name", p.Name}, {"ID", p.ID}, {"email address", p.Email}}
		advice := "correct one, or delete it"
		if p.Name+p.ID+p.Email == "" {
			keys, advice = []key{{"name", p.DisplayName}}, `if they are two people, add a column "email" or "id"`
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
