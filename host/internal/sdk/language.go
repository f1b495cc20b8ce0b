// Package sdk creates bots' projects, and builds them: with the author's own
// compiler, or for a script by zipping it. Start at Languages, New and Build.
package sdk

import (
	"context"
	"fmt"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// Language is a language that has an SDK.
type Language struct {
	Name     string // as --lang takes it, and its folder under abi/sdk and bots/starters
	Title    string // for people
	Strategy string // the file in a project that holds the strategy
	Referee  string // the file in a game that holds its referee; empty if there is no SDK for that

	// IsScript says that its bots are packages of source, which an interpreter runs.
	IsScript bool
	// RunsAs is the language of a script's package, which differs if it is translated.
	RunsAs pack.Language

	marker    string            // the file that tells this language's projects from others
	sdk       map[string]string // where files and folders of abi.Sources go, under a project's ludus folder
	index     string            // the file of the SDK that lists the games, if one does
	listing   string            // a game's line in it, as a format
	generated string            // what only a compiled referee's project holds
	buffer    string            // the file of a compiled SDK that declares its buffer
	install   string            // how to get the toolchain
	// incomplete has phrases by which the compiler says that a part of the toolchain is missing.
	incomplete []string
	// advice has, by a phrase of the compiler's, what to do where its own advice would mislead.
	advice  map[string]string
	compile func(context.Context, *job) error
}

const moduleExtension, packageExtension = ".wasm", ".zip"

// Extension returns how the name of the file that Build writes ends.
func (l Language) Extension() string {
	if l.IsScript {
		return packageExtension
	}
	return moduleExtension
}

// IsTranslated reports whether its scripts must be built before a runtime takes them.
func (l Language) IsTranslated() bool { return l.IsScript && string(l.RunsAs) != l.Name }

// Languages returns every language that has an SDK.
func Languages() []Language {
	return []Language{
		{
			Name: "python", Title: "Python", Strategy: "bot.py", Referee: "game.py", IsScript: true, RunsAs: pack.Python, marker: "bot.py",
			sdk:     map[string]string{"sdk/python/ludus": "."},
			compile: packScript,
		},
		{
			Name: "javascript", Title: "JavaScript", Strategy: "bot.js", Referee: "game.js", IsScript: true, RunsAs: pack.JavaScript, marker: "bot.js",
			sdk:     map[string]string{"sdk/javascript": "."},
			compile: packScript,
		},
		{
			Name: "typescript", Title: "TypeScript", Strategy: typeScriptEntry, IsScript: true, RunsAs: pack.JavaScript, marker: typeScriptEntry,
			sdk:     map[string]string{"sdk/javascript": "."},
			install: `install Node.js, then run "npm install" in the bot's folder, or "npm install --save-dev esbuild" in a project of your own`,
			compile: bundleTypeScript,
		},
		{
			Name: "go", Title: "Go", Strategy: "bot.go", buffer: "ludus/abi/sdk/go/internal/ffi/buffer.go", marker: "go.mod",
			Referee: "game.go", generated: "ludus/game",
			// Import paths are the same as in Ludus itself, so nothing is rewritten.
			sdk: map[string]string{
				"sdk/go":       "abi/sdk/go",
				"abi.go":       "abi/abi.go",
				"weakestlink":  "abi/weakestlink",
				"waterballoon": "abi/waterballoon",
				"gladiators":   "abi/gladiators",
			},
			install:    "install Go 1.24 or later from https://go.dev/dl/",
			incomplete: []string{"requires go >=", "toolchain not available", "c-shared not supported"},
			compile:    compileGo,
		},
		{
			Name: "rust", Title: "Rust", Strategy: "src/lib.rs", buffer: "ludus/src/ffi.rs", marker: "Cargo.toml",
			Referee: "src/lib.rs", generated: "ludus/src/game.rs",
			sdk:   map[string]string{"sdk/rust": "."},
			index: "ludus/src/lib.rs", listing: "pub mod %s;\n",
			install:    `install Rust from https://rustup.rs, then run "rustup target add ` + rustTarget + `"`,
			incomplete: []string{"target may not be installed"},
			advice:     map[string]string{"could not compile `getrandom`": getrandomAdvice},
			compile:    compileRust,
		},
		{
			Name: "c", Title: "C", Strategy: "bot.c", buffer: "ludus/ludus.h", marker: cFlagsFile,
			sdk: map[string]string{"sdk/c": "."},
			install: `on Debian or Ubuntu, run "apt install clang lld wasi-libc libclang-rt-dev-wasm32", ` +
				`and for C++ "apt install libc++-dev-wasm32"; ` +
				"elsewhere, put the bin folder of https://github.com/WebAssembly/wasi-sdk first on your PATH",
			incomplete: []string{
				"'stdio.h' file not found", "'bits/libc-header-start.h' file not found",
				"No available targets are compatible", `Executable "wasm-ld`,
				"cannot open crt1", "libclang_rt.builtins", "unable to find library -lc",
			},
			compile: compileC,
		},
		{
			Name: "zig", Title: "Zig", Strategy: "bot.zig", buffer: "ludus/ffi.zig", marker: "build.zig",
			sdk:   map[string]string{"sdk/zig": "."},
			index: "ludus/ludus.zig", listing: "pub const %s = @import(\"%[1]s.zig\");\n",
			install: "install Zig 0.15 from https://ziglang.org/download/",
			compile: compileZig,
		},
		{
			Name: "assemblyscript", buffer: "ludus/ffi.ts", Title: "AssemblyScript", Strategy: "bot.ts", marker: "asconfig.json",
			sdk:     map[string]string{"sdk/assemblyscript": "."},
			install: `install Node.js, then run "npm install" in the bot's folder or "npm install -g assemblyscript"`,
			compile: compileAssemblyScript,
		},
	}
}

// AddedLanguage returns one that has a runtime and no SDK of ours. Its projects can only be built.
func AddedLanguage(language pack.Language, title string) Language {
	entry := language.Entry()
	return Language{Name: string(language), Title: title, Strategy: entry, IsScript: true, RunsAs: language, marker: entry, compile: packScript}
}

// LanguageNames returns the names that FindLanguage takes.
func LanguageNames() []string {
	var names []string
	for _, language := range Languages() {
		names = append(names, language.Name)
	}
	return names
}

// FindLanguage returns the language of this name, or an error that suggests one.
func FindLanguage(name string) (Language, error) {
	for _, language := range Languages() {
		if language.Name == name {
			return language, nil
		}
	}
	names := LanguageNames()
	suggestion := text.Suggest(name, names)
	switch strings.ToLower(name) {
	case "c++", "cpp", "cxx":
		suggestion = `; for C++, choose "c" and rename bot.c to bot.cpp`
	case "as":
		suggestion = `; did you mean "assemblyscript"?`
	case "ts":
		suggestion = `; did you mean "typescript"?`
	case "py":
		suggestion = `; did you mean "python"?`
	case "js", "node", "nodejs":
		suggestion = `; did you mean "javascript"?`
	case "java", "kotlin", "c#", "csharp", "swift", "wat":
		suggestion = "; it has no SDK, but any WASI program that answers on stdout will do (docs/abi.md)"
	}
	return Language{}, fmt.Errorf("unknown language %q; the languages are %s%s", name, strings.Join(names, ", "), suggestion)
}
