// Package match plays single matches: it seats sandboxed bots for a game's
// referee, charges their faults and, if someone watches, records their moves.
// Start with Runner.Play; the rules on faults are in seat.go.
package match

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// Watch looks on at a match, and changes nothing in it unless Moved says so. Each field may be nil.
// Where Recording has seats, the functions have places in the lineup, which in a game with sides are those.
// A ruling plays its match several times: Asked, Thinking and Moved see them all, and Recording is left with the one that counts.
type Watch struct {
	// Recording receives the events, moves and logs.
	Recording *Recording
	// Asked sees each message, before the bot does. It must not keep the bytes.
	Asked func(seat int, message []byte)
	// Thinking is called again and again in a long move, which waits for it.
	Thinking func()
	// Moved sees the fuel of each move, before any fault. Unless it lets the
	// bot stay, this move is its last, and it is charged nothing for that.
	Moved func(seat int, fuel int64) (stay bool)
	// Faulted sees each fault.
	Faulted func(seat int, fault *sandbox.Fault)
	// Logged sees each line of a log, if there is no Recording.
	Logged func(seat int, line string)
	// Ended sees each seat's instance as the match left it.
	Ended func(seat int, instance *sandbox.Instance)
}

// Config is what a runner's matches have in common.
type Config struct {
	// Manifest and Spellings are for giving programs JSON.
	Manifest  *manifest.Manifest
	Spellings map[*sandbox.Image]*manifest.Spelling
	Referee   game.Referee
	Seats     int
	// SideOf, unless nil, has each seat's place in a lineup. Otherwise a lineup has a place for each seat.
	SideOf []int
	Cases  []game.CaseFile
	// Rulings gives scores to a match whose referee fails: see ruling.go. WorstScore is the game's.
	Rulings    bool
	WorstScore float64
	// Entering, unless nil, is given each bot before its code runs, and nil after.
	Entering func(*sandbox.Image)
}

// Runner plays matches one after another, for one goroutine. Unwatched
// matches without faults allocate nothing.
type Runner struct {
	Config
	// Failure and Ruling are set if the latest match has its scores from a ruling.
	Failure *game.Failure
	Ruling  *replay.Ruling

	ctx      context.Context
	pool     *sandbox.Pool
	seats    []seat
	match    game.Match
	outcomes []rank.Outcome   // by seat
	seated   []*sandbox.Image // scratch for a lineup by seat
	bySide   []rank.Outcome
	watch    Watch
	// abandoned is why the match has no result: the context ended, or the machine failed.
	abandoned *sandbox.Fault
}

// NewRunner returns a runner. When ctx ends, it abandons its matches.
func NewRunner(ctx context.Context, config Config) *Runner {
	seats := config.Seats
	r := &Runner{
		Config:   config,
		ctx:      ctx,
		pool:     sandbox.NewPool(ctx),
		seats:    make([]seat, seats),
		match:    game.Match{Seats: make([]game.Seat, seats), Scores: make([]float64, seats), Context: ctx},
		outcomes: make([]rank.Outcome, seats),
	}
	for i := range r.seats {
		if r.seats[i] = (seat{runner: r, index: i, side: i, outcome: &r.outcomes[i]}); config.SideOf != nil {
			r.seats[i].side = config.SideOf[i]
		}
		r.match.Seats[i] = &r.seats[i]
	}
	return r
}

// Close frees the instances of the bots, and of a referee that has one.
func (r *Runner) Close() {
	if sandboxed, ok := r.Referee.(interface{ Close() }); ok {
		sandboxed.Close()
	}
	r.pool.Close()
}

// Guest is a player outside the sandbox, which speaks the JSON of a program and uses no fuel.
type Guest interface {
	// Move answers a line with a line, both without their ends. It must not keep the message.
	// A fault of the kind sandbox.FaultCancelled leaves the match without a result.
	Move(message []byte) (reply []byte, fault *sandbox.Fault)
}

// Invite gives a seat to a guest in the matches that follow, or with nil takes it back. A lineup must have nil there.
func (r *Runner) Invite(seat int, guest Guest) { r.seats[seat].guest = guest }

// Play plays one match with a bot for each seat or side, or nil for a guest or for one that never answers. The outcomes,
// in the same order, are valid until the next call. A referee's mistake is a *game.Failure, unless it gets a ruling.
func (r *Runner) Play(lineup []*sandbox.Image, source dice.Source, watch Watch) ([]rank.Outcome, error) {
	r.Failure, r.Ruling = nil, nil
	if err := r.turnToCase(source.Case); err != nil {
		return nil, err
	} else if r.SideOf != nil {
		return r.playSides(lineup, source, watch)
	}
	return r.playSeats(lineup, source, watch)
}

// Case returns the name of the latest match's case, if it had one.
func (r *Runner) Case() string {
	if r.match.Case == nil {
		return ""
	}
	return r.match.Case.Name
}

// turnToCase keeps the last match's case, which is usually the next one's too.
func (r *Runner) turnToCase(turn int) error {
	if len(r.Cases) == 0 || r.Cases[turn%len(r.Cases)].Name == r.Case() {
		return nil
	}
	file := r.Cases[turn%len(r.Cases)]
	contents, err := file.Read()
	if err != nil {
		return fmt.Errorf("the case %s %w", file.Name, err)
	}
	r.match.Case = &game.Case{Name: file.Name, Text: string(contents)}
	return nil
}

func (r *Runner) playSeats(lineup []*sandbox.Image, source dice.Source, watch Watch) ([]rank.Outcome, error) {
	outcomes, err := r.playOnce(lineup, source, watch)
	if err == nil || !r.Rulings || slices.Contains(lineup, nil) { // a guest's match cannot be played again
		return outcomes, err
	} else if failure, failed := errors.AsType[*game.Failure](err); failed {
		return r.rule(lineup, source, watch, failure)
	}
	return nil, err
}

func (r *Runner) playOnce(lineup []*sandbox.Image, source dice.Source, watch Watch) ([]rank.Outcome, error) {
	r.watch, r.abandoned = watch, nil
	r.match.Dice = source
	r.match.Recorder, r.match.Err = nil, nil
	if watch.Recording != nil && !watch.Recording.MovesOnly {
		r.match.Recorder = watch.Recording
	}
	clear(r.match.Scores)

	defer r.clearSeats()
	for i := range r.seats {
		if err := r.seats[i].take(lineup[i], source); err != nil {
			return nil, fmt.Errorf("filling seat %d: %w", i+1, err)
		} else if instance := r.seats[i].instance; instance != nil {
			instance.Tick = watch.Thinking
		}
	}
	r.Referee.Play(&r.match)
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if r.abandoned != nil {
		return nil, errors.New(r.abandoned.Reason)
	}
	if r.match.Err != nil {
		return nil, r.match.Err
	}
	for i, score := range r.match.Scores {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return nil, fmt.Errorf("the game gave seat %d a score of %v", i+1, score)
		}
		r.outcomes[i].Score = score
		if watch.Ended != nil && r.seats[i].instance != nil {
			watch.Ended(r.seats[i].side, r.seats[i].instance)
		}
	}
	return r.outcomes, nil
}

func (r *Runner) clearSeats() {
	for i := range r.seats {
		if s := &r.seats[i]; s.instance != nil {
			r.pool.Release(s.instance)
			s.instance = nil
		}
	}
}
