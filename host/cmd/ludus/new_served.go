package main

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/api"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// newForServer is "ludus new --server". The name of the game may be empty.
func newForServer(cmd *cobra.Command, games game.Catalog, dir string, language sdk.Language, name, server string) error {
	client, err := clientOf(server)
	if err != nil {
		return err
	}
	g, err := fetchServedGame(cmd, client, games, name)
	if err != nil {
		return err
	}
	if _, isTaken := g.Runtimes[language.RunsAs]; language.IsScript && !isTaken {
		return fmt.Errorf("the contest at %s takes no bots in %s; choose another --lang", client.Address, language.Title)
	}
	needed, err := g.With(contest.HouseBots(g)...).ScriptLanguages()
	if err != nil {
		return err
	}
	needed[language.RunsAs] = true
	for _, each := range contest.Languages {
		if runtime, isTaken := g.Runtimes[each]; isTaken && needed[each] {
			if err := fetchRuntime(cmd, client, each, runtime.SHA256); err != nil {
				return err
			}
		}
	}
	if err := sdk.NewForServer(dir, language, g, client.Address); err != nil {
		return err
	}
	folder, _ := filepath.Abs(dir) // the project was named after it
	bot := filepath.Join(dir, filepath.Base(folder)+language.Extension())
	notef(cmd, "The strategy is in %s. To build it, and check it as the server will:\n\t%s\n\t%s", filepath.Join(dir, language.Strategy),
		joinWords([]string{"ludus", "build", dir}), joinWords(slices.Concat([]string{"ludus", "check"}, sdk.ServedGameFlags(dir, g), []string{bot})))
	return nil
}

// fetchServedGame returns one game of a contest's terms, or the only one.
func fetchServedGame(cmd *cobra.Command, client api.Client, games game.Catalog, name string) (*contest.Division, error) {
	var file []byte
	if err := client.Call(cmd.Context(), http.MethodGet, "/terms", nil, &file); err != nil {
		return nil, err
	}
	unfit := func(err error) error {
		return fmt.Errorf("the terms of the contest at %s: %w; if it runs a later release, get its own ludus from %[1]s/start", client.Address, err)
	}
	terms, err := stored.Decode(file)
	if err != nil {
		return nil, unfit(err)
	}
	var names []string
	for _, listed := range terms.Games {
		names = append(names, text.Printable(listed.Game))
	}
	terms.Games = slices.DeleteFunc(terms.Games, func(g stored.Division) bool { return name != "" && g.Game != name })
	if len(terms.Games) != 1 {
		return nil, usageErrorf("choose one of the contest's games with --game: %s", joinWords(names))
	}
	terms.Seed = contest.DefaultSeed // terms have none
	restored, err := terms.Restore(games, func(sha256 string) ([]byte, error) {
		listed := terms.Games[0]
		if i := slices.IndexFunc(listed.Cases, func(c game.CaseFile) bool { return c.SHA256 == sha256 }); i >= 0 {
			var contents []byte
			err := client.Call(cmd.Context(), http.MethodGet, "/games/"+url.PathEscape(listed.Game)+"/cases/"+url.PathEscape(listed.Cases[i].Name), nil, &contents)
			return contents, err
		}
		return client.Game(cmd.Context(), api.ServedGame{Game: listed.Game, SHA256: sha256}) // nothing else is read
	})
	if err != nil {
		return nil, unfit(err)
	}
	g := restored.Games[0]
	if latest, _ := games.Find(g.Name()); g.Plugin() == nil && latest.Info().Version != g.Info().Version {
		notef(cmd, "Warning: the contest plays version %d of %s, and commands here play version %d.", g.Info().Version, g.Name(), latest.Info().Version)
	}
	return g, nil
}

// fetchRuntime installs the contest's runtime for a language, unless this machine has that very one.
func fetchRuntime(cmd *cobra.Command, client api.Client, language pack.Language, sha256 string) error {
	store := script.DefaultStore()
	if _, err := store.Find(sha256); err == nil {
		return nil
	}
	notef(cmd, "Fetching the contest's runtime for %s.", language)
	_, err := installRuntime(cmd, language, "", client.Address)
	return err
}
