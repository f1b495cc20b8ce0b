// Package cluster plays blocks on other machines, through NATS JetStream.
//
// A Coordinator turns each game into a run: a work queue of batches and their
// outcomes, and an object store with the contest and its bots. It offers the
// run to all workers again and again, and each answers with its status. Delivery,
// leases and retries of batches are JetStream's. Start with Coordinator.Play and Worker.Serve.
package cluster

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"ludus/host/internal/play"
)

// Protocol is the version of the messages. So that releases can always refuse
// each other by name, no version may change the two subjects below, the header,
// or what the fields of offer and status mean.
const Protocol = 2

const (
	offerSubject   = "ludus.offers"
	helloSubject   = "ludus.hello" // a new worker asks for offers
	protocolHeader = "Ludus-Protocol"
)

// runID names a run, its streams and its subjects.
type runID string

var runIDPattern = regexp.MustCompile(`^[A-Z2-7]{16}$`)

func newRunID() runID { return runID(rand.Text()[:16]) }

func (id runID) valid() bool { return runIDPattern.MatchString(string(id)) }

const (
	streamPrefix  = "ludus-run-"
	objectsPrefix = "OBJ_" // which the client library adds
)

// stream is the name of both the work queue and the object store.
func (id runID) stream() string { return streamPrefix + string(id) }

// streams names the two as JetStream lists them.
func (id runID) streams() (queue, objects string) { return id.stream(), objectsPrefix + id.stream() }

func (id runID) subject(topic string) string { return "ludus.run." + string(id) + "." + topic }

// A run's topics. The first two are in its work queue, and each names a consumer too.
const (
	batchTopic   = "batches"
	outcomeTopic = "outcomes"
	statusTopic  = "workers"
	probeTopic   = "alive" // answered for as long as the coordinator lives
)

// contestObject holds a stored.Contest of one game. Bots and runtimes are named by their hashes.
const contestObject = "contest.json"

// offer tells workers of a run. They answer to its reply subject.
type offer struct {
	Run   runID         `json:"run"`
	Lease time.Duration `json:"lease_ns"`
	Over  bool          `json:"over,omitempty"`
	// Candidates is how many of the contest's bots are candidates: see play.Loader.LoadCandidates.
	Candidates int `json:"candidates,omitempty"`
	// Fixtures says that the run is of the matches in fixturesObject.
	Fixtures bool `json:"fixtures,omitempty"`
}

// status is what a worker does for a run.
type status struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Jobs    int    `json:"jobs"`
	Problem string `json:"problem,omitempty"` // why it takes no batches
	Left    bool   `json:"left,omitempty"`
}

// outcome is a played batch. A batch itself is a play.Span.
type outcome struct {
	Worker string        `json:"worker,omitempty"`
	Batch  play.Span     `json:"batch"`
	Took   time.Duration `json:"took_ns,omitempty"`
	Blocks []*play.Block `json:"blocks,omitempty"`
	// Object is set, in place of the rest, for an outcome too large for a message.
	Object string `json:"object,omitempty"`
}

func newMessage(subject string, body any) (*nats.Msg, error) {
	data, err := json.Marshal(body)
	return &nats.Msg{Subject: subject, Header: nats.Header{protocolHeader: {strconv.Itoa(Protocol)}}, Data: data}, err
}

func checkProtocol(header nats.Header) error {
	if theirs := header.Get(protocolHeader); theirs != strconv.Itoa(Protocol) {
		return fmt.Errorf("it uses worker protocol %.20q, not %d", theirs, Protocol)
	}
	return nil
}

func decode(header nats.Header, data []byte, body any) error {
	if err := checkProtocol(header); err != nil {
		return err
	}
	return json.Unmarshal(data, body)
}

// The time for which a silent worker keeps a batch.
const (
	DefaultLease = 15 * time.Second
	MinLease     = 500 * time.Millisecond
	MaxLease     = time.Hour
)

// beat is how often to give a sign of life, so that a few may be late within a lease.
func beat(lease time.Duration) time.Duration { return min(lease/5, time.Second) }
