package game

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/blob"
	"ludus/host/internal/text"
)

// Bounds on a game's cases.
const (
	MaxCases    = 1000
	MaxCaseSize = 4 << 20
	// MaxCasesSize is for all of a list together.
	MaxCasesSize = 128 << 20
)

// Case is a puzzle or a map that a match is played on.
type Case struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// CaseFile is a case whose text may still have to be fetched.
type CaseFile struct {
	Name string `json:"case"`
	blob.Blob
}

// ReadCase names a case after its file, less the extension, and gives its text one spelling however it was saved.
func ReadCase(fileName string, file []byte) (CaseFile, error) {
	base := path.Base(fileName)
	decoded, err := text.Decode(file)
	switch {
	case err != nil:
		return CaseFile{}, fmt.Errorf("%s: %w", text.Printable(fileName), err)
	case len(decoded) > MaxCaseSize:
		return CaseFile{}, fmt.Errorf("%s is larger than a case's limit of %s", text.Printable(fileName), text.Size(MaxCaseSize))
	case strings.ContainsAny(decoded, "\x00\ufffd"): // which also finds what is not UTF-8
		return CaseFile{}, fmt.Errorf("%s is not text; save a case as UTF-8", text.Printable(fileName))
	}
	name := norm.NFC.String(text.Printable(strings.TrimSuffix(base, path.Ext(base))))
	return CaseFile{name, blob.Of([]byte(text.LineEnds.Replace(decoded)))}, nil
}

// SortCases puts cases in order of name, and keeps each once. It refuses too many, and two different ones of one name.
func SortCases(cases []CaseFile) ([]CaseFile, error) {
	cases = slices.SortedStableFunc(slices.Values(cases), func(a, b CaseFile) int { return strings.Compare(a.Name, b.Name) })
	if cases = slices.CompactFunc(cases, CaseFile.Is); len(cases) > MaxCases {
		return nil, fmt.Errorf("a game takes at most %s cases, and these are %s", text.Count(MaxCases), text.Count(len(cases)))
	}
	for i, c := range cases {
		if c.Name == "" || c.Name[0] == '.' || c.Name != text.Printable(c.Name) || strings.ContainsAny(c.Name, `/\:*?"<>|`) { // it names a file on every entrant's machine
			return nil, fmt.Errorf(`the case %s needs another name: one without / \ : * ? " < > | and a dot at its start`, text.Quote(c.Name))
		} else if i > 0 && cases[i-1].Name == c.Name {
			return nil, fmt.Errorf("two different cases are named %s; rename one", text.Quote(c.Name))
		}
	}
	return cases, nil
}

// Is reports whether two cases have one name and one text.
func (c CaseFile) Is(other CaseFile) bool { return c.Name == other.Name && c.SHA256 == other.SHA256 }
