package sandbox

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	rustHash    = regexp.MustCompile(`::h[0-9a-f]{16}$`)
	rustEscapes = strings.NewReplacer("_$LT$", "<", "$LT$", "<", "$GT$", ">", "$RF$", "&", "$BP$", "*", "$LP$", "(", "$RP$", ")", "$C$", ",",
		"$u20$", " ", "$u5b$", "[", "$u5d$", "]", "_$u7b$", "{", "$u7b$", "{", "$u7d$", "}", "$u3b$", ";", "$u2b$", "+", "..", "::")
)

// demangle turns a symbol such as _ZN3fox4vote17h0123456789abcdefE, which Rust
// leaves in the name section, into fox::vote. Other names stay as they are.
func demangle(symbol string) string {
	rest, ok := strings.CutPrefix(symbol, "_ZN")
	if !ok {
		return symbol
	}
	var path []string
	for !strings.HasPrefix(rest, "E") {
		part := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(part)])
		if err != nil || length > len(part) {
			return symbol
		}
		path, rest = append(path, rustEscapes.Replace(part[:length])), part[length:]
	}
	return rustHash.ReplaceAllString(strings.Join(path, "::"), "")
}
