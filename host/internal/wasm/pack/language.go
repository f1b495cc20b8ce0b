package pack

import (
	"regexp"
	"slices"
	"strings"
)

// Language is what a script is written in. It is empty for a compiled bot. An added language is
// named by its files' extension, so that a package says what it is on a machine that lacks its runtime.
type Language string

// The built-in languages of scripts.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
)

// scriptExtensions mark the built-in languages' source files.
var scriptExtensions = map[string]Language{".py": Python, ".js": JavaScript, ".mjs": JavaScript}

// commonJSExtension is a lone script's too. In a package such a file stays as it was saved, as results in format 1 need.
const commonJSExtension = ".cjs"

// taken are the extensions that no added language can have: those of built-in ones, of compilers' sources, and of data.
var taken = strings.Fields(`python javascript py pyc js mjs cjs wasm zip  c cc cpp cxx h hpp go rs zig wat
	bak bin csv dat db htm html json log map md toml txt xml yaml yml`)

var addedName = regexp.MustCompile(`^[a-z][a-z0-9]{0,11}$`)

// IsAdded reports whether a language is one that only "ludus runtime add" can give.
func (l Language) IsAdded() bool {
	return addedName.MatchString(string(l)) && !slices.Contains(taken, string(l))
}

// Entry returns the file that a package in this language starts from.
func (l Language) Entry() string {
	if l.IsAdded() {
		return "bot." + string(l)
	}
	return map[Language]string{"": "bot.wasm", Python: "bot.py", JavaScript: "bot.js"}[l]
}

// AddedLanguageOf returns the added language whose entry is among these files, if there is just one.
func AddedLanguageOf(names []string) (found Language) {
	for _, name := range names {
		if extension, isEntry := strings.CutPrefix(name, "bot."); isEntry && Language(extension).IsAdded() {
			if found != "" {
				return ""
			}
			found = Language(extension)
		}
	}
	return found
}
