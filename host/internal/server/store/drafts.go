package store

import (
	"database/sql"
	"errors"
	"time"

	"ludus/host/internal/wasm/pack"
)

// Draft is what an entrant has typed in the editor, for one game and language.
type Draft struct {
	Entrant, Game string
	Language      pack.Language
	// Revision counts the saves. It is 0 if there has been none.
	Revision int
	Source   string
	SavedAt  time.Time
}

// ErrStaleDraft says that a draft has been saved from elsewhere since the caller read it.
var ErrStaleDraft = errors.New("the draft has been changed in another tab")

// Drafts returns an entrant's drafts for a game, the latest first.
func (s *Store) Drafts(entrant, game string) ([]Draft, error) {
	return list(s.db, draftFields, selectDrafts+`ORDER BY saved_at DESC`, entrant, game)
}

const selectDrafts = `SELECT entrant, game, language, revision, source, saved_at FROM drafts WHERE entrant = ? AND game = ? `

func draftFields(d *Draft) []any {
	return []any{&d.Entrant, &d.Game, &d.Language, &d.Revision, &d.Source, instant{&d.SavedAt}}
}

// SaveDraft replaces the revision that d names with d's source, and returns the draft as it
// is then stored, also with ErrStaleDraft. Saving what is stored already changes nothing.
func (s *Store) SaveDraft(d Draft) (stored Draft, err error) {
	err = s.write(func(tx *sql.Tx) (err error) {
		stored, err = one(tx, nil, draftFields, selectDrafts+`AND language = ?`, d.Entrant, d.Game, d.Language)
		switch {
		case err != nil, stored.Revision > 0 && stored.Source == d.Source:
			return err
		case stored.Revision > 0 && stored.Revision != d.Revision:
			return ErrStaleDraft
		}
		d.Revision, d.SavedAt = stored.Revision+1, s.now()
		stored = d
		_, err = tx.Exec(`INSERT OR REPLACE INTO drafts (entrant, game, language, revision, source, saved_at) VALUES (?, ?, ?, ?, ?, ?)`,
			d.Entrant, d.Game, d.Language, d.Revision, d.Source, millis(d.SavedAt))
		return err
	})
	return stored, err
}
