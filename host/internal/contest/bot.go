package contest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/blob"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// HousePrefix marks a bot that comes with its game: "house:sniper".
const HousePrefix = "house:"

// Bot is a named file.
type Bot struct {
	Name string `json:"bot"`
	blob.Blob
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

// CleanName gives a name one spelling on every file system, and one that is safe to print.
func CleanName(name string) string { return norm.NFC.String(text.Printable(name)) }

// Label returns what messages call the bot.
func (b Bot) Label() string { return cmp.Or(text.Printable(b.Origin), b.Name) }

// IsHouse reports whether the bot is, byte for byte, the game's house bot of its name.
func (b Bot) IsHouse(g game.Game) bool {
	house, ok := HouseBot(g, b.Name)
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
