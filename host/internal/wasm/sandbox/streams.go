package sandbox

import (
	"bytes"
	"fmt"

	"ludus/host/internal/text"
)

// maxOutput bounds what a program may write to stdout in one move, in bytes.
const maxOutput = 64 << 10

// moveProgram makes a message the next line of stdin, and runs the program until it waits for another.
func (in *Instance) moveProgram(message []byte) (reply []byte, fuel int64, fault *Fault) {
	p := in.program
	p.message = append(append(p.message[:0], message...), '\n')
	p.unread, p.output = p.message, p.output[:0]
	p.fresh, p.moved = !p.moved, true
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
	p.output = append(p.output, bytes[:min(len(bytes), maxOutput+1-len(p.output))]...)
}

// reply returns the one line that a move wrote.
func (p *program) reply() ([]byte, *Fault) {
	line := bytes.TrimSpace(p.output)
	first, _, several := bytes.Cut(line, newline)
	var reason string
	switch {
	case len(p.output) > maxOutput:
		reason = fmt.Sprintf("wrote more than %d KiB to stdout in one move; logs belong on stderr", maxOutput>>10)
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
