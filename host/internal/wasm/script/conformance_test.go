package script_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

var wholeSubset = flag.Bool("whole-subset", false, "run every file in testdata/conformance/subset.txt")

// TestUpstreamTests runs CPython's and NumPy's own tests in the sandbox. They are in the build that the full runtime is made from.
func TestUpstreamTests(t *testing.T) {
	testkit.OnlyInCI(t)
	runtime, spec := scripttest.FullPython(t), roomySpec(py)
	spec.Limits.Memory = 1 << 30
	image := loadOn(t, runtime, &pack.Bot{Language: py, Files: upstreamTests(t)}, spec)
	var passed, skipped, excluded int
	for _, file := range readSubset() {
		if !file.short && !*wholeSubset {
			continue
		}
		t.Run(strings.ReplaceAll(file.name, "/", "."), func(t *testing.T) {
			var tally struct {
				Passed, Skipped int
				Failed          map[string]string
			}
			got := play(t, image, 1, file.name)
			if json.Unmarshal([]byte(got.Moves[0]), &tally) != nil || tally.Passed == 0 {
				t.Fatalf("%.2000s\n%q\n%q", got.Moves[0], got.Stack, got.Log[max(0, len(got.Log)-9):])
			}
			for test, why := range tally.Failed {
				if file.excluded == nil || !file.excluded.MatchString(test) {
					t.Errorf("%s: %q", test, why)
				}
			}
			passed, skipped, excluded = passed+tally.Passed, skipped+tally.Skipped, excluded+len(tally.Failed)
			t.Logf("so far %d have passed, %d have skipped themselves, and %d are excluded", passed, skipped, excluded)
		})
	}
}

type upstreamFile struct {
	name     string
	short    bool
	excluded *regexp.Regexp
}

func readSubset() (files []upstreamFile) {
	var patterns []string
	for line := range strings.Lines(string(testkit.Must(os.ReadFile("testdata/conformance/subset.txt")))) {
		code, _, _ := strings.Cut(line, "#")
		if strings.HasPrefix(line, " ") {
			patterns = append(patterns, strings.Fields(code)...)
			files[len(files)-1].excluded = regexp.MustCompile(strings.Join(patterns, "|"))
			continue
		}
		for word := range strings.FieldsSeq(code) {
			name, short := strings.CutPrefix(word, "*")
			files, patterns = append(files, upstreamFile{name: name, short: short}), nil
		}
	}
	return files
}

func upstreamTests(t *testing.T) map[string][]byte {
	build, err := os.ReadFile(filepath.Join(scripttest.Store.Dirs[0], "python-full.zip"))
	if err != nil {
		testkit.Missing(t, "the build of the full Python (scripts/build-python --install)")
	}
	packed := testkit.Must(pack.UnzipRuntime(build))["tests.zip"]
	files := map[string][]byte{"bot.py": testkit.Must(os.ReadFile("testdata/conformance/bot.py"))}
	for _, file := range testkit.Must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))).File {
		files[file.Name] = testkit.Must(io.ReadAll(testkit.Must(file.Open())))
	}
	return files
}
