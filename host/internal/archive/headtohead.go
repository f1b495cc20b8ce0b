package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"ludus/host/internal/contest/results"
)

// HeadToHeadFile holds the record of each two bots. It is a file of its own, without spaces, since it grows with the square of the field.
const HeadToHeadFile = "head-to-head.json"

const (
	headToHeadFormat = 1
	// mostPairs, which are those of 2,000 bots, keep the file within what can be read back. A game with more is left out.
	mostPairs = 2_000_000
	// A pair is written as its two bots, the first's wins, draws and losses, and their two totals.
	pairFields = 7
)

type headToHeadFile struct {
	Format int `json:"format"`
	Games  []struct {
		Game  string                `json:"game"`
		Bots  []string              `json:"bots"`
		Pairs [][pairFields]float64 `json:"pairs"`
	} `json:"games"`
}

func encodeHeadToHead(r *results.Results) []byte {
	data := fmt.Appendf(nil, `{"format":%d,"games":[`, headToHeadFormat)
	for _, g := range r.Games {
		if g.HeadToHead == nil || len(g.HeadToHead.Pairs) > mostPairs {
			continue
		}
		game, _ := json.Marshal(g.Game) // any string can be written
		bots, _ := json.Marshal(g.HeadToHead.Bots)
		data = fmt.Appendf(data, `{"game":%s,"bots":%s,"pairs":[`, game, bots)
		for _, p := range g.HeadToHead.Pairs {
			data = append(data, '[')
			for _, count := range [...]int64{int64(p.Bot), int64(p.Opponent), p.Wins, p.Draws, p.Losses} {
				data = append(strconv.AppendInt(data, count, 10), ',')
			}
			data = append(strconv.AppendFloat(data, p.Total, 'g', -1, 64), ',')
			data = append(strconv.AppendFloat(data, p.OpponentTotal, 'g', -1, 64), "],"...)
		}
		data = append(bytes.TrimSuffix(data, []byte(",")), "]},"...)
	}
	return append(bytes.TrimSuffix(data, []byte(",")), "]}\n"...)
}

// DecodeHeadToHead gives each game of the results its part of the file.
func DecodeHeadToHead(data []byte, r *results.Results) error {
	file, err := results.DecodeFormat[headToHeadFile](data, headToHeadFormat)
	if err != nil {
		return err
	}
	for _, listed := range file.Games {
		i := slices.IndexFunc(r.Games, func(g results.Division) bool { return g.Game == listed.Game })
		if i < 0 {
			continue
		}
		table := &results.HeadToHead{Bots: listed.Bots, Pairs: make([]results.Pair, len(listed.Pairs))}
		for j, f := range listed.Pairs {
			p := results.Pair{Bot: int32(f[0]), Opponent: int32(f[1]), Wins: int64(f[2]), Draws: int64(f[3]), Losses: int64(f[4]), Total: f[5], OpponentTotal: f[6]}
			if table.Pairs[j] = p; slices.Min(f[:5]) < 0 || max(f[0], f[1]) >= float64(len(listed.Bots)) || p.Matches() <= 0 {
				return fmt.Errorf("pair %d of %s is damaged", j, r.Games[i].Game)
			}
		}
		r.Games[i].HeadToHead = table
	}
	return nil
}

// ReadHeadToHead adds it to the folder's results. A folder that an earlier release wrote has none.
func (f *ResultFolder) ReadHeadToHead() error {
	data, err := readJSON(f.Dir, HeadToHeadFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if err := DecodeHeadToHead(data, f.Results); err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(f.Dir, HeadToHeadFile), err)
	}
	return nil
}

// checkHeadToHead returns a *MismatchError if the folder has the file, and it is not that of these results.
func (f *ResultFolder) checkHeadToHead(played *results.Results) error {
	data, err := readJSON(f.Dir, HeadToHeadFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(bytes.TrimSpace(data), bytes.TrimSpace(encodeHeadToHead(played))) {
		return nil
	} else if err != nil {
		return err
	}
	return f.mismatch([]string{HeadToHeadFile + " is not what the matches give " + playedAgain})
}
