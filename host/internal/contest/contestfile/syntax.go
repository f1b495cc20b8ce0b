package contestfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

func parseTOML(source string) (top section, err error) {
	if strings.HasPrefix(source, "\x00asm") {
		return top, errors.New("this is a WebAssembly module, not a contest file; list it under bots in one")
	}
	_, err = toml.Decode(source, &top.values)
	if bad, ok := errors.AsType[toml.ParseError](err); ok {
		err = fmt.Errorf("line %d: %s%s", bad.Position.Line, bad.Message, syntaxAdvice(source, bad))
	}
	return top, err
}

// syntaxAdvice recognises what editors and word processors do to a file.
func syntaxAdvice(source string, bad toml.ParseError) string {
	line := ""
	if lines := strings.Split(source, "\n"); bad.Position.Line >= 1 && bad.Position.Line <= len(lines) {
		line = strings.TrimSuffix(lines[bad.Position.Line-1], "\r")
	}
	switch {
	case strings.Contains(bad.Message, "UTF-8"), strings.Contains(source, "\x00"):
		return "; save the file as UTF-8"
	case strings.Contains(bad.Message, "escape"), strings.Contains(bad.Message, "hexadecimal digits after"): // C:\Users
		return "; write paths with /, or in 'single quotes'"
	case strings.Contains(line, "\r"):
		return "; end lines with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case strings.ContainsAny(line, "“”‘’"):
		return `; use straight "quotes"`
	}
	return ""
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
