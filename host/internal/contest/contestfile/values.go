package contestfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
	"ludus/host/internal/wasm/sandbox"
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

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:([kmg])(ib|b|i|)|b|bytes|)$`)

// parseSize reads a number of bytes such as "64MiB" or "64 mib". "64MB" is
// refused, because people mean two different things by it.
func parseSize(size string) (int64, error) {
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(size), "")))
	if parts == nil {
		return 0, fmt.Errorf(`must be a size such as "64MiB", not %s`, text.Quote(size))
	}
	number, prefix, suffix := parts[1], parts[2], parts[3]
	bytes, _ := strconv.ParseFloat(number, 64) // too many digits give infinity
	if prefix != "" {
		if !strings.HasPrefix(suffix, "i") {
			return 0, fmt.Errorf("must be in KiB, MiB or GiB, not %s; did you mean %q?", text.Quote(size), number+strings.ToUpper(prefix)+"iB")
		}
		bytes = math.Ldexp(bytes, 10*(1+strings.Index("kmg", prefix)))
	}
	if bytes > sandbox.MaxMemory {
		return 0, fmt.Errorf("must be at most %s, not %s", text.Size(sandbox.MaxMemory), text.Quote(size))
	}
	return int64(bytes), nil
}
