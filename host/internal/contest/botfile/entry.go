package botfile

import (
	"fmt"
	"regexp"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/param"
)

// entry is how people write a bot: [NAME=]SOURCE[:PARAMETERS], as in "deep=v2/fox.wasm:depth=5".
type entry struct {
	name   string // a * in it stands for the bot's own name
	source string // a path, a pattern or house:NAME
	params param.Set
}

const longestName = 100 // bytes

// parseEntry leaves whole a source that exists, since a file's name may hold ":" and "=" too.
func parseEntry(written string, exists func(source string) bool) (e entry, err error) {
	if e.source = written; !strings.ContainsAny(written, ":=") || exists(written) {
		return e, nil
	}
	if colon := paramsColon(written); colon >= 0 {
		e.source = written[:colon]
		if e.params, err = param.Parse(written[colon+1:]); err != nil {
			return e, fmt.Errorf("%s: %w", text.Quote(written), err)
		}
	}
	name, source, named := strings.Cut(e.source, "=")
	if !named || strings.ContainsAny(name, `/\:`) || exists(e.source) {
		return e, nil
	}
	e.name, e.source = strings.TrimSpace(name), strings.TrimSpace(source)
	switch {
	case e.name == "" || len(e.name) > longestName || e.source == "":
		return e, fmt.Errorf("%s: write NAME=FILE, with a name of 1 to %d bytes", text.Quote(written), longestName)
	case !exists(e.source) && isParams(written):
		return e, fmt.Errorf("%s names no bot; parameters follow its file, with no space: fox.wasm:%s", text.Quote(written), text.Printable(written))
	}
	return e, nil
}

var endsInHouseBot = regexp.MustCompile(`(^|=) *` + contest.HousePrefix + `[^:]*$`)

// paramsColon finds the colon before the parameters, or -1. Others follow a drive's letter or "house", or are in a path.
func paramsColon(written string) int {
	for i, c := range written {
		if c != ':' {
			continue
		}
		before, after := written[:i], written[i+1:]
		if IsBotName(before) || endsInHouseBot.MatchString(before) ||
			strings.Contains(after, "=") && !strings.ContainsAny(after, `/\:`) && !IsBotName(after) {
			return i
		}
	}
	return -1
}

func isParams(list string) bool {
	_, err := param.Parse(list)
	return err == nil
}

// apply gives a bot of the entry's source its parameters and its name.
func (e entry) apply(bot contest.Bot) contest.Bot {
	own := bot.Name
	if bot = bot.WithParams(e.params); e.name != "" {
		bot.Name = contest.CleanName(strings.ReplaceAll(e.name, "*", own))
	}
	return bot
}

// Source returns the path, or the house:NAME, that a bot was read from.
func Source(bot contest.Bot) string { return bot.WithParams(param.Set{}).Origin }
