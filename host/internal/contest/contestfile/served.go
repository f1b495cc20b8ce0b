package contestfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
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
// An organiser's own game is to be saved at gamePath, and its cases in casesPath, both from the file's folder.
func Served(g *contest.Division, gamePath, casesPath string) (string, error) {
	var runtimes, path string
	for _, language := range g.Runtimes.Languages() {
		runtimes += fmt.Sprintf("%s = %q\n", language, g.Runtimes[language].SHA256)
	}
	if runtimes != "" {
		runtimes = "\n[runtimes]\n" + runtimes
	}
	if g.Plugin() != nil {
		path = fmt.Sprintf("path = %q\n", gamePath)
	}
	if g.ChosenSeats != 0 && g.Info().MinSeats != g.Info().MaxSeats {
		path += fmt.Sprintf("seats = %d\n", g.ChosenSeats)
	}
	if len(g.Cases) > 0 {
		path += fmt.Sprintf("cases = [%q]\nscoring = %q\n", casesPath+"/*.txt", cmp.Or(g.Scoring, results.Absolute))
	}
	var file strings.Builder
	limits := g.Limits
	fmt.Fprintf(&file, servedTemplate, g.Prices, runtimes, g.Name(), path, text.TOMLInteger(limits.FuelPerMove), text.TOMLInteger(limits.FuelPerMatch),
		text.TOMLInteger(limits.FuelAtStart), text.Size(limits.Memory), limits.MaxFaultRate)
	if g.TakesScripts() {
		var factors []string
		for _, language := range g.Runtimes.Languages() {
			if language.IsAdded() {
				factors = append(factors, fmt.Sprintf(", %s = %v", language, limits.FuelFactor.Of(language)))
			}
		}
		fmt.Fprintf(&file, "fuel_bank = %d\nfuel_factor = { python = %v, javascript = %v%s }\n",
			limits.FuelBank, limits.FuelFactor.Python, limits.FuelFactor.JavaScript, strings.Join(factors, ""))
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
