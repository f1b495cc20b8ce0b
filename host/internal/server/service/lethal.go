package service

import (
	"errors"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/store"
)

// lethalReason is what everyone is told of a bot that is set aside.
const lethalReason = "set aside by the server, since its bot " + play.LethalReason

// setAsideLethal reports whether an error names a bot that kills the player, and then tells the organiser. If that bot is
// entered, it is disqualified, or after the close removed. So the contest goes on, and the organiser can undo it as any other.
func (s *Service) setAsideLethal(err error) (contest.Bot, bool) {
	lethal, ok := errors.AsType[*play.LethalError](err)
	if !ok {
		return contest.Bot{}, false
	}
	log := s.log.With("game", lethal.Game, "bot", lethal.Bot.Name, "sha256", lethal.Bot.SHA256, "cause", lethal.Cause)
	s.counts.add("ludus_lethal_bots_total", 1)
	entries, err := s.store.Entries()
	if err == nil && !slices.ContainsFunc(entries, func(e store.Submission) bool {
		return e.Game == lethal.Game && e.Entrant == lethal.Bot.Name && e.SHA256 == lethal.Bot.SHA256
	}) {
		log.Error("a bot that is no entry " + play.LethalReason + "; it may be an attack on the engine")
		return lethal.Bot, true
	}
	if err == nil {
		err = s.store.Disqualify(lethal.Bot.Name, lethal.Game, lethalReason)
	}
	log.Error("a bot "+play.LethalReason+", and is set aside; it may be an attack on the engine. 'ludus entrant reinstate' puts it back", "error", err)
	return lethal.Bot, true
}
