package archive

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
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
	// EditReplay, if set, may change each match before it goes into the report.
	EditReplay func(*replay.Replay)
}

// Run plays a contest into the folder, and saves each block as it ends. Earlier
// results stay in place until the new ones are complete.
func (o Output) Run(ctx context.Context, arena *play.Arena, options play.Options) (*results.Results, error) {
	stored, err := arena.Contest.Store()
	if err != nil {
		return nil, err
	}
	if finished := o.alreadyFinished(stored); finished != nil {
		return finished, nil
	}
	saved, err := o.begin(stored)
	if err != nil {
		return nil, err
	}
	defer saved.close()
	if err := o.writeModules(arena.Contest); err != nil {
		return nil, o.cannotWrite(err)
	}

	options.Checkpoint = saved
	outcome, err := arena.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	page, err := o.renderReport(ctx, arena, outcome)
	if err != nil {
		return nil, err
	}
	if !saved.inPlace() {
		return nil, o.cannotWrite(errors.New("another run has taken the folder, or it was moved"))
	}
	saved.file.Close() // Windows removes no open file
	if err := o.finish(stored, outcome, page); err != nil {
		return nil, o.cannotWrite(err)
	}
	o.removeOtherModules(arena.Contest)
	return outcome, nil
}

func (o Output) path(name string) string { return filepath.Join(o.Dir, name) }

func (o Output) cannotWrite(err error) error {
	return fmt.Errorf("cannot write results to %s: %w", o.Dir, err)
}

// alreadyFinished returns the folder's results if there is nothing left to resume.
func (o Output) alreadyFinished(stored *contest.Stored) *results.Results {
	if !o.Resume || exists(o.path(checkpointFile)) {
		return nil
	}
	f, err := Open(o.Dir)
	if err != nil || len(Changes(claimedContest(f.Results), "", stored, "")) > 0 {
		return nil
	}
	return f.Results
}

// begin returns the checkpoint to go on from, or a new one.
func (o Output) begin(stored *contest.Stored) (*checkpoint, error) {
	if err := os.MkdirAll(o.Dir, 0o777); err != nil {
		return nil, o.cannotWrite(err)
	}
	saved, err := o.unfinishedRun(stored)
	if saved != nil {
		return saved, nil
	}
	if err == nil {
		err = o.checkOverwrite(stored)
	}
	if err != nil && !o.Force {
		return nil, err
	}
	if saved, err = createCheckpoint(o.path(checkpointFile), stored); err != nil {
		return nil, o.cannotWrite(err)
	}
	return saved, nil
}

// unfinishedRun returns a checkpoint to resume, or the reason to leave one alone, or neither.
func (o Output) unfinishedRun(stored *contest.Stored) (*checkpoint, error) {
	saved, err := openCheckpoint(o.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w\nUse another folder, or --force to start again", err)
	}
	changes := Changes(saved.contest, "in the saved run", stored, "now")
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
func (o Output) checkOverwrite(stored *contest.Stored) error {
	const advice = "use another folder, or --force to replace"
	if earlier, err := readContest(o.Dir); err == nil {
		if changes := Changes(earlier, "there", stored, "now"); len(changes) > 0 {
			return fmt.Errorf("%s holds the results of a different contest; %s them:%s", o.Dir, advice, Indent(changes))
		}
		return nil
	}
	for _, name := range []string{ResultsFile, ContestFile, ReportFile} {
		if exists(o.path(name)) {
			return fmt.Errorf("%s exists, and is not known to be of this contest; %s it", o.path(name), advice)
		}
	}
	return nil
}

func (o Output) writeModules(c *contest.Contest) error {
	if err := os.MkdirAll(o.path(botsDir), 0o777); err != nil {
		return err
	}
	for _, d := range c.Divisions {
		for bot := range d.Modules() {
			path := modulePath(o.Dir, bot.SHA256)
			if present, err := contest.ReadModule(path); err == nil && bytes.Equal(present, bot.Wasm) {
				continue
			}
			if err := WriteAtomically(path, bot.Wasm); err != nil {
				return err
			}
		}
	}
	syncDir(o.path(botsDir))
	return nil
}

// finish never shows results beside another contest's files, and keeps the
// checkpoint until the results are safe.
func (o Output) finish(stored *contest.Stored, outcome *results.Results, page []byte) error {
	contestJSON, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	resultsJSON, err := outcome.Encode()
	if err != nil {
		return err
	}
	if err := os.Remove(o.path(ResultsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range []struct {
		name string
		data []byte
	}{{ContestFile, append(contestJSON, '\n')}, {ReportFile, page}, {ResultsFile, resultsJSON}} {
		if err := WriteAtomically(o.path(file.name), file.data); err != nil {
			return err
		}
		syncDir(o.Dir)
	}
	return os.Remove(o.path(checkpointFile))
}

// removeOtherModules clears away an earlier contest's bots, which the folder's owner may not mean to publish.
func (o Output) removeOtherModules(c *contest.Contest) {
	current := map[string]bool{}
	for _, d := range c.Divisions {
		for bot := range d.Modules() {
			current[bot.SHA256] = true
		}
	}
	files, _ := os.ReadDir(o.path(botsDir))
	for _, file := range files {
		if hash, ok := strings.CutSuffix(file.Name(), ".wasm"); ok && contest.IsHash(hash) && !current[hash] {
			os.Remove(modulePath(o.Dir, hash))
		}
	}
}
