package web

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// rosterBody is the form for a roster, and once one has been read, what importing it would do.
type rosterBody struct {
	Text, Failure string
	Sheet         *roster.Sheet
	Kinds         []roster.Column
	Rows          []previewRow
	Summary       string
	// These come back with the form. Choices hold only for the same Titles and Lines, and an import only for the same Outcome.
	Titles, Lines, Outcome string
}

type previewRow struct {
	roster.Row
	Invitation roster.Invitation // zero if the row is left out, or the import would fail
	Choice     string            // for a name that is like another
}

type linksBody struct {
	Summary     string // empty for one entrant's link
	Site        string
	Invitations []roster.Invitation
	Download    template.URL
}

// IsLocal reports whether the links would work only on the server's machine.
func (b linksBody) IsLocal() bool { return roster.IsLocal(b.Site) }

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

// rosterForm shows what a file, or else pasted rows, would do, and imports them once the organiser has seen just that.
func (s *site) rosterForm(x *exchange) error {
	body := &rosterBody{Kinds: roster.Columns}
	x.again = func(denied *denial.Error) form {
		body.Failure = denied.Message
		return form{"roster", "Add a class", body}
	}
	fields, name, err := x.readParts(2*roster.MaxBytes + 1) // browsers send each line's end as two bytes
	if err != nil {
		return err
	}
	file := fields.Get("file")
	if name == "" {
		name, file = "The list", strings.ReplaceAll(fields.Get("rows"), "\r\n", "\n")
	}
	people, options, err := body.read([]byte(file), fields)
	if err != nil {
		return denial.New(denial.Invalid, "%s: %v", name, err)
	}
	x.allowAnyTime()
	invitations, err := s.Import(people, options)
	if err != nil {
		return err
	}
	if isDecided := body.show(invitations); !isDecided || !fields.Has("import") || fields.Get("outcome") != body.Outcome {
		return s.sendPage(x, "roster", "Add a class", body)
	}
	options.DryRun = false
	if invitations, err = s.Import(people, options); err != nil {
		return err
	}
	return s.sendLinks(x, roster.Summary(invitations), invitations)
}

func digest(value any) string { return blob.Hash(fmt.Append(nil, value)) }

// read opens a roster, and applies the choices that were made on its preview.
func (b *rosterBody) read(file []byte, fields url.Values) (_ []roster.Person, options service.ImportOptions, err error) {
	// The file comes back as rows, to be corrected on the spot.
	if decoded, _ := text.Decode(file); utf8.ValidString(decoded) && len(file) <= roster.MaxBytes && !strings.Contains(decoded, "\x00") {
		b.Text = decoded
	}
	if b.Sheet, err = roster.Open(file); err != nil {
		return nil, options, err
	}
	sheet := b.Sheet
	b.Text, b.Titles, b.Lines = sheet.Text, digest(sheet.Titles), fmt.Sprint(len(sheet.Rows), " ", strings.Count(strings.TrimRight(sheet.Text, "\n"), "\n"))
	if chosen := fields["column"]; fields.Get("titles") == b.Titles && len(chosen) == len(sheet.Columns) {
		for i, kind := range chosen {
			sheet.Columns[i], sheet.Chosen = roster.Columns[max(0, slices.Index(roster.Columns, roster.Column(kind)))], true
		}
	}
	options = service.ImportOptions{DryRun: true, Corrects: map[int]bool{}}
	for i, row := range sheet.Rows {
		var choice string
		if fields.Get("lines") == b.Lines {
			sheet.Rows[i].LeftOut, choice = fields.Has(fmt.Sprint("out-", row.Line)), fields.Get(fmt.Sprint("alike-", row.Line))
		}
		if choice != "" {
			options.Corrects[row.Line] = choice == "rename"
		}
		b.Rows = append(b.Rows, previewRow{Row: sheet.Rows[i], Choice: choice})
	}
	people, err := sheet.People()
	return people, options, err
}

// show puts a dry run's outcome beside the rows, and reports whether no question is left.
func (b *rosterBody) show(invitations []roster.Invitation) (isDecided bool) {
	b.Summary, b.Outcome, isDecided = roster.Summary(invitations), digest(invitations), true
	for i, row := range b.Rows {
		if !row.LeftOut {
			b.Rows[i].Invitation, invitations = invitations[0], invitations[1:]
			isDecided = isDecided && (b.Rows[i].Invitation.Alike == "" || row.Choice != "")
		}
	}
	return isDecided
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
