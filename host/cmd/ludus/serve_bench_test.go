//go:build unix

package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/servertest"
)

// BenchmarkServeUnderLoad times the standings page and small uploads, with 200
// entrants, live matches under way and 50 readers. An op is one upload, and
// the second that follows it. The readers share the machine with the server.
func BenchmarkServeUnderLoad(b *testing.B) {
	const entrants, readers = 200, 50
	s := servertest.New(b, "[games.weakest-link]\nmatches_per_bot = 1_000_000\nbots = [\"house:*\"]\n").Start()
	var tokens []string
	var receipts []api.Receipt
	for i := range entrants {
		tokens = append(tokens, s.AddEntrant(fmt.Sprint("entrant-", i)))
		receipts = append(receipts, s.Submit(tokens[i], servertest.Variant([]string{"hero", "sniper", "bandwagon", "guard"}[i%4], i)))
	}
	s.AwaitRanked(receipts...)
	s.Stop()
	s.Start("--uploads-per-hour", "1000")
	s.Submit(s.AddEntrant("slow"), burningBot(b)) // so that live matches never run out

	for _, pace := range []struct {
		name  string
		pause time.Duration
	}{{"no pause", 0}, {"10 pages a second each", 100 * time.Millisecond}} {
		b.Run(pace.name, func(b *testing.B) {
			s.Await("a run", func(about api.Contest) bool { return about.Games[0].Activity == api.Running })
			stop := readStandings(b, s.URL, readers, pace.pause)
			var verdicts []time.Duration
			running := 0
			for b.Loop() {
				started := time.Now()
				if _, err := servertest.Upload(b.Context(), s.Client(tokens[rand.N(entrants)]), servertest.Game, unseenBot()); err != nil {
					b.Error(err)
				}
				verdicts = append(verdicts, time.Since(started))
				time.Sleep(time.Second)
				if about, err := s.Client("").Contest(b.Context()); err == nil && about.Games[0].Activity == api.Running {
					running++
				}
			}
			pages := stop()
			slices.Sort(pages)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*pages[len(pages)/2].Seconds(), "page-p50-ms")
			b.ReportMetric(1000*pages[len(pages)*99/100].Seconds(), "page-p99-ms")
			b.ReportMetric(float64(len(pages))/b.Elapsed().Seconds(), "pages/s")
			b.ReportMetric(1000*slices.Max(verdicts).Seconds(), "slowest-verdict-ms")
			b.ReportMetric(100*float64(running)/float64(b.N), "%ranking")
		})
	}
}

// unseenBot has code that no cache knows, so that it goes through a whole admission.
func unseenBot() []byte {
	const constant, drop = "\x41", "\x1a"
	number := string(binary.AppendUvarint(nil, 1<<21+rand.Uint64N(1<<26)))
	return hostile.Bot(nil, constant+number+drop).Encode()
}

// readStandings has readers fetch the front page until stop, which returns how long each fetch took.
// They ask for gzip as browsers do, and leave it packed.
func readStandings(b *testing.B, address string, readers int, pause time.Duration) (stop func() []time.Duration) {
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: readers}}
	times := make([][]time.Duration, readers)
	done := make(chan struct{})
	var all sync.WaitGroup
	for reader := range readers {
		all.Go(func() {
			request, _ := http.NewRequest("GET", address, nil)
			request.Header.Set("Accept-Encoding", "gzip")
			for wait := rand.N(pause + 1); ; wait = pause {
				select {
				case <-done:
					return
				case <-time.After(wait):
				}
				started := time.Now()
				response, err := client.Do(request)
				if err == nil {
					_, err = io.Copy(io.Discard, response.Body)
					response.Body.Close()
				}
				if err != nil || response.StatusCode != http.StatusOK {
					b.Errorf("the standings page gave %v, %v", response, err)
					return
				}
				times[reader] = append(times[reader], time.Since(started))
			}
		})
	}
	return func() []time.Duration {
		close(done)
		all.Wait()
		client.CloseIdleConnections()
		return slices.Concat(times...)
	}
}
