package sandbox

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

func TestOpenFilesArePutBack(t *testing.T) {
	// The second "abcd" has its image from the cache, and so runs no start-up.
	for _, book := range []string{"abcd", "wxyz", "abcd"} {
		spec := testSpec()
		spec.Trusted, spec.World.Files = false, map[string][]byte{"book": []byte(book)}
		m := load(t, fixture(t, "book"), spec)
		for range 2 {
			if got, _ := converse(t, m, "", ""); !slices.Equal(got, []string{book[1:2] + "\x05", book[2:3] + "\x06"}) {
				t.Errorf("%s: %q", book, got)
			}
		}
	}
}

// direct calls a module's imports from Go, on one instance.
type direct struct{ *table }

const pathAt, answerAt, iovecAt, bufferAt = 2000, 100, 200, 4096

func withFiles(t *testing.T) direct { return withFilesUnder(t, testSpec()) }

func withFilesUnder(t *testing.T, spec Spec) direct {
	spec.World = World{Env: []string{"A=1", "BC=2"}, Files: map[string][]byte{"book": []byte("0123456789"), "data/a": nil, "data/deep/b": nil}}
	d := direct{sit(t, hostile.Bot(nil, "").Encode(), spec)}
	d.fill(1e6)
	return d
}

func (d direct) call(name string, values ...uint64) errno {
	hostFunctions[importNamed(name)].run(d.Instance, values)
	return errno(values[0])
}

func (d direct) open(folder uint64, path string, flags, rights uint64) (uint64, errno) {
	copy(d.memory.Bytes[pathAt:], path)
	result := d.call("path_open", folder, 0, pathAt, uint64(len(path)), flags, rights, 0, 0, answerAt)
	return uint64(le.Uint32(d.memory.Bytes[answerAt:])), result
}

func (d direct) answer() string {
	return string(d.memory.Bytes[bufferAt:][:le.Uint32(d.memory.Bytes[answerAt:])])
}

func TestPathsStayInThePackage(t *testing.T) {
	const create, directory, truncate = 1, 2, 8
	d := withFiles(t)
	data, _ := d.open(firstFile, "data", directory, 0)
	book, _ := d.open(firstFile, "book", 0, 0)
	for _, c := range []struct {
		folder        uint64
		path          string
		flags, rights uint64
		want          errno
	}{
		{data, "../data/./deep//b", 0, rightToRead, errnoSuccess},
		{data, "../../book", 0, 0, errnoNotCapable},
		{firstFile, "/../book", 0, 0, errnoNotCapable},
		{firstFile, "book\x00", 0, 0, errnoNoEntry},
		{firstFile, ".ludus/fault", 0, 0, errnoNoEntry},
		{firstFile, "new", create, 0, errnoReadOnly},
		{firstFile, "book", truncate, 0, errnoReadOnly},
		{firstFile, "book", 0, rightToWrite, errnoReadOnly},
		{firstFile, "book", directory, 0, errnoNotDirectory},
		{book, "a", 0, 0, errnoNotDirectory},
		{stdout, "book", 0, 0, errnoBadFile},
		{firstFile, strings.Repeat("./", 600), 0, 0, errnoNameTooLong},
	} {
		if _, got := d.open(c.folder, c.path, c.flags, c.rights); got != c.want {
			t.Errorf("%.20q: error %d, not %d", c.path, got, c.want)
		}
	}
	if d.call("fd_write", book, iovecAt, 0, answerAt) != errnoBadFile || d.call("path_unlink_file", firstFile, pathAt, 4) != errnoReadOnly {
		t.Error("a file can be changed")
	}
	for range maxOpenFiles - 3 {
		d.open(firstFile, "book", 0, 0)
	}
	if _, got := d.open(firstFile, "book", 0, 0); got != errnoTooManyFiles {
		t.Errorf("one file too many: error %d", got)
	}
	d.call("fd_close", book)
	if again, got := d.open(firstFile, "book", 0, 0); got != errnoSuccess || again != book {
		t.Errorf("after a close: %d, error %d", again, got)
	}
}

