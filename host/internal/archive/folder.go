// Package archive keeps a contest on disk: its checkpoint while it runs, and
// then its results with all that is needed to play it again.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// The files of a result folder. It is finished if it has ResultsFile, which is written last.
const (
	ResultsFile    = "results.json"
	ContestFile    = "contest.json"
	ReportFile     = "report.html"
	checkpointFile = "checkpoint"
	botsDir        = "bots"
)

const maxJSONSize = 256 << 20

// Folder is a finished result folder. Its two halves may disagree: Verify compares them.
type Folder struct {
	Dir     string
	Contest *contest.Contest
	Results *results.Results

	rawResults []byte
}

// Open reads a finished result folder. One from an unknown version gives a *results.VersionError.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir}
	var err error
	if f.rawResults, err = readJSON(dir, ResultsFile); err != nil {
		return nil, explainNoResults(dir, err)
	}
	if f.Results, err = results.Decode(f.rawResults); err == nil {
		err = claimedContest(f.Results).CheckVersions()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, ResultsFile), err)
	}

	stored, err := readContest(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, ContestFile)
	f.Contest, err = stored.Restore(func(sha256 string) ([]byte, error) { return contest.ReadModule(modulePath(dir, sha256)) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.Contest.File = path
	for _, d := range f.Contest.Divisions {
		if err := d.Settle(); err != nil {
			return nil, f.Contest.Explain(err)
		}
	}
	return f, nil
}

func explainNoResults(dir string, err error) error {
	switch info, statErr := os.Stat(dir); {
	case errors.Is(statErr, fs.ErrNotExist):
		return fmt.Errorf("%s: no such folder", dir)
	case statErr == nil && !info.IsDir():
		return fmt.Errorf("%s is a file; give the folder that 'ludus run --out' wrote", dir)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case exists(filepath.Join(dir, checkpointFile)):
		return fmt.Errorf("%s holds an unfinished run; finish it with 'ludus run --resume --out %[1]s'", dir)
	}
	return fmt.Errorf("%s has no %s; give the folder that 'ludus run --out' wrote", dir, ResultsFile)
}

func readContest(dir string) (*contest.Stored, error) {
	data, err := readJSON(dir, ContestFile)
	if err != nil {
		return nil, err
	}
	stored, err := contest.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, ContestFile), err)
	}
	return stored, nil
}

func readJSON(dir, name string) ([]byte, error) {
	return contest.ReadFile(filepath.Join(dir, name), maxJSONSize, fmt.Errorf("is larger than the limit of %s", contest.FormatSize(maxJSONSize)))
}

// modulePath names a module by its hash, which every file system can spell, unlike a bot's name.
func modulePath(dir, sha256 string) string { return filepath.Join(dir, botsDir, sha256+".wasm") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// claimedContest returns the contest that results say they came from.
func claimedContest(r *results.Results) *contest.Stored {
	claimed := &contest.Stored{Format: contest.Format, Prices: r.Prices, Name: r.Name, Seed: r.Seed}
	for _, g := range r.Games {
		d := contest.StoredDivision{Game: g.Game, Version: g.Version, Rules: g.Rules, Limits: g.Limits, MatchesPerBot: g.Blocks * g.Seats}
		for _, s := range g.Standings {
			d.Bots = append(d.Bots, contest.Bot{Name: s.Bot, SHA256: s.SHA256})
		}
		for _, refused := range g.Refused {
			d.Refused = append(d.Refused, contest.Refused{Bot: contest.Bot{Name: refused.Bot, SHA256: refused.SHA256}})
		}
		claimed.Games = append(claimed.Games, d)
	}
	return claimed
}
