package contestfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

func parseTOML(source string) (top section, err error) {
	if strings.HasPrefix(source, "\x00asm") {
		return top, errors.New("this is a WebAssembly module, not a contest file; list it under bots in one")
	}
	err = toml.Unmarshal([]byte(source), &top.values)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		number, _ := bad.Position()
		lines := strings.Split(source, "\n")
		problem := text.Shorten(strings.TrimPrefix(bad.Error(), "toml: "), 200)
		err = fmt.Errorf("line %d: %s%s", number, problem, syntaxAdvice(strings.TrimSuffix(lines[min(number, len(lines))-1], "\r")))
	}
	return top, err
}

// syntaxAdvice recognises what editors and word processors do to a line.
func syntaxAdvice(line string) string {
	switch {
	case !utf8.ValidString(line), strings.Contains(line, "\x00"):
		return "; save the file as UTF-8"
	case strings.Contains(line, `\`):
		return backslashAdvice
	case strings.Contains(line, "\r"):
		return "; end lines with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case strings.ContainsAny(line, "“”‘’"):
		return `; use straight "quotes"`
	}
	return ""
}

const backslashAdvice = "; write paths with /, or in 'single quotes'"

// checkPaths catches a Windows path whose backslash happened to make an escape, as in "bots\fox.wasm".
func checkPaths(key string, paths ...string) error {
	for _, path := range paths {
		if strings.ContainsFunc(path, unicode.IsControl) {
			return fmt.Errorf("%s: %s has a control character%s", key, text.Quote(path), backslashAdvice)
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
