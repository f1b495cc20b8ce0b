package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
)

//go:embed web templates
var embedded embed.FS

const (
	sharedFolder = "render/report/web/"
	playerModule = sharedFolder + "player.js"
	// specifierPrefix turns an asset's path into its name in an import map.
	specifierPrefix = "ludus/"
)

func gameFolder(name string) string { return "game/" + name + "/" }

func viewerOf(prefix, name string) string { return prefix + gameFolder(name) + "viewer.js" }

// infoOf describes the latest version of a game, whose viewer draws them all.
func infoOf(name string) (game.Info, error) {
	g, err := builtin.Find(name)
	if err != nil {
		return game.Info{}, err
	}
	return g.Info(), nil
}

// assets holds every script and style sheet by path. The paths have the shape of
// the source tree, so the modules' relative imports work as they are written.
var assets = sync.OnceValue(func() map[string]string {
	files := map[string]string{}
	add := func(folder string, from fs.FS, pattern string) {
		names, _ := fs.Glob(from, pattern) // the patterns are well formed
		for _, name := range names {
			content, _ := fs.ReadFile(from, name) // embedded, and just listed
			files[folder+path.Base(name)] = string(content)
		}
	}
	add(sharedFolder, embedded, "web/*")
	for _, g := range builtin.All() {
		add(gameFolder(g.Info().Name), g.Info().Viewer, "*")
	}
	return files
})

// assetsOf lists the files with an extension that pages of these games need, shared ones first.
func assetsOf(gameNames []string, extension string) []string {
	folders := []string{sharedFolder}
	for _, name := range gameNames {
		folders = append(folders, gameFolder(name))
	}
	var paths []string
	for _, folder := range folders {
		for _, file := range slices.Sorted(maps.Keys(assets())) {
			if strings.HasPrefix(file, folder) && path.Ext(file) == extension {
				paths = append(paths, file)
			}
		}
	}
	return paths
}

func styleSheet(gameNames []string) string {
	var sheet strings.Builder
	for _, file := range assetsOf(gameNames, ".css") {
		sheet.WriteString(assets()[file])
	}
	return sheet.String()
}

// standaloneHead is the head of a page that carries all that it needs.
type standaloneHead struct {
	Title  string
	Policy string
	Inline template.HTML // the style sheet and the scripts
}

var relativeImport = regexp.MustCompile(`(?m)\bfrom "(\.[^"]+)";$`)

// newStandaloneHead embeds each module as a data: address. Those have no folder
// to be relative to, so imports are rewritten to names in an import map.
func newStandaloneHead(title string, gameNames []string) standaloneHead {
	imports := map[string]string{}
	for _, file := range assetsOf(gameNames, ".js") {
		source := relativeImport.ReplaceAllStringFunc(assets()[file], func(clause string) string {
			target := relativeImport.FindStringSubmatch(clause)[1]
			return fmt.Sprintf("from %q;", specifierPrefix+path.Join(path.Dir(file), target))
		})
		source += "//# sourceURL=" + specifierPrefix + file
		imports[specifierPrefix+file] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(source))
	}
	importMap, _ := json.Marshal(map[string]any{"imports": imports}) // strings always have an encoding
	style, start := styleSheet(gameNames), fmt.Sprintf("import %q;", specifierPrefix+playerModule)
	return standaloneHead{
		Title: title,
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src data: %s %s",
			hashSource(style), hashSource(string(importMap)), hashSource(start)),
		Inline: template.HTML(fmt.Sprintf("<style>%s</style>\n<script type=\"importmap\">%s</script>\n<script type=\"module\">%s</script>",
			style, importMap, start)),
	}
}

// hashSource names an inline element's content in a content security policy.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
