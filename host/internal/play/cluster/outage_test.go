package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
)

// awaitQueue returns the node that leads the work queue of a run that waits for workers.
func awaitQueue(t *testing.T, nodes []*natstest.Server, run *running) (queue *natstest.Server, others []*natstest.Server) {
	run.awaitNote(t, "waiting for a worker")
	id := joinByHand(t, nodes[0]).id
	leader := -1
	await(t, "the queue's leader", func() bool {
		leader = slices.IndexFunc(nodes, func(node *natstest.Server) bool { return node.Leads(id.stream()) })
		return leader >= 0
	})
	return nodes[leader], slices.Delete(slices.Clone(nodes), leader, leader+1)
}

func TestRunWaitsForTheQueuesNodeOfACluster(t *testing.T) {
	t.Parallel()
	nodes := natstest.StartCluster(t)
	run := startContest(t, nodes[0], admit(t, "1", duel(40, lightFuel)), 2*time.Second)
	queue, others := awaitQueue(t, nodes, run)
	queue.Stop()
	worker, _ := startWorker(t, others[0], "late", 8) // its jobs make the coordinator queue more
	run.awaitNote(t, "is not serving the run")
	worker.awaitNote(t, "is not serving the run")
	queue.Resume()
	run.mustMatchLocalRun(t)
	if strings.Contains(worker.noted(), "Refusing") {
		t.Error("the worker took the outage for a fault of the run")
	}
}

func TestReplicatedRunEndsWithoutTheQueuesNode(t *testing.T) {
	t.Parallel()
	nodes := natstest.StartCluster(t)
	run := coordinate(t, nodes[0], admit(t, "1", duel(40, lightFuel)), Coordinator{Lease: 2 * time.Second, Replicas: 3})
	queue, others := awaitQueue(t, nodes, run)
	queue.Stop()
	startWorker(t, others[0], "late", 8)
	run.mustMatchLocalRun(t)
}

func TestRunAndWorkerStartWhileAClusterHasNoLeader(t *testing.T) {
	t.Parallel()
	nodes := natstest.StartCluster(t)
	nodes[1].Stop()
	nodes[2].Stop()
	await(t, "the last node to miss the others", func() bool { return !nodes[0].LeadsCluster() })
	worker, _ := startWorker(t, nodes[0], "early", 2)
	run := startContest(t, nodes[0], admit(t, "1", duel(4, lightFuel)), 2*time.Second)
	worker.awaitNote(t, "is not serving")
	run.awaitNote(t, "is not serving")
	nodes[1].Resume()
	nodes[2].Resume()
	run.mustMatchLocalRun(t)
}

func TestLackOfPermissionIsNoOutage(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t, func(o *server.Options) {
		o.NoAuthUser, o.Users = "ann", []*server.User{{Username: "ann", Permissions: &server.Permissions{
			Publish: &server.SubjectPermission{Allow: []string{"ludus.>"}},
		}}}
	})
	if _, err := Connect(t.Context(), Config{URL: hub.URL}); err == nil || !strings.Contains(err.Error(), "cannot use JetStream") {
		t.Errorf("got %v", err)
	}
}

func TestReplicasNeedACluster(t *testing.T) {
	t.Parallel()
	err := coordinate(t, natstest.Start(t), admit(t, "1", duel(1, lightFuel)), Coordinator{Replicas: 3}).wait()
	if err == nil || !strings.Contains(err.Error(), "fewer nodes than --nats-replicas") {
		t.Errorf("got %v", err)
	}
}

func TestAccountThatWantsASizeForEachStream(t *testing.T) {
	t.Parallel()
	for _, limits := range []string{"", "disk_max_stream_bytes: 1MB"} {
		config := filepath.Join(t.TempDir(), "nats.conf")
		check(t, os.WriteFile(config, fmt.Appendf(nil, `
			accounts: { strict: { users: [{user: ann}], jetstream: { max_bytes_required: true, %s } } }
			no_auth_user: ann`, limits), 0o600))
		hub := natstest.Start(t, func(o *server.Options) { check(t, o.ProcessConfigFile(config)) })
		startWorker(t, hub, "a", 2)
		startContest(t, hub, admit(t, "1", duel(5, lightFuel)), 0).mustMatchLocalRun(t)
		mustHaveNoStreams(t, hub)
	}
}

func TestStreamsExpireOnlyOnceTheirCoordinatorIsDead(t *testing.T) {
	t.Parallel()
	const expiry = 5 * time.Second
	hub := natstest.Start(t)
	run := coordinate(t, hub, admit(t, "1", duel(2, lightFuel)), Coordinator{expiry: expiry})
	s := joinByHand(t, hub)
	_, objects := s.id.streams()
	await(t, "the upload to outlive its first expiry", func() bool {
		return testkit.Must(s.conn.js.Stream(t.Context(), objects)).CachedInfo().Config.MaxAge > 2*expiry+time.Second
	})
	testkit.Must(s.get(t.Context(), contestObject, maxDocument))
	run.Close()
	if run.wait() == nil {
		t.Fatal("a contest without a connection ended well")
	}
	await(t, "the streams to be empty", func() bool { return hub.Messages() == 0 })
}

func TestWorkerRemovesADeadCoordinatorsStreams(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	dead := startContest(t, hub, admit(t, "1", duel(1, endlessFuel)), MinLease)
	startWorker(t, hub, "only", 1)
	await(t, "the batch to be taken", func() bool { return hub.Leased(batchTopic) == 1 })
	dead.Close()
	await(t, "the streams to go", func() bool { return len(hub.Streams()) == 0 })
	// Its one job is free again.
	startContest(t, hub, admit(t, "2", duel(2, lightFuel)), 0).mustMatchLocalRun(t)
}
