// Package text reads what people type, and writes what they read: it decodes
// files, makes strangers' text safe to show, suggests corrections and spells numbers.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a text file's contents: UTF-8, or what its byte-order mark says.
func Decode(file []byte) (string, error) {
	decoded, _, err := transform.String(encoding.BOMOverride(transform.Nop), string(file))
	return decoded, err
}

// LineEnds gives every system's line ends as \n.
var LineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Printable spells out, as Go escapes, whatever could steer a terminal or
// reorder a line: control characters, direction marks and invalid UTF-8.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && unicode.IsControl(r):
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// Shorten cuts s to at most limit bytes, between characters, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Quote repeats a stranger's word in a message.
func Quote(word string) string {
	const longest = 100
	return strconv.Quote(Shorten(word, longest))
}

// ExcelMark begins a CSV file for people: without it, Excel misreads José.
const ExcelMark = "\ufeff"

// Cell keeps a spreadsheet from taking text for a formula, by an apostrophe
// before it. Where semicolons divide cells, each piece could start one.
func Cell(s string) string {
	pieces := strings.Split(Printable(s), ";")
	for i, piece := range pieces {
		if strings.IndexAny(strings.TrimLeft(piece, ` "`), "=+-@") == 0 {
			pieces[i] = "'" + piece
		}
	}
	return strings.Join(pieces, ";")
}
