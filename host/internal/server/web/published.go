package web

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"time"

	"ludus/host/internal/archive"
)

func (s *site) finalArchive(x *exchange) error {
	x.allowAnyTime()
	file, err := s.OpenArchive()
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		s.sendPublished(x, ".zip", file.SHA256, file, info.Size())
	}
	return err
}

// finalFile answers from the database, so that damage to the final's folder reaches no reader.
func (s *site) finalFile(x *exchange) error {
	name := x.r.PathValue("file")
	sha256, err := s.PublicFile(name)
	if err != nil {
		return err
	}
	return s.withStored(x, sha256, func(file []byte) {
		if name == archive.ReportFile {
			// The report's scripts are inline, under a policy of its own. It runs apart from this site and its cookies.
			x.w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; frame-ancestors 'none'")
		}
		s.sendPublished(x, path.Ext(name), sha256, bytes.NewReader(file), int64(len(file)))
	})
}

// sendPublished tags a file by its hash, since the same path has another file in the next round.
func (s *site) sendPublished(x *exchange, extension, sha256 string, file io.ReadSeeker, size int64) {
	x.w.Header().Set("Content-Type", fileTypes[extension])
	if !s.IsPreview() { // no proxy may keep what only the organiser may see
		x.w.Header().Set("Cache-Control", "no-cache")
	}
	x.w.Header().Set("ETag", `"`+sha256+`"`)
	x.allowToSend(size)
	http.ServeContent(x.w, x.r, "", time.Time{}, file)
}

// publishedBot returns a bot's file in the published final, such as "bots/….wasm", or nothing if it is not public.
func (s *site) publishedBot(sha256 string) string {
	for _, extension := range []string{".wasm", ".zip"} {
		if _, err := s.PublicFile("bots/" + sha256 + extension); err == nil {
			return "bots/" + sha256 + extension
		}
	}
	return ""
}
