package generate

import (
	"fmt"
	"regexp"
	"strings"

	"ludus/host/internal/game/manifest"
)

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

// wordComments returns a line for each word that has a comment.
func wordComments(t *typ) (lines []string) {
	for _, word := range t.Words {
		if word.About != "" {
			lines = append(lines, "- "+word.Name+": "+word.About)
		}
	}
	return lines
}

// pairNote says how a script sees a field of cells, and is empty for any other.
func pairNote(f *field) string {
	if leaf(f.Type).Kind == manifest.XY {
		return " It is [x, y]."
	}
	return ""
}

// starterNote is the comment at the top of a starter.
func starterNote(m *manifest.Manifest, messages string) string {
	return "A bot for " + sentences(m.Title) + " Its replies fit the game's messages, but it has no strategy yet. " +
		messages + " describes every field."
}
