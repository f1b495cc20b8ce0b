package archive

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
)

func verify(t *testing.T, dir string) error {
	f, err := Open(builtin.Games(), dir)
	if err != nil {
		return err
	}
	return f.playAgain(t.Context(), &loader, play.Options{})
}

func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	check(os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func editResults(change func(*results.Division)) func(string) {
	return func(dir string) {
		r := testkit.Must(Open(builtin.Games(), dir)).Results
		change(&r.Games[0])
		check(os.WriteFile(filepath.Join(dir, ResultsFile), testkit.Must(r.Encode()), 0o666))
	}
}

func editing(old, new string, names ...string) func(string) {
	return func(dir string) {
		for _, name := range names {
			edit(dir, name, old, new)
		}
	}
}

func TestVerifyNamesWhatDiffers(t *testing.T) {
	honest := finished(t)
	check(verify(t, honest))
	sniper, spy := contesttest.Bot("house:sniper"), contesttest.Bot("house:spy")
	for _, c := range []struct {
		want  string
		forge func(dir string)
	}{
		{": total is", editResults(func(g *results.Division) { g.Standings[1].Total++ })},
		{": rank is 1 in results.json, and 3 when played again", editResults(func(g *results.Division) { g.Standings[2].Rank = new(1) })},
		{": row is 1", editResults(func(g *results.Division) { slices.Reverse(g.Standings) })},
		{"is absent in results.json", editResults(func(g *results.Division) { g.Standings = g.Standings[1:] })},
		{"in results.json, and module", editResults(func(g *results.Division) { g.Standings = append(g.Standings, g.Standings[0]) })},
		{`digest is "0"`, editResults(func(g *results.Division) { g.Digest = "0" })},
		{`the seed is "2" in results.json, and "1" in contest.json`, editing(`"seed": "1"`, `"seed": "2"`, ResultsFile)},
		{`the seed is "1" in results.json, and "2" in contest.json`, editing(`"seed": "1"`, `"seed": "2"`, ContestFile)},
		{`rule tie is "keep-smarter" in results.json, and "remove-smarter"`, editing("keep-smarter", "remove-smarter", ContestFile)},
		{"limit max_fault_rate", editing(`"max_fault_rate": 0.5`, `"max_fault_rate": 1`, ContestFile)},
		{"digest", editing(`"seed": "1"`, `"seed": "2"`, ResultsFile, ContestFile)},
		{"digest", editing("keep-smarter", "remove-smarter", ResultsFile, ContestFile)},
		{"digest", editing(sniper.SHA256, spy.SHA256, ResultsFile, ContestFile)},
		{`bot "sniper" has been changed`, func(dir string) {
			check(os.WriteFile(blobPaths(dir, sniper.SHA256)[".wasm"], contesttest.File(spy), 0o666))
		}},
		{`bot "sniper" cannot be read`, func(dir string) { check(os.Remove(blobPaths(dir, sniper.SHA256)[".wasm"])) }},
		{"malformed hash", editing(sniper.SHA256, "../results", ContestFile)},
		{"limit memory must be", editing(`"memory": 67108864`, `"memory": -1`, ContestFile)},
		{`bot "junk" is refused module ` + spy.SHA256, editing(blob.Hash([]byte("junk")), spy.SHA256, ResultsFile, ContestFile)},
		{"fields added", func(dir string) {
			total := string(testkit.Must(json.Marshal(testkit.Must(Open(builtin.Games(), dir)).Results.Games[0].Standings[0].Total)))
			edit(dir, ResultsFile, `"total": `+total, `"total": 1e9, "Total": `+total)
		}},
		{"results.json: invalid character", editing("{", "?", ResultsFile)},
	} {
		forged := copyOf(t, honest)
		c.forge(forged)
		wantError(t, verify(t, forged), c.want)
	}
}

func TestAnUnknownVersionIsNoForgery(t *testing.T) {
	honest := finished(t)
	for _, name := range []string{ResultsFile, ContestFile} {
		for want, change := range map[string][2]string{
			"format 99":                             {`"format": `, `"format": 99, "games": "of another shape", "was": `},
			"price table 99":                        {`"prices": 2`, `"prices": 99`},
			`version 99 of the game "weakest-link"`: {`"version": 1`, `"version": 99`},
			`the game "chess"`:                      {`"gladiators"`, `"chess"`},
		} {
			dir := copyOf(t, honest)
			edit(dir, name, change[0], change[1])
			err := verify(t, dir)
			if wantError(t, err, name, want); !errors.As(err, new(*results.VersionError)) {
				t.Errorf("%v is not a version error", err)
			}
		}
	}
}

func TestOpenExplainsWhatIsNoResultFolder(t *testing.T) {
	unfinished, unpacked := interrupted(t, 1), t.TempDir()
	if err := errors.Join(
		os.Mkdir(filepath.Join(unpacked, "final"), 0o777),
		os.WriteFile(filepath.Join(unpacked, "final", ResultsFile), nil, 0o666),
		os.WriteFile(filepath.Join(unpacked, "final.zip"), nil, 0o666),
	); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{
		unpacked:                             "did you mean " + filepath.Join(unpacked, "final"),
		filepath.Join(unpacked, "final.zip"): "unpack it",
		unfinished:                           "unfinished run",
		t.TempDir():                          "has no results.json",
		filepath.Join(unfinished, "nowhere"): "no such folder",
		filepath.Join(unfinished, checkpointFile): "is a file",
	} {
		_, err := Open(builtin.Games(), dir)
		wantError(t, err, dir, want)
	}
}
