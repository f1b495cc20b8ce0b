package natstest

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// StartCluster runs three servers as one JetStream cluster, and returns when it has a leader.
func StartCluster(t testing.TB) []*Server {
	t.Helper()
	join := func(name string, to *Server) *Server {
		s := Start(t, func(o *server.Options) {
			o.ServerName, o.Cluster = name, server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: server.RANDOM_PORT}
			if o.JetStream = to != nil; to != nil {
				o.Routes = []*url.URL{{Scheme: "nats-route", Host: to.running.ClusterAddr().String()}}
			}
		})
		s.options.Cluster.Port = s.running.ClusterAddr().Port
		return s
	}
	// A JetStream node must be given a route before it starts, and the system has yet to
	// choose the ports. So the nodes find each other through a fourth, which stores nothing.
	seed := join("seed", nil)
	var nodes []*Server
	for i := range 3 {
		nodes = append(nodes, join(fmt.Sprint("node-", i), seed))
	}
	isReady := func(s *Server) bool {
		return s.LeadsCluster() && len(s.running.JetStreamClusterPeers()) == len(nodes)
	}
	for deadline := time.Now().Add(2 * time.Minute); !slices.ContainsFunc(nodes, isReady); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the NATS cluster chose no leader")
		}
	}
	return nodes
}

// LeadsCluster reports whether the server is the node that creates streams and answers for accounts.
func (s *Server) LeadsCluster() bool { return s.running.JetStreamIsLeader() }

// Leads reports whether the server is the node that takes a stream's messages.
func (s *Server) Leads(stream string) bool {
	return s.running.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, stream)
}