func TestOnlyFormat1IsLax(t *testing.T) {
	opens := func(path string, flags, rights uint64) func(direct) errno {
		return func(d direct) errno {
			_, result := d.open(firstFile, path, flags, rights)
			return result
		}
	}
	onPath := func(function, path string) func(direct) errno {
		return func(d direct) errno {
			return d.call(function, firstFile, pathAt, uint64(copy(d.memory.Bytes[pathAt:], path)))
		}
	}
	for name, c := range map[string]struct {
		try       func(direct) errno
		then, now errno
	}{
		"a folder for writing":   {opens("data", 0, rightToWrite), errnoSuccess, errnoIsDirectory},
		"a folder to truncate":   {opens("data", flagTruncate, 0), errnoSuccess, errnoIsDirectory},
		"a folder with a slash":  {opens("data/", 0, rightToRead), errnoSuccess, errnoSuccess},
		"a file with a slash":    {opens("book/", 0, 0), errnoSuccess, errnoNotDirectory},
		"a file with a dot":      {opens("book/.", 0, 0), errnoSuccess, errnoNotDirectory},
		"up from a file":         {opens("book/../data", 0, 0), errnoSuccess, errnoNotDirectory},
		"up from nowhere":        {opens("none/../book", 0, 0), errnoSuccess, errnoNoEntry},
		"a log":                  {opens("new", flagCreate, rightToWrite), errnoReadOnly, errnoSuccess},
		"a file to read back":    {opens("new", flagCreate, rightToWrite|rightToRead), errnoReadOnly, errnoReadOnly},
		"a new folder":           {onPath("path_create_directory", "logs"), errnoReadOnly, errnoSuccess},
		"a folder that is there": {onPath("path_create_directory", "data"), errnoReadOnly, errnoExists},
		"removing a folder":      {onPath("path_remove_directory", "data"), errnoReadOnly, errnoReadOnly},
		"a short name buffer":    {func(d direct) errno { return d.call("fd_prestat_dir_name", firstFile, bufferAt, 0) }, errnoSuccess, errnoNameTooLong},
		"polling a file": {func(d direct) errno {
			book, _ := d.open(firstFile, "book", 0, 0)
			copy(d.memory.Bytes[iovecAt:], arguments(7, eventRead, book, 0, 0, 0))
			d.call("poll_oneoff", iovecAt, bufferAt, 1, answerAt)
			event := d.memory.Bytes[bufferAt:]
			if unread := le.Uint64(event[16:]); event[8] == 0 && unread != 10 {
				t.Errorf("%d bytes are ready", unread)
			}
			return errno(event[8])
		}, errnoBadFile, errnoSuccess},
	} {
		spec := testSpec()
		now := c.try(withFilesUnder(t, spec))
		spec.Format1 = true
		if then := c.try(withFilesUnder(t, spec)); then != c.then || now != c.now {
			t.Errorf("%s: error %d in format 1, and %d now", name, then, now)
		}
	}
}

func TestReadingCostsByTheByte(t *testing.T) {
	d := withFiles(t)
	book, _ := d.open(firstFile, "book", 0, 0)
	copy(d.memory.Bytes[iovecAt:], words(bufferAt, 1, bufferAt+1, 3))
	read := func(want string) {
		t.Helper()
		before := d.left()
		if d.call("fd_read", book, iovecAt, 2, answerAt); d.answer() != want || before-d.left() != 2*d.prices().PerItem+int64(len(want))*d.prices().PerByte {
			t.Errorf("%q for %d, not %q", d.answer(), before-d.left(), want)
		}
	}
	seek := func(offset int64, whence uint64) errno {
		return d.call("fd_seek", book, uint64(offset), whence, answerAt)
	}
	read("0123")
	if d.call("fd_pread", book, iovecAt, 2, 7, answerAt); d.answer() != "789" {
		t.Error(d.answer())
	}
	read("4567")
	seek(-2, 2)
	read("89")
	seek(math.MaxInt64, 0)
	read("")
	if seek(1, 1) != errnoInvalid || seek(-11, 2) != errnoInvalid || d.call("fd_pread", book, iovecAt, 2, 1<<63, answerAt) != errnoInvalid {
		t.Error("a position before the start was taken")
	}
}

func TestFoldersAreListedInOrder(t *testing.T) {
	d := withFiles(t)
	data, _ := d.open(firstFile, "data", 0, 0)
	entry := func(next, inode uint64, kind uint32, name string) string {
		return string(arguments(next, inode)) + string(words(uint32(len(name)), kind)) + name
	}
	a, deep := entry(1, 4, typeRegular, "a"), entry(2, 5, typeDirectory, "deep")
	for _, c := range []struct {
		cookie, room uint64
		want         string
	}{{0, 99, a + deep}, {0, 30, a + deep[:5]}, {1, 99, deep}, {1 << 63, 99, ""}} {
		if d.call("fd_readdir", data, bufferAt, c.room, c.cookie, answerAt); d.answer() != c.want {
			t.Errorf("from %d: %q", c.cookie, d.answer())
		}
	}
}

