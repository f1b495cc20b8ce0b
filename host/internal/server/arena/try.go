package arena

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/wasm/sandbox"
)

// A try's work is counted in fuel, so the same draft, opponents and seed give the same score on any server.
const (
	fewestMatches = 5
	mostMatches   = 200
	// workBudget takes a second or two.
	workBudget = 12_000_000_000
	// workPerMove stands for what the host and the referee do for any seat's move.
	workPerMove = 100_000
)

// session is one try, under way.
type session struct {
	pause func() error
	show  func(news) error

	game   *play.Loaded // the draft, and then its opponents
	runner *match.Runner
	seats  int
	work   int64

	own    *rank.Tally // in which each match is a block, since they are independent
	score  Score
	others float64 // the total of its opponents' mean scores
}

// news is a try's note: an update, or the score so far at a pause.
type news struct {
	Update
	// With a match, these say which it is. The lineup has indices of the game's bots.
	Replay replay.Carried
	Lineup []int
	Number int
}

func (l *local) Try(ctx context.Context, job Job, pause func() error, show func(Update) error) error {
	err := l.try(ctx, job, pause, show)
	refused, ok := errors.AsType[*play.RefusedError](err)
	if !ok {
		return err
	}
	first := refused.Bots[0]
	if first.Name != job.Contest.Games[0].Bots[0].Name { // the reason may quote another's source
		return denial.New(denial.Invalid, "%s cannot play just now; choose other opponents", first.Name)
	}
	return show(Update{Problem: newProblem(Refused, first.Reason, first.Stack, first.Log)})
}

func (l *local) try(ctx context.Context, job Job, pause func() error, show func(Update) error) error {
	g, err := l.load(ctx, job)
	if err != nil {
		return err
	}
	defer g.Close()
	shown := 0 // the number of the last match, which a player that begins again sends again
	var soFar *Score
	score, err := tryTask.Follow(ctx, g, func() play.None { return play.None{} }, func(n news) (err error) {
		if soFar = cmp.Or(n.Score, soFar); n.Match == nil {
			return pause()
		} else if n.Number <= shown {
			return nil
		}
		single := play.Single{Game: g.Division, Number: n.Number}
		for _, bot := range n.Lineup {
			if bot >= 0 && bot < len(g.Bots) {
				single.Seated = append(single.Seated, g.Bots[bot])
			}
		}
		if len(single.Seated) != g.Seats() || n.Replay.Replay == nil || n.Match.Seat < 0 || n.Match.Seat >= len(n.Replay.Seats) {
			return play.Forged("it has tried other bots")
		} else if n.Match.Replay, err = single.Complete(n.Replay.Replay); err != nil {
			return err
		}
		shown = n.Number
		return show(Update{Match: n.Match, Problem: n.Problem})
	})
	if err != nil && shown > 0 && soFar != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		score, score.CutShort, err = *soFar, true, nil
	}
	if err != nil {
		return err
	}
	return show(Update{Score: &score})
}

var tryTask = play.NewTask("try", func(ctx context.Context, g *play.Loaded, _ play.None, notes play.Notes[news]) (Score, error) {
	s := &session{game: g, seats: g.Seats(), own: rank.NewTally(1), runner: g.NewRunner(ctx, g.Seats())}
	defer s.runner.Close()
	s.pause = play.Seldom(func() error { return notes.Ask(news{Update: Update{Score: s.finish()}}) })
	s.show = func(n news) error {
		n.Score = s.finish()
		return notes.Send(n) // showing gives up the core, and the next pause waits for one
	}
	err := s.playMatches()
	return *s.finish(), err
})

// playMatches shows the first match, and the first in which the draft faults.
func (s *session) playMatches() error {
	most := mostMatches
	if s.seats == 1 && len(s.game.Cases) > 1 {
		most = s.game.Blocks() // as many as a contest plays
	}
	for number := 0; number < fewestMatches || number < most && s.work < workBudget; number++ {
		var seen *observer
		if number == 0 {
			seen = new(observer)
		}
		wasSound := s.own.Faults.Total() == 0
		played, err := s.playMatch(number, seen)
		if err != nil {
			return err
		}
		s.count(played)
		if seen == nil && wasSound && s.own.Faults.Total() > 0 {
			seen = new(observer)
			if played, err = s.playMatch(number, seen); err != nil {
				return err
			}
		}
		if seen != nil {
			if err := s.show(seen.update(s.game, played)); err != nil {
				return err
			}
		}
	}
	return nil
}

