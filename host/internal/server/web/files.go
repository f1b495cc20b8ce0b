package web

import (
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"path"
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/wasm/pack"
)

//go:embed static templates
var embedded embed.FS

const htmlType = "text/html; charset=utf-8"

// fileTypes does not rely on the system's table, which may be wrong about scripts.
var fileTypes = map[string]string{
	".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".html": htmlType,
	".json": jsonType, ".wasm": "application/wasm", ".zip": "application/zip", ".runtime": "application/zip", ".txt": "text/plain; charset=utf-8",
}

func (s *site) noRoute(x *exchange) error {
	return denial.New(denial.NotFound, "nothing answers %s %s", shortened(x.r.Method), shortened(x.r.URL.Path))
}

func (s *site) health(x *exchange) error {
	status, words := http.StatusOK, "ok"
	if err := s.Health(x.r.Context()); err != nil {
		s.logRequest(x, slog.LevelError, "unhealthy", "error", err)
		status, words = http.StatusServiceUnavailable, s.Explain(err).Message
	}
	x.send(status, "text/plain; charset=utf-8", []byte(words+"\n"))
	return nil
}

func (s *site) metrics(x *exchange) error {
	figures, err := s.Metrics(x.r.Context())
	if err == nil {
		x.send(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", []byte(figures))
	}
	return err
}

func (s *site) reportAsset(x *exchange) error {
	s.assets.ServeHTTP(x.w, x.r)
	return nil
}

func (s *site) staticAsset(x *exchange) error {
	name := x.r.PathValue("file")
	content, err := fs.ReadFile(embedded, "static/"+name)
	if err != nil {
		return s.noRoute(x)
	}
	x.w.Header().Set("Cache-Control", "max-age=600")
	x.send(http.StatusOK, fileTypes[path.Ext(name)], content)
	return nil
}

func (s *site) moduleFile(x *exchange) error {
	id, err := x.submission()
	if err != nil {
		return err
	}
	submission, err := s.Downloadable(x.viewer, id)
	if err != nil {
		return err
	}
	return s.sendStored(x, submission.SHA256, func(file []byte) string { return submission.Entrant + pack.Extension(file) })
}

// runtimeFile gives anyone what the contest runs a language's scripts on.
func (s *site) runtimeFile(x *exchange) error {
	language := x.r.PathValue("language")
	runtime, ok := s.Terms.Games[0].Runtimes[pack.Language(language)]
	if !ok {
		return denial.New(denial.NotFound, "the contest has no runtime for %q", shortened(language))
	}
	return s.sendStored(x, runtime.SHA256, func([]byte) string { return language + ".runtime" })
}

// gameFile gives anyone the zip of an organiser's own game.
func (s *site) gameFile(x *exchange) error {
	g := x.game
	if g.Plugin() == nil {
		return denial.New(denial.NotFound, "%s is built into ludus, and has no file", g.Name())
	}
	return s.sendStored(x, g.Info().SHA256, func([]byte) string { return g.Name() + ".zip" })
}

// caseFile gives anyone one of the terms' cases. A final's own are among its files.
func (s *site) caseFile(x *exchange) error {
	name := x.r.PathValue("case")
	i := slices.IndexFunc(x.game.Cases, func(c game.CaseFile) bool { return c.Name == name })
	if i < 0 {
		return denial.New(denial.NotFound, "%s has no public case %q", x.game.Name(), shortened(name))
	}
	return s.withStored(x, x.game.Cases[i].SHA256, func(file []byte) { x.send(http.StatusOK, fileTypes[".txt"], file) })
}

func (s *site) sendStored(x *exchange, sha256 string, nameOf func(file []byte) string) error {
	return s.withStored(x, sha256, func(file []byte) {
		x.saveAs(nameOf(file))
		x.send(http.StatusOK, fileTypes[pack.Extension(file)], file)
	})
}

// withStored gives send a stored file, once it is the client's turn to have one in memory.
func (s *site) withStored(x *exchange, sha256 string, send func(file []byte)) error {
	x.allowAnyTime()
	pass, err := s.downloads.Enter(x.r.Context(), x.client)
	if err != nil {
		return err
	}
	defer pass.Leave()
	file, err := s.File(sha256)
	if err == nil {
		send(file)
	}
	return err
}
