// Package natstest gives a test a real NATS server of its own.
package natstest

import (
	"net"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Server listens on a loopback port that the system chose, until its test ends.
type Server struct {
	URL string

	t       testing.TB
	options *server.Options
	running *server.Server
}

// Start runs a server with JetStream, after any changes to its options.
func Start(t testing.TB, changes ...func(*server.Options)) *Server {
	t.Helper()
	s := &Server{t: t, options: &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
	}}
	for _, change := range changes {
		change(s.options)
	}
	s.Resume()
	t.Cleanup(s.Stop)
	address := s.running.Addr().(*net.TCPAddr)
	s.URL, s.options.Port = "nats://"+address.String(), address.Port
	return s
}

// Stop shuts the server down.
func (s *Server) Stop() {
	s.running.Shutdown()
	s.running.WaitForShutdown()
}

// LoseDisk makes a stopped server forget all that it stored.
func (s *Server) LoseDisk() { s.options.StoreDir = s.t.TempDir() }

// Resume starts a stopped server again, on its port.
func (s *Server) Resume() {
	s.t.Helper()
	var err error
	if s.running, err = server.NewServer(s.options.Clone()); err != nil {
		s.t.Fatal(err)
	}
	s.running.Start()
	if !s.running.ReadyForConnections(30 * time.Second) {
		s.t.Fatal("the NATS server did not start")
	}
}

// Streams returns the names of all streams, sorted.
func (s *Server) Streams() (names []string) {
	for _, stream := range s.streams() {
		names = append(names, stream.Name)
	}
	slices.Sort(names)
	return names
}

// Messages counts what all streams hold.
func (s *Server) Messages() (count uint64) {
	for _, stream := range s.streams() {
		count += stream.State.Msgs
	}
	return count
}

// Leased counts the messages that consumers of this name have handed out, and that are not yet acknowledged.
func (s *Server) Leased(consumer string) (count int) {
	for _, stream := range s.streams() {
		for _, info := range stream.Consumer {
			if info.Name == consumer {
				count += info.NumAckPending
			}
		}
	}
	return count
}

func (s *Server) streams() (all []server.StreamDetail) {
	s.t.Helper()
	report, err := s.running.Jsz(&server.JSzOptions{Accounts: true, Streams: true, Consumer: true})
	if err != nil {
		s.t.Fatal(err)
	}
	for _, account := range report.AccountDetails {
		all = append(all, account.Streams...)
	}
	return all
}
