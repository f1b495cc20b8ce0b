// Package season joins a served contest's rounds: their schedule, each one's record, and the table that adds them up. Start with Book.
package season

import (
	"slices"
	"sync"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/server/store"
)

// The kinds of name in a record.
const (
	Entrant   = "entrant"
	House     = "house"     // a bot that comes with its game
	Organiser = "organiser" // any other bot of the contest file
)

// The statuses of a name in one game of a round.
const (
	Ranked       = "ranked"
	Crashed      = "crashed"  // in too many matches to be ranked
	Unscored     = "unscored" // the referee failed in all its matches
	Refused      = "refused"  // at the upload, or by a later round's rules or limits
	Unplayed     = "unplayed" // the game had fewer than two bots
	Entered      = "entered"  // the final is still to come
	Removed      = "removed"
	Disqualified = "disqualified"
	NoBot        = "no bot"
	NotJoined    = "not joined" // by the round's close
)

// Line is what became of one name in one game of a round.
type Line struct {
	Game, Name, Kind string
	Status, Reason   string
	SHA256           string
	Submission       store.Submission  // zero unless an entrant had a bot
	Standing         *results.Standing // nil unless it played
	FinalRank        *int              // its place in a play-off, or else its rank
	Person           store.Entrant     // only in Everyone, with the Team of that round; of an organiser's bot, just the name
	Tenths           int               // of a point
}

// Points returns what the line has earned.
func (l Line) Points() float64 { return points(l.Tenths) }

// Record is one round.
type Record struct {
	Opening store.Opening
	Phase   store.Phase
	Games   []string
	Played  int // how many of them the final played
	// Lines has those who took part, by game, and then in the final's order.
	Lines []Line
}

// Book reads a season from its store. Any goroutine may use it.
type Book struct {
	store *store.Store
	games game.Catalog

	published sync.Map // of *Record by round, which no longer change
}

// NewBook returns the book of a data folder.
func NewBook(s *store.Store, games game.Catalog) *Book { return &Book{store: s, games: games} }

// Record returns one round, or the current one for 0.
func (b *Book) Record(round int) (_ *Record, err error) {
	r := new(Record)
	if r.Phase, err = b.store.InRound(round).Phase(); err != nil {
		return nil, err
	} else if kept, ok := b.published.Load(r.Phase.Round); ok {
		return kept.(*Record), nil
	}
	s := b.store.InRound(r.Phase.Round)
	if r.Opening, err = s.Opening(); err != nil {
		return nil, err
	}
	terms, err := commitment.Restore(b.games, r.Opening.Terms, s.File)
	if err != nil {
		return nil, err
	}
	entrants, err := entrantLines(s)
	if err != nil {
		return nil, err
	}
	var finals map[string]*store.Ranking
	if r.Phase.Published() {
		if finals, err = s.Rankings(); err != nil {
			return nil, err
		}
	}
	for _, g := range terms.Games {
		lines := append(entrants[g.Name()], listedLines(g)...)
		if r.Phase.Published() {
			score(lines, finals[g.Name()])
		}
		r.Games, r.Lines = append(r.Games, g.Name()), append(r.Lines, lines...)
	}
	if r.Played = len(finals); r.Phase.Published() {
		b.published.Store(r.Phase.Round, r)
	}
	return r, nil
}

// entrantLines returns the entrants' lines by game and name, as they stand before the final.
func entrantLines(s *store.Store) (map[string][]Line, error) {
	parts, err := s.Parts()
	lines := map[string][]Line{}
	for _, part := range parts {
		line := Line{Game: part.Game, Name: part.Entrant, Kind: Entrant, Status: Entered, Reason: part.Reason, SHA256: part.Submission.SHA256, Submission: part.Submission}
		if part.Submission.ID == 0 {
			line.Status = Disqualified
		} else if part.Reason != "" {
			line.Status = Removed
		}
		lines[part.Game] = append(lines[part.Game], line)
	}
	return lines, err
}

