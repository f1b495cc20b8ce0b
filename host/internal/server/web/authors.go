package web

import (
	"regexp"
	"strings"

	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// AuthorSettings are the organiser's choices of what the site offers to authors.
type AuthorSettings struct {
	Contact Contact
	// Downloads is a folder of release archives. It may be empty.
	Downloads string
	Tries     service.TryLimits
	// EditorDirs are where CodeMirror may be installed.
	EditorDirs []string
}

// Contact is a line that says how to reach the organiser.
type Contact string

// ContactPart is some words of a Contact, with their address if they are a link.
type ContactPart struct{ Words, Link string }

var contactLink = regexp.MustCompile(`https?://[^\s<>"]*[^\s<>".,;:!?)]|[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`)

// Parts splits the line at its web and mail addresses.
func (c Contact) Parts() (parts []ContactPart) {
	line, done := text.Printable(string(c)), 0
	for _, at := range contactLink.FindAllStringIndex(line, -1) {
		link := ContactPart{Words: line[at[0]:at[1]], Link: line[at[0]:at[1]]}
		if !strings.Contains(link.Link, "://") {
			link.Link = "mailto:" + link.Link
		}
		parts, done = append(parts, ContactPart{Words: line[done:at[0]]}, link), at[1]
	}
	return append(parts, ContactPart{Words: line[done:]})
}
