package contestfile

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/manifest"
)

// worstShapes returns files of just under a size, made to cost a TOML parser the most.
func worstShapes(size int) map[string]string {
	repeat := func(start, part, end string) string {
		return start + strings.Repeat(part, (size-len(start)-len(end))/len(part)) + end
	}
	numbered := func(start, format string, most int) string {
		file := []byte(start)
		for i := 0; i < most && len(file) < size-300; i++ {
			file = fmt.Appendf(file, format, i)
		}
		return string(file)
	}
	const manyKeys = 4990 // just within the bound
	long := strings.Repeat("k", 180)
	return map[string]string{
		"dotted key":                 repeat("", "a.", "a=1"),
		"quoted parts":               repeat("", `"" . '#'.`, "a=1"),
		"dotted header":              repeat("[", "a.", "a]"),
		"dotted list of tables":      repeat("[[", "a.", "a]]"),
		"key with no value":          repeat("", "a.", "a"),
		"nested tables":              repeat("a=", "{a=", "1"),
		"nested tables over lines":   repeat("a=", "{#}\na=", "1"),
		"nested lists":               repeat("a=", "[", ""),
		"lists of tables":            repeat("a=", "[{a=", ""),
		"closed in strings":          repeat("a=", `[']',"]",`, ""),
		"behind a comment's quote":   repeat("# \"\"\"\n", "a.", "a=1"),
		"behind an escaped quote":    repeat(`a={b="\\",`, "a.", `a=1,c="\""}`),
		"behind a raw backslash":     repeat(`a={b='\',`, "a.", `a=1,c=''}`),
		"behind five quotes":         repeat(`a={b=''''a''''',`, "a.", `a=1,c=''}`),
		"behind six quotes":          repeat(`a={b="""\\"""""",`, "a.", `a=1,c=""}`),
		"unclosed strings":           repeat("a=", `"""\`, ""),
		"escaped line ends":          repeat(`name="""`, "\\\n", `"""`),
		"long key":                   repeat("", "k", "=1"),
		"keys under a huge header":   numbered("["+strings.Repeat("k", size/2)+"]\n", "%x=1\n", size),
		"keys under a long header":   numbered("["+long+"]\n", "%x.a.a.a.a.a.a=1\n", manyKeys),
		"keys under a quoted header": numbered("['"+strings.Repeat(`"`, 180)+"']\n", "%x.a.a.a.a.a.a=1\n", manyKeys),
		"keys under a deep header":   numbered("["+long+".a.a.a.a.a]\n", "%x={}\n", manyKeys),
		"keys that begin alike":      numbered("", long+"%04x=1\n", manyKeys),
		"many keys":                  numbered("", "%x=1\n", size),
		"many tables":                numbered("", "[%x.a.a.a.a.a.a.a]\n", manyKeys),
		"many games":                 numbered("[games]\n", "%04x={}\n", manyKeys),
		"empty tables in a list":     repeat("["+long+".a.a.a.a.a.a]\na=[", "{},", "]"),
		"empty lists in a list":      repeat("["+long+".a.a.a.a.a.a]\na=[", "[],", "]"),
		"a long list":                repeat("name=[", "'',", "]"),
		"empty lines":                repeat("", "\n", "="),
	}
}

// readBoth reads a file as a contest file and as a manifest.
func readBoth(source string) (asContest, asManifest error) {
	f := &file{&contest.Contest{Seed: contest.DefaultSeed}, map[string][]string{}, map[string][]string{}}
	_, asManifest = manifest.Parse(manifest.FileName, []byte(source))
	return f.read(builtin.Games(), source), asManifest
}

// All that is ever allocated bounds the peak, and stands in for time.
func TestWorstShapesAreCheap(t *testing.T) {
	for name, source := range worstShapes(manifest.MaxFileSize) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		asContest, asManifest := readBoth(source)
		runtime.ReadMemStats(&after)
		if asContest == nil || asManifest == nil || strings.Contains(asManifest.Error(), "is at most") {
			t.Errorf("%s: got %v and %v", name, asContest, asManifest)
		}
		if each := (after.TotalAlloc - before.TotalAlloc) / 2; each > 100e6 {
			t.Errorf("%s allocated %d MB", name, each/1e6)
		}
	}
}

// BenchmarkWorstShapes reads each file twice. One reading should take under a second and 150 MB.
func BenchmarkWorstShapes(b *testing.B) {
	for name, source := range worstShapes(manifest.MaxFileSize) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = readBoth(source)
			}
		})
	}
}
