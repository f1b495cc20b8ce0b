package season

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zones of its own

	"ludus/host/internal/server/api"
	"ludus/host/internal/text"
)

// MostDays is the longest distance at which a deadline may repeat.
const MostDays = 366

// ParseZone reads a name such as Europe/London. An empty one gives nil.
func ParseZone(name string) (*time.Location, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%s is not a time zone; they are named like UTC, Europe/London and America/New_York", text.Quote(text.Shorten(name, 60)))
	}
	return zone, nil
}

// ParseDeadline reads a time, or "none" for the zero time. The time must give its offset, unless there is a zone, which it is then put in.
func ParseDeadline(value string, zone *time.Location) (time.Time, error) {
	if value = strings.TrimSpace(value); value == "none" {
		return time.Time{}, nil
	}
	value = strings.Replace(value, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, value); err == nil && zone != nil {
			return t.In(zone), nil
		} else if err == nil {
			_, offset := t.Zone()
			return t.In(time.FixedZone("", offset)), nil // Parse may have taken the offset for the machine's own zone
		}
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if zone == nil {
			break
		} else if t, err := time.ParseInLocation(layout, value, zone); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New(`must be a time with its zone, such as 2031-05-01T18:00:00Z or 2031-05-01T20:00:00+02:00, or "none"`)
}

// Repeat returns count deadlines, some days apart. They keep to the first one's time of day in its zone, when clocks change too.
func Repeat(first time.Time, days, count int) (deadlines []time.Time) {
	for i := range count {
		deadlines = append(deadlines, first.AddDate(0, 0, i*days))
	}
	return deadlines
}

// Losses says what a schedule of so many deadlines would do that cannot be undone, in a sentence each.
func Losses(rounds []api.Round, deadlines int) (losses []string) {
	current := slices.IndexFunc(append(slices.Clip(rounds), api.Round{State: api.Planned}), func(r api.Round) bool { return r.State == api.Planned })
	last := current + deadlines // the number of the last round that will be left
	if rounds[current-1].State == api.Open && deadlines > 0 {
		last--
	}
	if hasNewTerms := len(rounds) > current && len(rounds[current].Changes) > 0; hasNewTerms && deadlines > 0 {
		last = max(last, current+1)
	}
	if last+1 == len(rounds) {
		losses = append(losses, fmt.Sprintf("Round %d is no longer planned.", last+1))
	} else if last < len(rounds) {
		losses = append(losses, fmt.Sprintf("Rounds %d to %d are no longer planned.", last+1, len(rounds)))
	}
	if rounds[current-1].State == api.Finished && deadlines > 0 {
		losses = append(losses, fmt.Sprintf("Round %d opens at once, with the games and rules of round %d. They cannot change once it is open.", current+1, current))
	}
	return losses
}
