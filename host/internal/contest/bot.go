package contest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
)

// HousePrefix marks a bot that comes with its game: "house:sniper".
const HousePrefix = "house:"

// Bot is a named file, and the parameters that it plays with.
type Bot struct {
	Name string `json:"bot"`
	blob.Blob
	Params param.Set `json:"params,omitzero"`
	// Origin says where the bot came from, for messages. It may be empty.
	Origin string `json:"-"`
}

// Refused is a bot that was entered and cannot play. One too large to read has no hash.
type Refused struct {
	Bot
	Reason string `json:"reason"` // a sentence whose subject is the bot: "imports env.foo, which …"
	// Stack and Log are set if start-up failed just now: function names, innermost first, and the last lines.
	Stack, Log []string `json:"-"`
	// LacksMove says that the bot may be sound, but does not export this game's move.
	LacksMove bool `json:"-"`
}

// NewBot names a file's contents.
func NewBot(name string, file []byte) Bot { return Bot{Name: CleanName(name), Blob: blob.Of(file)} }

// Identity is the same for two bots just if they have the same file and parameters. Without parameters it is the file's hash.
func (b Bot) Identity() string { return b.SHA256 + suffix(b.Params) }

// WithParams returns the bot with these parameters in place of its own, which its name and origin then end in: "fox:depth=3".
func (b Bot) WithParams(params param.Set) Bot {
	if b.Origin != "" {
		b.Origin = strings.TrimSuffix(b.Origin, suffix(b.Params)) + suffix(params)
	}
	b.Name, b.Params = b.BaseName()+suffix(params), params
	return b
}

// BaseName returns the bot's name without the parameters that it ends in.
func (b Bot) BaseName() string { return strings.TrimSuffix(b.Name, suffix(b.Params)) }

func suffix(params param.Set) string {
	if params.IsZero() {
		return ""
	}
	return ":" + params.String()
}

// Describe makes a standing this bot's.
func (b Bot) Describe(row *results.Standing, language pack.Language) {
	row.Bot, row.SHA256, row.Params, row.Language = b.Name, b.SHA256, b.Params, language
}

// CleanName gives a name one spelling on every file system, and one that is safe to print.
func CleanName(name string) string { return norm.NFC.String(text.Printable(name)) }

// Label returns what messages call the bot.
func (b Bot) Label() string { return cmp.Or(text.Printable(b.Origin), b.Name) }

// IsHouse reports whether the bot is, byte for byte, the game's house bot of its name.
func (b Bot) IsHouse(g game.Game) bool {
	house, ok := HouseBot(g, b.BaseName())
	return ok && house.SHA256 == b.SHA256
}

// HouseBot returns one of a game's house bots, if it has one of that name.
func HouseBot(g game.Game, name string) (Bot, bool) {
	file, ok := g.Info().HouseBots[name]
	return Bot{Name: name, Blob: blob.Of(file), Origin: HousePrefix + name}, ok
}

// HouseBots returns all of a game's house bots, in order of name.
func HouseBots(g game.Game) []Bot {
	var all []Bot
	for _, name := range slices.Sorted(maps.Keys(g.Info().HouseBots)) {
		bot, _ := HouseBot(g, name) // a listed name is found
		all = append(all, bot)
	}
	return all
}

// SortBots puts bots in order of name, and refuses two of one name.
func SortBots(bots []Bot) error {
	slices.SortStableFunc(bots, func(a, b Bot) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(bots); i++ {
		if a, b := bots[i-1], bots[i]; a.Name == b.Name {
			return fmt.Errorf("%s and %s are both named %q; rename one", a.Label(), b.Label(), a.Name)
		}
	}
	return nil
}
