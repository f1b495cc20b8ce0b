// Package releasetest gives tests what earlier releases stored. The fixtures are in
// host/cmd/ludus/testdata/releases, whose README says how each file was made.
package releasetest

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver of a data folder

	"ludus/host/internal/files"
	"ludus/host/internal/testkit"
)

// Release is the commit of a release, and the name of its folder.
type Release string

// The releases, of which All has every one.
const (
	First   Release = "8e9b3aa"
	Seasons Release = "c409d40" // the first with scripts, own games and rounds
)

// All runs a test for each release.
func All(t *testing.T, test func(*testing.T, Release)) {
	for _, release := range []Release{First, Seasons} {
		t.Run(string(release), func(t *testing.T) { test(t, release) })
	}
}

// Path returns the path of one of the release's files, which must not be changed.
func (r Release) Path(t testing.TB, name string) string {
	return testkit.Path(t, "host/cmd/ludus/testdata/releases/"+string(r)+"/"+name)
}

// Read returns one of the release's files.
func (r Release) Read(t testing.TB, name string) []byte {
	return testkit.Must(os.ReadFile(r.Path(t, name)))
}

// Secrets are the commitments of the release's served contest, and two of its tokens.
type Secrets struct {
	Commitment       string // of the open round
	FirstCommitment  string `json:"first_commitment"` // of round 1, if that has ended
	Alice, Organiser string
}

// Secrets returns those of the release's data folder.
func (r Release) Secrets(t testing.TB) (secrets Secrets) {
	testkit.Must(0, json.Unmarshal(r.Read(t, "secrets.json"), &secrets))
	return secrets
}

// Copy makes a copy of a result folder or a data folder, as whole as the release wrote it.
func (r Release) Copy(t testing.TB, folder, to string) string {
	t.Helper()
	testkit.Must(0, os.CopyFS(to, os.DirFS(r.Path(t, folder))))
	for _, path := range testkit.Must(filepath.Glob(filepath.Join(to, "runtimes", "*.runtime"))) {
		testkit.Must(0, os.WriteFile(path, r.runtime(t, strings.TrimSuffix(filepath.Base(path), ".runtime")), 0o666))
	}
	if path := filepath.Join(to, "ludus.db"); files.Exists(path) {
		database := testkit.Must(sql.Open("sqlite", path))
		defer database.Close()
		for hash := ""; database.QueryRow(`SELECT sha256 FROM modules WHERE length(wasm) = 0`).Scan(&hash) == nil; {
			testkit.Must(database.Exec(`UPDATE modules SET wasm = ? WHERE sha256 = ?`, r.runtime(t, hash), hash))
		}
	}
	return to
}

// Keeps fails the test unless today's JSON has all that one of the release's files has.
// Fields may be added, and the words that explain a fault may change.
func (r Release) Keeps(t testing.TB, name, today string) {
	t.Helper()
	var was, is any
	testkit.Must(0, json.Unmarshal(r.Read(t, name), &was))
	if err := json.Unmarshal([]byte(today), &is); err != nil {
		t.Fatalf("%s is now %.1000s", name, today)
	}
	keeps(t, name+": ", was, is)
}

func keeps(t testing.TB, place string, released, today any) {
	t.Helper()
	switch released := released.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for key, value := range released {
			if key != "reason" && key != "stack" {
				keeps(t, place+"."+key, value, fields[key])
			}
		}
		return
	case []any:
		if items, _ := today.([]any); len(items) == len(released) {
			for i, item := range released {
				keeps(t, place+"."+strconv.Itoa(i), item, items[i])
			}
			return
		}
	}
	if !reflect.DeepEqual(released, today) {
		t.Errorf("%s was %v, and is %v", place, released, today)
	}
}
