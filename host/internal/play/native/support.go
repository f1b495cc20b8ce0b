package native

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ludus/abi"
	"ludus/host/internal/files"
)

// support is what makes Python and Node.js run a script as the sandbox does.
//
//go:embed support/*.py support/*.js support/package.json
var support embed.FS

// writeSupport returns a temporary folder with those files and the scripts' SDKs.
func writeSupport() (string, error) {
	dir, err := os.MkdirTemp("", "ludus-exec-")
	if err != nil {
		return "", err
	}
	copyFolder := func(source fs.FS, from, to string) error {
		folder, err := fs.Sub(source, from)
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(dir, to), folder)
	}
	return dir, errors.Join(
		copyFolder(support, "support", "."),
		copyFolder(abi.Sources, "sdk/python", "."),
		copyFolder(abi.Sources, "sdk/javascript", "javascript"),
	)
}

// environment adds to the user's variables, and overrules none. A project's own copy of the SDK comes before ours.
func environment(given []string, support string, seed uint64) []string {
	values := map[string]string{}
	for _, variable := range given {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	joined := func(name, separator, more string) string {
		return name + "=" + strings.TrimPrefix(values[name]+separator+more, separator)
	}
	preload := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(support), "/") + "/preload.js"}
	// Of two values for one name, the later counts.
	defaults := []string{fmt.Sprint("LUDUS_SEED=", seed), "PYTHONUNBUFFERED=1", "PYTHONUTF8=1", "PYTHONHASHSEED=0", "PYTHONBREAKPOINT=ludus_debugger.set_trace"}
	return append(append(defaults, given...),
		joined("PYTHONPATH", string(os.PathListSeparator), support),
		joined("NODE_OPTIONS", " ", "--import="+preload.String()),
	)
}

// forDebuggers puts the modules of support into Python's "-m pdb" and "-m debugpy", which could not debug a bot without them.
func forDebuggers(arguments []string) []string {
	module := slices.Index(arguments, "-m") + 1
	script := slices.IndexFunc(arguments, func(word string) bool { return filepath.Ext(word) == ".py" })
	switch {
	case module == 0 || script <= module:
		return arguments
	case arguments[module] == "pdb":
		return slices.Concat(arguments[:module], []string{"ludus_debugger"}, arguments[module+1:])
	case arguments[module] == "debugpy":
		return slices.Concat(arguments[:script], []string{"-m", "ludus_script"}, arguments[script:])
	}
	return arguments
}

// startAdvice ends the message about a program that cannot be started, if it is a script's or a local file's name.
func startAdvice(program string) string {
	switch interpreter := map[string]string{".py": "python3", ".js": "node"}[filepath.Ext(program)]; {
	case interpreter != "":
		return fmt.Sprintf("; did you mean '%s %s'?", interpreter, program)
	case filepath.Ext(program) == ".wasm" || filepath.Ext(program) == ".zip":
		return "; it plays in the sandbox, so name it without --exec"
	case filepath.Base(program) == program && files.Exists(program):
		return fmt.Sprintf("; did you mean './%s'?", program)
	}
	return ""
}
