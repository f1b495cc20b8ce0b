package archive

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/game/builtin"
)

// The final in testdata was published by the first release, under this commitment. It must never be made again.
const (
	published           = "testdata/final-format-1"
	publishedCommitment = "30bffd1d6cd44703f8e11b46547b6484e24b69de77b7a5c65b6439c874568318"
)

// checkEdited checks a copy of the published final in which one file has some text replaced.
func checkEdited(t *testing.T, file, old, replacement string) error {
	t.Helper()
	dir := t.TempDir()
	content, err := os.ReadFile(filepath.Join(published, file))
	edited := strings.Replace(string(content), old, replacement, 1)
	if err := errors.Join(err, os.CopyFS(dir, os.DirFS(published)), os.WriteFile(filepath.Join(dir, file), []byte(edited), 0o600)); err != nil {
		t.Fatal(err)
	}
	f, err := Open(builtin.Games(), dir)
	if err != nil {
		t.Fatal(err)
	}
	reveal, err := commitment.Read(dir)
	if err != nil {
		return err
	}
	return f.CheckFinal(builtin.Games(), reveal, publishedCommitment)
}

func TestTheFirstCommitmentStillHolds(t *testing.T) {
	if err := checkEdited(t, commitment.RevealFile, "", ""); err != nil {
		t.Error(err)
	}
}

func TestAChangedRevealIsCaught(t *testing.T) {
	reveal, err := commitment.Read(published)
	if err != nil {
		t.Fatal(err)
	}
	alice, bob := reveal.Entries[0], reveal.Entries[1]
	for _, c := range []struct{ file, old, replacement, complaint string }{
		{commitment.RevealFile, reveal.Secret, commitment.NewSecret(), "give the commitment"},
		{commitment.RevealFile, reveal.Secret, reveal.Secret + `\n{`, "not 64 hexadecimal digits"},
		{commitment.RevealFile, bob.SHA256, alice.SHA256, "the seed is"},
		{commitment.RevealFile, `"bob"`, `"mallory"`, `bot "mallory"`},
		{commitment.RevealFile, "weakest-link", "gladiators", "which the terms do not list"},
		{commitment.RevealFile, `"format": 1`, `"format": 3`, "open it with a newer one"},
		{commitment.TermsFile, "keep-smarter", "remove-smarter", "give the commitment"},
	} {
		if err := checkEdited(t, c.file, c.old, c.replacement); err == nil || !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%s with %s: got %v, want %q", c.file, c.replacement, err, c.complaint)
		}
	}
}
