package audit

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

const (
	// CopyShare is the agreement from which two bots count as one strategy.
	CopyShare = 0.99
	// fewestMoves is how many two bots must be compared on: a few agree by chance.
	fewestMoves = 100

	// fuelBudget ends a fingerprint early, after a whole match.
	fuelBudget = 2_000_000_000
	// bytesPerFuel prices putting a bot's memory back after a match.
	bytesPerFuel = 16

	// A mark is a hash of a reply. Two different replies share one in 65,535 times.
	noReply = 0
)

// Fingerprint is a bot's replies to a quiz: a mark for each move that counts. It ends early if the bot is very costly.
type Fingerprint []uint16

// Fingerprint asks the quiz's messages of one of a game's bots, given by its index.
func (q *Quiz) Fingerprint(ctx context.Context, g *play.Loaded, bot int) (Fingerprint, error) {
	marks, err := fingerprintTask.Do(ctx, g, asking{q, bot})
	if len(marks) > q.Moves {
		return nil, play.Forged("it has more replies than the quiz has moves")
	}
	return marks, err
}

type asking struct {
	Quiz *Quiz
	Bot  int
}

var fingerprintTask = play.NewTask("fingerprint", func(ctx context.Context, g *play.Loaded, in asking, _ play.Notes[play.None]) (Fingerprint, error) {
	q, bot, asker := in.Quiz, in.Bot, &asker{decision: g.Info().Decision}
	runner := g.NewRunnerFor(ctx, asker, q.Seats)
	defer runner.Close()
	var spent int64
	watch := match.Watch{Ended: func(_ int, instance *sandbox.Instance) { spent += instance.MemorySize() / bytesPerFuel }}
	for i := 0; i < len(q.Parts) && spent < fuelBudget; i++ {
		asker.part = q.Parts[i]
		lineup := make([]*sandbox.Image, q.Seats)
		lineup[asker.Seat] = g.Images[bot]
		outcomes, err := runner.Play(lineup, asker.Dice, watch)
		if err != nil {
			return nil, err
		}
		spent += int64(float64(outcomes[asker.Seat].Fuel) / g.Limits.FuelFactor.Of(g.Languages[bot]))
	}
	return asker.marks, nil
})

// Ask is Fingerprint for a game's only bot, which it loads.
func (q *Quiz) Ask(ctx context.Context, loader *play.Loader, alone *contest.Division) (Fingerprint, error) {
	loaded, err := loader.Load(ctx, alone, "")
	if err != nil {
		return nil, err
	}
	defer loaded.Close()
	return q.Fingerprint(ctx, loaded, 0)
}

// asker is a referee that asks one seat what it was asked in a recorded match, and notes the replies.
type asker struct {
	part
	decision func(reply []byte) []byte
	marks    Fingerprint
}

func (a *asker) Play(m *game.Match) {
	for _, q := range a.Questions {
		switch reply, ok := m.Seats[a.Seat].Ask(q.Message); {
		case !q.Counts:
		case !ok:
			a.marks = append(a.marks, noReply)
		default:
			if a.decision != nil {
				reply = a.decision(reply)
			}
			sum := sha256.Sum256(reply)
			a.marks = append(a.marks, max(noReply+1, binary.LittleEndian.Uint16(sum[:])))
		}
	}
}

// Agreement says how alike two bots replied.
type Agreement struct {
	// Moves counts those that both were asked and at least one answered:
	// two bots that crash have no strategy in common.
	Moves int `json:"moves"`
	Same  int `json:"same"`
}

// Compare sets two fingerprints of one quiz side by side.
func Compare(a, b Fingerprint) (agreement Agreement) {
	for i := range min(len(a), len(b)) {
		if a[i] != noReply || b[i] != noReply {
			agreement.Moves++
			if a[i] == b[i] {
				agreement.Same++
			}
		}
	}
	return agreement
}

// Share returns the part of the moves on which the bots agree, from 0 to 1.
func (a Agreement) Share() float64 { return float64(a.Same) / float64(max(a.Moves, 1)) }

// IsCopy reports whether the bots agree on CopyShare of enough moves.
func (a Agreement) IsCopy() bool { return a.reaches(CopyShare) }

func (a Agreement) reaches(share float64) bool { return a.Moves >= fewestMoves && a.Share() >= share }
