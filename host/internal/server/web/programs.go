package web

import (
	"cmp"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// download is the ludus program for one platform, or a release's checksums or licence notices.
type download struct {
	Name, About string
	Size        int64
	path        string
}

// MiB returns the size, rounded up.
func (d download) MiB() int64 { return (d.Size + 1<<20 - 1) >> 20 }

// releaseFile matches what scripts/release writes. Nothing else in the organiser's folder is served.
var releaseFile = regexp.MustCompile(`^ludus-[\w.+-]+-(?:(linux|darwin|windows)-(amd64|arm64)\.(?:tar\.gz|zip)|checksums\.txt)$`)

const noticesFile = "THIRD-PARTY-LICENSES.txt"

func platformTitle(system, processor string) string {
	systems := map[string]string{"linux": "Linux", "darwin": "macOS", "windows": "Windows"}
	processors := map[string]string{"amd64": "Intel or AMD", "arm64": "ARM"}
	if system == "darwin" {
		processors = map[string]string{"amd64": "Intel", "arm64": "Apple silicon"}
	}
	return cmp.Or(systems[system], system) + ", " + cmp.Or(processors[processor], processor)
}

// programs lists the organiser's archives as they are now, and then the server's own program.
func (s *site) programs() (all []download) {
	var entries []fs.DirEntry
	if dir := s.Authors.Downloads; dir != "" {
		var err error
		if entries, err = os.ReadDir(dir); err != nil {
			s.Log.Warn("the release archives cannot be listed", "error", err)
		}
	}
	for _, entry := range entries {
		if found := releaseFile.FindStringSubmatch(entry.Name()); found != nil {
			about := "Checksums"
			if found[1] != "" {
				about = platformTitle(found[1], found[2])
			}
			all = offer(all, entry.Name(), about, filepath.Join(s.Authors.Downloads, entry.Name()))
		}
	}
	if own, err := os.Executable(); err == nil {
		all = append(all, ownFiles(own)...)
	}
	return all
}

// ownFiles lists the server's program, and the licence notices that a release archive puts beside it.
func ownFiles(program string) []download {
	name := "ludus"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	own := offer(nil, name, platformTitle(runtime.GOOS, runtime.GOARCH)+": this server's own", program)
	if target, err := filepath.EvalSymlinks(program); err == nil {
		own = offer(own, noticesFile, "Its licence notices", filepath.Join(filepath.Dir(target), noticesFile))
	}
	return own
}

// offer adds a file to a list, if it exists.
func offer(list []download, name, about, path string) []download {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return append(list, download{name, about, info.Size(), path})
	}
	return list
}

func (s *site) programFile(x *exchange) error {
	offered := s.programs()
	i := slices.IndexFunc(offered, func(d download) bool { return d.Name == x.r.PathValue("download") })
	if i < 0 {
		return s.noRoute(x)
	}
	file, err := os.Open(offered[i].path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	x.w.Header().Set("Content-Type", "application/octet-stream")
	x.saveAs(offered[i].Name)
	x.w.Header().Set("Cache-Control", "no-cache")
	x.allowToSend(info.Size())
	http.ServeContent(x.w, x.r, "", info.ModTime(), file)
	return nil
}
