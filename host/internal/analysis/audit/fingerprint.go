package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/sandbox"
)

// FingerprintFormat is the version of a fingerprint's JSON.
const FingerprintFormat = 1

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
	markSize = 2
	noReply  = 0
)

// Fingerprint is a bot's replies to a script, in a form to store.
type Fingerprint struct {
	Format int    `json:"format"`
	Script string `json:"script"`
	// Marks has one for each move that counts. It ends early if the bot is very costly.
	Marks []byte `json:"marks"`
}

// Fingerprint asks a bot the script's messages. The module must have been
// loaded for the script's division.
func (s *Script) Fingerprint(ctx context.Context, module *sandbox.Image) (Fingerprint, error) {
	pool := sandbox.NewPool(ctx)
	defer pool.Close()
	f := Fingerprint{Format: FingerprintFormat, Script: s.id}
	var spent int64
	for i := 0; i < len(s.parts) && spent < fuelBudget; i++ {
		p := &s.parts[i]
		instance, err := pool.Acquire(module, p.dice.Stream("seat", p.seat), nil)
		if err != nil {
			return Fingerprint{}, err
		}
		marks, fuel, err := s.ask(instance, p.questions)
		spent += fuel + instance.MemorySize()/bytesPerFuel
		pool.Release(instance)
		if err != nil {
			return Fingerprint{}, cmp.Or(ctx.Err(), err)
		}
		f.Marks = append(f.Marks, marks...)
	}
	return f, nil
}

// ask plays one match's messages. After a crash the rest get no reply, as in a match.
func (s *Script) ask(instance *sandbox.Instance, questions []question) (marks []byte, spent int64, err error) {
	crashed := false
	for _, q := range questions {
		mark := uint16(noReply)
		if !crashed {
			reply, fuel, fault := instance.Move(q.message)
			spent += fuel
			switch {
			case fault == nil:
				mark = s.mark(reply)
			case fault.Kind == sandbox.FaultCancelled:
				return nil, 0, errors.New(fault.Reason)
			default:
				crashed = fault.Kind != sandbox.FaultIllegal
			}
		}
		if q.counts {
			marks = binary.LittleEndian.AppendUint16(marks, mark)
		}
	}
	return marks, spent, nil
}

func (s *Script) mark(reply []byte) uint16 {
	if s.decision != nil {
		reply = s.decision(reply)
	}
	sum := sha256.Sum256(reply)
	return max(noReply+1, binary.LittleEndian.Uint16(sum[:]))
}

// Made reports whether a fingerprint is of this script. If not, take it again.
func (s *Script) Made(f Fingerprint) bool { return f.Script == s.id }

// DecodeFingerprint reads a fingerprint's JSON. It returns a *results.VersionError for an unknown format.
func DecodeFingerprint(data []byte) (f Fingerprint, err error) {
	if err := results.CheckFormat(data, FingerprintFormat); err != nil {
		return Fingerprint{}, err
	}
	err = json.Unmarshal(data, &f)
	return f, err
}

// Agreement says how alike two bots replied.
type Agreement struct {
	// Moves counts those that both were asked and at least one answered:
	// two bots that crash have no strategy in common.
	Moves int `json:"moves"`
	Same  int `json:"same"`
}

// Compare sets two fingerprints of one script side by side.
func Compare(a, b Fingerprint) (Agreement, error) {
	if a.Script != b.Script {
		return Agreement{}, errors.New("the fingerprints are of different scripts")
	}
	return agree(a, b), nil
}

func agree(a, b Fingerprint) (agreement Agreement) {
	for x, y := a.Marks, b.Marks; len(x) >= markSize && len(y) >= markSize; x, y = x[markSize:], y[markSize:] {
		first, second := binary.LittleEndian.Uint16(x), binary.LittleEndian.Uint16(y)
		if first != noReply || second != noReply {
			agreement.Moves++
			if first == second {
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
