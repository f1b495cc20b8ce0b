package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"reflect"
	"strings"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// The pieces hold no inline script or style, and load only from Assets. They work
// under "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; frame-src 'self'".

// AssetPath is where a server mounts Assets.
const AssetPath = "/assets/"

const (
	servedStyleSheet = "ludus.css"
	iconFile         = sharedFolder + "icon.svg"
)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"count":     func(n any) string { return text.Count(reflect.ValueOf(n).Int()) },
	"printable": text.Printable,
	"icon": func() template.URL {
		return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(assetsOf(nil).contents[iconFile])))
	},
}).ParseFS(embedded, "templates/*.html"))

// Head goes in the head of every page that shows a piece.
const Head template.HTML = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="` + AssetPath + iconFile + `">
<link rel="stylesheet" href="` + AssetPath + servedStyleSheet + `">`

// Links says where names and match numbers lead. With a nil function they are plain text.
type Links struct {
	Bot   func(name string) string
	Match func(number int) string
	Pair  func(bot, opponent string) string // to their matches
	// Packed is where a Presentation fetches a match, as Pack gives it.
	Packed func(number int) string

	// DisplayName is what a bot is called. The standings show its own name too, and put short Tags after that.
	DisplayName func(name string) string
	Tags        func(name string) []string
}

// name returns what a bot is called, printable.
func (l Links) name(bot string) string {
	if l.DisplayName != nil {
		bot = cmp.Or(l.DisplayName(bot), bot)
	}
	return text.Printable(bot)
}

func (l Links) bot(name string) string {
	if l.Bot == nil {
		return ""
	}
	return l.Bot(name)
}

// Standings draws a game's standings, with its plot and the refused bots. Rows open
// to show each bot's detail, unless they link to pages of their own.
func Standings(g results.Division, links Links) (template.HTML, error) {
	return piece("standings", newStandings(g, links, len(g.Standings)+len(g.Refused), links.Bot == nil))
}

// Detail draws one bot's score by seat, faults and fuel.
func Detail(g results.Division, s results.Standing, links Links) (template.HTML, error) {
	return piece("detail", newDetail(g, s, links, decimalsFor(g)))
}

// Player draws a match. All of the replay goes into the page, so first take out
// what its reader may not see.
func Player(info game.Info, r *replay.Replay, links Links) (template.HTML, error) {
	match, _, err := pack(r, links)
	if err != nil {
		return "", err
	}
	p := newPlayer(AssetPath, info)
	p.Matches = []packedMatch{match}
	element, err := piece("player", p)
	return element + moduleTag(playerModule), err
}

// Pack returns a match as a Presentation fetches it. As for Player, first take out what its reader may not see.
func Pack(r *replay.Replay, links Links) (string, error) {
	match, _, err := pack(r, links)
	return string(match.Base64), err
}

func moduleTag(module string) template.HTML {
	return template.HTML(`<script type="module" src="` + AssetPath + module + `"></script>`)
}

func piece(name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// Assets serves the style sheet, icon, scripts and viewers' frame under AssetPath.
func Assets(games game.Catalog) http.Handler {
	all := assetsOf(games)
	files := all.contents
	files[servedStyleSheet], files[framePath] = all.styleSheet(), frame.document
	// The system's own table of types may be wrong about scripts.
	types := map[string]string{
		".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".html": "text/html; charset=utf-8", ".svg": "image/svg+xml",
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, AssetPath)
		content, found := files[name]
		if !found {
			http.NotFound(w, r)
			return
		}
		if name == framePath {
			// The sandbox holds even for a reader who is led to this address.
			w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; frame-ancestors 'self'; "+frame.policy)
		}
		w.Header().Set("Content-Type", types[path.Ext(name)])
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
	})
}
