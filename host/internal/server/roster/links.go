package roster

import (
	"encoding/csv"
	"io"
	"net"
	"net/url"

	"ludus/host/internal/text"
)

// Status is what an import did for a person.
type Status string

// The outcomes of an import.
const (
	Added   Status = "added"
	Known   Status = "known"   // they had an account already
	Renamed Status = "renamed" // and it had another name
	Revoked Status = "revoked" // and so they get no link
)

// Invitation is a person with their account's name, and the key of their sign-in link.
type Invitation struct {
	Person
	Status      Status
	IsUnchanged bool
	Was         string // how their account was labelled, if it is Renamed
	// Alike labels an account that no row is for, and whose display name this row may correct.
	Alike string
	Key   string
}

// Link returns the address that signs in with a key. The key comes after the #, so that
// browsers and link previewers do not send it, and no server or proxy can log it.
func Link(site, key string) string {
	if key == "" {
		return ""
	}
	return site + "/sign-in#" + key
}

// IsLocal reports whether links to a site would work only on the server's own machine.
func IsLocal(site string) bool {
	address, err := url.Parse(site)
	if err != nil {
		return false
	}
	ip := net.ParseIP(address.Hostname())
	return ip.IsLoopback() || ip.IsUnspecified() || address.Hostname() == "localhost"
}

// WriteLinks writes invitations as CSV, for a mail merge.
func WriteLinks(w io.Writer, site string, invitations []Invitation) error {
	rows := [][]string{{"name", "display_name", "email", "id", "status", "link"}}
	for _, i := range invitations {
		rows = append(rows, []string{
			i.Name, text.Cell(i.DisplayName), text.Cell(i.Email), text.Cell(i.ID), string(i.Status), Link(site, i.Key),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Summary counts an import's outcomes: "28 added, 2 already known".
func Summary(invitations []Invitation) string {
	counts, teams := map[Status]int{}, map[string]bool{}
	for _, i := range invitations {
		if counts[i.Status]++; i.Team != "" {
			teams[i.Team] = true
		}
	}
	summary := text.Count(counts[Added]) + " added"
	if counts[Renamed] > 0 {
		summary += ", " + text.Count(counts[Renamed]) + " renamed"
	}
	if counts[Known] > 0 {
		summary += ", " + text.Count(counts[Known]) + " already known"
	}
	if counts[Revoked] > 0 {
		summary += ", " + text.Count(counts[Revoked]) + " revoked and given no link"
	}
	if len(teams) > 0 {
		summary += ", with " + text.Plural(len(teams), "team", "teams")
	}
	return summary
}