func TestTheEnvironmentIsTheWorlds(t *testing.T) {
	d := withFiles(t)
	d.call("environ_sizes_get", iovecAt, answerAt)
	d.call("environ_get", iovecAt+4, bufferAt)
	if d.answer() != "A=1\x00BC=2\x00" || !slices.Equal(d.memory.Bytes[iovecAt:][:12], words(2, bufferAt, bufferAt+4)) {
		t.Errorf("%q", d.answer())
	}
}

func TestStreamsArePipesFromTheSecondTableOn(t *testing.T) {
	for prices, want := range map[int]errno{1: errnoBadFile, 2: errnoPipe} {
		d := direct{sit(t, hostile.Bot(nil, "").Encode(), specUnder(prices, Compiler))}
		for _, name := range []string{"fd_seek", "fd_tell", "fd_pwrite", "fd_pread"} {
			if got := d.call(name, stdout, 0, 0, 0, 0); got != want || d.call(name, firstFile, 0, 0, 0, 0) != errnoBadFile {
				t.Errorf("table %d: %s gave %d", prices, name, got)
			}
		}
		for _, name := range []string{"fd_close", "fd_filestat_get"} {
			if got := d.call(name, stdout, 0); (got == errnoBadFile) != (prices == 1) {
				t.Errorf("table %d: %s gave %d", prices, name, got)
			}
		}
	}
}

func TestAssemblyScriptsImports(t *testing.T) {
	number := func(name string) (float64, int64) {
		bits, fuel := callerOf(t, name).call()
		return math.Float64frombits(bits), fuel
	}
	if ms, _ := number("env.Date.now"); ms < 946_684_800_000 || ms > 1000<<31 {
		t.Error(ms)
	}
	if ms, fuel := number("env.performance.now"); ms*1e6 < float64(fuel) || ms > 0.001 {
		t.Error(ms, fuel)
	}
	if seed, _ := number("env.seed"); seed != float64(seatStream().Uint64()>>11) {
		t.Error(seed)
	}
	c := callerOf(t, "env.trace")
	copy(c.memory.Bytes, "\x04\x00\x00\x00n\x00\xf6\x00")
	if c.call(4, 2, math.Float64bits(1.5), math.Float64bits(-2), 9); !slices.Equal(c.lines, []string{"nö 1.5 -2"}) {
		t.Errorf("%q", c.lines)
	}
	_, err := Load(t.Context(), importing(hostile.Bot(nil, ""), importNamed("env.seed")).Encode(), specUnder(1, Compiler))
	if want := "imports env.seed, which Ludus does not provide; a bot may import ludus.random, ludus.log, ludus.fuel, env.abort and WASI preview 1"; err == nil || err.Error() != want {
		t.Errorf("under table 1: %v", err)
	}
}

func TestWrongTargetsAreKnownByTheirImports(t *testing.T) {
	for name, want := range map[wasm.Import]string{
		{Module: "gojs", Name: "runtime.wasmExit"}:                        "GOOS=wasip1",
		{Module: "__wbindgen_placeholder__", Name: "__wbindgen_describe"}: "drop wasm-bindgen",
		{Module: "./fox_bg.js", Name: "__wbg_log_1d3a"}:                   "drop wasm-bindgen",
		{Module: "env", Name: "emscripten_resize_heap"}:                   "-sSTANDALONE_WASM",
		{Module: "env", Name: "_abort_js"}:                                "-sSTANDALONE_WASM",
		{Module: "a", Name: "b"}:                                          "-sSTANDALONE_WASM",
		{Module: "wasi:io/streams@0.2.0", Name: "[resource-drop]"}:        "wasm32-wasip1",
		{Module: "wasi_unstable", Name: "fd_write"}:                       "wasm32-wasip1",
		{Module: "env", Name: "__linear_memory"}:                          "without -c",
		{Module: "env", Name: "emscripten_notify_memory_growth"}:          "does not export the function",
	} {
		m := &wasm.Module{Types: []wasm.Signature{wasm.ParseSignature("i>")}, Funcs: []wasm.Func{{Import: &name}}}
		for prices := 1; prices <= 2; prices++ {
			_, err := Load(t.Context(), m.Encode(), specUnder(prices, Compiler))
			refusal, _ := errors.AsType[*Refusal](err)
			want := map[int]string{1: "does not export the function", 2: want}[prices]
			if refusal == nil || !strings.Contains(refusal.Reason, want) || refusal.LacksMove != strings.HasPrefix(want, "does not") {
				t.Errorf("%s under table %d: %+v", name, prices, refusal)
			}
		}
	}
	growth := importing(hostile.Bot(nil, ""), importNamed("env.emscripten_notify_memory_growth"))
	testkit.Must(Load(t.Context(), growth.Encode(), testSpec())).Close()
}
