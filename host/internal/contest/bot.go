package contest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ludus/bots"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// HousePrefix marks a bot that comes with the program: "house:sniper".
const HousePrefix = "house:"

// ErrTooLarge is the error for a file that no sandbox would admit, and that is left unread.
var ErrTooLarge = fmt.Errorf("is larger than the limit of %s", FormatSize(sandbox.MaxModuleSize))

// Bot is a named module.
type Bot struct {
	Name   string `json:"bot"`
	SHA256 string `json:"sha256,omitempty"`
	Wasm   []byte `json:"-"`
	// Origin says where the bot came from, for messages. It may be empty.
	Origin string `json:"-"`
}

// NewBot names a module.
func NewBot(name string, wasm []byte) Bot {
	return Bot{Name: cleanName(name), SHA256: Hash(wasm), Wasm: wasm}
}

// cleanName gives a name one spelling on every file system, and one that is safe to print.
func cleanName(name string) string { return norm.NFC.String(text.Printable(name)) }

// Hash returns a module's SHA-256 in hexadecimal.
func Hash(wasm []byte) string {
	sum := sha256.Sum256(wasm)
	return hex.EncodeToString(sum[:])
}

// Label returns what messages call the bot.
func (b Bot) Label() string { return cmp.Or(text.Printable(b.Origin), b.Name) }

// IsHouse reports whether the bot is, byte for byte, the game's house bot of its name.
func (b Bot) IsHouse(game string) bool {
	wasm, ok := bots.Module(game, b.Name)
	return ok && bytes.Equal(wasm, b.Wasm)
}

// ReadBot reads a bot named on a command line: a path, or house:NAME.
func ReadBot(game, argument string) (Bot, error) {
	if name, ok := strings.CutPrefix(argument, HousePrefix); ok {
		return HouseBot(game, name)
	}
	bot, err := readBotFile(argument)
	if err != nil {
		err = fmt.Errorf("%w%s", err, botAdvice(argument))
	}
	return bot, err
}

// botAdvice ends the message about a bot that cannot be read, if the argument
// is a project's folder, a module that is still to be built, or a house bot's bare name.
func botAdvice(argument string) string {
	built := func(dir string) string { return filepath.Join(dir, filepath.Base(dir)+".wasm") }
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	isProject := func(dir string) bool { return exists(filepath.Join(dir, "ludus")) } // the SDK's copy
	switch dir := filepath.Dir(argument); {
	case exists(built(argument)):
		return fmt.Sprintf("; did you mean %q?", built(argument))
	case isProject(argument):
		return buildAdvice(argument)
	case exists(argument):
		return ""
	case filepath.Clean(argument) == built(dir) && isProject(dir):
		return buildAdvice(dir)
	case houseGame(argument) != "":
		return fmt.Sprintf("; did you mean %q?", HousePrefix+argument)
	}
	return ""
}

func buildAdvice(dir string) string {
	return fmt.Sprintf("; 'ludus build %s' makes the module", text.Printable(dir))
}

// houseGame returns the first game that has a house bot of this name, or "".
func houseGame(name string) string {
	for _, g := range builtin.All() {
		if slices.Contains(bots.Names(g.Info().Name), name) {
			return g.Info().Name
		}
	}
	return ""
}

// HouseBot returns one of a game's house bots.
func HouseBot(game, name string) (Bot, error) {
	wasm, ok := bots.Module(game, name)
	if !ok {
		advice := text.Suggest(name, bots.Names(game))
		if other := houseGame(name); other != "" {
			advice = "; that one plays " + other
		} else if strings.ContainsAny(name, "*?") {
			advice = "; patterns work only in a contest file"
		}
		return Bot{}, fmt.Errorf("%s has no house bot %q%s", game, name, advice)
	}
	bot := NewBot(name, wasm)
	bot.Origin = HousePrefix + name
	return bot, nil
}

// HouseBots returns all of a game's house bots.
func HouseBots(game string) []Bot {
	var all []Bot
	for _, name := range bots.Names(game) {
		bot, _ := HouseBot(game, name) // a listed name is found
		all = append(all, bot)
	}
	return all
}

func readBotFile(path string) (Bot, error) {
	wasm, err := ReadModule(path)
	if err != nil {
		return Bot{}, err
	}
	bot := NewBot(botName(path), wasm)
	bot.Origin = path
	return bot, nil
}

// botName is the file's name without its extension.
func botName(path string) string {
	name := filepath.Base(path)
	if extension := filepath.Ext(name); strings.EqualFold(extension, ".wasm") && extension != name {
		name = strings.TrimSuffix(name, extension)
	}
	return cleanName(name)
}

// ReadModule reads a module's file. Its errors begin with the path.
func ReadModule(path string) ([]byte, error) {
	return ReadFile(path, sandbox.MaxModuleSize, ErrTooLarge)
}

// ReadFile reads a regular file of at most limit bytes, or returns tooLarge.
// Its errors begin with the path.
func ReadFile(path string, limit int64, tooLarge error) (data []byte, err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", text.Printable(path), err)
		}
	}()
	// Opening a pipe would wait for ever, so look first.
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > limit:
		return nil, tooLarge
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err = io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}
