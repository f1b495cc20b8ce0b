package arena

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// Update is something for a draft's author to see. It holds nothing that only another bot's owner may read.
type Update struct {
	Match *Match
	// Problem comes with the first match in which the draft faults, or alone if the draft cannot start.
	Problem *Problem
	// Score comes last.
	Score *Score
}

// Match is one match to watch.
type Match struct {
	Replay *replay.Replay `json:"-"`
	Seat   int            // the draft's first
	// Moves has the draft's first moves, and then some of those in which it logged or faulted. LeftOut counts the rest.
	Moves   []Move
	LeftOut int
}

// Move is one of the draft's. Message and Reply are JSON, and empty if they were not kept or there was none.
type Move struct {
	replay.Move
	Number         int // from 1
	Message, Reply string
}

// Refused is the Kind of a Problem that keeps a draft from playing at all.
const Refused = "refused"

// Problem is the draft's first fault, or the reason that it cannot start.
type Problem struct {
	Kind   string // Refused, or a fault's
	Reason string
	Stack  []string
	Log    []string // of start-up, or of the move
	Line   int      // in the draft, or 0 if there is none to blame
	// Match and Move, each counted from 1, are set for a fault.
	Match, Move int
}

func newProblem(kind, reason string, stack, log []string) *Problem {
	return &Problem{Kind: kind, Reason: reason, Stack: stack, Log: log, Line: LineIn(append(stack[:len(stack):len(stack)], reason)...)}
}

// Words returns the reason, less what its Kind says already.
func (p *Problem) Words() string { return strings.TrimPrefix(p.Reason, "cannot start: ") }

// scriptLine is how the runtimes name a line of a script's entry.
var scriptLine = regexp.MustCompile(`(?m)(?:^\s*|\bat )bot\.\w+:(\d+)`)

// LineIn returns the first line of a draft that some calls or reasons name, or 0.
func LineIn(texts ...string) int {
	for _, text := range texts {
		if found := scriptLine.FindStringSubmatch(text); found != nil {
			line, _ := strconv.Atoi(found[1]) // one too large is past the draft's end either way
			return line
		}
	}
	return 0
}

// Score sums up all of a try's matches.
type Score struct {
	// Failed counts the matches in which the referee failed through no fault of the draft's.
	Matches, Failed int
	// CutShort says that time ran out before the try's fuel did.
	CutShort bool

	Mean, OpponentsMean float64
	// CI95 is the mean's 95% interval. It is nil with fewer than two matches.
	CI95 *[2]float64

	// Limits has the language's fuel factor in it. The three figures are the most that the draft used.
	Limits                         results.Limits
	MoveFuel, MatchFuel, StartFuel int64

	Faults results.Faults
	// Disqualified says that a contest gives no rank to a bot that crashes this often.
	Disqualified bool
}

// What is kept of a match, which may have a hundred thousand moves.
const (
	mostMessageBytes = 8 << 20
	mostLogBytes     = 64 << 10
	longestMessage   = 2000
	firstMoves       = 50
	mostLoggedMoves  = 500
	mostFaultyMoves  = 20
)

// observer records a match, with the messages of the draft alone.
type observer struct {
	recording    match.Recording
	messageBytes int
}

func (o *observer) attach(watch *match.Watch, own int) {
	watch.Recording = &o.recording
	watch.Asked = func(seat int, message []byte) {
		if o.recording.Messages = seat == own && o.messageBytes < mostMessageBytes; o.recording.Messages {
			o.messageBytes += len(message)
		}
	}
}

func (o *observer) update(g *play.Loaded, p playing) news {
	info, recorded := g.Info(), p.replay
	own := info.SeatsOf(p.own)
	recorded.Conceal(func(seat int) bool { return slices.Contains(own, seat) })

	shown := &Match{Seat: own[0]}
	update := news{Update: Update{Match: shown}, Replay: replay.Carried{Replay: recorded.CutLogs(mostLogBytes)}, Lineup: p.lineup, Number: p.number + 1}
	number, logged, faulty := 0, 0, 0
	for _, move := range update.Replay.Moves() {
		if !slices.Contains(own, move.Seat) {
			continue
		}
		number++
		exchange := move.Exchange
		move.Exchange = nil // the player has no use for it
		switch fault := move.Fault; {
		case fault != nil && faulty < mostFaultyMoves:
			if faulty++; faulty == 1 {
				update.Problem = newProblem(fault.Kind, fault.Reason, fault.Stack, move.Logs)
				update.Problem.Match, update.Problem.Move = update.Number, number
			}
		case number <= firstMoves:
		case len(move.Logs) > 0 && logged < mostLoggedMoves:
			logged++
		default:
			shown.LeftOut++
			continue
		}
		kept := Move{Move: *move, Number: number}
		if exchange != nil {
			exchange.Spell(info.Manifest)
			kept.Message, kept.Reply = text.Shorten(string(exchange.Message), longestMessage), text.Shorten(string(exchange.Reply), longestMessage)
		}
		shown.Moves = append(shown.Moves, kept)
	}
	return update
}
