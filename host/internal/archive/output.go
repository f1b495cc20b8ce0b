package archive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
)

// Output is a result folder to be written.
type Output struct {
	Dir string
	// Resume goes on from the blocks that an earlier run of the same contest saved, if any.
	Resume bool
	// Force replaces another contest's results, or an unfinished run.
	Force bool
	// Served says that the server itself is playing a final into its data folder, which no other run may.
	// A change to one game, as when a bot is removed, then costs the others none of their saved blocks.
	Served bool
	// EditReplay, if set, may change each match before it goes into the report.
	EditReplay func(*replay.Replay)
	// DisplayName, if set, gives what the report calls a bot.
	DisplayName func(name string) string
}

// Run plays a contest into the folder, and saves each block as it ends. Earlier
// results stay in place until the new ones are complete.
func (o Output) Run(ctx context.Context, c *play.Contest, options play.Options) (*results.Results, error) {
	settings, err := stored.Of(c.Settled)
	if err != nil {
		return nil, err
	}
	if !o.Served && isServersFinal(o.Dir) {
		return nil, fmt.Errorf("%s is the place of a served contest's final, which only its server writes; use another folder", o.Dir)
	}
	unlock, err := o.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if finished := o.alreadyFinished(c.Settled.Catalog(), settings); finished != nil {
		return finished, nil
	}
	saved, err := o.begin(settings)
	if err != nil {
		return nil, err
	}
	defer saved.close()
	written, err := writeBlobs(o.Dir, c.Settled)
	if err != nil {
		return nil, o.cannotWrite(err)
	}

	tallies := company.Tallies{}
	options.Checkpoint, options.Observe = saved, tallies.Observe
	outcome, err := c.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	found := findCompany(c, tallies)
	for i, g := range c.Games { // the report shows matches of the play-off too
		if g.Division, err = g.After(&outcome.Games[i]); err != nil {
			return nil, err
		}
	}
	page, err := o.renderReport(ctx, c, outcome, found)
	if err != nil {
		return nil, err
	}
	if !saved.inPlace() {
		return nil, o.cannotWrite(errors.New("the folder was moved or emptied"))
	}
	saved.file.Close() // Windows removes no open file
	if err := o.finish(settings, outcome, found, page); err != nil {
		return nil, o.cannotWrite(err)
	}
	removeOtherBlobs(o.Dir, written)
	return outcome, nil
}

// Continue returns the contest as it goes on in the folder: in the format, under the price table
// and on the runtimes of the run or the results that are there. With Force alone it begins anew.
func (o Output) Continue(c *contest.Contest) *contest.Contest {
	earlier, err := readContest(o.Dir)
	if saved, noCheckpoint := openCheckpoint(o.path(checkpointFile)); noCheckpoint == nil {
		saved.file.Close()
		earlier, err = saved.contest, nil
	}
	if err != nil || o.Force && !o.Resume {
		return c
	}
	c = earlier.Continue(c)
	for _, was := range earlier.Games {
		if g, err := c.Game(was.Game); err == nil && g.Runtimes == nil && len(was.Runtimes) > 0 && was.HasAll(g.Bots) {
			g.Runtimes = stored.Runtimes(was.Runtimes, func(sha256 string) ([]byte, error) { return readBlob(o.Dir, sha256) })
		}
	}
	return c
}

func (o Output) path(name string) string { return filepath.Join(o.Dir, name) }

func (o Output) cannotWrite(err error) error {
	return fmt.Errorf("cannot write results to %s: %w", o.Dir, err)
}

// lock keeps other runs out of the folder, which it makes if need be.
func (o Output) lock() (unlock func(), err error) {
	if err = os.MkdirAll(o.Dir, 0o777); err == nil {
		unlock, err = files.Lock(o.path(lockFile))
	}
	if errors.Is(err, files.ErrLocked) {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, stop it, or use another folder", o.Dir)
	} else if err != nil {
		return nil, o.cannotWrite(err)
	}
	return unlock, nil
}

// alreadyFinished returns the folder's results if there is nothing left to resume.
func (o Output) alreadyFinished(games game.Catalog, settings *stored.Contest) *results.Results {
	if !o.Resume || files.Exists(o.path(checkpointFile)) {
		return nil
	}
	f, err := Open(games, o.Dir)
	if err != nil || f.checkBots() != nil || f.ReadHeadToHead() != nil || len(Changes(claimedContest(f.Results), "", settings, "")) > 0 {
		return nil
	}
	return f.Results
}

// begin returns the checkpoint to go on from, or a new one.
func (o Output) begin(settings *stored.Contest) (*checkpoint, error) {
	if o.Served {
		if err := keepUnchangedGames(o.path(checkpointFile), settings); err != nil {
			return nil, o.cannotWrite(err)
		}
	}
	saved, err := o.unfinishedRun(settings)
	if saved != nil {
		return saved, nil
	}
	if err == nil {
		err = o.checkOverwrite(settings)
	}
	if err != nil && !o.Force {
		return nil, err
	}
	if saved, err = createCheckpoint(o.path(checkpointFile), settings); err != nil {
		return nil, o.cannotWrite(err)
	}
	return saved, nil
}

// unfinishedRun returns a checkpoint to resume, or the reason to leave one alone, or neither.
func (o Output) unfinishedRun(settings *stored.Contest) (*checkpoint, error) {
	saved, err := openCheckpoint(o.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w\nUse another folder, or --force to start again", err)
	}
	changes := Changes(saved.contest, "in the saved run", settings, "now")
	if o.Resume && len(changes) == 0 {
		return saved, nil
	}
	saved.file.Close()
	if len(changes) > 0 {
		return nil, fmt.Errorf("%s holds an unfinished run of a different contest:%s\nUndo the change to --resume it, use another folder, or --force to start again", o.Dir, Indent(changes))
	}
	return nil, fmt.Errorf("%s holds an unfinished run of this contest; --resume goes on with it, and --force starts again", o.Dir)
}

// checkOverwrite refuses to replace files that this contest did not write.
func (o Output) checkOverwrite(settings *stored.Contest) error {
	const advice = "use another folder, or --force to replace"
	if earlier, err := readContest(o.Dir); err == nil {
		if changes := Changes(earlier, "there", settings, "now"); len(changes) > 0 {
			return fmt.Errorf("%s holds the results of a different contest; %s them:%s", o.Dir, advice, Indent(changes))
		}
		return nil
	}
	for _, name := range []string{ResultsFile, ContestFile, ReportFile, CompanyFile, HeadToHeadFile} {
		if files.Exists(o.path(name)) {
			return fmt.Errorf("%s exists, and is not known to be of this contest; %s it", o.path(name), advice)
		}
	}
	return nil
}

// finish never shows results beside another contest's files, and keeps the
// checkpoint until the results are safe.
func (o Output) finish(settings *stored.Contest, outcome *results.Results, found []*company.Findings, page []byte) error {
	contestJSON, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		return err
	}
	resultsJSON, err := outcome.Encode()
	if err != nil {
		return err
	}
	companyJSON, err := encodeCompany(found)
	if err != nil {
		return err
	}
	if err := os.Remove(o.path(ResultsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range []struct {
		name string
		data []byte
	}{{ContestFile, append(contestJSON, '\n')}, {CompanyFile, companyJSON}, {HeadToHeadFile, encodeHeadToHead(outcome)}, {ReportFile, page}, {ResultsFile, resultsJSON}} {
		if err := files.WriteAtomically(o.path(file.name), file.data); err != nil {
			return err
		}
		files.SyncDir(o.Dir)
	}
	return os.Remove(o.path(checkpointFile))
}
