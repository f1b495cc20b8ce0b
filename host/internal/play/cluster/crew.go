package cluster

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"ludus/host/internal/text"
)

// maxJobs is the most jobs that a worker is believed to have.
const maxJobs = 1 << 12

// crew knows the workers of a run, from their answers to its offers. It sets
// how many batches are queued, and tells the operator why nothing happens.
type crew struct {
	conn  *Conn
	lease time.Duration
	// changed has a value when the number of jobs may have grown.
	changed chan struct{}

	mu      sync.Mutex
	workers map[string]*member
	waiting bool // and has said so
}

type member struct {
	status
	silence time.Duration
}

func newCrew(conn *Conn, lease time.Duration) *crew {
	return &crew{conn: conn, lease: lease, changed: make(chan struct{}, 1), workers: map[string]*member{}}
}

func (r *crew) hear(msg *nats.Msg) {
	var s status
	if json.Unmarshal(msg.Data, &s) != nil || s.ID == "" {
		return
	}
	if err := checkProtocol(msg.Header); err != nil {
		s.Problem = err.Error()
	}
	s.Name, s.Problem = quoted(s.Name, 100), quoted(s.Problem, 1000)
	s.Jobs = min(max(s.Jobs, 1), maxJobs)

	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.workers[s.ID]
	r.workers[s.ID] = &member{status: s}
	switch {
	case s.Left:
		delete(r.workers, s.ID)
	case before != nil && before.status == s:
	case s.Problem != "":
		r.conn.notef("Worker %s refuses this work: %s", s.Name, s.Problem)
	default:
		if r.waiting {
			r.waiting = false
			r.conn.notef("Worker %s has joined.", s.Name)
		}
		select {
		case r.changed <- struct{}{}:
		default:
		}
	}
}

// quoted makes another machine's text fit for one line of a note.
func quoted(s string, limit int) string { return text.Printable(text.Shorten(s, limit)) }

// age forgets the workers that have been silent for a lease, and says when none is left.
func (r *crew) age(passed time.Duration) {
	if !r.conn.nats.IsConnected() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, worker := range r.workers {
		if worker.silence += passed; worker.silence > r.lease {
			delete(r.workers, id)
			if worker.Problem == "" {
				r.conn.notef("Worker %s has gone silent; its batches go to the others.", worker.Name)
			}
		}
	}
	if !r.waiting && r.countJobs() == 0 {
		r.waiting = true
		r.conn.notef("Ludus is waiting for a worker. Start one with: ludus worker --nats %s", r.conn.url)
	}
}

func (r *crew) jobs() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.countJobs()
}

func (r *crew) countJobs() (jobs int) {
	for _, worker := range r.workers {
		if worker.Problem == "" {
			jobs += worker.Jobs
		}
	}
	return jobs
}
