package report

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"strings"

	"ludus/host/internal/game"
)

// framePath is where Assets serves the frame, under AssetPath.
const framePath = "render/report/frame.html"

// frame is the document in which a game's own viewer runs. It is the same for every game, and
// has all that it needs within it, so its policy allows no request at all.
var frame = newFrame()

type framePage struct{ document, policy, style string }

func newFrame() framePage {
	read := func(name string) string {
		content, _ := fs.ReadFile(embedded, name) // it is embedded
		return string(content)
	}
	style := read("web/base.css") + read("web/colours.css") + read("frame/frame.css")
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; script-src data:; style-src " + hashSource(style)
	const layout = `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="%s">` +
		`<title>Viewer</title><style>%s</style><script type="module" src="%s"></script></head><body data-worker="%s"></body></html>`
	document := fmt.Sprintf(layout, policy, style,
		moduleAddress(read("frame/frame.js"), "frame.js"), moduleAddress(read("frame/worker.js"), "worker.js"))
	return framePage{document, policy, style}
}

// player is a viewer and the matches that it can show.
type player struct {
	Game    string
	Viewer  string // the address of its module
	Matches []packedMatch

	// A game's own viewer is a Script, in base64. A server gives the address of its
	// Frame, and a page that stands alone carries the FrameDocument.
	Script, Frame, FrameDocument string
}

// size is the most bytes that a game's own viewer adds to a page.
func (p player) size() int {
	const growth = len("&#43;") - 1 // of a character that an attribute escapes
	escaped := 0
	for _, c := range `"'&+<>` {
		escaped += strings.Count(p.Script, string(c)) + strings.Count(p.FrameDocument, string(c))
	}
	return len(p.Script) + len(p.FrameDocument) + growth*escaped
}

// newPlayer returns a player without matches. The prefix of its modules is AssetPath or specifierPrefix.
func newPlayer(prefix string, info game.Info) player {
	if info.Pages.Viewer != nil {
		return player{Game: info.Name, Viewer: prefix + gameFolder(info.Name) + "viewer.js"}
	}
	p := player{Game: info.Name, Viewer: prefix + sharedFolder + "plugin.js", Script: base64.StdEncoding.EncodeToString([]byte(info.Pages.ViewerScript))}
	if p.Script != "" && prefix == AssetPath {
		p.Frame = AssetPath + framePath
	} else if p.Script != "" {
		p.FrameDocument = frame.document
	}
	return p
}
