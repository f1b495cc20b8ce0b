package sandbox

import (
	"bytes"
	"fmt"

	"ludus/host/internal/text"
)

// Format1 reports whether the image keeps the answers of results in format 1.
func (m *Image) Format1() bool { return m.spec.Format1 }

// maxOutput bounds what a program may write to stdout in one move, in bytes. A referee's line
// carries its events, which may quote what bots have said, so no reply must be able to fill it.
func (m *Image) maxOutput() int {
	if m.spec.Referee && !m.spec.Format1 {
		return 16 << 20
	}
	return 64 << 10
}

// moveProgram makes a message the next line of stdin, and runs the program until it waits for another.
func (in *Instance) moveProgram(message []byte) (reply []byte, fuel int64, fault *Fault) {
	p := in.program
	p.message = append(append(p.message[:0], message...), '\n')
	p.unread, p.output = p.message, p.output[:0]
	p.fresh, p.moved, p.maxOutput = !p.moved, true, in.module.maxOutput()
	if fuel, fault = in.callMove(p); fault == nil {
		reply, fault = p.reply()
	}
	return reply, fuel, fault
}

// readMessage is fd_read of stdin, after the wait.
func (in *Instance) readMessage(stack []uint64) errno {
	p := in.program
	if p.fresh {
		p.fresh = false
		in.reseed()
	}
	count, result := in.scatter(p.unread, stack[1], stack[2], stack[3])
	p.unread = p.unread[count:]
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
