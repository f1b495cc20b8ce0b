package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"ludus/host/internal/game"
)

//go:embed web frame templates
var embedded embed.FS

const (
	sharedFolder  = "render/report/web/"
	playerModule  = sharedFolder + "player.js"
	presentModule = sharedFolder + "present.js"
	reportModule  = sharedFolder + "report.js"
	// specifierPrefix turns an asset's path into its name in an import map.
	specifierPrefix = "ludus/"
)

func gameFolder(name string) string { return "game/" + name + "/" }

// assets holds the scripts and style sheets of some games' pages, by path. The paths have
// the shape of the source tree, so the modules' relative imports work as they are written.
type assets struct {
	paths    []string // shared ones first
	contents map[string]string
}

func assetsOf(games game.Catalog) assets {
	a := assets{contents: map[string]string{}}
	add := func(folder string, from fs.FS, pattern string) {
		names, _ := fs.Glob(from, pattern) // the patterns are well formed
		for _, name := range names {
			content, _ := fs.ReadFile(from, name) // embedded, and just listed
			file := folder + path.Base(name)
			a.paths, a.contents[file] = append(a.paths, file), string(content)
		}
	}
	add(sharedFolder, embedded, "web/*")
	for _, g := range games {
		if info := g.Info(); info.Pages.Viewer != nil {
			add(gameFolder(info.Name), info.Pages.Viewer, "viewer*")
		}
	}
	return a
}

func (a assets) styleSheet() string {
	var sheet strings.Builder
	for _, file := range a.paths {
		if path.Ext(file) == ".css" {
			sheet.WriteString(a.contents[file])
		}
	}
	return sheet.String()
}

// standaloneHead is the head of a page that carries all that it needs.
type standaloneHead struct {
	Title  string
	Policy string
	Inline template.HTML // the style sheet and the scripts
}

var relativeImport = regexp.MustCompile(`(?m)\b(from|import) "(\.[^"]+)";$`)

// newStandaloneHead starts a module. It embeds each as a data: address. Those have no folder
// to be relative to, so imports are rewritten to names in an import map.
func newStandaloneHead(title string, games game.Catalog, module string) standaloneHead {
	imports, files := map[string]string{}, assetsOf(games)
	for file, source := range files.contents {
		if path.Ext(file) != ".js" {
			continue
		}
		source = relativeImport.ReplaceAllStringFunc(source, func(clause string) string {
			parts := relativeImport.FindStringSubmatch(clause)
			return fmt.Sprintf("%s %q;", parts[1], specifierPrefix+path.Join(path.Dir(file), parts[2]))
		})
		imports[specifierPrefix+file] = moduleAddress(source, specifierPrefix+file)
	}
	importMap, _ := json.Marshal(map[string]any{"imports": imports}) // strings always have an encoding
	style, start := files.styleSheet(), fmt.Sprintf("import %q;", specifierPrefix+module)
	return standaloneHead{
		Title: title,
		// A frame that the page carries is bound by this policy as well as its own.
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s %s; script-src data: %s %s",
			hashSource(style), hashSource(frame.style), hashSource(string(importMap)), hashSource(start)),
		Inline: template.HTML(fmt.Sprintf("<style>%s</style>\n<script type=\"importmap\">%s</script>\n<script type=\"module\">%s</script>",
			style, importMap, start)),
	}
}

// moduleAddress returns a data: address that holds a script. Stacks call it by the name.
func moduleAddress(source, name string) string {
	return "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(source+"//# sourceURL="+name))
}

// hashSource names an inline element's content in a content security policy.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
