package contestfile

import (
	"fmt"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/tomlfile"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// readRuntimes gives a game the installed runtimes that [runtimes] names by hash, if the file has that table.
func readRuntimes(g *contest.Division, top *tomlfile.Value) error {
	table := top.Child("runtimes")
	if err := table.AllowOnly(string(pack.Python), string(pack.JavaScript)); err != nil {
		return err
	}
	listed, err := table.Children(len(contest.Languages))
	if len(listed) == 0 {
		return err
	}
	g.Runtimes = contest.Runtimes{}
	for _, named := range listed {
		language := pack.Language(named.Name)
		hash, _ := named.Data.(string)
		if !blob.IsHash(hash) {
			return named.MustBe("a SHA-256 as 'ludus runtime list' prints it")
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
