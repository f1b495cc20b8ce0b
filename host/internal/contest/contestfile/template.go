package contestfile

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/playoff"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

const templateTop = `# A Ludus contest. Play it with: ludus run --out results
# A line such as "# key = value" shows a default; remove the "#" to change it.

name = "My contest"

# The seed decides every draw. Keep it from the bots' authors until entries close.
seed = %q

# The price table says what each instruction costs. Naming it keeps results the same under later releases.
prices = %d

# What each bot may use. A value here holds for every game, also for those whose
# defaults are higher (see below). [games.NAME.limits] overrides it for one game.
[limits]
# fuel_per_move = %s
%s# fuel_bank = %d   # moves' worth in reserve, for a move in which a garbage collector runs
# fuel_per_match = %s
# fuel_at_start = %s
# memory = %q
# max_fault_rate = %v   # a bot that crashes in a larger share of its matches is disqualified
# fuel_factor = { python = %v, javascript = %v }   # scripts get this many times the fuel
`

const templateGame = `
[games.%s]
%s# Add your entries, as in ["house:*", "entries/*.wasm", "entries/*.py"]. Paths start at this file's folder.
bots = ["house:*"]
# exclude = []   # names of bots to leave out
# matches_per_bot = %s   # rounded up to whole blocks
`

// Template returns a commented contest file for some games, with a new 128-bit seed. It is to be saved in dir.
// The runtimes are those that its scripts would get, as far as they are known.
func Template(listed []game.Game, dir string, runtimes contest.Runtimes) string {
	var seed [16]byte
	rand.Read(seed[:])
	common := contest.DefaultLimits(game.Info{Manifest: new(manifest.Manifest)})
	var file strings.Builder
	fmt.Fprintf(&file, templateTop, hex.EncodeToString(seed[:]), sandbox.DefaultPrices, text.TOMLInteger(common.FuelPerMove),
		moveTimes(common, runtimes), common.FuelBank, text.TOMLInteger(common.FuelPerMatch),
		text.TOMLInteger(common.FuelAtStart), text.Size(common.Memory), common.MaxFaultRate, common.FuelFactor.Python, common.FuelFactor.JavaScript)
	for _, g := range listed {
		info := g.Info()
		fmt.Fprintf(&file, templateGame, info.Name, pathLine(g, dir), text.TOMLInteger(int64(info.MatchesPerBot)))
		file.WriteString(tournamentLines(g))
		if own := contest.DefaultLimits(info); own != common {
			fmt.Fprintf(&file, "\n[games.%s.limits]\n# fuel_per_move = %s\n%s# fuel_per_match = %s\n",
				info.Name, text.TOMLInteger(own.FuelPerMove), moveTimes(own, runtimes), text.TOMLInteger(own.FuelPerMatch))
		}
		fmt.Fprintf(&file, "\n[games.%s.rules]\n", info.Name)
		keys, fields := game.Settings(g.DefaultRules())
		for i, key := range keys {
			value, _ := json.Marshal(fields[i]) // settings are words and numbers, which TOML spells as JSON does
			fmt.Fprintf(&file, "# %s = %s\n", key, value)
		}
	}
	return file.String()
}

func tournamentLines(g game.Game) (lines string) {
	d := contest.NewDivision(g)
	seats := d.SeatsFor
	if least, most := seats(2), seats(contest.MaxBots); least < most {
		lines = fmt.Sprintf("# For matches of one size, add: seats = %d   # by default, as many bots are seated as fit, up to %d\n", least, most)
	}
	if d.IsSolo() {
		return `# For other cases than the game's own, add: cases = ["cases/*.txt"]
# For secret ones in a served final, add: final_cases = ["secret/*.txt"]
# scoring = "absolute"   # or "relative", to the best on each case
`
	} else if seats(contest.MaxBots) == 2 {
		lines = fmt.Sprintf("# pairing = %q   # or %q, if matches are too dear for all to meet\n", results.RoundRobin, results.Swiss)
	}
	usual := playoff.Default(seats)
	return lines + fmt.Sprintf("# For a play-off among the best, add: playoff = { top = %d, format = %q, best_of = %d }\n", usual.Top, usual.Format, usual.BestOf)
}

func moveTimes(limits results.Limits, runtimes contest.Runtimes) (lines string) {
	g := contest.Division{Limits: limits, Runtimes: runtimes}
	for _, language := range append([]pack.Language{""}, contest.Languages...) {
		lines += "#   so " + g.MoveTime(language) + "\n"
	}
	return lines
}

// pathLine says where an organiser's own game is.
func pathLine(g game.Game, dir string) string {
	own, ok := g.(*plugin.Plugin)
	if !ok {
		return ""
	}
	from, _ := filepath.Abs(dir)
	path, _ := filepath.Abs(own.Path)
	if relative, err := filepath.Rel(from, path); err == nil {
		path = relative
	}
	quoted, _ := json.Marshal(filepath.ToSlash(path)) // TOML spells strings as JSON does
	return fmt.Sprintf("path = %s\n", quoted)
}
