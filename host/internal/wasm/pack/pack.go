// Package pack reads a bot's file, which is a module, a script or a zip.
//
// Canonical turns what a user gave into one blob, to hash and store: a module as
// it is, and anything else as a package in a fixed form. Open reads a blob. Errors
// read on from the file's name: "fox.zip" + " " + "holds a link, …".
package pack

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"ludus/host/internal/text"
)

// OtherPythonEntry is where a package starts that has no other entry, or whose bot.py plays nothing.
const OtherPythonEntry = "main.py"

// Bot is an opened blob.
type Bot struct {
	Language Language
	Module   []byte            // if it is compiled
	Files    map[string][]byte // if it is a package: all that it holds, by path
}

// Canonical returns the blob of a bot's file. The name matters only for a lone
// script, which becomes the entry of a package. A blob is its own canonical form.
// What may be a module is left for the sandbox to judge.
func Canonical(name string, data []byte) ([]byte, error) {
	language, isScript := languageOfScript(name, data)
	files := map[string][]byte{language.Entry(): data}
	switch {
	case bytes.HasPrefix(data, []byte(moduleMagic)):
		return data, nil
	case isZip(data):
		bot, err := Open(data)
		if err != nil {
			return nil, err
		}
		files, language = bot.Files, bot.Language
	case isScript && len(data) > MaxUnpacked:
		return nil, fmt.Errorf("is larger than %d MiB, which is the limit for a script", MaxUnpacked>>20)
	case isScript:
		if kind := signature(data); kind != "" {
			return nil, fmt.Errorf("is %s, not a script", kind)
		}
	default:
		if kind := Identify(data); kind != "" {
			return nil, fmt.Errorf("is %s; a bot is a .wasm, .py, .js or .zip file", kind)
		}
		return data, nil
	}
	if err := cleanScripts(files, language); err != nil {
		return nil, err
	}
	return Zip(files), nil
}

// languageOfScript goes by a lone file's extension, and for an added language also demands text.
func languageOfScript(name string, data []byte) (Language, bool) {
	extension := strings.ToLower(path.Ext(name))
	if language, isBuiltIn := scriptExtensions[extension]; isBuiltIn {
		return language, true
	} else if extension == commonJSExtension {
		return JavaScript, true
	}
	language := Language(strings.TrimPrefix(extension, "."))
	if !language.IsAdded() || signature(data) != "" || len(data) > MaxUnpacked {
		return "", false
	}
	source, err := text.Decode(data)
	return language, err == nil && !strings.Contains(source, "\x00")
}

var windowsLineEnd = regexp.MustCompile("\r+\n")

// CleanScripts rewrites the source files among these as UTF-8 with plain line
// ends, so that how an editor saved them changes neither their hash nor their fuel.
func CleanScripts(files map[string][]byte) error { return cleanScripts(files, "") }

func cleanScripts(files map[string][]byte, language Language) error {
	total := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if _, isScript := scriptExtensions[path.Ext(name)]; isScript || language.IsAdded() && path.Ext(name) == "."+string(language) {
			source, err := text.Decode(files[name])
			if err != nil {
				return fmt.Errorf("holds %s, which cannot be read as text: %w", text.Quote(name), err)
			}
			files[name] = []byte(windowsLineEnd.ReplaceAllString(source, "\n"))
		}
		total += len(files[name])
	}
	if total > MaxUnpacked {
		return errUnpacked
	}
	return nil
}

// Open reads a blob. Whatever is not a zip is taken for a module.
func Open(blob []byte) (*Bot, error) {
	if !isZip(blob) {
		return &Bot{Module: blob}, nil
	}
	files, err := Unzip(blob)
	if err != nil {
		return nil, err
	}
	var bot *Bot
	for _, language := range []Language{Python, JavaScript, ""} {
		if _, found := files[language.Entry()]; !found {
			continue
		}
		if bot != nil {
			return nil, fmt.Errorf("holds both %s and %s; a package is one bot", bot.Language.Entry(), language.Entry())
		}
		bot = &Bot{Language: language, Module: files[Language("").Entry()], Files: files}
	}
	if _, found := files[OtherPythonEntry]; found && bot == nil {
		bot = &Bot{Language: Python, Files: files}
	}
	if bot != nil {
		return bot, nil
	} else if language := AddedLanguageOf(slices.Collect(maps.Keys(files))); language != "" {
		return &Bot{Language: language, Files: files}, nil
	}
	return nil, NoEntry(files)
}

// NoEntry is the error for a package that is in no built-in language.
func NoEntry(files map[string][]byte) error {
	return errors.New("holds no bot.py, bot.js or bot.wasm" + entryHint(files))
}

// entryHint names the file that was meant to be the entry, if there is one candidate.
func entryHint(files map[string][]byte) string {
	var hints []string
	for name := range files {
		extension := strings.ToLower(path.Ext(name))
		language, isScript := scriptExtensions[extension]
		switch {
		case !isScript && extension != ".wasm":
		case path.Dir(name) == ".":
			hints = append(hints, fmt.Sprintf("; rename %s to %s", text.Quote(name), language.Entry()))
		case path.Base(name) == language.Entry(), path.Base(name) == OtherPythonEntry:
			hints = append(hints, fmt.Sprintf("; move %s to the top", text.Quote(name)))
		}
	}
	if len(hints) != 1 {
		return ""
	}
	return hints[0]
}

// Extension returns how the name of a file that holds a blob ends.
func Extension(blob []byte) string {
	if isZip(blob) {
		return ".zip"
	}
	return ".wasm"
}

// BotExtensions end the names of bots' files.
var BotExtensions = []string{".wasm", ".py", ".js", ".mjs", ".zip"}

// IsBotName reports whether a file's name ends as a bot's does, in any case.
func IsBotName(name string) bool {
	return slices.Contains(BotExtensions, strings.ToLower(path.Ext(name)))
}
