package service

import (
	"context"
	"sync"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/live"
)

// Match is one of a ranking's matches.
type Match struct {
	live.Match
	// Unplayed says that Seats is nil only because the match has not been played again: see FindOutcomes.
	Unplayed bool
}

const (
	// longestLookUp is how long a list of matches waits for their outcomes.
	longestLookUp = 1500 * time.Millisecond
	// outcomesKept is the number of matches at which all are forgotten.
	outcomesKept = 20_000
)

// outcomes remembers how matches ended when they were played again, since a final stores only totals.
type outcomes struct {
	mu    sync.Mutex
	seats map[matchKey][]rank.Outcome
}

type matchKey struct {
	ranking int64
	number  int
}

func (o *outcomes) remember(ranked *Ranking, number int, played *replay.Replay) {
	var seats []rank.Outcome
	if played.Failure == nil || played.Ruling != nil {
		for _, seat := range played.Seats {
			seats = append(seats, rank.Outcome{Score: seat.Score, Failed: played.Failure != nil})
		}
		for _, move := range played.Moves() {
			if move.Fault == nil {
				continue
			}
			for _, kind := range results.FaultKinds(&seats[move.Seat].Faults, new(results.FirstFaults)) {
				if move.Fault.Kind == kind.Name {
					*kind.Count++
				}
			}
		}
		bySeat := seats
		seats = nil
		for _, side := range played.Entries() {
			seats = append(seats, rank.OfSide(bySeat, side))
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.seats == nil || len(o.seats) >= outcomesKept {
		o.seats = map[matchKey][]rank.Outcome{}
	}
	o.seats[matchKey{ranked.ID, number}] = seats
}

func (o *outcomes) recall(ranked *Ranking, m *Match) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if seats, known := o.seats[matchKey{ranked.ID, m.Number}]; known {
		m.Seats, m.Unplayed = seats, false
	}
}

// FindOutcomes fills in how a few unplayed matches ended. It plays them again for a moment, as the client's
// replays, and leaves the rest as they are: asking again goes on with those.
func (s *Service) FindOutcomes(ctx context.Context, client string, ranked *Ranking, matches []Match) {
	ctx, cancel := context.WithTimeout(ctx, longestLookUp)
	defer cancel()
	for i := range matches {
		m := &matches[i]
		if s.outcomes.recall(ranked, m); !m.Unplayed || ctx.Err() != nil {
			continue
		}
		if s.Replay(ctx, Entrant{}, client, ranked, m.Number, func(*replay.Replay) error { return nil }) != nil {
			cancel() // the match's own page says why
		}
		s.outcomes.recall(ranked, m)
	}
}

// WithHeadToHead returns the results of a game's latest standings, with their head to head if that is at hand.
// Live standings have one while entries are open, and a final of an earlier release has none.
func (r *Round) WithHeadToHead(status GameStatus) (result results.Division, err error) {
	if result = status.Ranking.Result; status.Standings != nil {
		result.HeadToHead = status.Standings.Result.HeadToHead
	} else if status.Ranking.Final {
		result.HeadToHead, err = r.publication().headToHeadOf(status.Game)
	}
	return result, err
}

// headToHeadOf reads a game's part of the final's file, when it is first asked for.
func (p *publication) headToHeadOf(game string) (*results.HeadToHead, error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	for _, file := range p.files {
		if _, isRead := p.headToHead[game]; file.Name == archive.HeadToHeadFile && !isRead {
			one := &results.Results{Games: []results.Division{{Game: game}}}
			data, err := file.Read()
			if err == nil {
				err = archive.DecodeHeadToHead(data, one)
			}
			if err != nil {
				return nil, err
			}
			p.headToHead[game] = one.Games[0].HeadToHead
		}
	}
	return p.headToHead[game], nil
}
