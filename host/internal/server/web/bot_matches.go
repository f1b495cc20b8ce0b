package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/live"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

const (
	matchesListed   = 15 // on a page
	opponentsListed = 3  // for a match
)

// matchList is a page of a bot's matches.
type matchList struct {
	// Counted is false for a final, which keeps no outcomes. Its list is then only as long as it need be, and has no totals.
	Counted               bool
	Opponent              string // if only the matches with it are listed
	Total, Losses, Faulty int
	Show                  string // "", "losses" or "faults"
	Rows                  []matchRow
	Earlier, Later        string // addresses of other pages, or empty
}

type matchRow struct {
	Number        int
	Link          string
	Result, Score string
	Won, Lost     bool
	Opponents     []string // the best first
	More          int
	Faults        string
}

func (s *site) listMatches(x *exchange, status service.GameStatus, bot string) (matchList, error) {
	ranked, query := status.Ranking, x.r.URL.Query()
	list := matchList{Counted: ranked.Live != nil, Show: query.Get("show"), Opponent: query.Get("opponent")}
	if !slices.Contains([]string{"", "losses", "faults"}, list.Show) {
		return list, denial.New(denial.Invalid, `show must be "losses" or "faults", not %q`, shortened(list.Show))
	} else if list.Opponent != "" && ranked.Row(list.Opponent) == nil {
		return list, noSuchBot(x, list.Opponent)
	} else if !list.Counted {
		list.Show = ""
	}
	skip, err := number("from", cmp.Or(query.Get("from"), "0"))
	if err != nil {
		return list, err
	}
	matches, err := s.MatchesOf(status, bot)
	if err != nil {
		return list, err
	}
	pageFrom := func(from int) string {
		return "?" + url.Values{"show": {list.Show}, "opponent": {list.Opponent}, "from": {fmt.Sprint(from)}}.Encode() + "#matches"
	}
	var listed []service.Match
	shown := 0
	for m := range matches {
		if list.Opponent != "" && !slices.Contains(m.Bots, list.Opponent) {
			continue
		}
		o := outcomeOf(m, bot)
		if list.Total++; o.ahead > 0 {
			list.Losses++
		}
		if o.faults.Total() > 0 {
			list.Faulty++
		}
		if list.Show == "losses" && o.ahead == 0 || list.Show == "faults" && o.faults.Total() == 0 {
			continue
		}
		if shown++; len(listed) == matchesListed {
			if list.Later = pageFrom(skip + matchesListed); !list.Counted {
				break
			}
		} else if shown > skip {
			listed = append(listed, service.Match{Match: m, Unplayed: !list.Counted})
		}
	}
	s.FindOutcomes(x.r.Context(), x.client, ranked, listed)
	for _, m := range listed {
		list.Rows = append(list.Rows, rowOfMatch(ranked, m, bot))
	}
	if skip > 0 {
		list.Earlier = pageFrom(max(0, min(skip, shown)-matchesListed))
	}
	return list, nil
}

// outcome is how a match went for a bot. In a small field it may hold several seats, and then its best one counts.
type outcome struct {
	score                float64
	others, ahead, level int // other bots' seats
	faults               results.Faults
}

func outcomeOf(m live.Match, bot string) (o outcome) {
	seated := false
	for seat, got := range m.Seats {
		if m.Bots[seat] == bot {
			if !seated || got.Score > o.score {
				o.score, seated = got.Score, true
			}
			o.faults.Add(got.Faults)
		}
	}
	for seat, got := range m.Seats {
		if m.Bots[seat] == bot {
			continue
		}
		if o.others++; got.Score > o.score {
			o.ahead++
		} else if got.Score == o.score {
			o.level++
		}
	}
	return o
}

func rowOfMatch(ranked *service.Ranking, m service.Match, bot string) matchRow {
	o := outcomeOf(m.Match, bot)
	row := matchRow{Number: m.Number, Link: matchPath(ranked, m.Number) + "&bot=" + url.QueryEscape(bot), Faults: faultWords(o.faults)}
	if row.Faults != "" {
		row.Link += "#fault=any&bot=" + url.QueryEscape(bot)
	}
	seats := make([]int, len(m.Bots))
	for seat := range seats {
		seats[seat] = seat
	}
	if m.Unplayed {
		row.Result = "Watch it to see"
	} else if m.Seats == nil {
		row.Result = "The referee failed"
	} else {
		slices.SortStableFunc(seats, func(a, b int) int { return cmp.Compare(m.Seats[b].Score, m.Seats[a].Score) })
		row.Score = render.Score(o.score)
		switch row.Won, row.Lost = o.ahead+o.level == 0, o.ahead > 0; {
		case o.others == 0:
			row.Result, row.Won = "Played", false
		case row.Won:
			row.Result = "Won"
		case !row.Lost:
			row.Result = "Drew"
		case len(seats) == 2:
			row.Result = "Lost"
		case o.ahead == o.others:
			row.Result = "Last"
		case o.ahead+o.level == o.others:
			row.Result = "Joint last"
		default:
			row.Result = fmt.Sprintf("Lost to %d of %d", o.ahead, o.others)
		}
		if m.Seats[0].Failed {
			row.Result += ", by a ruling"
		}
	}
	for _, seat := range seats {
		if name := m.Bots[seat]; name != bot && !slices.Contains(row.Opponents, name) {
			row.Opponents = append(row.Opponents, name)
		}
	}
	row.More = max(0, len(row.Opponents)-opponentsListed)
	row.Opponents = row.Opponents[:len(row.Opponents)-row.More]
	return row
}

func faultWords(f results.Faults) string {
	var words []string
	if f.Referee > 0 {
		words = append(words, "made the referee fail")
	}
	if f.Trap > 0 {
		words = append(words, "crashed")
	}
	if f.Fuel > 0 {
		words = append(words, "ran out of fuel")
	}
	if f.Illegal > 0 {
		words = append(words, text.Plural(f.Illegal, "illegal move", "illegal moves"))
	}
	return strings.Join(words, ", ")
}
