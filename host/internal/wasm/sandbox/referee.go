package sandbox

import (
	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
)

// refereeModule has the imports that only a Spec.Referee may use. docs/referees.md describes them.
const refereeModule = "ludus_referee"

// smallExchange is the most bytes of a message and its reply that the price of the import covers.
// Charging for so few would take longer than copying them.
const smallExchange = 256

// Host answers a referee's imports. The bytes that it is given last only for the call. An error traps the referee.
type Host interface {
	// Ask returns a reply that fits the referee's buffer, or nil.
	Ask(seat int, message []byte) (reply []byte, err error)
	Illegal(seat int, reason []byte) error
	Record(event []byte) error
	Dice(stream []byte, below uint64) (uint64, error)
	// Case returns the match's case, if it has one.
	Case() (name, contents string, ok bool)
}

// NextStep gives a referee a match's whole fuel anew, between moves or in one, and returns what it has used since it last had that.
func (in *Instance) NextStep(inMove bool) (used int64) {
	limit := in.module.spec.Limits.FuelPerMatch
	if used, in.allowance = limit-in.allowance, limit; inMove {
		used, in.clock = used+in.spent(), in.clock+in.spent()
		in.fill(limit)
	}
	return used
}

// SetHost says who answers the instance's imports in this match.
func (in *Instance) SetHost(host Host) { in.host = host }

var refereeFunctions = map[string]hostFunction{
	"ask": define("iii>i", func(in *Instance, stack []uint64) {
		message := in.bytes(uint32(stack[1]), uint64(uint32(stack[2])))
		reply, err := in.matchHost().Ask(int(int32(stack[0])), message)
		trapIf(err)
		if size := len(message) + len(reply); size > smallExchange { // the manifest bounds the work that is already done
			in.pay(int64(size) * in.prices().PerByte)
		}
		if stack[0] = 1<<32 - 1; reply != nil {
			stack[0] = uint64(copy(in.bytes(uint32(in.buffer), uint64(len(reply))), reply))
		}
	}),
	"illegal": define("iii>", func(in *Instance, stack []uint64) {
		trapIf(in.matchHost().Illegal(int(int32(stack[0])), in.paidBytes(uint32(stack[1]), uint32(stack[2]))))
	}),
	"record": define("ii>", func(in *Instance, stack []uint64) {
		trapIf(in.matchHost().Record(in.paidBytes(uint32(stack[0]), uint32(stack[1]))))
	}),
	"case": define("iii>i", func(in *Instance, stack []uint64) {
		part, contents, ok := in.matchHost().Case()
		if uint32(stack[0]) != 0 {
			part = contents
		}
		copy(in.paidBytes(uint32(stack[1]), min(uint32(stack[2]), uint32(len(part)))), part)
		if stack[0] = uint64(len(part)); !ok {
			stack[0] = 1<<32 - 1
		}
	}),
	"dice": define("iiI>I", func(in *Instance, stack []uint64) {
		draw, err := in.matchHost().Dice(in.paidBytes(uint32(stack[0]), uint32(stack[1])), stack[2])
		trapIf(err)
		stack[0] = draw
	}),
}

func addRefereeFunctions(all map[wasm.Import]hostFunction) {
	for name, function := range refereeFunctions {
		all[wasm.Import{Module: refereeModule, Name: name}] = function
	}
}

func (in *Instance) matchHost() Host {
	if in.host == nil {
		panic(trap("called " + refereeModule + " outside a match"))
	}
	return in.host
}

func trapIf(err error) {
	if err != nil {
		panic(trap(text.Printable(err.Error())))
	}
}
