package contestfile

import (
	"cmp"
	"fmt"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

const mostLanguages = 100

// languageNames returns those of the built-in languages, of this machine's added ones, and of some runtimes.
func languageNames(runtimes contest.Runtimes) (names []string) {
	for _, language := range slices.Concat(contest.Languages, script.DefaultStore().AddedLanguages(), runtimes.Languages()) {
		if !slices.Contains(names, string(language)) {
			names = append(names, string(language))
		}
	}
	return names
}

// readFactors reads a table of fuel factors.
func readFactors(g *contest.Division, table *tomlfile.Value) error {
	if table.Data == nil {
		return nil
	}
	names, factors := languageNames(g.Runtimes), &g.Limits.FuelFactor
	err := cmp.Or(table.AllowOnly(names...), table.Child("python").Get(&factors.Python), table.Child("javascript").Get(&factors.JavaScript))
	for _, name := range names[len(contest.Languages):] {
		var factor float64
		if given := table.Child(name); given.Data != nil && err == nil {
			err = given.Get(&factor)
			factors.SetAdded(pack.Language(name), factor)
		}
	}
	return err
}

// readRuntimes gives a game the installed runtimes that [runtimes] names by hash, if the file has that table.
func readRuntimes(g *contest.Division, top *tomlfile.Value) error {
	table := top.Child("runtimes")
	listed, err := table.Children(mostLanguages)
	if len(listed) == 0 {
		return err
	}
	known := languageNames(nil)
	for _, named := range listed { // a served contest's file may name a language that this machine lacks
		if pack.Language(named.Name).IsAdded() && text.Suggest(named.Name, []string{string(pack.Python), string(pack.JavaScript)}) == "" {
			known = append(known, named.Name)
		}
	}
	if err := table.AllowOnly(known...); err != nil {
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
