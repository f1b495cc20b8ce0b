package service

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/blob"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// publication is a published final. The database has its files, and the folder and the archives are copies of them.
type publication struct {
	files []store.PublishedFile
	// entrants has the hashes of the files that are entrants' code.
	entrants map[string]bool

	copies wholeCopies
	zipped atomic.Int64 // when an archive was last asked for, in seconds since 1970

	reading    sync.Mutex
	headToHead map[string]*results.HeadToHead // by game, once it is read
}

func (r *Round) publication() *publication {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.published
}

// recall takes up the final, if the store has it: for everyone, or only in the preview while it is kept back.
func (r *Round) recall() error {
	r.recalling.Lock()
	defer r.recalling.Unlock()
	if r.publication() != nil {
		return nil
	}
	phase, err := r.store.Phase()
	if err != nil {
		return err
	} else if !phase.KeptBack() {
		if err = r.showFinal(); err == nil {
			r.preview.Store(nil)
		}
		return err
	} else if last := r.preview.Load(); last != nil && last.previewOf.Equal(phase.PlayedAt) {
		return nil
	}
	preview := &Round{Opening: r.Opening, Terms: r.Terms, service: r.service, store: r.store.Previewing(), log: r.log, status: r.Status(), previewOf: phase.PlayedAt}
	if err = preview.showFinal(); err == nil && preview.publication() != nil { // unless a removal has just undone it
		r.showActivity(api.Idle)
		r.preview.Store(preview)
	}
	return err
}

// For returns the round as a viewer may see it. A final that is kept back is in a Round of its own, the preview,
// which only an organiser is given. The round that everyone else has cannot even read it from the store.
func (r *Round) For(viewer Entrant) *Round {
	if !viewer.Organiser {
		return r
	}
	_ = r.recall() // the final may have been stored this moment. stepFinal reports a failure
	return cmp.Or(r.preview.Load(), r)
}

// IsPreview reports whether the round shows a final that is kept back.
func (r *Round) IsPreview() bool { return !r.previewOf.IsZero() }

// showFinal writes the folder first, for those who wait on the page.
func (r *Round) showFinal() error {
	kept, err := r.store.PublishedFiles()
	if err != nil || len(kept) == 0 {
		return err
	}
	reveal, err := r.store.Reveal()
	if err != nil {
		return err
	}
	rankings, err := r.store.Rankings()
	if err != nil {
		return err
	}
	p := &publication{entrants: r.entrantsCode(reveal), files: kept, headToHead: map[string]*results.HeadToHead{}}
	if err := r.writeCopies(p); err != nil {
		r.log.Error("the final's folder could not be written, and will be tried again", "error", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.published, r.status.Reveal, r.clocks = p, &reveal, nil
	for i, status := range r.status.Games {
		r.status.Games[i] = GameStatus{Game: status.Game, Ranking: rankings[status.Game], Activity: api.Idle}
	}
	return nil
}

// entrantsCode leaves out a file that the organiser entered too, which is nobody's secret.
func (r *Round) entrantsCode(reveal commitment.Reveal) map[string]bool {
	hashes := map[string]bool{}
	for _, entry := range reveal.Entries {
		hashes[entry.SHA256] = true
	}
	for _, g := range r.Terms.Games {
		for _, bot := range g.Bots {
			delete(hashes, bot.SHA256)
		}
	}
	return hashes
}

// public returns the files that anyone may have now, and whether any are withheld.
func (r *Round) public() (_ *publication, shown []store.PublishedFile, withheld bool, _ error) {
	p := r.publication()
	if p == nil {
		return nil, nil, false, denial.New(denial.NotFound, "the final has not been published yet")
	}
	phase, err := r.store.Phase()
	if err != nil {
		return nil, nil, false, err
	}
	shown = slices.DeleteFunc(slices.Clone(p.files), func(file store.PublishedFile) bool {
		return !phase.CodePublic && !r.IsPreview() && path.Dir(file.Name) == "bots" && p.entrants[file.SHA256]
	})
	return p, shown, len(shown) < len(p.files), nil
}

// PublicFile returns the hash of one of the final's files, or a denial unless anyone may have it.
func (r *Round) PublicFile(name string) (sha256 string, _ error) {
	p, shown, _, err := r.public()
	if err != nil {
		return "", err
	}
	named := func(file store.PublishedFile) bool { return file.Name == name }
	if i := slices.IndexFunc(shown, named); i >= 0 {
		return shown[i].SHA256, nil
	} else if slices.ContainsFunc(p.files, named) {
		return "", denial.New(denial.NotFound, "the entrants' bots are published when the season ends")
	}
	return "", denial.New(denial.NotFound, "the final has no such file")
}

// resultFile matches the names of what a result folder holds.
var resultFile = regexp.MustCompile(`^(bots/|games/|runtimes/|cases/)?[a-z0-9-]+\.(json|html|wasm|zip|runtime|txt)$`)

// collect lists a finished result folder's files, with those of the reveal.
func collect(folder fs.FS, reveal commitment.Reveal) (all []store.PublishedFile, _ error) {
	revealed := reveal.Files()
	for name, data := range revealed {
		all = append(all, store.PublishedFile{Name: name, Blob: blob.Of(data)})
	}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !resultFile.MatchString(name) || revealed[name] != nil {
			return err
		}
		read := func(string) ([]byte, error) { return fs.ReadFile(folder, name) }
		data, err := read("") // and again when it is kept, so that one file is in memory at a time
		all = append(all, store.PublishedFile{Name: name, Blob: blob.Stored(blob.Hash(data), read)})
		return err
	})
	return all, err
}

