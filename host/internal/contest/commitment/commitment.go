// Package commitment binds an organiser, at a contest's opening, to its terms
// and to the secret that will seed its final. Published folders depend on every byte hashed here.
// Of makes the commitment, and package archive holds a final against it.
package commitment

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game"
)

// NewSecret draws 256 bits, in hexadecimal.
func NewSecret() string {
	var secret [32]byte
	rand.Read(secret[:])
	return hex.EncodeToString(secret[:])
}

// Terms returns what a commitment covers besides the secret: the price table,
// and each game's version, rules, limits, length, pairing, play-off, cases and bots. It leaves out the name and the seed.
func Terms(c *contest.Contest) ([]byte, error) {
	settings, err := stored.Of(c)
	if err != nil {
		return nil, err
	}
	settings.Name, settings.Seed = "", ""
	terms, err := json.MarshalIndent(settings, "", "  ")
	return append(terms, '\n'), err
}

// Restore returns terms as a contest, whose files are fetched when they are read.
func Restore(games game.Catalog, terms []byte, fetch blob.Fetch) (*contest.Contest, error) {
	settings, err := stored.Decode(terms)
	if err != nil {
		return nil, err
	}
	settings.Seed = contest.DefaultSeed // never played: each run brings its own
	return settings.Restore(games, fetch)
}

// Of returns the commitment: the SHA-256 of the secret, a line feed and the terms.
func Of(secret string, terms []byte) string {
	return blob.Hash(append([]byte(secret+"\n"), terms...))
}

// Entry is an entrant's bot in the final.
type Entry struct {
	Game   string `json:"game"`
	Bot    string `json:"bot"`
	SHA256 string `json:"sha256"`
}

// Removal is an entry that the organiser took out after the close. It still counts in the seed.
type Removal struct {
	Game   string    `json:"game"`
	Bot    string    `json:"bot"`
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

// Reveal is all that the final follows from.
type Reveal struct {
	Secret  string
	Terms   []byte
	Entries []Entry
	Removed []Removal
}

// Playing returns the entries that were not removed.
func (r Reveal) Playing() []Entry {
	removed := map[[2]string]bool{}
	for _, removal := range r.Removed {
		removed[[2]string{removal.Game, removal.Bot}] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return removed[[2]string{e.Game, e.Bot}] })
}

// Seed returns the final's seed: the SHA-256 of the secret and the entries' sorted hashes, each on a line.
func (r Reveal) Seed() string {
	lines := []string{r.Secret}
	for _, entry := range r.Entries {
		lines = append(lines, entry.SHA256)
	}
	slices.Sort(lines[1:])
	return blob.Hash([]byte(strings.Join(lines, "\n") + "\n"))
}

// Final returns the contest to be played, on its sealed cases if it has some, with files from fetch.
// It leaves out any game with too few bots, which may be all.
func (r Reveal) Final(games game.Catalog, name string, fetch blob.Fetch) (*contest.Contest, error) {
	settings, err := stored.Decode(r.Terms)
	if err != nil {
		return nil, err
	}
	settings.Name, settings.Seed = name, r.Seed()
	playing := r.Playing()
	if len(playing)+len(r.Removed) != len(r.Entries) {
		return nil, errors.New("a removal names a bot that was not entered, or is listed twice")
	}
	for _, entry := range playing {
		i := slices.IndexFunc(settings.Games, func(d stored.Division) bool { return d.Game == entry.Game })
		if i < 0 {
			return nil, fmt.Errorf("%q is entered in %q, which the terms do not list", entry.Bot, entry.Game)
		}
		settings.Games[i].Bots = append(settings.Games[i].Bots, contest.Bot{Name: entry.Bot, Blob: blob.Blob{SHA256: entry.SHA256}})
	}
	settings.Games = slices.DeleteFunc(settings.Games, func(d stored.Division) bool { return len(d.Bots) == 0 || len(d.Bots) == 1 && d.Seats != 1 })
	if len(settings.Games) == 0 {
		return &contest.Contest{Name: settings.Name, Seed: settings.Seed}, nil
	}
	for i, d := range settings.Games {
		if d.Sealed != nil {
			if settings.Games[i].Cases, err = d.Sealed.Open(fetch); err != nil {
				return nil, err
			}
		}
	}
	return settings.Restore(games, fetch)
}
