//go:build unix

package main

import (
	"bufio"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/pack"
)

var houseOpponent = regexp.MustCompile(`name="opponent" value="(house:[^"]+)"( checked)?`)

// BenchmarkTries has entrants press Try at once, each with a new Python draft, on a server with two cores: against
// the opponents that the editor has chosen, and against all the house bots if those are more.
// It reports the longest wait for a first match, and for a score. The editor's page has been opened before.
func BenchmarkTries(b *testing.B) {
	scripttest.Runtime(b, pack.Python)
	b.Setenv("GOMAXPROCS", "2")
	s := servertest.New(b, "[games.weakest-link]\n[games.water-balloon]\n[games.gladiators]\n")
	s.Runtimes = scripttest.Store.Dirs[0]
	s.Start()
	sessions := make([]servertest.Session, 30)
	for i := range sessions {
		sessions[i] = s.SignIn(s.AddEntrant(fmt.Sprint("entrant", i)))
	}
	drafts := 0
	for _, g := range builtin.Games().Latest() {
		editor, starter := "/games/"+g.Info().Name+"/editor/python", testkit.Must(sdk.NewScript(pack.Python, g.Info()))
		var chosen, all []string
		for _, box := range houseOpponent.FindAllStringSubmatch(s.Do("GET", editor, "", "Cookie", sessions[0].Cookie).Body, -1) {
			if all = append(all, "opponent", box[1]); box[2] != "" {
				chosen = append(chosen, "opponent", box[1])
			}
		}
		type crowd struct {
			entrants  int
			opponents []string
		}
		crowds := []crowd{{1, chosen}, {len(sessions), chosen}}
		if len(all) > len(chosen) {
			crowds = append(crowds, crowd{1, all}, crowd{len(sessions), all})
		}
		for _, c := range crowds {
			entrants, opponents := c.entrants, c.opponents
			b.Run(fmt.Sprintf("%s/opponents=%d/entrants=%d", g.Info().Name, len(opponents)/2, entrants), func(b *testing.B) {
				body, headers := sessions[0].Form("")
				s.Expect(http.StatusOK, "POST", editor+"/warm-up", body, headers...)
				var firsts, scores []time.Duration
				for b.Loop() {
					first, score := make([]time.Duration, entrants), make([]time.Duration, entrants)
					var pressing sync.WaitGroup
					for i, session := range sessions[:entrants] {
						drafts++
						source := fmt.Sprintf("%s# %d\n", starter.Source, drafts)
						body, headers := session.Fields(append([]string{"revision", "0", "source", source, "seed", "1"}, opponents...)...)
						pressing.Go(func() { first[i], score[i] = timeTry(b, s.URL+editor+"/try", body, headers) })
					}
					pressing.Wait()
					firsts, scores = append(firsts, first...), append(scores, score...)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(slices.Max(firsts).Seconds(), "s-to-first-match")
				b.ReportMetric(slices.Max(scores).Seconds(), "s-to-score")
			})
		}
	}
}

func timeTry(b *testing.B, address, body string, headers []string) (first, score time.Duration) {
	request := testkit.Must(http.NewRequestWithContext(b.Context(), "POST", address, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	began := time.Now()
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Error(err)
		return 0, 0
	}
	defer answer.Body.Close()
	lines := bufio.NewReader(answer.Body)
	for _, step := range []struct {
		start string
		took  *time.Duration
	}{{`{"match":1,`, &first}, {`{"score":`, &score}} {
		line, err := lines.ReadString('\n')
		if *step.took = time.Since(began); err != nil || !strings.HasPrefix(line, step.start) {
			b.Errorf("want a line that begins %s, got %.200s (%v)", step.start, line, err)
		}
	}
	return first, score
}
