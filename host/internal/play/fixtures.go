package play

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// Fixtures are matches of one size, whose times are taken.
type Fixtures struct {
	Matches []schedule.Fixture `json:"matches"`
	// Patience, unless 0, is how long one seat may think in a match before the match is given up.
	Patience time.Duration `json:"patience_ns,omitempty"`
}

// Check refuses fixtures, read from a network, that a game cannot play.
func (f Fixtures) Check(g *Loaded) error {
	for i, m := range f.Matches {
		if seats := len(m.Lineup); seats != len(f.Matches[0].Lineup) || !g.Takes(seats) || slices.Min(m.Lineup) < 0 || slices.Max(m.Lineup) >= len(g.Bots) {
			return fmt.Errorf("the lineup of match %d does not fit %s", i, g.Name())
		}
	}
	return nil
}

// Played is how a fixture went. Its times differ from one playing to the next, and its outcomes never do.
type Played struct {
	// Seats is nil if the referee failed without a ruling, or if the match was given up.
	Seats   []rank.Outcome `json:"seats,omitempty"`
	Failure *game.Failure  `json:"failure,omitempty"`
	GivenUp bool           `json:"given_up,omitempty"`
	// Thought is the time in each seat's moves, and Took that of the whole match. Pauses are in neither.
	Thought []time.Duration `json:"thought_ns,omitempty"`
	Took    time.Duration   `json:"took_ns,omitempty"`
}

// PlayedIn returns the match in a block from another process. It refuses one that does not fit its fixture.
func (f Fixtures) PlayedIn(g *Loaded, block *Block) (played Played, _ error) {
	err := json.Unmarshal(block.Played, &played)
	seats := len(f.Matches[block.Number].Lineup)
	fits := err == nil && len(played.Thought) == seats && slices.Min(played.Thought) >= 0 && played.Took >= 0 && (played.Seats == nil || len(played.Seats) == seats)
	for _, o := range played.Seats {
		fits = fits && g.isScore(o.Score) && min(o.Moves, o.Fuel, o.MaxFuel) >= 0 && isCount(o.Faults)
	}
	if !fits {
		return Played{}, fmt.Errorf("the outcome that came for match %d of %s does not fit it", block.Number, g.Name())
	}
	return played, nil
}

// FixtureJob plays fixtures on one goroutine, and keeps its instances between them.
type FixtureJob struct {
	// Pause, unless nil, is called each time that Slice has passed, even in mid-move. The match waits until it returns.
	Pause func()
	Slice time.Duration

	ctx      context.Context
	game     *Loaded
	fixtures Fixtures
	runner   *match.Runner
	cancel   context.CancelFunc // of the runner's matches

	began, asked, resumed time.Duration // by clock
	zero                  time.Time
	moving                int // the seat that was asked last
	thought               []time.Duration
}

// NewFixtureJob returns a job that abandons its match when ctx ends.
func (g *Loaded) NewFixtureJob(ctx context.Context, fixtures Fixtures) *FixtureJob {
	return &FixtureJob{ctx: ctx, game: g, fixtures: fixtures, zero: time.Now()}
}

// Close frees the job's instances.
func (j *FixtureJob) Close() {
	if j.runner != nil {
		j.runner.Close()
		j.cancel()
		j.runner = nil
	}
}

// Play plays the fixture with an index.
func (j *FixtureJob) Play(index int) (Played, error) {
	if index < 0 || index >= len(j.fixtures.Matches) {
		return Played{}, fmt.Errorf("there is no match %d among %d", index, len(j.fixtures.Matches))
	}
	g, fixture := j.game, j.fixtures.Matches[index]
	seated := make([]*sandbox.Image, len(fixture.Lineup))
	for seat, bot := range fixture.Lineup {
		seated[seat] = g.Images[bot]
	}
	if j.runner == nil {
		ctx, cancel := context.WithCancel(j.ctx)
		j.runner, j.cancel = g.NewRunner(ctx, len(seated)), cancel
	}
	j.began, j.thought = j.clock(), make([]time.Duration, len(seated))
	outcomes, err := j.runner.Play(seated, fixture.Source(g.Seed, g.Name(), g.SharesDice()), match.Watch{Asked: j.beginMove, Thinking: j.checkTime, Moved: j.endMove})
	played := Played{Seats: slices.Clone(outcomes), Thought: j.thought, Took: j.clock() - j.began}
	switch {
	case j.ctx.Err() != nil:
		return Played{}, j.ctx.Err()
	case j.outlastsPatience(slices.Max(j.thought)):
		j.Close() // its context may have ended
		played.GivenUp = played.Seats == nil
	case err != nil && !errors.As(err, &played.Failure):
		return Played{}, fmt.Errorf("%s: %w", g.Name(), err)
	}
	j.pauseIfDue(j.clock())
	return played, nil
}

// PlayBlock is Play, with the match as a block.
func (j *FixtureJob) PlayBlock(index int) (*Block, error) {
	played, err := j.Play(index)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(played)
	return &Block{Number: index, Played: encoded}, err
}

// clock stands still during pauses.
func (j *FixtureJob) clock() time.Duration { return time.Since(j.zero) }

func (j *FixtureJob) outlastsPatience(thought time.Duration) bool {
	return j.fixtures.Patience > 0 && thought > j.fixtures.Patience
}

func (j *FixtureJob) beginMove(seat int, _ []byte) {
	j.moving, j.asked = seat, j.clock()
	j.checkTime()
}

// checkTime gives the match up if the seat that is moving has thought too long, and otherwise pauses if that is due.
func (j *FixtureJob) checkTime() {
	if now := j.clock(); j.outlastsPatience(j.thought[j.moving] + now - j.asked) {
		j.cancel()
	} else {
		j.pauseIfDue(now)
	}
}

func (j *FixtureJob) endMove(seat int, _ int64) (stay bool) {
	j.thought[seat] += j.clock() - j.asked
	return true
}

func (j *FixtureJob) pauseIfDue(now time.Duration) {
	if j.Pause != nil && now-j.resumed >= j.Slice {
		j.Pause()
		j.zero, j.resumed = time.Now().Add(-now), now
	}
}
