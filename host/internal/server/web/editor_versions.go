package web

import (
	"encoding/json"
	"fmt"
	"path"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// script is an entered version, as the editor holds it.
type script struct {
	service.Submission
	Language pack.Language
	Source   string
}

// scriptOf returns a denial for a version that the editor could not enter again as it is.
func (s *site) scriptOf(version service.Submission) (script, error) {
	unfit := denial.New(denial.Invalid, "version %d is not one script of up to %s for a game of this round, which is what the editor takes; download it from its receipt", version.Version, text.Size(maxDraftBytes))
	if _, err := s.Terms.Game(version.Game); err != nil || version.Size > 4*maxDraftBytes {
		return script{}, unfit
	}
	file, err := s.File(version.SHA256)
	if err != nil {
		return script{}, err
	}
	bot, err := pack.Open(file)
	if err != nil || bot.Language == "" {
		return script{}, unfit
	}
	entry := bot.Language.Entry()
	if delete(bot.Files, "messages"+path.Ext(entry)); len(bot.Files) > 1 || bot.Files[entry] == nil || len(bot.Files[entry]) > maxDraftBytes { // the editor makes that one again
		return script{}, unfit
	}
	return script{version, bot.Language, string(bot.Files[entry])}, nil
}

// ownScript is scriptOf for a version that the viewer may read.
func (s *site) ownScript(x *exchange, digits string) (script, error) {
	id, err := number("submission", digits)
	if err != nil {
		return script{}, err
	}
	receipt, err := s.Receipt(x.viewer, int64(id))
	if err != nil {
		return script{}, err
	}
	return s.scriptOf(receipt.Submission)
}

func (s *site) openVersion(x *exchange) error {
	opened, err := s.ownScript(x, x.r.PathValue("id"))
	return x.leadTo(editorPath(opened.Game, string(opened.Language))+fmt.Sprint("?open=", opened.ID), err)
}

// addVersions tells the editor which versions there are, what the one that plays holds, and which the address asks it to open.
func (s *site) addVersions(x *exchange, body *editorBody) error {
	if x.viewer.Name == "" {
		return nil
	}
	account, err := s.AccountOf(x.viewer)
	if err != nil {
		return err
	}
	entry := account.Entry(body.Game.Name())
	if body.Versions = entry.Versions; entry.Latest.Active {
		body.Playing, _ = s.scriptOf(entry.Latest) // no draft is a version that the editor cannot hold
		body.Playing.Submission = entry.Latest
	}
	if id := x.r.URL.Query().Get("open"); id != "" && x.onlyReads() {
		body.Opened, err = s.ownScript(x, id)
	}
	return err
}

// field is one of a message's, for the editor to complete.
type field struct {
	Name   string  `json:"name"`
	About  string  `json:"about"`
	Fields []field `json:"fields,omitempty"` // of a struct, or of each item of a list of them
}

// fieldsOf returns those of all of a game's messages, in JSON.
func fieldsOf(m *manifest.Manifest) string {
	const deepest = 3 // types that share types could otherwise multiply
	var inside func(t *manifest.Type, depth int) []field
	inside = func(t *manifest.Type, depth int) (fields []field) {
		for t.Item != nil {
			t = t.Item
		}
		for _, f := range t.Fields {
			if depth < deepest {
				fields = append(fields, field{f.Name, f.About, inside(f.Type, depth+1)})
			}
		}
		return fields
	}
	all := []field{}
	for _, message := range m.Messages {
		all = append(all, inside(message.Ask.Type, 0)...)
	}
	encoded, _ := json.Marshal(all) // strings always have an encoding
	return string(encoded)
}
