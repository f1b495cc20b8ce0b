package contestfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/sandbox"
)

// writeContest makes a folder with a contest file and the named modules, and returns the file's path.
func writeContest(t *testing.T, source string, modules ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "año [1] of 2")
	write := func(name, content string) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(Default, source)
	for _, name := range modules {
		write(name, "module")
	}
	return filepath.Join(dir, Default)
}

func mustLoad(t *testing.T, source string, modules ...string) *contest.Contest {
	t.Helper()
	c, err := Load(builtin.Games(), writeContest(t, source, modules...), nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func storedJSON(t *testing.T, c *contest.Contest) string {
	t.Helper()
	settings, err := stored.Of(c)
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(settings)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func botNames(d *contest.Division) (names []string) {
	for _, bot := range d.Bots {
		names = append(names, bot.Name)
	}
	return names
}

const cleanFile = `name = "Copa de año nuevo"
seed = 7

[limits]
memory = "32MiB"
fuel_per_move = 5_000_000

[games.weakest-link]
matches_per_bot = 100
bots = ["house:sniper", "mis bots/ñandú.wasm"]

[games.weakest-link.rules]
tie = "remove-smarter"
`

func TestEverySpellingReadsTheSame(t *testing.T) {
	const module = "mis bots/ñandú.wasm"
	clean := mustLoad(t, cleanFile, module)
	d := clean.Games[0]
	if clean.Name != "Copa de año nuevo" || clean.Seed != "7" || d.Limits.Memory != 32<<20 || d.Limits.FuelPerMove != 5e6 ||
		d.MatchesPerBot != 100 || !slices.Equal(botNames(d), []string{"sniper", "ñandú"}) || !strings.Contains(storedJSON(t, clean), "remove-smarter") {
		t.Fatalf("misread the clean file: %s", storedJSON(t, clean))
	}

	crlf := strings.ReplaceAll(cleanFile, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	change := func(old, new string) string { return strings.Replace(cleanFile, old, new, 1) }
	for name, source := range map[string]string{
		"CRLF":                crlf,
		"byte-order mark":     "\ufeff" + crlf,
		"UTF-16LE":            utf16(unicode.LittleEndian),
		"UTF-16BE":            utf16(unicode.BigEndian),
		"lower-case size":     change("32MiB", "32 mib"),
		"size in KiB":         change("32MiB", "32768KiB"),
		"size with a point":   change("32MiB", "0.03125 GiB"),
		"size in bytes":       change(`"32MiB"`, "33554432"),
		"seed as a string":    change("7", `"7"`),
		"fuel as an exponent": change("5_000_000", "5e6"),
		"backslashes":         change(`"mis bots/ñandú.wasm"`, `'.\mis bots\ñandú.wasm'`),
		"decomposed accents":  change("ñandú", "n\u0303andu\u0301"),
		"a wildcard":          change("ñandú", "*"),
		"another order":       change(`"house:sniper", "mis bots/ñandú.wasm"`, `"mis bots/ñandú.wasm", "house:sniper"`),
		"listed twice":        change(`"house:sniper"`, `"house:sniper", "house:snipe?", "*/../mis bots/*.wasm"`),
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := storedJSON(t, mustLoad(t, source, module)), storedJSON(t, clean); got != want {
				t.Errorf("read\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	const game = "[games.weakest-link]\n"
	for _, c := range []struct{ source, want string }{
		{"", "no game is listed"},
		{"\x00asm\x01\x00\x00\x00", "is a WebAssembly module"},
		{"seed = 1\nname = \n", "line 2"},
		{"name = \"a\xf1o\"", "save the file as UTF-8"},
		{"s\x00e\x00e\x00d\x00", "save the file as UTF-8"}, // UTF-16 with no byte-order mark
		{"[games.chess]", `unknown key "games.chess"`},
		{game + `bots = ["mine\some.wasm"]`, "write paths with /"},
		{game + `bots = ["C:\Users\fox.wasm"]`, "write paths with /"},
		{game + `bots = ["a\fox.wasm"]`, `"a\fox.wasm" has a control character; write paths with /`},
		{`games.nim.path = "games\nim"`, "write paths with /"},
		{strings.Repeat("a.", 30_000) + "a = 1", "line 1: a file may have 5000 keys, each of up to 8 parts"},
		{"[gladiators]", "a game's table is [games.gladiators]"},
		{"[game.gladiators]", `did you mean "games"?`},
		{game + "matches = 5", `did you mean "matches_per_bot"?`},
		{"seed = 1\rname = 'a'\r", "end lines with LF or CRLF"},
		{"seed =\u00a01", "no-break space"},
		{"seed = 1\r\nname = “Cup”\r\n", `needs straight "quotes"`},
		{"sed = 1", `unknown key "sed"; did you mean "seed"?`},
		{"Seed = 1", `unknown key "Seed"; did you mean "seed"?`},
		{"seed = 1.5", "seed must be a whole number or a string"},
		{`seed = ""`, "seed must not be empty"},
		{"name = 2024-01-02", "name must be a string in quotes, not a date"},
		{"games = 3", "games must be a table"},
		{"[[games.gladiators]]", "games.gladiators must be a table"},
		{"[games.weakest_link]", `unknown key "games.weakest_link"; did you mean "weakest-link"?`},
		{game + "[limits]\nfuel_per_mvoe = 1", `line 3: unknown key "limits.fuel_per_mvoe"; did you mean "fuel_per_move"?`},
		{game + "[limits]\nseed = 1", `"seed" belongs at the top of the file`},
		{game + `tie = "keep-smarter"`, `"tie" belongs under [games.weakest-link.rules]`},
		{game + "[limits]\nfuel_per_move = 0", "limits.fuel_per_move must be from 1 to"},
		{game + "limits.fuel_at_start = 1.5", "games.weakest-link.limits.fuel_at_start must be a whole number, not 1.5"},
		{game + `limits.fuel_per_match = "10"`, `must be a whole number, not "10"`},
		{game + `limits.memory = "64MB"`, `did you mean "64MiB"?`},
		{game + `limits.memory = "plenty"`, `must be a size such as "64MiB"`},
		{game + `limits.memory = "3GiB"`, "must be at most 2GiB"},
		{game + `limits.memory = "100KiB"`, "whole number of 64KiB pages"},
		{game + `limits.memory = 64`, "memory must be from 64KiB to 2GiB, not 64 bytes"},
		{game + "limits.max_fault_rate = 50", "max_fault_rate must be from 0 to 1, not 50"},
		{game + "limits.max_fault_rate = nan", "max_fault_rate must be a number, not NaN"},
		{game + "matches_per_bot = 0", "matches_per_bot must be from 1 to"},
		{game + "matches_per_bot = 9223372036854775807", "matches_per_bot must be from 1 to"},
		{game + `rules.tie = "keep-smart"`, `did you mean "keep-smarter"?`},
		{game + `rules.ties = "x"`, `unknown key "games.weakest-link.rules.ties"; did you mean "tie"?`},
		{"[games.water-balloon.rules]\nsteps = -1", "games.water-balloon.rules.steps must be"},
		{game + `bots = "house:*"`, "games.weakest-link.bots must be a list"},
		{game + `bots = ["house:snyper"]`, `"house:snyper" matches no house bot; did you mean "house:sniper"?`},
		{game + `bots = ["sniper"]`, `did you mean "house:sniper"?`},
		{game + `bots = ["a/fix.wasm"]`, `"a/fix.wasm" matches no file; did you mean "a/fox.wasm"?`},
		{game + `bots = ["a"]`, `"a" is a folder; did you mean "a/*.wasm"?`},
		{game + `bots = ["*/fox.wasm"]`, `are both named "fox"`},
		{game + `bots = ["house:*", "a/sniper.wasm"]`, `are both named "sniper"`},
		{game + "bots = [\"house:*\"]\nexclude = [\"anarkist\"]", `exclude: no bot is named "anarkist"; did you mean "anarchist"?`},
		{strings.Repeat("#", maxFileSize+1), "is larger than the limit of 1MiB"},
	} {
		path := writeContest(t, c.source, "a/fox.wasm", "b/fox.wasm", "a/sniper.wasm")
		if _, err := Load(builtin.Games(), path, nil); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q gave %v\nwant the file's name and %s", c.source, err, c.want)
		}
	}
}

func TestAGamesLimitsOverrideTheCommonOnes(t *testing.T) {
	c := mustLoad(t, "limits = {fuel_per_move = 5, memory = '1MiB'}\n[games.gladiators]\n[games.weakest-link.limits]\nfuel_per_move = 9")
	link, gladiators := c.Games[0].Limits, c.Games[1].Limits
	if link.FuelPerMove != 9 || gladiators.FuelPerMove != 5 || link.Memory != 1<<20 || link.MaxFaultRate != 0.5 {
		t.Errorf("limits are %+v and %+v", link, gladiators)
	}
}

func TestPatternsChooseBots(t *testing.T) {
	c := mustLoad(t, `games.weakest-link = {bots = ["house:*sniper", "in/*.wasm", "out/v[2].WASM"], exclude = ["old", "sniper"]}`,
		"in/fox.wasm", "in/OWL.WASM", "in/old.wasm", "in/._fox.wasm", "in/notes.txt", "in/folder.wasm/x", "out/v[2].WASM")
	if got, want := botNames(c.Games[0]), []string{"OWL", "fox", "prudent-sniper", "v[2]", "vengeful-sniper"}; !slices.Equal(got, want) {
		t.Errorf("entered %q, want %q", got, want)
	}
}

func TestTwoStarsReachEveryFolder(t *testing.T) {
	for pattern, want := range map[string][]string{"in/**/*.wasm": {"a", "b", "c"}, "in/**": {"a", "b", "c", "d"}, "**/y/*.wasm": {"c"}} {
		c := mustLoad(t, "games.weakest-link.bots = ['"+pattern+"']", "in/a.wasm", "in/x/b.wasm", "in/x/y/c.wasm", "in/x/d.py", "in/x/notes.txt", "in/.old/e.wasm")
		if got := botNames(c.Games[0]); !slices.Equal(got, want) {
			t.Errorf("%s entered %q, want %q", pattern, got, want)
		}
	}
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	path := writeContest(t, `games.weakest-link.bots = ["big.wasm"]`, "big.wasm")
	if err := os.Truncate(filepath.Join(filepath.Dir(path), "big.wasm"), sandbox.MaxModuleSize+1); err != nil {
		t.Fatal(err)
	}
	c, err := Load(builtin.Games(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	if d := c.Games[0]; len(d.Bots) != 0 || len(d.Refused) != 1 || !strings.Contains(d.Refused[0].Reason, "32MiB") {
		t.Errorf("bots %q, refused %v", botNames(d), d.Refused)
	}
}

func TestMatchesAreRoundedUpToBlocks(t *testing.T) {
	link := mustLoad(t, `games.weakest-link.bots = ["house:*"]`).Games[0]
	if link.Matches() != 28_912 {
		t.Errorf("the house contest has %d matches", link.Matches())
	}
	balloon := mustLoad(t, "[games.water-balloon]").Games[0]
	balloon.Bots = make([]contest.Bot, 100)
	if balloon.Blocks() != 10 {
		t.Errorf("a default contest has %d blocks", balloon.Blocks())
	}
	if balloon.MatchesPerBot = 65; balloon.Blocks() != 2 {
		t.Errorf("65 matches of 64 seats take %d blocks", balloon.Blocks())
	}
}

func TestTemplateShowsTheTrueDefaults(t *testing.T) {
	template := Template(builtin.Games().Latest(), ".", nil)
	asWritten := mustLoad(t, template)
	if other := mustLoad(t, Template(builtin.Games().Latest(), ".", nil)); len(asWritten.Seed) != 32 || other.Seed == asWritten.Seed {
		t.Errorf("seeds %q and %q", asWritten.Seed, other.Seed)
	}
	uncommented := mustLoad(t, regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(template, "$1"))
	for _, d := range asWritten.Games {
		if d.MatchesPerBot = d.Info().MatchesPerBot; d.Name() == "gladiators" {
			d.Pairing = d.MainPairing()
		}
	}
	if got, want := storedJSON(t, uncommented), storedJSON(t, asWritten); got != want {
		t.Errorf("with its defaults spelt out, the template reads\n%s\nwant\n%s", got, want)
	}
}

func TestAServedGameReadsBackWithEveryLimit(t *testing.T) {
	served := mustLoad(t, `games.gladiators = {bots = ["house:*"], rules.fatigue = 0.5}
		[limits]
		fuel_per_move = 11
		fuel_per_match = 12
		fuel_at_start = 13
		fuel_bank = 14
		memory = "15MiB"
		max_fault_rate = 0.16
		fuel_factor = {python = 17, javascript = 18}`)
	written, err := Served(served.Games[0], "", "")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := storedJSON(t, mustLoad(t, written)), storedJSON(t, served); got != want {
		t.Errorf("read\n%s\nwant\n%s", got, want)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(cleanFile)
	f.Add(Template(builtin.Games().Latest(), ".", nil))
	f.Fuzz(func(t *testing.T, source string) {
		read := &file{&contest.Contest{Seed: contest.DefaultSeed}, map[string][]string{}, map[string][]string{}}
		if read.read(builtin.Games(), source) != nil {
			return
		}
		settings, err := stored.Decode([]byte(storedJSON(t, read.Contest)))
		if err == nil {
			_, err = settings.Restore(builtin.Games(), nil)
		}
		if err != nil {
			t.Errorf("an accepted contest cannot be read back: %v", err)
		}
	})
}

func TestMistakesInATournamentNameTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"[games.gladiators]\npairing = 'round robin'":                   `line 2: games.gladiators.pairing must be one of round-robin, swiss, shuffled, not "round robin"; did you mean "round-robin"?`,
		"[games.gladiators]\npairing = 2":                               `line 2: games.gladiators.pairing must be a string`,
		"[games.weakest-link]\npairing = 'swiss'":                       `line 2: games.weakest-link.pairing "swiss" is for games of two seats, and weakest-link has up to 9`,
		"[games.gladiators]\npairing = 'swiss'\nmatches_per_bot = 1000": `line 3: games.gladiators.matches_per_bot must be at most 200`,
		"[games.gladiators]\ntop = 8":                                   `"top" belongs under [games.NAME.playoff]`,
		"[games.gladiators]\nplayoff = true":                            `line 2: games.gladiators.playoff must be a table`,
		"[games.gladiators.playoff]\nbestof = 3":                        `did you mean "best_of"?`,
		"[games.gladiators.playoff]\ntop = 1":                           `line 2: games.gladiators.playoff.top must be from 2 to 128, not 1`,
		"[games.gladiators.playoff]\nformat = 'knock-out'":              `did you mean "knockout"?`,
		"[games.weakest-link.playoff]\nformat = 'knockout'":             `line 2: games.weakest-link.playoff.format cannot be "knockout" in a game of 9 seats`,
		"[games.weakest-link.playoff]\ntop = 20":                        `line 2: games.weakest-link.playoff.top and best_of make 1511640 matches`,
		"prices = 1\n[games.gladiators]\nplayoff = { top = 4 }":         `line 3: games.gladiators.playoff needs price table 2`,
	} {
		path := filepath.Join(t.TempDir(), Default)
		testkit.Must(0, os.WriteFile(path, []byte(source), 0o666))
		if _, err := Load(builtin.Games(), path, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}
