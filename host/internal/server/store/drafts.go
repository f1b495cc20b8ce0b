package store

import (
	"cmp"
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

// SaveDraft replaces the revision that d names with d's source, and returns the draft as it is then stored, also with
// ErrStaleDraft. The history gets whichever text loses, and some earlier ones that the editor had no time to save.
func (s *Store) SaveDraft(d Draft, earlier ...string) (stored Draft, err error) {
	isStale := false
	err = s.write(func(tx *sql.Tx) (err error) {
		if stored, err = one(tx, nil, draftFields, selectDrafts+`AND language = ?`, d.Entrant, d.Game, d.Language); err != nil {
			return err
		}
		losers := append([]string{stored.Source}, earlier...)
		switch isStale = stored.Revision > 0 && stored.Revision != d.Revision && stored.Source != d.Source; {
		case isStale:
			losers = append(losers, d.Source)
		case stored.Revision == 0 || stored.Source != d.Source:
			d.Revision, d.SavedAt = stored.Revision+1, s.now()
			stored = d
			_, err = tx.Exec(`INSERT OR REPLACE INTO drafts (entrant, game, language, revision, source, saved_at) VALUES (?, ?, ?, ?, ?, ?)`,
				d.Entrant, d.Game, d.Language, d.Revision, d.Source, millis(d.SavedAt))
		}
		for _, source := range losers {
			err = cmp.Or(err, s.keepInHistory(tx, stored, source))
		}
		return err
	})
	if err == nil && isStale {
		err = ErrStaleDraft
	}
	return stored, err
}

// A draft's history has this many texts and bytes of each of two kinds, so that no run of small edits pushes out what a large one replaced.
const (
	historyTexts, historyBytes = 100, 2 << 20
	majorLoss                  = 40 // bytes
)

const ofDraft = ` entrant = ?1 AND game = ?2 AND language = ?3 `

// keepInHistory keeps a text, unless the draft has only added to it.
func (s *Store) keepInHistory(tx *sql.Tx, d Draft, source string) error {
	lost := lostBytes(source, d.Source)
	if lost == 0 {
		return nil
	}
	_, err := tx.Exec(`INSERT INTO draft_history (entrant, game, language, major, saved_at, source)
			SELECT ?1, ?2, ?3, ?4 OR EXISTS (SELECT 1 FROM draft_history WHERE`+ofDraft+`AND major AND source = ?6), ?5, ?6;
		DELETE FROM draft_history WHERE`+ofDraft+`AND source = ?6 AND id != last_insert_rowid();
		DELETE FROM draft_history WHERE id IN (SELECT id FROM (
			SELECT id, count(*) OVER newer AS texts, sum(octet_length(source)) OVER newer AS bytes FROM draft_history WHERE`+ofDraft+`
			WINDOW newer AS (PARTITION BY major ORDER BY id DESC)) WHERE texts > ?7 OR bytes > ?8)`,
		d.Entrant, d.Game, d.Language, lost >= majorLoss, millis(s.now()), source, historyTexts, historyBytes)
	return err
}

// lostBytes returns how much of a text lies between the start and the end that it shares with the next.
func lostBytes(old, next string) int {
	for old != "" && next != "" && old[0] == next[0] {
		old, next = old[1:], next[1:]
	}
	for old != "" && next != "" && old[len(old)-1] == next[len(next)-1] {
		old, next = old[:len(old)-1], next[:len(next)-1]
	}
	return len(old)
}

// DraftHistory returns the texts that a draft has lost, the latest first.
func (s *Store) DraftHistory(d Draft) ([]Draft, error) {
	return list(s.db, draftFields, `SELECT entrant, game, language, 0, source, saved_at FROM draft_history WHERE`+ofDraft+`ORDER BY id DESC`, d.Entrant, d.Game, d.Language)
}
