// Package botfile finds the bots that people name: by a path or house:NAME on a
// command line (Read), and by patterns in a contest file (Enter). Either may
// come with a name and parameters (entry.go).
package botfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// ErrTooLarge is the error for a file that no sandbox would admit. The bot comes with it, named but unread.
const ErrTooLarge = files.TooLarge(sandbox.MaxModuleSize)

// Read reads a bot named on a command line. A house bot is looked for in the chosen game, or in all if that is nil.
func Read(games game.Catalog, chosen game.Game, argument string) (contest.Bot, error) {
	e, err := parseEntry(argument, files.Exists)
	if err != nil {
		return contest.Bot{}, err
	}
	if name, ok := strings.CutPrefix(e.source, contest.HousePrefix); ok {
		bot, err := findHouseBot(games, chosen, name)
		return e.apply(bot), err
	}
	bot := e.apply(unread(e.source))
	if err := read(&bot); err != nil {
		return bot, fmt.Errorf("%w%s", err, advice(games, e.source))
	}
	return bot, nil
}

// ReadAll is Read for each of some arguments.
func ReadAll(games game.Catalog, chosen game.Game, arguments []string) (bots []contest.Bot, err error) {
	for _, argument := range arguments {
		bot, err := Read(games, chosen, argument)
		if err != nil {
			return nil, err
		}
		bots = append(bots, bot)
	}
	return bots, nil
}

// Of returns the bot that a file of this name and these contents is.
func Of(fileName string, file []byte) contest.Bot {
	bot := unread(fileName)
	bot.Blob = blob.Of(Canonical(fileName, file))
	return bot
}

// advice ends the message about a bot that cannot be read, if the argument
// is a project's folder, a bot that is still to be built, or a house bot's bare name.
func advice(games game.Catalog, argument string) string {
	stem := func(dir string) string { return filepath.Join(dir, filepath.Base(dir)) }
	isProject := func(dir string) bool { return files.Exists(filepath.Join(dir, "ludus")) } // the SDK's copy
	for _, built := range []string{stem(argument) + ".zip", stem(argument) + ".wasm"} {
		if files.Exists(built) {
			return fmt.Sprintf("; did you mean %q?", built)
		}
	}
	switch dir := filepath.Dir(argument); {
	case isProject(argument):
		return buildAdvice(argument)
	case files.Exists(argument):
		return ""
	case strings.TrimSuffix(filepath.Clean(argument), filepath.Ext(argument)) == stem(dir) && isProject(dir):
		return buildAdvice(dir)
	case slices.Contains(games.HouseNames(), argument):
		return fmt.Sprintf("; did you mean %q?", contest.HousePrefix+argument)
	}
	return ""
}

func buildAdvice(dir string) string {
	return fmt.Sprintf("; 'ludus build %s' makes the bot", text.Printable(dir))
}

func findHouseBot(games game.Catalog, chosen game.Game, name string) (contest.Bot, error) {
	searched, lacks := games.Latest(), "no game has a"
	if chosen != nil {
		searched, lacks = game.Catalog{chosen}, chosen.Info().Name+" has no"
	}
	advice := text.Suggest(name, searched.HouseNames())
	if strings.ContainsAny(name, "*?") {
		advice = "; patterns work only in a contest file"
	}
	for i, g := range slices.Concat(searched, games) {
		if bot, ok := contest.HouseBot(g, name); ok && i < len(searched) {
			return bot, nil
		} else if ok {
			advice = "; that one plays " + g.Info().Name
		}
	}
	return contest.Bot{}, fmt.Errorf("%s house bot %q%s", lacks, name, advice)
}

// IsBotName is pack.IsBotName with CommonJS and the languages that this machine has added.
func IsBotName(name string) bool {
	language := pack.Language(strings.TrimPrefix(strings.ToLower(filepath.Ext(name)), "."))
	return pack.IsBotName(name) || language == "cjs" || language.IsAdded() && slices.Contains(script.DefaultStore().AddedLanguages(), language)
}

// unread returns the bot at a path, named after its file without the extension.
func unread(path string) contest.Bot {
	name := filepath.Base(path)
	if extension := filepath.Ext(name); IsBotName(name) && extension != name {
		name = strings.TrimSuffix(name, extension)
	}
	return contest.Bot{Name: contest.CleanName(name), Origin: path}
}

func read(bot *contest.Bot) error {
	file, err := files.Read(Source(*bot), int64(ErrTooLarge))
	if err == nil {
		bot.Blob = blob.Spooled(Canonical(Source(*bot), file))
	}
	return err
}

// Canonical returns the bytes by which a bot's file is known: the same however a script was saved
// or a package zipped. A file that has no such form stays as it is, to be refused when it is loaded.
func Canonical(name string, file []byte) []byte {
	if canonical, err := pack.Canonical(name, file); err == nil && !strings.EqualFold(filepath.Ext(name), ".wasm") {
		return canonical
	}
	return file
}
