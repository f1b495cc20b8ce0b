package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
)

// layers lists the folders of host/internal. Each may import only those before it.
var layers = []string{"text", "blob", "files", "tomlfile", "wasm", "game", "contest", "play", "analysis", "render", "archive", "sdk", "server", "testkit"}

// only names the few that may import a package. Each stands for the packages below it too, unless it ends in a space.
var only = map[string][]string{
	"ludus/host/internal/game/builtin": {"ludus/host/cmd/ludus", "ludus/host ", "ludus/host/internal/testkit"},
	"ludus/host/internal/testkit":      {"ludus/host/internal/testkit"},
	"github.com/tetratelabs/wazero":    {"ludus/host/internal/wasm/sandbox", "ludus/host/internal/testkit"},
	"github.com/nats-io":               {"ludus/host/internal/play/cluster", "ludus/host/internal/testkit"},
}

func layerOf(t *testing.T, path string) (index int, inside bool) {
	rest, inside := strings.CutPrefix(path, "ludus/host/internal/")
	folder, _, _ := strings.Cut(rest, "/")
	if index = slices.Index(layers, folder); inside && index < 0 {
		t.Errorf("%s is in no layer; add it here and to docs/design.md", path)
	}
	return index, inside
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "ludus/host/...")
	packages := strings.Split(strings.TrimSpace(string(testkit.Must(list.Output()))), "\n")
	if len(packages) < len(layers) {
		t.Fatalf("found only %q", packages)
	}
	for _, line := range packages {
		imports := strings.Fields(line)
		importer := imports[0]
		own, layered := layerOf(t, importer)
		for _, imported := range imports[1:] {
			if other, inside := layerOf(t, imported); layered && inside && other > own {
				t.Errorf("%s imports %s, from a later layer", importer, imported)
			}
			for guarded, allowed := range only {
				if strings.HasPrefix(imported, guarded) && !slices.ContainsFunc(allowed, func(a string) bool { return strings.HasPrefix(importer+" ", a) }) {
					t.Errorf("%s imports %s, which only %s may", importer, imported, allowed)
				}
			}
		}
	}
}
