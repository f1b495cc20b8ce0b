package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/server/gate"
)

// metricHelp has each metric's meaning. As Prometheus has it, those that end in _total only grow, from the server's start.
var metricHelp = map[string]string{
	"ludus_healthy":               "1 if the server could take an upload.",
	"ludus_round":                 "The number of the current round.",
	"ludus_queue_working":         "Requests that are being worked on.",
	"ludus_queue_waiting":         "Requests that wait for their turn.",
	"ludus_progress_played":       "How much is played of the live standings, in seats, or of the final, in matches.",
	"ludus_progress_wanted":       "How much is wanted of the same.",
	"ludus_live_matches_total":    "Matches that the live standings have played.",
	"ludus_live_faults_total":     "Faults of bots in those matches.",
	"ludus_player_restarts_total": "Times that the process which plays bots has died or hung.",
	"ludus_lethal_bots_total":     "Times that a bot was found to be the cause.",
	"ludus_database_bytes":        "The size of the database.",
	"ludus_disk_free_bytes":       "What the data folder's disk has left.",
}

// counts holds values by metric and labels: `name{label="value"}`.
type counts struct {
	mu     sync.Mutex
	values map[string]int64
}

func (c *counts) add(series string, more int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil {
		c.values = map[string]int64{}
	}
	c.values[series] += more
}

// addMatches relies on a game's name being plain ASCII, which Go and Prometheus quote alike.
func (c *counts) addMatches(game string, matches map[int]play.Played) {
	var faults results.Faults
	for _, played := range matches {
		for _, seat := range played.Seats {
			faults.Add(seat.Faults)
		}
	}
	c.add(fmt.Sprintf("ludus_live_matches_total{game=%q}", game), int64(len(matches)))
	for _, kind := range results.FaultKinds(&faults, new(results.FirstFaults)) {
		c.add(fmt.Sprintf("ludus_live_faults_total{game=%q,kind=%q}", game, kind.Name), *kind.Count)
	}
}

// Metrics returns the server's figures in Prometheus's text format.
func (s *Service) Metrics(ctx context.Context) (string, error) {
	round := s.Current()
	database, free, err := s.store.Sizes()
	all := map[string]int64{
		"ludus_round": int64(round.Opening.Round), "ludus_player_restarts_total": s.Arena.Restarts(), "ludus_lethal_bots_total": 0,
		"ludus_database_bytes": database, "ludus_disk_free_bytes": free, "ludus_healthy": 0,
	}
	if s.Health(ctx) == nil {
		all["ludus_healthy"] = 1
	}
	for _, queue := range []*gate.Gate{s.checking, s.trying, s.replaying} {
		label := fmt.Sprintf("{queue=%q}", queue.Work)
		all["ludus_queue_working"+label], all["ludus_queue_waiting"+label] = queue.Load()
	}
	for _, g := range round.Status().Games {
		label := fmt.Sprintf("{game=%q}", g.Game)
		all["ludus_progress_played"+label], all["ludus_progress_wanted"+label] = int64(g.Played), int64(g.Matches)
		s.counts.addMatches(g.Game, nil) // so that a rate can begin at 0
	}
	s.counts.mu.Lock()
	maps.Copy(all, s.counts.values)
	s.counts.mu.Unlock()

	var out strings.Builder
	last := ""
	for _, series := range slices.Sorted(maps.Keys(all)) {
		if name, _, _ := strings.Cut(series, "{"); name != last {
			kind := map[bool]string{true: "counter"}[strings.HasSuffix(name, "_total")]
			fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, metricHelp[name], cmp.Or(kind, "gauge"))
			last = name
		}
		fmt.Fprintln(&out, series, all[series])
	}
	return out.String(), err
}