// playing is one match of a try.
type playing struct {
	number   int
	lineup   []int // by seat, as indices of the game's bots
	own      int   // the draft's seat
	outcomes []rank.Outcome
	fuel     int64          // the most in one of the draft's seats
	replay   *replay.Replay // if it was watched
	failure  *game.Failure
	ruling   *replay.Ruling
}

// lineup draws the draft's seat and its opponents anew for each match, so that matches are independent samples.
func (s *session) lineup(source dice.Source) (lineup []int, own int) {
	stream := source.Stream("lineup", 0)
	opponents, order := make([]int, len(s.game.Bots)-1), make([]int, s.seats)
	stream.Permute(opponents)
	stream.Permute(order)
	lineup = make([]int, s.seats)
	for i, seat := range order[1:] {
		lineup[seat] = 1 + opponents[i%len(opponents)]
	}
	return lineup, order[0]
}

// playMatch records the match if it is given an observer.
func (s *session) playMatch(number int, seen *observer) (p playing, err error) {
	if err := s.pause(); err != nil {
		return p, err
	}
	source := dice.Source{Seed: s.game.Seed, Game: s.game.Name(), Scope: dice.Match, Number: number, Case: number}
	p.number = number
	p.lineup, p.own = s.lineup(source)
	images := make([]*sandbox.Image, s.seats)
	for seat, bot := range p.lineup {
		images[seat] = s.game.Images[bot]
	}
	watch := match.Watch{Moved: func(_ int, fuel int64) (stay bool) {
		s.work += fuel + workPerMove
		return s.pause() == nil // once ctx has ended, the runner abandons the match
	}}
	if seen != nil {
		seen.attach(&watch, p.own)
	}
	outcomes, err := s.runner.Play(images, source, watch)
	p.failure, p.ruling = s.runner.Failure, s.runner.Ruling
	if failure, failed := errors.AsType[*game.Failure](err); failed {
		p.failure, outcomes, err = failure, make([]rank.Outcome, s.seats), nil
	}
	if p.failure != nil {
		s.work += workBudget / fewestMatches // the referee may have used all its fuel
	}
	if p.outcomes, p.fuel = slices.Clone(outcomes), s.runner.MostFuel(p.own); err == nil && seen != nil {
		p.replay = play.Recorded(s.runner, &seen.recording, p.failure)
	}
	if err == nil && s.seats == 1 { // an opponent has the same case and dice
		rival := s.game.Images[1+number/max(1, len(s.game.Cases))%(len(s.game.Bots)-1)]
		outcomes, err = s.runner.Play([]*sandbox.Image{rival}, source, match.Watch{Moved: watch.Moved})
		p.outcomes = append(p.outcomes, outcomes...)
	}
	return p, err
}

func (s *session) count(p playing) {
	own := p.outcomes[p.own]
	if p.failure != nil && own.Faults.Referee == 0 {
		s.score.Failed++
	}
	if p.failure != nil && p.ruling == nil {
		return
	}
	s.own.Add(p.number, 0, &own)
	s.own.EndBlock()
	s.score.MatchFuel = max(s.score.MatchFuel, p.fuel)
	for seat, outcome := range p.outcomes {
		if seat != p.own {
			s.others += outcome.Score / float64(len(p.outcomes)-1)
		}
	}
}

func (s *session) finish() *Score {
	ranker := s.game.Ranker(schedule.Shape{Seats: 1, Repeats: 1})
	ranker.Format = results.Format // a try is never stored
	score, figures := s.score, ranker.Figures(s.own)[0]
	score.Matches, score.Mean, score.CI95, score.OpponentsMean = figures.Matches, figures.Mean, figures.CI95, s.others/float64(max(1, figures.Matches))
	score.Limits = s.game.Limits.For(s.game.Languages[0])
	score.MoveFuel, score.StartFuel = s.own.MaxFuel, s.game.Images[0].StartUp().Fuel
	score.Faults = s.own.Faults
	score.Disqualified = score.Limits.Disqualifies(score.Faults, max(1, score.Matches))
	return &score
}
