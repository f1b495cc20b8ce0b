package wasm

// unknown is the type of an operand that unreachable code takes from nowhere.
const unknown Type = 0

type operand struct {
	typ      Type
	producer int32 // index in Body.Instrs, or -1
}

// frame is an open block, loop, if, try, handler or function.
type frame struct {
	op          Op
	signature   Signature
	height      int
	opening     int32 // index in Body.Instrs, or -1
	unreachable bool  // the rest of the frame follows a jump
	dead        bool  // the whole frame does
}

// labelTypes returns what a branch to the frame carries.
func (f *frame) labelTypes() []Type {
	if f.op == Loop {
		return f.signature.Params
	}
	return f.signature.Results
}

// typeStack is the state of the standard's validation algorithm.
type typeStack struct {
	reader
	body     *Body
	operands []operand
	frames   []frame
	current  int32 // index of the instruction being checked, or -1 if it is dead
}

func (s *typeStack) top() *frame { return &s.frames[len(s.frames)-1] }

func (s *typeStack) label(depth uint32) *frame {
	return &s.frames[len(s.frames)-1-int(s.checkIndex("label", depth, len(s.frames)))]
}

func (s *typeStack) countUse() {
	if s.body.OperandUses++; s.body.OperandUses > maxOperandUses {
		reject("moves more than %d values on the stack of %s, which is the limit", maxOperandUses, s.where)
	}
}

func (s *typeStack) push(types ...Type) {
	for _, t := range types {
		s.countUse()
		s.operands = append(s.operands, operand{t, s.current})
	}
	s.body.MaxHeight = max(s.body.MaxHeight, len(s.operands))
	checkLimit("values on a function's stack", uint64(len(s.operands)), maxOperands)
}

// pop takes an operand of the wanted type, or of any if that is unknown.
func (s *typeStack) pop(want Type) Type {
	s.countUse()
	if f := s.top(); len(s.operands) == f.height {
		if !f.unreachable {
			s.invalid("type mismatch: the stack is empty")
		}
		return unknown
	}
	got := s.operands[len(s.operands)-1]
	s.operands = s.operands[:len(s.operands)-1]
	if got.typ != want && got.typ != unknown && want != unknown {
		s.invalid("type mismatch: %s where %s is expected", got.typ, want)
	}
	if got.producer >= 0 && s.current >= 0 {
		s.body.Instrs[got.producer].User = s.current
	}
	return got.typ
}

func (s *typeStack) popAll(types ...Type) {
	for i := len(types) - 1; i >= 0; i-- {
		s.pop(types[i])
	}
}

// peekAll checks the top operands and leaves them as they are.
func (s *typeStack) peekAll(types []Type) {
	before := s.operands
	s.popAll(types...)
	s.operands = before
}

func (s *typeStack) apply(signature Signature) {
	s.popAll(signature.Params...)
	s.push(signature.Results...)
}

func (s *typeStack) open(op Op, signature Signature) {
	s.frames = append(s.frames, frame{op: op, signature: signature, height: len(s.operands), opening: s.current, dead: s.current < 0})
	checkLimit("nested blocks", uint64(len(s.frames)), maxNesting)
	s.push(signature.Params...)
}

func (s *typeStack) close() frame {
	f := *s.top()
	s.popAll(f.signature.Results...)
	if len(s.operands) != f.height {
		s.invalid("type mismatch: values are left on the stack")
	}
	s.frames = s.frames[:len(s.frames)-1]
	return f
}

func (s *typeStack) jump() {
	f := s.top()
	s.operands, f.unreachable = s.operands[:f.height], true
}
