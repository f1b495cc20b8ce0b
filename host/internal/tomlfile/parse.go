// Package tomlfile reads contest files and manifests. [Parse] is safe for a
// stranger's file, and gives [Value]s whose errors name their key and line.
package tomlfile

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

// The library's time and memory grow with the square of a key's length, so files are bounded first.
// A key counts in full, with the tables around it. No valid file comes near a bound.
const (
	maxParts  = 8
	maxBytes  = 200
	maxLevels = 8
	maxKeys   = 5000
)

// Parse returns a file's top table.
func Parse(source string) (*Value, error) {
	keys, err := scan(source)
	if err != nil {
		return nil, err
	}
	var data map[string]any
	meta, err := toml.Decode(source, &data)
	if bad, ok := errors.AsType[toml.ParseError](err); ok {
		lines := strings.Split(source, "\n")
		line := min(max(bad.Position.Line, 1), len(lines))
		return nil, errorAt(line, "%s%s", bad.Message, advice(strings.TrimSuffix(lines[line-1], "\r"), bad.Message))
	} else if err != nil || len(keys) != len(meta.Keys()) {
		return nil, errors.Join(errors.New("this is not valid TOML"), err)
	}
	top := &Value{Data: data}
	for i, path := range meta.Keys() {
		if err := top.add(path, keys[i]); err != nil {
			return nil, err
		}
	}
	return top, nil
}

// key is a table's header, or what stands before an "=".
type key struct {
	parts, bytes int
	line         int
	isHeader     bool
	itemLines    []int // of the strings that follow it
}

var (
	// An unclosed string is a token too, so that no text is searched twice.
	token  = regexp.MustCompile(`^(?s:#[^\n]*|"""(?:\\.?|[^\\])*?(?:"{3,}|$)|'''.*?(?:'{3,}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[\w-]+|\s|.)`)
	escape = regexp.MustCompile(`\\(?:U.{8}|u.{4}|x..|.)`)
)

// scan lists a file's keys in order, and holds it to the bounds. It leaves mistakes of syntax to the library.
func scan(source string) (keys []key, _ error) {
	var name, last key // the key that is being read, and the last one in full
	open := []key{{}}  // the keys of the current table, and of the lists and inline tables around this place
	inValue := false
	for line := 1; source != ""; {
		word := token.FindString(source)
		switch {
		case word == "=", word == "]" && !inValue && name.bytes > 0:
			last, name = key{parts: name.parts + 1, bytes: name.bytes, line: line, isHeader: word == "]"}, key{}
			if inValue = !last.isHeader; inValue {
				last.parts, last.bytes = last.parts+open[len(open)-1].parts, last.bytes+open[len(open)-1].bytes
			} else {
				open[0] = last
			}
			if keys = append(keys, last); last.parts > maxParts || last.bytes > maxBytes || len(keys) > maxKeys {
				return nil, errorAt(line, "a file may have %d keys, each of up to %d parts and %d bytes", maxKeys, maxParts, maxBytes)
			}
		case inValue && (word == "[" || word == "{"):
			if open, name = append(open, last), (key{}); len(open) > 1+maxLevels {
				return nil, errorAt(line, "lists and tables are more than %d deep", maxLevels)
			}
		case len(open) > 1 && (word == "]" || word == "}"):
			last, open = open[len(open)-1], open[:len(open)-1]
		case word == "\n", word == ",":
			name, inValue = key{}, len(open) > 1
		case word == ".":
			name.parts++
		case word[0] == '"' || word[0] == '\'':
			if name.bytes += len(word); word[0] == '"' {
				name.bytes -= len(word) - len(escape.ReplaceAllString(word, "_"))
			}
			if inValue {
				keys[len(keys)-1].itemLines = append(keys[len(keys)-1].itemLines, line)
			}
		case !strings.ContainsAny(word[:1], "#[] \t"):
			name.bytes += len(word)
		}
		line, source = line+strings.Count(word, "\n"), source[len(word):]
	}
	return keys, nil
}

// BackslashAdvice ends a message about a Windows path in double quotes.
const BackslashAdvice = "; write paths with /, or in 'single quotes'"

// advice recognises what editors, word processors and people do to a line.
func advice(line, problem string) string {
	switch {
	case !utf8.ValidString(line), strings.Contains(line, "\x00"):
		return "; save the file as UTF-8"
	case strings.Contains(line, `\`):
		return BackslashAdvice
	case strings.Contains(line, "\r"):
		return "; end lines with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case strings.ContainsAny(line, "“”‘’"), strings.HasPrefix(problem, "expected value"):
		return `; text needs straight "quotes"`
	}
	return ""
}
