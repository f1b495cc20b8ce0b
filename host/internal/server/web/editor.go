package web

import (
	"bytes"
	"errors"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"ludus/host/internal/contest"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

const maxDraftBytes = 128 << 10

// workbench is the game and language that an editor's path names.
type workbench struct {
	Game     *contest.Division
	Language sdk.Language
	Starter  sdk.Script
	Comment  string // what begins one, in an added language
}

func editorPath(game, language string) string { return "/games/" + game + "/editor/" + language }

// Path returns the editor's address.
func (w workbench) Path() string { return editorPath(w.Game.Name(), w.Language.Name) }

func (s *site) workbench(x *exchange) (w workbench, err error) {
	w.Game = x.game
	if w.Language, err = languageAmong(x, s.scriptLanguages()); err != nil {
		return w, err
	}
	if language := w.Language.RunsAs; language.IsAdded() {
		d, _ := w.Game.Describe(language) // it has just been read
		w.Starter = sdk.Script{Language: language, Source: d.Added.Starter(w.Game.Name()), Library: d.Added.SDK, LibrarySource: d.Added.SDKSource}
		w.Comment = d.Added.Comment
		return w, nil
	}
	w.Starter, err = sdk.NewScript(w.Language.RunsAs, w.Game.Info())
	return w, err
}

// findEditor leads to the viewer's latest draft for a game, or else to the first language's starter.
func (s *site) findEditor(x *exchange) error {
	languages := s.scriptLanguages()
	if len(languages) == 0 {
		return denial.New(denial.NotFound, "this contest takes no scripts, and so has no editor")
	}
	games := s.Terms.Games
	if x.game != nil {
		games = []*contest.Division{x.game}
	}
	latest := service.Draft{Game: games[0].Name(), Language: pack.Language(languages[0].Name)}
	for _, g := range games {
		drafts, err := s.Drafts(x.viewer.Name, g.Name())
		if err != nil {
			return err
		}
		for _, draft := range drafts {
			if _, isTaken := g.Runtimes[draft.Language]; isTaken && draft.SavedAt.After(latest.SavedAt) {
				latest = draft
			}
		}
	}
	return x.redirect(editorPath(latest.Game, string(latest.Language)))
}

type editorBody struct {
	workbench
	Draft        service.Draft // with the starter's source until it is saved
	Games        []*contest.Division
	Languages    []sdk.Language
	Guide        template.HTML
	Opponents    []service.OpponentGroup
	DisplayNames map[string]string // by entrant

	Imports template.HTML // empty without CodeMirror
	Fields  string        // as JSON

	// Playing and Opened may be zero.
	Versions        []service.Submission
	Playing, Opened script

	MaxBytes, MostOpponents int

	// Denied says why the draft was not entered, at Line unless that is 0.
	Denied    *denial.Error
	Line      int
	IsUnsaved bool
	// Stale is the text that was not entered because the draft had changed elsewhere.
	Stale string
}

func (s *site) editorPage(x *exchange) error {
	w, err := s.workbench(x)
	if err != nil {
		return err
	}
	draft, err := s.draftOf(x, w)
	if err != nil {
		return err
	}
	return s.sendEditor(x, http.StatusOK, editorBody{workbench: w, Draft: draft})
}

// draftOf returns the viewer's draft, with the starter's source until it is saved.
func (s *site) draftOf(x *exchange, w workbench) (service.Draft, error) {
	drafts, err := s.Drafts(x.viewer.Name, w.Game.Name())
	if i := slices.IndexFunc(drafts, func(d service.Draft) bool { return d.Language == w.Starter.Language }); i >= 0 {
		return drafts[i], err
	}
	return service.Draft{Entrant: x.viewer.Name, Game: w.Game.Name(), Language: w.Starter.Language, Source: w.Starter.Source}, err
}

func (s *site) sendEditor(x *exchange, status int, body editorBody) error {
	games, err := s.rules()
	if err != nil {
		return err
	}
	if body.DisplayNames, err = s.DisplayNames(); err != nil {
		return err
	}
	if err := s.addVersions(x, &body); err != nil {
		return err
	}
	body.Imports, body.Fields = s.allowEditor(x), fieldsOf(body.Game.Info().Manifest)
	body.Guide = games[slices.Index(s.Terms.Games, body.Game)].Guide
	body.Games, body.Languages, body.Opponents = s.Terms.Games, s.scriptLanguages(), s.Opponents(body.Game)
	body.MaxBytes, body.MostOpponents = maxDraftBytes, service.MostOpponents
	return s.sendForm(x, status, form{"editor", "Editor", body})
}

// readField returns the next field of the editor's form. Browsers send its lines with CRLF.
func (x *exchange) readField(name string, limit int) (string, error) {
	part, err := x.nextPart(name)
	if err != nil {
		return "", err
	}
	sent, err := io.ReadAll(io.LimitReader(part, 2*int64(limit)+1))
	value := strings.ReplaceAll(string(sent), "\r\n", "\n")
	switch {
	case err != nil:
		return "", err
	case len(value) > limit:
		return "", denial.New(denial.TooLarge, "the %s is larger than the editor's limit of %s", name, text.Size(int64(limit)))
	case !utf8.ValidString(value):
		return "", denial.New(denial.Invalid, "the %s is not UTF-8", name)
	}
	return value, nil
}

// readDraft reads the fields that begin each of the editor's forms.
func (s *site) readDraft(x *exchange) (w workbench, draft service.Draft, err error) {
	const longestNumber = 20
	if w, err = s.workbench(x); err != nil {
		return w, draft, err
	}
	draft = service.Draft{Entrant: x.viewer.Name, Game: w.Game.Name(), Language: w.Starter.Language}
	revision, err := x.readField("revision", longestNumber)
	if err != nil {
		return w, draft, err
	}
	if draft.Revision, err = number("revision", revision); err != nil {
		return w, draft, err
	}
	draft.Source, err = x.readField("source", maxDraftBytes)
	return w, draft, err
}

// savedDraft is what the server holds. A save's answer has Source only if another tab has saved first.
type savedDraft struct {
	Revision int           `json:"revision"`
	Source   *string       `json:"source,omitempty"`
	History  []earlierText `json:"history,omitempty"`
}

type earlierText struct {
	Source string `json:"source"`
	At     int64  `json:"at"` // milliseconds since 1970
}

func (s *site) getDraft(x *exchange) error {
	w, err := s.workbench(x)
	if err != nil {
		return err
	}
	draft, err := s.draftOf(x, w)
	answer := savedDraft{Revision: draft.Revision, Source: &draft.Source}
	if err == nil && x.r.URL.Query().Has("history") {
		var history []service.Draft
		history, err = s.DraftHistory(draft)
		for _, d := range history {
			answer.History = append(answer.History, earlierText{d.Source, d.SavedAt.UnixMilli()})
		}
	}
	return x.reply(answer, err)
}

func (s *site) draftForm(x *exchange) error {
	const mostEarlier = 20
	_, draft, err := s.readDraft(x)
	if err != nil {
		return err
	}
	fields, _, err := x.readParts(2*maxDraftBytes + 1)
	earlier := fields["earlier"]
	for i, source := range earlier {
		if earlier[i] = strings.ReplaceAll(source, "\r\n", "\n"); len(earlier[i]) > maxDraftBytes || !utf8.ValidString(source) || i >= mostEarlier {
			err = denial.New(denial.Invalid, "a save takes at most %d earlier texts, each of which could be a draft", mostEarlier)
		}
	}
	if err != nil {
		return err
	}
	switch stored, err := s.SaveDraft(draft, earlier...); {
	case errors.Is(err, service.ErrStaleDraft):
		return x.sendJSON(http.StatusConflict, savedDraft{Revision: stored.Revision, Source: &stored.Source})
	case err != nil:
		return err
	default:
		return x.sendJSON(http.StatusOK, savedDraft{Revision: stored.Revision})
	}
}

// enterForm uploads what the editor holds. If that is denied, the editor comes back with it.
func (s *site) enterForm(x *exchange) error {
	w, draft, err := s.readDraft(x)
	if err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, x.r.Body); err != nil { // the opponents
		return err
	}
	body := editorBody{workbench: w, Draft: draft}
	switch stored, err := s.SaveDraft(draft); {
	case errors.Is(err, service.ErrStaleDraft):
		body.Draft, body.Stale = stored, draft.Source
		body.Denied = denial.New(denial.Closed, "Your draft had been changed elsewhere. The editor now has that text, and this is what you sent, which is kept under History.")
		return s.sendEditor(x, http.StatusConflict, body)
	case err != nil:
		body.IsUnsaved = true // it can still be entered
	default:
		body.Draft = stored
	}
	err = s.submitFromPage(x, w.Language.Strategy, bytes.NewReader(w.Starter.Pack(draft.Source)))
	denied, isDenial := errors.AsType[*denial.Error](err)
	if !isDenial {
		return err
	}
	s.Log.Info("not entered", "entrant", draft.Entrant, "game", draft.Game, "code", denied.Kind)
	body.Denied, body.Line = denied, arena.LineIn(denied.Message, denied.Explanation)
	return s.sendEditor(x, statuses[denied.Kind], body)
}
