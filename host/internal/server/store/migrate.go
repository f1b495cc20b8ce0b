package store

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// migrations holds NNN_name.sql, which takes the schema to version NNN. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate() error {
	steps, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is well formed
	if version, err := schemaVersion(s.db, len(steps)); err != nil || version == len(steps) {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		version, err := schemaVersion(tx, len(steps)) // another process may have been quicker
		if err != nil {
			return err
		}
		for _, step := range steps[version:] {
			script, _ := migrations.ReadFile(step) // embedded, and just listed
			if _, err := tx.Exec(string(script)); err != nil {
				return fmt.Errorf("%s: %w", step, err)
			}
		}
		_, err = tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps)))
		return err
	})
}

func schemaVersion(q querier, known int) (int, error) {
	version, err := one(q, nil, column[int], "PRAGMA user_version")
	if err == nil && (version < 0 || version > known) {
		err = fmt.Errorf("it has schema version %d, and this version of ludus knows up to %d; open it with a newer one", version, known)
	}
	return version, err
}
