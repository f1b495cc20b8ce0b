package play

import (
	"context"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/schedule"
)

// Opponents is the field that candidates are tried against. Each candidate plays them
// alone, in the same seats and with the same dice as every other. It is for one goroutine.
type Opponents struct {
	Loader   *Loader
	Game     *contest.Division
	Executor Executor // Local{} by default
	// Remember keeps finished blocks in the user's cache, and plays none that is there. It changes no result.
	Remember bool
	// Played and Remembered count the seats that candidates have held so far, by where the scores came from.
	Played, Remembered int

	description string // see describe
}

// Contest returns the game as a contest of the field and one candidate would be.
func (o *Opponents) Contest() *contest.Division {
	return o.Game.With(append(slices.Clone(o.Game.Bots), contest.Bot{})...)
}

// Play hands take the candidates' totals for each block in order, until there have been count blocks or take
// wants no more. To stop one candidate, take sets its totals to nil, which they then stay.
// A higher score is always better: see rank.Ranker.Merits.
// A candidate that cannot play is a *RefusedError, before any block.
func (o *Opponents) Play(ctx context.Context, seed string, candidates []contest.Bot, count int, take func([]*CandidateTotals) (more bool)) error {
	h := &heat{opponents: o, seats: o.Contest().Plan("").Shape().SeatsEach(), seed: seed, count: count, take: take}
	defer h.close()
	for _, bot := range candidates {
		if err := h.enter(ctx, bot); err != nil {
			return err
		}
	}
	for h.next < h.count {
		if err := ctx.Err(); err != nil {
			return err
		} else if due := h.due(); len(due) == 0 {
			h.handOn()
		} else if err := h.play(ctx, due); err != nil {
			return err
		}
	}
	return nil
}

// heat is one call of Opponents.Play.
type heat struct {
	opponents   *Opponents
	seats       int
	seed        string
	next, count int // blocks
	take        func([]*CandidateTotals) bool

	lanes  []*lane
	totals []*CandidateTotals // by candidate: its lane's latest, or nil once it has stopped
	loaded *Loaded
}

// lane is one bot, however many times it is listed among the candidates.
type lane struct {
	bot    contest.Bot
	listed []int
	memory remembered
	latest CandidateTotals
}

func (h *heat) enter(ctx context.Context, bot contest.Bot) (err error) {
	i := slices.IndexFunc(h.lanes, func(l *lane) bool { return l.bot.Identity() == bot.Identity() })
	if i < 0 {
		i, h.lanes = len(h.lanes), append(h.lanes, &lane{bot: bot})
		if h.opponents.Remember {
			h.lanes[i].memory, err = h.opponents.memoryOf(ctx, h.seed, bot)
		}
	}
	h.lanes[i].listed = append(h.lanes[i].listed, len(h.totals))
	h.totals = append(h.totals, &h.lanes[i].latest)
	return err
}

// due returns the lanes whose next block has to be played.
func (h *heat) due() []*lane {
	return slices.DeleteFunc(slices.Clone(h.lanes), func(l *lane) bool { return l.memory.hasNext() })
}

// play goes on for as long as just these lanes are due.
func (h *heat) play(ctx context.Context, due []*lane) error {
	o := h.opponents
	g := o.Game.With(o.Game.Bots...)
	for _, l := range due {
		g.Bots = append(g.Bots, l.bot)
	}
	loaded, err := o.Loader.LoadCandidates(ctx, g, h.seed, len(due))
	if err != nil {
		return err
	}
	h.unload() // only now, so that the bots which go on stay loaded
	h.loaded = loaded
	return loaded.playSpan(ctx, Span{From: h.next, To: h.count}, Options{Executor: o.Executor}, func(block *Block) bool {
		for i, l := range due {
			l.latest = l.memory.add(block.Candidates[i])
			o.Played += h.seats
		}
		h.handOn()
		return h.next < h.count && slices.Equal(h.due(), due)
	})
}

// handOn gives take the next block, which each lane has either just played or remembers.
func (h *heat) handOn() {
	for _, l := range h.lanes {
		if l.memory.hasNext() {
			l.latest = l.memory.next()
			h.opponents.Remembered += h.seats
		}
	}
	if h.next++; h.opponents.Game.IsSolo() {
		h.toMerits()
	}
	more := h.take(h.totals)
	h.lanes = slices.DeleteFunc(h.lanes, func(l *lane) bool {
		stopped := !slices.ContainsFunc(l.listed, func(i int) bool { return h.totals[i] != nil })
		if stopped {
			l.memory.save()
		}
		return stopped
	})
	if !more || len(h.lanes) == 0 {
		h.count = h.next
	}
}

// toMerits makes a higher score the better one in a game of one seat, and a relative one a share of the best candidate's.
func (h *heat) toMerits() {
	var scores []float64
	for _, l := range h.lanes {
		scores = append(scores, l.latest.Scores[0])
	}
	for i, merit := range h.opponents.Game.Ranker(schedule.Shape{}).Merits(scores, func(int) bool { return true }) {
		h.lanes[i].latest.Scores = []float64{merit}
	}
}

func (h *heat) unload() {
	if h.loaded != nil {
		h.loaded.Close()
	}
}

func (h *heat) close() {
	h.unload()
	for _, l := range h.lanes {
		l.memory.save()
	}
}
