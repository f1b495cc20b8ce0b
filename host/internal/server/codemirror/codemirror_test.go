package codemirror

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
)

func TestOnlyThePinnedEditorIsInstalledOrFound(t *testing.T) {
	dirs := []string{t.TempDir()}
	forged := filepath.Join(dirs[0], fileName)
	testkit.Must(0, os.WriteFile(forged, pack.Zip(map[string][]byte{Modules[0].File(): []byte("alert(1)")}), 0o600))
	if err := Install(t.Context(), dirs, forged); err == nil || !strings.Contains(err.Error(), "is not this release's editor") || Find(dirs) != nil {
		t.Errorf("a forged editor gives %v", err)
	}
}

func TestTypesAreCheckedAgainstThePinnedVersions(t *testing.T) {
	var lock struct {
		Packages map[string]struct{ Version string }
	}
	testkit.Must(0, json.Unmarshal(testkit.Must(os.ReadFile(testkit.Path(t, "package-lock.json"))), &lock))
	for _, m := range Modules {
		if got := lock.Packages["node_modules/"+m.Package].Version; got != m.Version {
			t.Errorf("package-lock.json has %s %q, and the editor %s", m.Package, got, m.Version)
		}
	}
}
