package store

import "database/sql"

// QuizSeed returns the seed of the matches that bots are compared on. The first that is offered stays for good.
func (s *Store) QuizSeed(offered string) (seed string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		seed, err = one(tx, nil, column[string], `INSERT INTO quiz_seed (id, seed) VALUES (1, ?) ON CONFLICT DO UPDATE SET seed = seed RETURNING seed`, offered)
		return err
	})
	return seed, err
}

// Fingerprint returns what SetFingerprint was given, if it was.
func (s *Store) Fingerprint(game, quiz, bot string) (marks []byte, found bool, err error) {
	marks, err = one(s.db, nil, func(marks *[]byte) []any { return []any{marks, &found} }, `SELECT marks, 1 FROM fingerprints WHERE game = ? AND quiz = ? AND bot = ?`, game, quiz, bot)
	return marks, found, err
}

// SetFingerprint keeps a bot's replies to a game's quiz.
func (s *Store) SetFingerprint(game, quiz, bot string, marks []byte) error {
	return s.exec(`INSERT OR REPLACE INTO fingerprints (game, quiz, bot, marks) VALUES (?, ?, ?, coalesce(?, x''))`, game, quiz, bot, marks)
}

// KeepFingerprints forgets the replies to all of a game's quizzes but one.
func (s *Store) KeepFingerprints(game, quiz string) error {
	return s.exec(`DELETE FROM fingerprints WHERE game = ? AND quiz != ?`, game, quiz)
}
