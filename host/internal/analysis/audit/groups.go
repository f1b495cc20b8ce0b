package audit

import (
	"cmp"
	"context"
	"slices"

	"ludus/host/internal/contest"
)

// Group is some bots that play alike: each is in a Pair with another of them.
type Group struct {
	Bots []string `json:"bots"`
	// The figures are those of its least alike Pair.
	Agreement
	Share      float64 `json:"least_agreement"`
	SameModule bool    `json:"same_module"` // for all of them
}

// link is a Pair with its bots' places.
type link struct {
	Pair
	a, b int
}

// findLinks returns the pairs that play alike, the closest first.
func findLinks(ctx context.Context, bots []contest.Bot, prints []Fingerprint, threshold float64) (links []link, _ error) {
	// Bots with equal replies are compared as one, or 500 equal bots would take a billion steps.
	twins := make([]int, len(bots))
	for i := range bots {
		twins[i] = slices.IndexFunc(prints, func(other Fingerprint) bool { return slices.Equal(prints[i], other) })
	}
	for i, bot := range bots {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		agreements := map[int]Agreement{}
		for j := i + 1; j < len(bots); j++ {
			agreement, known := agreements[twins[j]]
			if !known {
				agreement = Compare(prints[i], prints[j])
				agreements[twins[j]] = agreement
			}
			if names := [2]string{bot.Name, bots[j].Name}; bot.SHA256 == bots[j].SHA256 && bot.Params == bots[j].Params {
				links = append(links, link{Pair{names, agreement, 1, true}, i, j})
			} else if agreement.reaches(threshold) {
				links = append(links, link{Pair{names, agreement, agreement.Share(), false}, i, j})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.Share, a.Share) })
	return links, nil
}

// groupsOf joins linked bots into groups, the closest first. Starters are left out.
func groupsOf(bots []contest.Bot, links []link, isStarter []bool) []Group {
	links = slices.DeleteFunc(slices.Clone(links), func(l link) bool { return isStarter[l.a] || isStarter[l.b] })
	leaders := make([]int, len(bots)) // the first bot of each one's group
	for i := range leaders {
		leaders[i] = i
	}
	for _, l := range links {
		kept, merged := min(leaders[l.a], leaders[l.b]), max(leaders[l.a], leaders[l.b])
		for i := merged; kept != merged && i < len(leaders); i++ {
			if leaders[i] == merged {
				leaders[i] = kept
			}
		}
	}
	groups := make([]Group, len(bots))
	for i, bot := range bots {
		groups[leaders[i]].Bots, groups[leaders[i]].SameModule = append(groups[leaders[i]].Bots, bot.Name), true
	}
	for _, l := range links {
		g := &groups[leaders[l.a]]
		g.Agreement, g.Share, g.SameModule = l.Agreement, l.Share, g.SameModule && l.SameModule
	}
	groups = slices.DeleteFunc(groups, func(g Group) bool { return len(g.Bots) < 2 })
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Share, a.Share) })
	return groups
}
