package web

import (
	"cmp"
	"html/template"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

type friendlyBody struct {
	service.Friendly
	Entered []service.Entrant
	// Seats has the bot that the form shows in each seat. More has those past the first two.
	Seats, More []friendlySeat
	Problem     string

	// These are set once the match has been played.
	Player         template.HTML
	Again, Swapped string // addresses
}

type friendlySeat struct {
	Number  int // from 1
	Bot     string
	Entered []service.Entrant
}

// friendlyOf reads a query. A seat that the form left to the house is empty there.
func friendlyOf(x *exchange) service.Friendly {
	query := x.r.URL.Query()
	return service.Friendly{
		Game: x.game, Seed: cmp.Or(query.Get("seed"), contest.DefaultSeed),
		Bots: slices.DeleteFunc(query["bot"], func(name string) bool { return name == "" }),
	}
}

func friendlyQuery(seed string, bots ...string) string {
	return "?" + url.Values{"bot": bots, "seed": {seed}}.Encode()
}

// friendlyPage shows the form, and plays the match if the query has a seed, as the form's has. The same address then shows the same match.
func (s *site) friendlyPage(x *exchange) error {
	body := &friendlyBody{Friendly: friendlyOf(x)}
	names, err := s.DisplayNames()
	if err != nil {
		return err
	}
	entered, err := s.Entered(x.game)
	if err != nil {
		return err
	}
	body.fillSeats(entered, names, x.viewer.Bot())
	page := form{"friendly", "A friendly", body}
	x.again = func(denied *denial.Error) form {
		body.Problem = denied.Message
		return page
	}
	if x.r.URL.Query().Has("seed") {
		x.allowAnyTime()
		if err := s.Friendly(x.r.Context(), x.viewer, body.Friendly, func(played *replay.Replay) (err error) {
			body.Player, err = report.Player(x.game.Info(), played, report.Links{DisplayName: displayNames(names).Of})
			return err
		}); err != nil {
			return err
		}
		body.Again = friendlyQuery(strconv.Itoa(rand.N(1_000_000)), body.Bots...)
		if len(body.Bots) == 2 {
			body.Swapped = friendlyQuery(body.Seed, body.Bots[1], body.Bots[0])
		}
	}
	return s.sendPage(x, page.template, page.title, body)
}

// fillSeats offers the viewer's own bot, until two have been chosen.
func (b *friendlyBody) fillSeats(entered []contest.Bot, names map[string]string, viewer string) {
	shown := slices.Clone(b.Bots)
	for _, bot := range entered {
		b.Entered = append(b.Entered, service.Entrant{Name: bot.Name, DisplayName: names[bot.Name]})
		if bot.Name == viewer && len(shown) < 2 && !slices.Contains(shown, viewer) {
			shown = append(shown, viewer)
		}
	}
	seats := make([]friendlySeat, service.MostChosen(b.Game))
	for i := range seats {
		if seats[i] = (friendlySeat{Number: i + 1, Entered: b.Entered}); i < len(shown) {
			seats[i].Bot = shown[i]
		}
	}
	b.Seats, b.More = seats[:min(2, len(seats))], seats[min(2, len(seats)):]
}

func (s *site) getFriendly(x *exchange) error {
	x.allowAnyTime()
	return x.sendReplay(func(encode func(*replay.Replay) error) error {
		return s.Friendly(x.r.Context(), x.viewer, friendlyOf(x), encode)
	})
}
