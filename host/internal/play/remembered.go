package play

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/sandbox/cache"
)

const (
	// memoryFormat is the version of an entry: one file, which holds a []CandidateTotals as a gob.
	memoryFormat = "matches 1"
	memoryFile   = "blocks"

	// An entry is saved when it is this long or this old. A long run waits for
	// a tenth of its time so far, so that it does not fill the cache with small ones.
	mostBlocksInEntry = 4096
	leastSaveInterval = 2 * time.Second
)

// remembered is what one candidate has done against one field under one seed, from block 0 on.
//
// It is a chain of entries in the cache, each named by its first block. The cache seals them, bounds them and
// lets processes share them. Where the chain breaks, play takes over and extends it. The zero value remembers nothing.
type remembered struct {
	name     string
	first    int               // the number of the first block of ahead, or else of unsaved
	ahead    []CandidateTotals // remembered, and not yet handed on
	unsaved  []CandidateTotals
	ended    bool // the chain has no more
	start    time.Time
	saveTime time.Time
}

// memoryOf names a memory by all that decides its matches. Names of bots decide nothing.
func (o *Opponents) memoryOf(ctx context.Context, seed string, candidate contest.Bot) (_ remembered, err error) {
	if o.description == "" {
		if o.description, err = o.describe(ctx, o.Game.Bots...); err != nil {
			return remembered{}, err
		}
	}
	own, err := o.describe(ctx, candidate)
	now := time.Now()
	return remembered{name: o.description + own + seed, start: now, saveTime: now.Add(leastSaveInterval)}, err
}

// describe hashes the game's settings with some bots, and the runtimes that these need.
func (o *Opponents) describe(ctx context.Context, bots ...contest.Bot) (string, error) {
	g, err := o.Loader.withRuntimes(ctx, o.Game.With(bots...))
	if err != nil {
		return "", err
	}
	info := g.Info()
	parts := []any{info.Name, info.Version, info.SHA256, g.Rules, g.Limits, g.Format, g.Prices, g.SurvivesFailures, g.Runtimes.Hashes(), g.ChosenSeats, g.Cases}
	for _, bot := range bots {
		parts = append(parts, bot.Identity())
	}
	description, err := json.Marshal(parts)
	return blob.Hash(description), err
}

func (m *remembered) key() cache.Key {
	return cache.NewKey(memoryFormat, m.name, strconv.Itoa(m.first))
}

// hasNext reports whether the next block is remembered. Once one is not, no later one is.
func (m *remembered) hasNext() bool {
	if len(m.ahead) == 0 && m.name != "" && !m.ended {
		m.ahead = readEntry(m.key())
		m.ended = len(m.ahead) == 0
	}
	return len(m.ahead) > 0
}

func readEntry(key cache.Key) (blocks []CandidateTotals) {
	dir := cache.Find(key)
	if dir == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(dir, memoryFile))
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&blocks) != nil {
		return nil
	}
	return blocks
}

func (m *remembered) next() CandidateTotals {
	block := m.ahead[0]
	m.ahead, m.first = m.ahead[1:], m.first+1
	return block
}

// add takes the next block, just played, and returns it as it will be remembered.
func (m *remembered) add(block CandidateTotals) CandidateTotals {
	block.FirstFaults = results.FirstFaults{} // a gob cannot tell match 0 from none
	if m.name != "" {
		if m.unsaved = append(m.unsaved, block); len(m.unsaved) == mostBlocksInEntry || time.Now().After(m.saveTime) {
			m.save()
		}
	}
	return block
}

// save does what it can: a block that is not saved is played again.
func (m *remembered) save() {
	if len(m.unsaved) == 0 {
		return
	}
	draft := cache.NewDraft()
	defer draft.Close()
	var data bytes.Buffer
	draft.Finish(m.key(), draft.Dir != "" && gob.NewEncoder(&data).Encode(m.unsaved) == nil &&
		os.WriteFile(filepath.Join(draft.Dir, memoryFile), data.Bytes(), 0o600) == nil)
	m.first, m.unsaved = m.first+len(m.unsaved), m.unsaved[:0]
	m.saveTime = time.Now().Add(max(leastSaveInterval, time.Since(m.start)/10))
}
