// Package archive keeps a contest on disk: its checkpoint while it runs, and
// then its results with all that is needed to play it again. Output.Run writes a
// result folder, Open reads one, and Verify tests one.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/playoff"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
)

// The files of a result folder. It is finished if it has ResultsFile, which is written last.
const (
	ResultsFile    = "results.json"
	ContestFile    = "contest.json"
	ReportFile     = "report.html"
	checkpointFile = "checkpoint"
	lockFile       = ".lock"
)

const maxJSONSize = 256 << 20

// ResultFolder is a finished result folder. Its two halves may disagree: Verify compares them.
type ResultFolder struct {
	Dir     string
	Contest *contest.Contest
	Results *results.Results

	rawResults []byte
}

// Open reads a finished result folder. One from an unknown version gives a *results.VersionError.
func Open(games game.Catalog, dir string) (*ResultFolder, error) {
	f := &ResultFolder{Dir: dir}
	var err error
	if f.rawResults, err = readJSON(dir, ResultsFile); err != nil {
		return nil, explainNoResults(dir, err)
	}
	if f.Results, err = results.Decode(f.rawResults); err == nil {
		err = claimedContest(f.Results).CheckVersions(games)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, ResultsFile), err)
	}

	settings, err := readContest(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, ContestFile)
	f.Contest, err = settings.Restore(games, f.Fetch)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.Contest.File = path
	for i, g := range f.Contest.Games {
		if g, err = g.Settle(nil); err != nil {
			return nil, f.Contest.Explain(err)
		}
		if j := slices.IndexFunc(f.Results.Games, func(result results.Division) bool { return result.Game == g.Name() }); j >= 0 {
			if g, err = g.After(&f.Results.Games[j]); err != nil {
				return nil, f.mismatch([]string{ResultsFile + ": " + err.Error()})
			}
		}
		f.Contest.Games[i] = g
	}
	return f, nil
}

// Fetch reads a bot, a game or a runtime by its hash.
func (f *ResultFolder) Fetch(sha256 string) ([]byte, error) { return readBlob(f.Dir, sha256) }

func explainNoResults(dir string, err error) error {
	switch info, statErr := os.Stat(dir); {
	case errors.Is(statErr, fs.ErrNotExist):
		return fmt.Errorf("%s: no such folder", dir)
	case statErr == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(dir), ".zip"):
		return fmt.Errorf("%s is a zip; unpack it, and give the folder that is inside", dir)
	case statErr == nil && !info.IsDir():
		return fmt.Errorf("%s is a file; give the folder that 'ludus run --out' wrote", dir)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case files.Exists(filepath.Join(dir, checkpointFile)):
		return fmt.Errorf("%s holds an unfinished run; finish it with 'ludus run --resume --out %[1]s'", dir)
	case files.Exists(filepath.Join(dir, "final", ResultsFile)): // a data folder, or final.zip unpacked into a folder of its own
		return fmt.Errorf("%s has no %s; did you mean %s?", dir, ResultsFile, filepath.Join(dir, "final"))
	}
	return fmt.Errorf("%s has no %s; give the folder that 'ludus run --out' wrote", dir, ResultsFile)
}

func readContest(dir string) (*stored.Contest, error) {
	data, err := readJSON(dir, ContestFile)
	if err != nil {
		return nil, err
	}
	settings, err := stored.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, ContestFile), err)
	}
	return settings, nil
}

func readJSON(dir, name string) ([]byte, error) {
	return files.Read(filepath.Join(dir, name), maxJSONSize)
}

// claimedContest returns the contest that results say they came from.
func claimedContest(r *results.Results) *stored.Contest {
	claimed := &stored.Contest{Format: stored.FormatFor(r.Format), Prices: r.Prices, Name: r.Name, Seed: r.Seed}
	for _, g := range r.Games {
		d := stored.Division{Game: g.Game, Version: g.Version, SHA256: g.SHA256, Rules: g.Rules, Limits: g.Limits, Runtimes: g.Runtimes, MatchesPerBot: g.MatchesPerBot()}
		d.Seats, d.Cases, d.Scoring = g.ChosenSeats, g.Cases, g.Scoring
		if d.Pairing = g.Pairing; g.Playoff != nil {
			d.Playoff = &playoff.Settings{Top: g.Playoff.Top, Format: g.Playoff.Format, BestOf: g.Playoff.BestOf}
		}
		for _, s := range g.Standings {
			d.Bots = append(d.Bots, contest.Bot{Name: s.Bot, Blob: blob.Blob{SHA256: s.SHA256}, Params: s.Params})
		}
		for _, refused := range g.Refused {
			d.Refused = append(d.Refused, contest.Refused{Bot: contest.Bot{Name: refused.Bot, Blob: blob.Blob{SHA256: refused.SHA256}, Params: refused.Params}})
		}
		claimed.Games = append(claimed.Games, d)
	}
	return claimed
}
