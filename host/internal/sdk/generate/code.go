package generate

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"ludus/host/internal/game/manifest"
)

// code is a source file that is being written. Only comment and wrap may be given a manifest's free text.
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

var firstWord = regexp.MustCompile(`^[a-z][a-z']+( |, |$)|^a `)

// sentences makes a sentence of each phrase that is not empty, and joins them.
func sentences(phrases ...string) string {
	var all []string
	for _, phrase := range phrases {
		if phrase == "" {
			continue
		}
		if firstWord.MatchString(phrase) { // and not a name, as in "votes[t] is"
			phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
		}
		if !strings.ContainsAny(phrase[len(phrase)-1:], ".?!") {
			phrase += "."
		}
		all = append(all, phrase)
	}
	return strings.Join(all, " ")
}

// about returns a field's comment, and the bounds that its type may not show.
func (n *names) about(f *field) string {
	phrases := []string{f.About}
	switch t := f.Type; {
	case f.Counter != nil:
		phrases = append(phrases, fmt.Sprintf("As many as %s says, up to %d", n.field(f.Counter.Name), t.Len))
	case isSequence(t):
		phrases = append(phrases, "Holds "+shape(t))
	}
	switch t := leaf(f.Type); t.Kind {
	case manifest.Text:
		phrases = append(phrases, fmt.Sprintf("Text of up to %d bytes", t.Len))
	case manifest.Set:
		phrases = append(phrases, fmt.Sprintf("A set of numbers from %d to %d", t.Least, t.Most))
	case manifest.XY:
		phrases = append(phrases, fmt.Sprintf("A cell of a grid %d wide and %d high", t.Width, t.Height))
	}
	if f.Optional {
		phrases = append(phrases, "Optional")
	}
	return sentences(phrases...)
}

// shape describes a sequence's lengths: "up to 7 rows of 9".
func shape(t *typ) string {
	length := fmt.Sprint(t.Len)
	if t.Kind == manifest.List {
		length = "up to " + length
	}
	if isSequence(t.Item) {
		return length + " rows of " + shape(t.Item)
	}
	return length
}

// summary returns the comment of a record's type, which begins with its name.
func (n *names) summary(r record) string {
	switch {
	case r.message == nil:
		return n.record(r) + " is a part of the game's messages."
	case r.isReply:
		return fmt.Sprintf("%s is the reply to the message %s.", n.record(r), r.message.Name)
	}
	return fmt.Sprintf("%s is the message %s. %s", n.record(r), r.message.Name, sentences(r.message.About))
}

// purpose returns the comment of the function that answers a message.
func purpose(message *manifest.Message) string {
	return sentences("Answers the message "+message.Name, message.About)
}
