package pack

import (
	"bytes"
	"regexp"
)

const moduleMagic = "\x00asm"

// signatures are how files that are sent by mistake begin.
var signatures = []struct{ start, kind string }{
	{"\x1f\x8b", "a gzip file"},
	{"\xfd7zXZ\x00", "an xz file"},
	{"\x28\xb5\x2f\xfd", "a Zstandard file"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"},
	{"Rar!\x1a\x07", "a RAR archive"},
	{"\x7fELF", "a native executable for Linux"},
	{"MZ\x90\x00", "a native executable for Windows"},
	{"MZx\x00", "a native executable for Windows"},
	{"\xcf\xfa\xed\xfe", "a native executable for macOS"},
	{"\xca\xfe\xba\xbe", "a native executable for macOS, or a Java class"},
	{"!<arch>\n", "a static library"},
	{"BC\xc0\xde", "LLVM bitcode"},
	{"%PDF-", "a PDF document"},
	{`{\rtf`, "a rich text document"},
	{"version https://git-lfs", "a Git LFS pointer (git lfs pull fetches the file itself)"},
}

// sources are lines that give a language away.
var sources = []struct {
	line *regexp.Regexp
	kind string
}{
	{regexp.MustCompile(`(?i)\A\s*<(!doctype html|html)`), "a web page"},
	{regexp.MustCompile(`(?m)^\s*#\s*include\s*[<"]`), "C or C++ source (ludus build compiles it)"},
	{regexp.MustCompile(`(?m)^package \w+\s*$`), "Go source (ludus build compiles it)"},
	{regexp.MustCompile(`@import\("`), "Zig source (ludus build compiles it)"},
	{regexp.MustCompile(`(?m)^(use \w+::|(pub )?fn \w+\()`), "Rust source (ludus build compiles it)"},
	{regexp.MustCompile(`(?m)^(def \w+\(|import \w+(, \w+)*\s*$|from [\w.]+ import )`), "Python source (its name must end in .py)"},
	{regexp.MustCompile(`(?m)^(import .* from ["']|function \w+\()|\breadline\(\)`), "JavaScript source (its name must end in .js)"},
}

// Identify says what a file that is neither a module nor a zip seems to be, such
// as "a gzip file". It returns "" if it cannot tell.
func Identify(data []byte) string {
	if kind := signature(data); kind != "" {
		return kind
	}
	head := data[:min(len(data), 4096)]
	if bytes.IndexByte(head, 0) >= 0 {
		return ""
	}
	for _, s := range sources {
		if s.line.Match(head) {
			return s.kind
		}
	}
	return ""
}

func signature(data []byte) string {
	const tarMagicAt = 257
	for _, s := range signatures {
		if bytes.HasPrefix(data, []byte(s.start)) {
			return s.kind
		}
	}
	if len(data) > tarMagicAt && bytes.HasPrefix(data[tarMagicAt:], []byte("ustar")) && data[tarMagicAt-1] == 0 {
		return "a tar archive"
	}
	return ""
}
