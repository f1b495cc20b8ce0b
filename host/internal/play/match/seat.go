package match

import (
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// seat is the game.Seat of a sandboxed bot, or of a guest.
type seat struct {
	runner   *Runner
	index    int
	side     int // its place in the lineup
	outcome  *rank.Outcome
	image    *sandbox.Image
	instance *sandbox.Instance
	guest    Guest
	out      bool // the bot is not called again in this match
	random   dice.Stream

	isProgram   bool
	spelling    *manifest.Spelling
	line, reply []byte // scratch for a program's message as JSON, and its reply in binary
}

func (s *seat) take(image *sandbox.Image, source dice.Source) (err error) {
	*s.outcome = rank.Outcome{}
	if s.image = image; image == nil {
		s.out, s.isProgram, s.spelling = s.guest == nil, true, nil
		return nil
	}
	if s.out, s.isProgram = false, image.IsProgram(); s.isProgram {
		s.spelling = s.runner.Spellings[image]
	}
	s.random.Reset(source, "seat", s.index)
	var log sandbox.Log
	if recording := s.runner.watch.Recording; recording != nil {
		log = recording.log
	} else if logged := s.runner.watch.Logged; logged != nil {
		log = func(line string) { logged(s.side, line) }
	}
	s.enter(image)
	s.instance, err = s.runner.pool.Acquire(image, &s.random, log)
	s.enter(nil)
	return err
}

func (s *seat) enter(image *sandbox.Image) {
	if entering := s.runner.Entering; entering != nil {
		entering(image)
	}
}

func (s *seat) Ask(message []byte) (reply []byte, ok bool) {
	if s.out || s.runner.abandoned != nil {
		return nil, false
	}
	watch := &s.runner.watch
	if watch.Asked != nil {
		watch.Asked(s.side, message)
	}
	s.enter(s.image)
	reply, fuel, fault := s.move(message)
	s.enter(nil)
	s.outcome.Moves++
	s.outcome.Fuel += fuel
	s.outcome.MaxFuel = max(s.outcome.MaxFuel, fuel)
	if watch.Recording != nil {
		watch.Recording.addMove(s.index, s.outcome.Moves, fuel, message, reply)
	}
	if watch.Moved != nil {
		s.out = !watch.Moved(s.side, fuel)
	}
	if fault != nil {
		s.charge(fault)
		return nil, false
	}
	return reply, true
}

// move speaks binary to a module, and JSON to a program.
func (s *seat) move(message []byte) (reply []byte, fuel int64, fault *sandbox.Fault) {
	if !s.isProgram {
		return s.instance.Move(message)
	}
	kind, err := s.runner.Manifest.MessageOf(message)
	if s.instance != nil && s.instance.TakesBinary() {
		s.line = append(s.line[:0], message...)
	} else if err == nil && s.instance != nil && s.instance.TakesArrays() != nil {
		s.line, err = kind.Ask.AppendWithArrays(s.spelling, s.instance.TakesArrays(), s.line[:0], message)
	} else if err == nil {
		s.line, err = kind.Ask.AppendJSONFor(s.spelling, s.line[:0], message)
	}
	if err != nil {
		return nil, 0, &sandbox.Fault{Kind: sandbox.FaultCancelled, Reason: "the game's message does not fit its manifest: " + err.Error()}
	}
	var answer []byte
	if s.instance != nil {
		answer, fuel, fault = s.instance.Move(s.line)
	} else {
		answer, fault = s.guest.Move(s.line)
	}
	if fault != nil {
		return nil, fuel, fault
	}
	if reply, err = kind.Reply.AppendBinary(s.reply[:0], answer); err != nil {
		return nil, fuel, &sandbox.Fault{Kind: sandbox.FaultIllegal, Reason: err.Error()}
	}
	if reply == nil {
		reply = []byte{} // a reply of no fields is still one
	}
	s.reply = reply
	return reply, fuel, nil
}

func (s *seat) Illegal(reason string) {
	s.charge(&sandbox.Fault{Kind: sandbox.FaultIllegal, Reason: reason})
}

func (s *seat) charge(fault *sandbox.Fault) {
	s.out = s.out || fault.Kind != sandbox.FaultIllegal
	switch fault.Kind {
	case sandbox.FaultFuel:
		s.outcome.Faults.Fuel++
	case sandbox.FaultTrap:
		s.outcome.Faults.Trap++
	case sandbox.FaultIllegal:
		s.outcome.Faults.Illegal++
		if s.instance != nil {
			s.instance.LogIllegalMove()
		}
	case sandbox.FaultCancelled:
		s.runner.abandoned = fault // nobody moves again, so the game soon runs out
	}
	if recording := s.runner.watch.Recording; recording != nil {
		recording.addFault(s.index, &replay.Fault{Kind: fault.Kind.String(), Reason: fault.Reason, Stack: fault.Stack})
	}
	if faulted := s.runner.watch.Faulted; faulted != nil && fault.Kind != sandbox.FaultCancelled {
		faulted(s.side, fault)
	}
}
