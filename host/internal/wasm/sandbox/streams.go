package sandbox

import (
	"bytes"
	"fmt"

	"ludus/host/internal/text"
)

// Format1 reports whether the image keeps the answers of results in format 1.
func (m *Image) Format1() bool { return m.spec.Format1 }

// maxOutput bounds what a program may write to stdout in one move, in bytes.
func (m *Image) maxOutput() int {
	const usual = 64 << 10
	if m.spec.Format1 {
		return usual
	}
	return max(usual, m.spec.MaxOutput)
}

// moveProgram makes a message the next line of stdin, and runs the program until it waits for another.
func (in *Instance) moveProgram(message []byte) (reply []byte, fuel int64, fault *Fault) {
	p := in.program
	p.message = append(append(p.message[:0], message...), '\n')
	p.unread, p.arrays, p.output = p.message, nil, p.output[:0]
	if p.first.arrays != nil { // no read takes both the line and what follows it
		end := bytes.IndexByte(p.message, '\n') + 1
		p.unread, p.arrays = p.message[:end], p.message[end:max(end, len(message))]
	}
	p.fresh, p.moved, p.maxOutput = !p.moved, true, in.module.maxOutput()
	if fuel, fault = in.callMove(p); fault != nil {
		return nil, fuel, fault
	}
	line, _, isWhole := bytes.Cut(p.output, newline)
	if spec := &in.module.spec; spec.Referee && !spec.Format1 && isWhole && bytes.HasPrefix(line, []byte("[")) && len(p.output) <= p.maxOutput {
		return p.output, fuel, nil // arrays may follow its line
	}
	reply, fault = p.reply()
	return reply, fuel, fault
}

// Written returns what a program wrote to stdout in its last move, also if that ended in a fault.
func (in *Instance) Written() []byte { return in.program.output }

// readMessage is fd_read of stdin, after the wait.
func (in *Instance) readMessage(stack []uint64) errno {
	p := in.program
	if p.fresh {
		p.fresh = false
		in.reseed()
	}
	count, result := in.scatter(p.unread, stack[1], stack[2], stack[3])
	if p.unread = p.unread[count:]; len(p.unread) == 0 {
		p.unread, p.arrays = p.arrays, nil
	}
	return result
}

func (p *program) write(bytes []byte) {
	p.output = append(p.output, bytes[:min(len(bytes), p.maxOutput+1-len(p.output))]...)
}

// reply returns the one line that a move wrote.
func (p *program) reply() ([]byte, *Fault) {
	line := bytes.TrimSpace(p.output)
	first, _, several := bytes.Cut(line, newline)
	var reason string
	switch {
	case len(p.output) > p.maxOutput:
		reason = fmt.Sprintf("wrote more than %d KiB to stdout in one move; logs belong on stderr", p.maxOutput>>10)
	case len(line) == 0:
		reason = "read stdin again without a reply; write one line to stdout, and flush it"
	case several:
		reason = fmt.Sprintf("wrote more than one line to stdout, beginning with %s; a reply is one line, and logs belong on stderr", text.Quote(string(first)))
	case !bytes.HasSuffix(bytes.TrimRight(p.output, " \t\r"), newline):
		reason = fmt.Sprintf("read stdin again after half a reply, %s; end the line, and flush it", text.Quote(string(line)))
	default:
		return line, nil
	}
	return nil, &Fault{Kind: FaultIllegal, Reason: reason}
}
