package contestfile

import (
	"encoding/json"
	"fmt"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

const servedTemplate = `# The rules and limits of a served contest. With this file, "ludus check --contest contest.toml"
# judges a bot as the server does.

prices = %d
%s
[games.%s]
%sbots = ["house:*"]

[games.%[3]s.limits]
fuel_per_move = %[5]s
fuel_per_match = %s
fuel_at_start = %s
memory = %q
max_fault_rate = %v
`

// Served returns a contest file that spells out a served game's prices, runtimes, limits and rules.
// An organiser's own game is to be saved at gamePath, from the file's folder.
func Served(g *contest.Game, gamePath string) (string, error) {
	var runtimes, path string
	for _, language := range contest.Languages {
		if runtime, ok := g.Runtimes[language]; ok {
			runtimes += fmt.Sprintf("%s = %q\n", language, runtime.SHA256)
		}
	}
	if runtimes != "" {
		runtimes = "\n[runtimes]\n" + runtimes
	}
	if g.Plugin() != nil {
		path = fmt.Sprintf("path = %q\n", gamePath)
	}
	var file strings.Builder
	limits := g.Limits
	fmt.Fprintf(&file, servedTemplate, g.Prices, runtimes, g.Name(), path, tomlInteger(limits.FuelPerMove), tomlInteger(limits.FuelPerMatch),
		tomlInteger(limits.FuelAtStart), text.Size(limits.Memory), limits.MaxFaultRate)
	if g.TakesScripts() {
		fmt.Fprintf(&file, "fuel_factor = { python = %v, javascript = %v }\n", limits.FuelFactor.Python, limits.FuelFactor.JavaScript)
	}
	fmt.Fprintf(&file, "\n[games.%s.rules]\n", g.Name())
	keys, fields := game.Settings(g.Rules)
	for i, key := range keys {
		value, err := json.Marshal(fields[i]) // settings are words and numbers, which TOML spells as JSON does
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&file, "%s = %s\n", key, value)
	}
	return file.String(), nil
}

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
