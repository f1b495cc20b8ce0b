package web

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html/template"
	"path"
	"strings"

	"ludus/host/internal/server/codemirror"
)

// editorFiles are CodeMirror's modules, by name.
type editorFiles map[string]struct{ plain, gzipped []byte }

// editorFiles returns nil while CodeMirror is not installed. Installing it needs no restart.
func (h *shared) editorFiles() editorFiles {
	if found := h.editor.Load(); found != nil {
		return *found
	}
	contents := codemirror.Find(h.Authors.EditorDirs)
	if contents == nil {
		return nil
	}
	found := editorFiles{}
	for name, plain := range contents {
		found[name] = struct{ plain, gzipped []byte }{plain, compressed(plain)}
	}
	h.editor.Store(&found)
	return found
}

func editorFilePath(m codemirror.Module) string {
	return "/codemirror/" + codemirror.SHA256[:16] + "/" + m.File()
}

func (s *site) editorFile(x *exchange) error {
	name := x.r.PathValue("file")
	file, isThere := s.editorFiles()[name]
	if !isThere || x.r.PathValue("hash") != codemirror.SHA256[:16] {
		return s.noRoute(x)
	}
	x.w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	x.sendSmaller(fileTypes[path.Ext(name)], file.plain, file.gzipped)
	return nil
}

// allowEditor returns the tags that tell a page where CodeMirror's modules are, or none without it.
// The map of them and CodeMirror's style sheet are in the page, so its policy gets a nonce for those.
func (s *site) allowEditor(x *exchange) template.HTML {
	if s.editorFiles() == nil {
		return ""
	}
	nonce, imports, preloads := rand.Text(), map[string]string{}, ""
	for _, m := range codemirror.Modules {
		imports[m.Specifier()] = editorFilePath(m)
		preloads += `<link rel="modulepreload" href="` + editorFilePath(m) + `">`
	}
	importMap, _ := json.Marshal(map[string]any{"imports": imports}) // strings always have an encoding
	withNonce := "-src 'self' 'nonce-" + nonce + "'"
	x.w.Header().Set("Content-Security-Policy", strings.NewReplacer("script-src 'self'", "script"+withNonce, "style-src 'self'", "style"+withNonce).Replace(contentPolicy))
	return template.HTML(fmt.Sprintf(`<script type="importmap" id="imports" nonce="%s">%s</script>%s`, nonce, importMap, preloads))
}
