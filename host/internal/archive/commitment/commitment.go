// Package commitment binds an organiser, at a contest's opening, to its terms
// and to the secret that will seed its final. Published folders depend on every byte hashed here.
package commitment

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest"
)

// NewSecret draws 256 bits, in hexadecimal.
func NewSecret() string {
	var secret [32]byte
	rand.Read(secret[:])
	return hex.EncodeToString(secret[:])
}

// Terms returns what a commitment covers besides the secret: the price table,
// and each game's version, rules, limits, length and bots. It leaves out the name and the seed.
func Terms(c *contest.Contest) ([]byte, error) {
	stored, err := c.Store()
	if err != nil {
		return nil, err
	}
	stored.Name, stored.Seed = "", ""
	terms, err := json.MarshalIndent(stored, "", "  ")
	return append(terms, '\n'), err
}

// Of returns the commitment: the SHA-256 of the secret, a line feed and the terms.
func Of(secret string, terms []byte) string {
	return contest.Hash(append([]byte(secret+"\n"), terms...))
}

// Entry is an entrant's bot in the final.
type Entry struct {
	Game   string `json:"game"`
	Bot    string `json:"bot"`
	SHA256 string `json:"sha256"`
}

// Reveal is all that the final follows from.
type Reveal struct {
	Secret  string
	Terms   []byte
	Entries []Entry
}

// Seed returns the final's seed: the SHA-256 of the secret and the entries' sorted hashes, each on a line.
func (r Reveal) Seed() string {
	lines := []string{r.Secret}
	for _, entry := range r.Entries {
		lines = append(lines, entry.SHA256)
	}
	slices.Sort(lines[1:])
	return contest.Hash([]byte(strings.Join(lines, "\n") + "\n"))
}

// Final returns the contest to be played, with modules from fetch. It leaves
// out any game with fewer than two bots, which may be all.
func (r Reveal) Final(name string, fetch func(sha256 string) ([]byte, error)) (*contest.Contest, error) {
	stored, err := contest.Decode(r.Terms)
	if err != nil {
		return nil, err
	}
	stored.Name, stored.Seed = name, r.Seed()
	for _, entry := range r.Entries {
		i := slices.IndexFunc(stored.Games, func(d contest.StoredDivision) bool { return d.Game == entry.Game })
		if i < 0 {
			return nil, fmt.Errorf("%q is entered in %q, which the terms do not list", entry.Bot, entry.Game)
		}
		stored.Games[i].Bots = append(stored.Games[i].Bots, contest.Bot{Name: entry.Bot, SHA256: entry.SHA256})
	}
	stored.Games = slices.DeleteFunc(stored.Games, func(d contest.StoredDivision) bool { return len(d.Bots) < 2 })
	if len(stored.Games) == 0 {
		return &contest.Contest{Name: stored.Name, Seed: stored.Seed}, nil
	}
	return stored.Restore(fetch)
}
