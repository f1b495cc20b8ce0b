package generate

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// code is a source file that is being written. A manifest's free text may go in only by way of wrap.
type code struct {
	bytes.Buffer
	indent string // of one level
	depth  int
}

func (c *code) line(format string, args ...any) {
	c.WriteString(strings.Repeat(c.indent, c.depth))
	fmt.Fprintf(c, format, args...)
	c.WriteByte('\n')
}

func (c *code) blank() { c.WriteByte('\n') }

// open writes a line, and indents those that follow.
func (c *code) open(format string, args ...any) {
	c.line(format, args...)
	c.depth++
}

// close undoes open, and writes a line.
func (c *code) close(text string) {
	c.depth--
	c.line("%s", text)
}

// comment writes text, if there is any, in lines that begin with marker.
func (c *code) comment(marker, text string) {
	for _, line := range wrap(text) {
		c.line("%s %s", marker, line)
	}
}

// block writes a /** comment */ of text, if there is any, and of tags, which are trusted.
func (c *code) block(text string, tags ...string) {
	switch lines := append(wrap(text), tags...); len(lines) {
	case 0:
	case 1:
		c.line("/** %s */", lines[0])
	default:
		c.line("/**")
		for _, line := range lines {
			c.line(" * %s", line)
		}
		c.line(" */")
	}
}

const commentWidth = 88

// wrap returns a stranger's text as lines that are harmless in any language's comment or docstring.
func wrap(text string) (lines []string) {
	for word := range strings.FieldsSeq(defuse(text)) {
		for utf8.RuneCountInString(word) > commentWidth {
			head := string([]rune(word)[:commentWidth])
			lines, word = append(lines, head), word[len(head):]
		}
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= commentWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

var (
	hazards = strings.NewReplacer(
		`\`, "/", // joins lines in C, and begins an escape in a docstring
		"??", "? ?", // a trigraph for the same
		`"`, "'", // ends a docstring
		"*/", "* /", // ends a block
		"`", "'", "~~", "~ ~", // open an example, which cargo test would run
		"@", "(at)", // begins a JSDoc tag, or an order to TypeScript
		"+build", "+ build", // gofmt makes a build constraint of it
	)
	markup = regexp.MustCompile(`<([A-Za-z/!])`) // rustdoc and editors render it
)

func defuse(text string) string {
	text = strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) { // line breaks of any kind, and marks that reorder text
			return ' '
		}
		return r
	}, text)
	for before := ""; text != before; { // one replacement may complete another hazard
		before, text = text, hazards.Replace(text)
	}
	return markup.ReplaceAllString(text, "< $1")
}
