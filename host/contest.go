package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

// Contest is all that results depend on. Its Name and its Seed may be changed.
type Contest = contest.Contest

// Entries is one game of a contest, as a [games.NAME] table of a contest file has it.
type Entries struct {
	Game string
	Bots []Bot
	// MatchesPerBot is a minimum. 0 is the game's default.
	MatchesPerBot int
	// Rules and Limits change the defaults. Each is written as in a contest file: `memory = "16MiB"`.
	Rules, Limits []string
	// Tournament has the pairing and the play-off in the same way: `pairing = "swiss"`, `playoff.top = 8`.
	Tournament []string
}

func (h *Host) gameOf(e Entries) (*contest.Division, error) {
	found, err := h.loader.Games.Find(e.Game)
	if err != nil {
		return nil, err
	}
	g := contest.NewDivision(found).Entering(e.Bots...)
	g.MatchesPerBot = e.MatchesPerBot
	err = cmp.Or(game.CheckRange("MatchesPerBot", e.MatchesPerBot, 0, contest.MaxMatchesPerBot), contestfile.SetRules(g, e.Rules), contestfile.SetLimits(g, e.Limits),
		contestfile.SetTournament(g, e.Tournament))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Game, err)
	}
	return g, nil
}

// NewContest returns a contest of one game or more, with the default seed.
func (h *Host) NewContest(first Entries, more ...Entries) (*Contest, error) {
	c := &Contest{Seed: contest.DefaultSeed}
	for _, entries := range append([]Entries{first}, more...) {
		g, err := h.gameOf(entries)
		if err != nil {
			return nil, err
		} else if _, err := c.Game(g.Name()); err == nil {
			return nil, fmt.Errorf("%s is listed twice", g.Name())
		}
		c.Games = append(c.Games, g)
	}
	return c, nil
}

// ReadContest reads a contest file and its bots.
func (h *Host) ReadContest(path string) (*Contest, error) {
	return contestfile.Load(h.loader.Games, path, nil)
}

// Results has the fields of results.json, and its Encode method gives that file's bytes. Each of its Games has Standings, best first.
type Results = results.Results

// Standing is how one bot did at one game.
type Standing = results.Standing

// Progress says how many of a Game's Matches have been Played.
type Progress = play.Progress

// FailedError is a referee's failure, which stops a contest.
type FailedError = play.FailedError

// RunOptions are the flags of "ludus run". The zero value is ready.
type RunOptions struct {
	// Out, unless empty, is the folder for the results, the report and the bots.
	// Resume goes on from the blocks that are saved there, and Force replaces another contest.
	Out           string
	Resume, Force bool
	// SkipRefused records refused bots in the results, and plays the rest. Otherwise they are a *RefusedError.
	SkipRefused bool
	// Admitted, if set, is shown the contest as it will be played, before the first match.
	Admitted func(*Contest)
	// Progress, if set, is called as matches end, one call at a time.
	Progress func(Progress)
	// Workers is for the command's --nats. Other programs leave it nil.
	Workers play.Executor
}

// Run plays a contest. If a result folder was begun by an earlier release, the contest goes on as that would have played it.
func (h *Host) Run(ctx context.Context, c *Contest, options RunOptions) (*Results, error) {
	if err := contest.CheckSeed(c.Seed); err != nil {
		return nil, fmt.Errorf("the seed %w", err)
	} else if len(c.Games) == 0 {
		return nil, errors.New("the contest has no game")
	}
	output := archive.Output{Dir: options.Out, Resume: options.Resume, Force: options.Force}
	if output.Dir != "" {
		c = output.Continue(c)
	}
	admitted, err := h.loader.Admit(ctx, c, options.SkipRefused)
	if err != nil {
		return nil, err
	}
	defer admitted.Close()
	if options.Admitted != nil {
		options.Admitted(admitted.Settled)
	}
	how := play.Options{Executor: cmp.Or[play.Executor](options.Workers, play.Local{Jobs: h.jobs}), Progress: options.Progress}
	if output.Dir == "" {
		return admitted.Run(ctx, how)
	}
	return output.Run(ctx, admitted, how)
}

// ReadResults reads a result folder's standings, and plays nothing.
func (h *Host) ReadResults(dir string) (*Results, error) {
	f, err := archive.Open(h.loader.Games, dir)
	if err != nil {
		return nil, err
	}
	return f.Results, f.ReadHeadToHead()
}

// VerifyOptions are the flags of "ludus verify": a final's Commitment, NoPlay and Progress. The zero value is ready.
type VerifyOptions = archive.VerifyOptions

// Verified says what has been checked of a folder.
type Verified = archive.Verified

// MismatchError lists the Differences between a folder's results and those of its contest.
type MismatchError = archive.MismatchError

// Verify plays a result folder's contest again, and returns a *MismatchError unless that gives its results.
func (h *Host) Verify(ctx context.Context, dir string, options VerifyOptions) (*Verified, error) {
	return archive.Verify(ctx, h.loader, play.Local{Jobs: h.jobs}, dir, options)
}