// moveAway moves away a published final that the database knows nothing of, as when an older
// database has been put back beside it. Its files may be damaged, or of another secret.
func (r *Round) moveAway() error {
	if !files.Exists(filepath.Join(r.dir(), commitment.RevealFile)) {
		return nil
	}
	aside := filepath.Join(r.store.Dir(), "replaced-"+time.Now().UTC().Format("2006-01-02-150405.000"))
	r.log.Warn("the database does not have the final in this folder, which has been moved", "folder", r.dir(), "to", aside)
	return os.Rename(r.dir(), aside)
}

// adopt takes into the database a final that an earlier release published and kept only as files.
// It trusts the archive, which has checksums. If that is lost or damaged, the server plays the final again.
func adopt(s *store.Store) error {
	phase, err := s.Phase()
	if err != nil || !phase.Frozen || phase.KeptBack() {
		return err
	}
	if kept, err := s.PublishedFiles(); err != nil || len(kept) > 0 {
		return err
	}
	reveal, err := s.Reveal()
	if err != nil {
		return err
	}
	zipped, err := zip.OpenReader(s.FinalDir(phase.Round) + ".zip")
	if err != nil {
		return nil //nolint:nilerr // there is nothing to adopt
	}
	defer zipped.Close()
	if all, played, whole := readArchive(zipped, reveal); whole {
		return s.SaveFinal(reveal.Removed, finalRankings(reveal, played), all)
	}
	return nil
}

// readArchive reports whether an archive is whole, and is the final of a reveal.
func readArchive(zipped fs.FS, reveal commitment.Reveal) (all []store.PublishedFile, played []results.Division, whole bool) {
	folder, _ := fs.Sub(zipped, archiveFolder) // the name is valid
	revealed, err := fs.ReadFile(folder, commitment.RevealFile)
	if err != nil || !bytes.Equal(revealed, reveal.Files()[commitment.RevealFile]) {
		return nil, nil, false
	}
	if all, err = collect(folder, reveal); err != nil {
		return nil, nil, false
	}
	encoded, err := fs.ReadFile(folder, archive.ResultsFile)
	if err != nil {
		return all, nil, len(all) == len(reveal.Files()) // no game was played
	}
	outcome, err := results.Decode(encoded)
	if err != nil {
		return nil, nil, false
	}
	return all, outcome.Games, true
}
