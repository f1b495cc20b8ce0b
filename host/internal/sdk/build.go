package sdk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/files"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// ToolchainError says that a compiler, or its support for WebAssembly, is not installed.
type ToolchainError struct {
	Missing string // "cargo", or "part of the Rust toolchain"
	Install string // how to get it
}

func (e *ToolchainError) Error() string {
	return fmt.Sprintf("cannot find %s: %s", e.Missing, e.Install)
}

// Build makes dir/NAME.wasm of the project in dir, where NAME is the folder's
// name, and returns that path. It makes dir/NAME.zip of a script, and of a
// module that is to come with some of the project's files or folders. The
// compiler's messages go to messages. A build that fails leaves the previous bot as it was.
// Of a game, it makes dir/game.wasm.
func Build(ctx context.Context, dir string, messages io.Writer, with ...string) (string, error) {
	name, err := botName(dir)
	if err != nil {
		return "", err
	}
	language, err := detect(dir)
	if err != nil {
		return "", err
	}
	if isGame(dir, language) {
		if len(with) > 0 {
			return "", errors.New("--with is for bots; a game keeps its data in files/")
		} else if err := regenerate(dir, language); err != nil {
			return "", err
		}
		name = "game"
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	// Beside the bot's final place, because a rename cannot cross file systems.
	scratch, err := os.MkdirTemp(absolute, ".ludus-build-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)

	j := &job{language: language, dir: absolute, output: filepath.Join(scratch, name+language.Extension()), messages: messages, with: with}
	if err = language.compile(ctx, j); err == nil && !language.IsScript && len(with) > 0 {
		err = packModule(j)
	}
	if err != nil {
		return "", fmt.Errorf("building %s: %w", dir, cmp.Or(ctx.Err(), err))
	}
	bot := filepath.Join(dir, filepath.Base(j.output))
	return bot, os.Rename(j.output, bot)
}

// detect tells a project's language by its build file.
func detect(dir string) (Language, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return Language{}, fmt.Errorf(`there is no folder %s; "ludus new" starts a bot`, dir)
	case err != nil:
		return Language{}, err
	case !info.IsDir():
		return Language{}, fmt.Errorf("%s is a file: name the bot's folder", dir)
	}
	var language Language
	var known, found []string
	for _, candidate := range Languages() {
		known = append(known, candidate.marker)
		if _, err := os.Stat(filepath.Join(dir, candidate.marker)); err != nil {
			continue
		}
		if candidate.IsTranslated() && language.IsScript {
			continue // its author translates it in another way
		} else if language.IsScript && !candidate.IsScript {
			found = nil // a script beside a build file is a tool or an output of that build
		}
		language, found = candidate, append(found, candidate.marker)
	}
	switch len(found) {
	case 0:
		if files.Exists(filepath.Join(dir, manifest.FileName)) {
			return Language{}, fmt.Errorf(`%s is a game, and only a referee in Go or Rust needs building; "ludus game pack" zips it`, dir)
		} else if files.Exists(filepath.Join(dir, pack.OtherPythonEntry)) {
			return Languages()[slices.Index(known, pack.Python.Entry())], nil
		}
		for _, added := range script.DefaultStore().AddedLanguages() {
			if files.Exists(filepath.Join(dir, added.Entry())) {
				return AddedLanguage(added, string(added)), nil
			}
			known = append(known, added.Entry())
		}
		return Language{}, fmt.Errorf(`%s is not a bot's folder: it has none of %s; "ludus new" starts a bot`, dir, strings.Join(known, ", "))
	case 1:
		return language, nil
	default:
		return Language{}, fmt.Errorf("%s has %s, so its language is unclear: keep one, or build it by hand", dir, strings.Join(found, " and "))
	}
}

// job is one build.
type job struct {
	language Language
	dir      string // the project
	output   string // where the bot must go, in an otherwise empty folder
	messages io.Writer
	with     []string // files and folders to pack with the bot, by their paths from dir
}

// command prepares a compiler to run in the project's folder.
func (j *job) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = j.dir
	cmd.WaitDelay = time.Second // a killed compiler's children may hold its output open
	return cmd
}

// run runs a compiler, and tells a missing toolchain from a mistake in the bot.
func (j *job) run(cmd *exec.Cmd) error {
	var said bytes.Buffer
	cmd.Stderr = io.MultiWriter(j.messages, &said)
	if cmd.Stdout == nil {
		cmd.Stdout = cmd.Stderr
	}
	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	program := filepath.Base(cmd.Args[0])
	if errors.Is(err, exec.ErrNotFound) {
		return &ToolchainError{Missing: program, Install: j.language.install}
	}
	for _, phrase := range j.language.incomplete {
		if strings.Contains(said.String(), phrase) {
			return &ToolchainError{Missing: "part of the " + j.language.Title + " toolchain", Install: j.language.install}
		}
	}
	for _, phrase := range slices.Sorted(maps.Keys(j.language.advice)) {
		if strings.Contains(said.String(), phrase) {
			return errors.New(j.language.advice[phrase])
		}
	}
	return fmt.Errorf("%s failed: %w", program, err)
}

// keep copies the one module that a compiler left in a place of its own choosing.
func (j *job) keep(modules []string) error {
	if len(modules) != 1 {
		return fmt.Errorf("%s must build exactly one .wasm file, and built %d", j.language.marker, len(modules))
	}
	wasm, err := os.ReadFile(modules[0])
	if err != nil {
		return err
	}
	return os.WriteFile(j.output, wasm, 0o666)
}
