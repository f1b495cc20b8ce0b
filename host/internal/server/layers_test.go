package server_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
)

const internal = "ludus/host/internal/"

// mayImport lists, for each package of the server and for the commands, the server's packages that it may import.
var mayImport = map[string]string{
	"denial":     "",
	"api":        "",
	"roster":     "",
	"provider":   "",
	"codemirror": "",
	"gate":       "denial",
	"store":      "denial roster",
	"live":       "",
	"season":     "api store",
	"arena":      "denial live",
	"service":    "api arena denial gate live roster season store",
	"web":        "api arena codemirror denial gate live provider roster season service",
	"server":     "api arena service web",
	"ludus":      "api codemirror denial provider roster season server service web",
}

func goList(t *testing.T, args ...string) []string {
	out := testkit.Must(exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output())
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestTheServersImportsRunOneWay(t *testing.T) {
	packages := goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...", "ludus/host/cmd/ludus")
	if len(packages) != len(mayImport) {
		t.Errorf("there are %d packages, and %d in the list; add a new one here and to docs/design.md", len(packages), len(mayImport))
	}
	for _, line := range packages {
		imports := strings.Fields(line)
		own := path.Base(imports[0])
		for _, imported := range imports[1:] {
			if strings.HasPrefix(imported, internal+"server") && !slices.Contains(strings.Fields(mayImport[own]), path.Base(imported)) {
				t.Errorf("%s imports %s", own, imported)
			}
			runsBots := strings.HasPrefix(imported, internal+"wasm/sandbox") || strings.HasPrefix(imported, internal+"play/cluster")
			if runsBots && own != "arena" && own != "ludus" {
				t.Errorf("%s imports %s; it should ask the arena", own, imported)
			}
		}
	}
}

func TestTheStoreNeedsNeitherArchivesNorPages(t *testing.T) {
	for _, needed := range goList(t, "-deps", "./store") {
		if strings.HasPrefix(needed, internal+"archive") || strings.HasPrefix(needed, internal+"render") {
			t.Errorf("the store depends on %s", needed)
		}
	}
}

// Package play has the types of what is played too, so its import says nothing. But no bot is loaded without one of these.
func TestOnlyTheArenaLoadsBots(t *testing.T) {
	loading := []string{"play.Loader", "play.Executor", "play.Loaded", "play.Contest", "play.Opponents", "script.Load", "script.Store", "arena.Local"}
	found := map[string]bool{}
	for _, name := range testkit.Must(filepath.Glob("*/*.go")) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		ast.Inspect(testkit.Must(parser.ParseFile(token.NewFileSet(), name, nil, 0)), func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if from, ok := selector.X.(*ast.Ident); ok && slices.Contains(loading, from.Name+"."+selector.Sel.Name) {
					found[filepath.Dir(name)] = true
				}
			}
			return true
		})
	}
	if len(found) != 1 || !found["arena"] {
		t.Errorf("these packages load bots: %v", found)
	}
}
