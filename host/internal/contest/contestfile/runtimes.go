package contestfile

import (
	"fmt"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// readRuntimes gives a game the installed runtimes that [runtimes] names by hash, if the file has that table.
func readRuntimes(g *contest.Game, top section) error {
	named, err := top.child("runtimes")
	if err != nil || len(named.values) == 0 {
		return err
	} else if err := named.allowOnly(string(pack.Python), string(pack.JavaScript)); err != nil {
		return err
	}
	g.Runtimes = contest.Runtimes{}
	for _, language := range contest.Languages {
		var hash string
		key := string(language)
		switch err := named.get(key, &hash); {
		case err != nil:
			return err
		case named.values[key] == nil:
			continue
		case !blob.IsHash(hash):
			return fmt.Errorf("%s must be a SHA-256 as 'ludus runtime list' prints it, not %s", named.fullKey(key), describe(hash))
		}
		g.Runtimes[language] = blob.Stored(hash, func(hash string) ([]byte, error) {
			runtime, err := script.DefaultStore().Find(hash)
			if err != nil {
				return nil, fmt.Errorf("it is not installed; run: ludus runtime install %s --server URL", language)
			}
			return runtime.Blob(), nil
		})
	}
	return nil
}