func listedLines(g *contest.Division) (lines []Line) {
	for _, bot := range g.Bots {
		line := Line{Game: g.Name(), Name: bot.Name, Kind: Organiser, Status: Entered, SHA256: bot.SHA256}
		if slices.ContainsFunc(contest.HouseBots(g.Game), func(house contest.Bot) bool { return house.SHA256 == bot.SHA256 }) {
			line.Kind = House
		}
		lines = append(lines, line)
	}
	return lines
}

// score fills in one game's lines from its final, which is nil if it was not played, and puts them in its order.
func score(lines []Line, final *store.Ranking) {
	var result results.Division
	if final != nil {
		result = final.Result
	}
	rows := map[string]int{}
	for i, standing := range result.Standings {
		rows[standing.Bot] = i
	}
	for i := range lines {
		line := &lines[i]
		row, played := rows[line.Name]
		if line.Status != Entered {
			continue
		} else if played {
			line.Standing, line.FinalRank = &result.Standings[row], result.FinalRank(result.Standings[row])
		}
		switch refused := slices.IndexFunc(result.Refused, func(r results.Refused) bool { return r.Bot == line.Name }); {
		case refused >= 0:
			line.Status, line.Reason = Refused, result.Refused[refused].Reason
		case !played:
			line.Status = Unplayed
		case line.FinalRank != nil:
			line.Status, line.Tenths = Ranked, rounded(fullTenths*(len(rows)-*line.FinalRank+1), len(rows))
		case line.Standing.Matches == 0:
			line.Status = Unscored
		default:
			line.Status = Crashed
		}
	}
	position := func(line Line) int {
		if line.Standing == nil {
			return 2 * len(rows)
		} else if result.Playoff != nil && line.FinalRank != nil && *line.FinalRank <= len(result.Playoff.Places) {
			return *line.FinalRank - 1
		}
		return len(rows) + rows[line.Name]
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return position(a) - position(b) })
}

// fullTenths is what first place earns. Points are counted in whole tenths, so that the table adds up as it is shown.
const fullTenths = 1000

// rounded divides to the nearest whole number, and a half goes up.
func rounded(dividend, divisor int) int { return (2*dividend + divisor) / (2 * divisor) }

func points(tenths int) float64 { return float64(tenths) / 10 }

// Everyone returns a round with a line in each game for every person, in place of the teams', and for those who had no part in it too.
func (b *Book) Everyone(round int) (*Record, error) {
	record, err := b.Record(round)
	if err != nil {
		return nil, err
	}
	entrants, err := b.store.Competitors()
	if err != nil {
		return nil, err
	}
	turnout, err := b.store.InRound(record.Phase.Round).Turnout()
	return record.with(entrants, turnout), err
}

func (r *Record) with(entrants []store.Entrant, turnout store.Turnout) *Record {
	all, people := *r, map[string][]store.Entrant{} // by their bot's name
	for _, e := range entrants {
		if e.Team = turnout.Teams[e.Name]; !e.IsTeam {
			people[e.Bot()] = append(people[e.Bot()], e)
		}
	}
	all.Lines = nil
	for _, game := range r.Games {
		present := map[string]bool{}
		add := func(line Line) {
			owners := people[line.Name]
			if line.Kind != Entrant {
				owners = []store.Entrant{{Name: line.Name}}
			}
			for _, e := range owners {
				if line.Person = e; line.Game == game && !present[e.Name] {
					if line.Status == NoBot && r.Phase.Closed() && e.CreatedAt.After(r.Phase.ClosedAt) {
						line.Status = NotJoined
					}
					all.Lines, present[e.Name] = append(all.Lines, line), true
				}
			}
		}
		for _, line := range r.Lines {
			add(line)
		}
		for _, part := range turnout.Refused {
			add(Line{Game: part.Game, Name: part.Entrant, Kind: Entrant, Status: Refused, Reason: part.Reason})
		}
		for _, e := range entrants {
			add(Line{Game: game, Name: e.Name, Kind: Entrant, Status: NoBot})
		}
	}
	return &all
}
