package contestfile

import (
	"cmp"
	"errors"
	"strings"
	"unicode"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
)

// fill stores a table in a struct, by its fields' json tags.
func fill(table *tomlfile.Value, target any) error {
	keys, fields := game.Settings(target)
	err := table.AllowOnly(keys...)
	for i, key := range keys {
		if _, isReadApart := fields[i].(*results.FuelFactor); !isReadApart {
			err = cmp.Or(err, table.Child(key).Get(fields[i]))
		}
	}
	return err
}

// explain gives a *game.RuleError its place in a table, and the nearest valid choice.
func explain(table *tomlfile.Value, err error) error {
	if bad, ok := errors.AsType[*game.RuleError](err); ok {
		for name := range strings.SplitSeq(bad.Key, ".") {
			table = table.Child(name)
		}
		return table.Errorf("%s%s", bad.Problem, text.Suggest(bad.Value, bad.Choices))
	}
	return err
}

// checkPaths catches a Windows path whose backslash happened to make an escape, as in "bots\fox.wasm".
func checkPaths(at *tomlfile.Value, paths ...string) error {
	for _, path := range paths {
		if strings.ContainsFunc(path, unicode.IsControl) {
			return at.Errorf("%s has a control character%s", text.Quote(path), tomlfile.BackslashAdvice)
		}
	}
	return nil
}
