package web

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"io"
	"unicode/utf8"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// rosterBody is the form for a roster, with what it held if it failed.
type rosterBody struct {
	Rows, Failure string
}

type linksBody struct {
	Summary     string // empty for one entrant's link
	Site        string
	Invitations []roster.Invitation
	Download    template.URL
}

// Link returns an invitation's address.
func (b linksBody) Link(i roster.Invitation) string { return roster.Link(b.Site, i.Key) }

// Shown returns an invitation as the "person" template shows an entrant.
func (linksBody) Shown(i roster.Invitation) roster.Person {
	if i.DisplayName == i.Name {
		i.DisplayName = ""
	}
	return i.Person
}

func (s *site) rosterPage(x *exchange) error {
	return s.sendPage(x, "roster", "Add a class", rosterBody{})
}

// rosterForm takes a file, or else pasted rows. Sent twice, it finds everyone known, and both answers' links work.
func (s *site) rosterForm(x *exchange) error {
	var rows string
	x.again = func(denied *denial.Error) form {
		return form{"roster", "Add a class", rosterBody{rows, denied.Message}}
	}
	name, file, err := x.readRoster()
	if err != nil {
		return err
	}
	// The file comes back as rows, to be corrected on the spot.
	if decoded, _ := text.Decode(file); utf8.ValidString(decoded) && len(file) <= roster.MaxBytes {
		rows = decoded
	}
	people, err := roster.Read(file)
	if err != nil {
		return denial.New(denial.Invalid, "%s: %v", name, err)
	}
	invitations, err := s.Import(people, service.ImportOptions{})
	if err != nil {
		return err
	}
	return s.sendLinks(x, roster.Summary(invitations), invitations)
}

func (x *exchange) readRoster() (name string, file []byte, err error) {
	for _, field := range []string{"file", "rows"} {
		part, err := x.nextPart(field)
		if err != nil {
			return "", nil, err
		}
		if file, err = io.ReadAll(io.LimitReader(part, roster.MaxBytes+1)); err != nil {
			return "", nil, err
		} else if part.FileName() != "" {
			return shortened(part.FileName()), file, nil
		}
	}
	return "The list", file, nil
}

func (s *site) linkForm(x *exchange) error {
	invitation, err := s.Invite(x.r.PathValue("name"))
	if err != nil {
		return err
	}
	return s.sendLinks(x, "", []roster.Invitation{invitation})
}

// sendLinks puts the spreadsheet into the page, because the server keeps no link to make it from later.
func (s *site) sendLinks(x *exchange, summary string, invitations []roster.Invitation) error {
	sheet := bytes.NewBufferString(text.ExcelMark)
	if err := roster.WriteLinks(sheet, s.address(x), invitations); err != nil {
		return err
	}
	download := template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(sheet.Bytes()))
	return s.sendPage(x, "links", "Sign-in links", linksBody{summary, s.address(x), invitations, download})
}
