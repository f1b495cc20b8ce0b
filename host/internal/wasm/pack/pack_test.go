package pack

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf16"

	"ludus/host/internal/testkit"
)

const source = "import sys\nprint('é')\n"

// entry is a file of a zip. Its header may lie.
type entry struct {
	name, data string
	change     func(*zip.FileHeader)
}

func zipOf(entries ...entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		if e.change == nil {
			if file := testkit.Must(w.CreateHeader(header)); e.data != "" {
				testkit.Must(file.Write([]byte(e.data)))
			}
			continue
		}
		var packed bytes.Buffer
		packer := testkit.Must(flate.NewWriter(&packed, flate.BestSpeed))
		testkit.Must(packer.Write([]byte(e.data)))
		testkit.Must(0, packer.Close())
		header.CompressedSize64, header.UncompressedSize64 = uint64(packed.Len()), uint64(len(e.data))
		e.change(header)
		testkit.Must(testkit.Must(w.CreateRaw(header)).Write(packed.Bytes()))
	}
	testkit.Must(0, w.Close())
	return out.Bytes()
}

func file(name, data string) entry { return entry{name: name, data: data} }

func TestAScriptIsTheSameBotHoweverItWasSaved(t *testing.T) {
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	little, big := []byte{0xff, 0xfe}, []byte{0xfe, 0xff}
	for _, unit := range utf16.Encode([]rune(crlf)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	want := Zip(map[string][]byte{"bot.py": []byte(source)})
	for name, data := range map[string][]byte{
		"fox.py": []byte(source), "FOX.PY": []byte(crlf), "mark.py": []byte("\ufeff" + source), "little.py": little, "big.py": big,
		"plain.zip": zipOf(file("bot.py", string(little))), "again.wasm": want,
	} {
		if got, err := Canonical(name, data); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestFileManagersZipsAreTheSameBot(t *testing.T) {
	const book = "e4\r\n" // data is left as it is
	want := Zip(map[string][]byte{"bot.js": []byte("1\n"), "data/\u00e9.txt": []byte(book)})
	for name, data := range map[string][]byte{
		"Finder": zipOf(file("fox/", ""), file("fox/bot.js", "1\n"), file("__MACOSX/fox/._bot.js", "x"), file("fox/.DS_Store", "x"),
			file("fox/data/e\u0301.txt", book)),
		"Explorer": zipOf(file(`fox\data\`, ""), file("fox\\data\\\u00e9.txt", book), file(`fox\bot.js`, "1\r\n"), file(`fox\Thumbs.db`, "x")),
		"nested":   zipOf(file("./a/fox/bot.js", "1\n"), file("./a/fox/data/\u00e9.txt", book)),
	} {
		if got, err := Canonical("fox.zip", data); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

// Results name bots by this hash, so it may never change.
func TestZipKeepsItsBytes(t *testing.T) {
	got := fmt.Sprintf("%x", sha256.Sum256(Zip(map[string][]byte{"bot.py": []byte(source), "a/b": nil})))
	if got != "8c071f0fd75a75562e7c4c32df08e90450a51e0e4971defcacd1c96a82b00f82" {
		t.Error(got)
	}
}

func TestOpenTellsWhatABlobIs(t *testing.T) {
	module := []byte("\x00asm\x01\x00\x00\x00")
	for _, c := range []struct {
		name      string
		data      []byte
		language  Language
		extension string
		files     int
	}{
		{"fox.py", module, "", ".wasm", 0}, {"fox.py", nil, Python, ".zip", 1}, {"fox.mjs", []byte("1"), JavaScript, ".zip", 1},
		{"fox.zip", zipOf(file("bot.wasm", string(module)), file("book", "")), "", ".zip", 2},
	} {
		blob := testkit.Must(Canonical(c.name, c.data))
		bot := testkit.Must(Open(blob))
		if bot.Language != c.language || Extension(blob) != c.extension || len(bot.Files) != c.files || bytes.Equal(bot.Module, module) != (c.language == "") {
			t.Errorf("%s: %+v", c.name, bot)
		}
	}
}

func TestTheLargestPackageCanBeOpenedAgain(t *testing.T) {
	files := map[string][]byte{"bot.wasm": make([]byte, MaxUnpacked)}
	for i := 1; i < MaxFiles; i++ {
		files[fmt.Sprintf("%0*d", maxPathBytes, i)] = nil
	}
	if bot, err := Open(Zip(files)); err != nil || len(bot.Files) != MaxFiles {
		t.Fatal(err)
	}
}

func TestHostilePackages(t *testing.T) {
	bot := file("bot.py", source)
	with := func(name, data string, change func(*zip.FileHeader)) []byte {
		return zipOf(bot, entry{name, data, change})
	}
	mode := func(m fs.FileMode) func(*zip.FileHeader) { return func(h *zip.FileHeader) { h.SetMode(m) } }
	size := func(n uint64) func(*zip.FileHeader) { return func(h *zip.FileHeader) { h.UncompressedSize64 = n } }
	many := func(n int, folder string) []byte {
		files := map[string][]byte{"bot.py": nil}
		for i := range n {
			files[fmt.Sprint(folder, i)] = nil
		}
		return Zip(files)
	}
	zeros := string(make([]byte, 1<<20))
	const damaged = `holds "a", which is damaged: its size or checksum is not what the zip says`
	for _, c := range []struct {
		data []byte
		want string
	}{
		{with("../a", "", nil), `holds the path "../a", which leads outside the package`},
		{with(`a\..\..\b`, "", nil), `holds the path "a\\..\\..\\b", which leads outside the package`},
		{with("/etc/a", "", nil), `holds the path "/etc/a", which leads outside the package`},
		{with(`C:\a`, "", nil), `holds the path "C:\\a", which leads outside the package`},
		{with("a", "../b", mode(fs.ModeSymlink)), `holds a link, "a"; put the file itself there`},
		{with("a", "", mode(fs.ModeNamedPipe)), `holds "a", which is not an ordinary file`},
		{with("a\x1b[2J", "", nil), `holds a file whose name is not printable UTF-8, "a\x1b[2J"; rename it`},
		{with("caf\x82", "", nil), `holds a file whose name is not printable UTF-8, "caf\x82"; rename it`},
		{with(strings.Repeat("a", 201), "", nil), `holds a path of more than 200 bytes, "` + strings.Repeat("a", 100) + `…"`},
		{with("./bot.py", "", nil), `holds "bot.py" twice`},
		{with("bot.py/a", "", nil), `holds "bot.py" both as a file and as a folder`},
		{with("a", zeros, size(1<<40)), "unpacks to more than 30 MiB, which is the limit"},
		{with("a", zeros, size(1<<64-1)), "unpacks to more than 30 MiB, which is the limit"},
		{zipOf(bot, entry{"a", "", size(16 << 20)}, entry{"b", "", size(16 << 20)}), "unpacks to more than 30 MiB, which is the limit"},
		{with("a", zeros, size(5000)), damaged},
		{with("a", zeros, size(0)), damaged},
		{with("a", "text", func(h *zip.FileHeader) { h.CRC32 = 1 }), damaged},
		{with("a", "", func(h *zip.FileHeader) { h.Flags = 1 }), `holds "a", which has a password; zip it without one`},
		{with("a", "", func(h *zip.FileHeader) { h.Method = 14 }), `holds "a", which is compressed by method 14; zip it with Deflate`},
		{many(MaxFiles, ""), "holds more than 1000 files, which is the limit"},
		{many(maxRecords, ".git/"), "holds more than 1000 files, which is the limit"},
		{append(zipOf(bot), make([]byte, MaxSize)...), "is larger than 32 MiB, which is the limit"},
		{zipOf(bot)[:60], "is a zip that is damaged or cut short"},
		{zipOf(), "holds no bot.py, bot.js or bot.wasm"},
		{zipOf(file("fox.py", "")), `holds no bot.py, bot.js or bot.wasm; rename "fox.py" to bot.py`},
		{zipOf(file("src/bot.js", ""), file("README", "")), `holds no bot.py, bot.js or bot.wasm; move "src/bot.js" to the top`},
		{with("bot.wasm", "", nil), "holds both bot.py and bot.wasm; a package is one bot"},
	} {
		if _, err := Canonical("fox.zip", c.data); err == nil || err.Error() != c.want {
			t.Errorf("got %v\nwant %s", err, c.want)
		}
	}
}

func TestWrongFilesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"fox.wasm", "\x1f\x8b\x08", "is a gzip file; a bot is a .wasm, .py, .js or .zip file"},
		{"fox.py", "\x7fELF\x02", "is a native executable for Linux, not a script"},
		{"fox.wasm", "version https://git-lfs.github.com/spec/v1\n", "is a Git LFS pointer"},
		{"fox.tar", "bot.py" + strings.Repeat("\x00", 251) + "ustar", "is a tar archive"},
		{"fox.c", "// fox\n#include <stdio.h>\n", "is C or C++ source"},
		{"fox.go", "package main\n\nimport fmt\n", "is Go source"},
		{"fox.rs", "use std::io;\n", "is Rust source"},
		{"fox.py.txt", source, "is Python source (its name must end in .py)"},
		{"fox.zip", "\n<!DOCTYPE html>", "is a web page"},
	} {
		if _, err := Canonical(c[0], []byte(c[1])); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}

func FuzzCanonical(f *testing.F) {
	f.Add(zipOf(file("fox/bot.wasm", "x"), file(`fox\a\b`, "y")))
	f.Add(Zip(map[string][]byte{"bot.py": []byte(source), "a/b": nil}))
	f.Fuzz(func(t *testing.T, data []byte) {
		blob, err := Canonical("fox.py", data)
		if err != nil {
			return
		}
		if again, err := Canonical("fox.zip", blob); err != nil || !bytes.Equal(again, blob) {
			t.Fatalf("%q became %q, and then %q: %v", data, blob, again, err)
		}
	})
}
