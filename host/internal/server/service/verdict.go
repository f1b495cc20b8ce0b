package service

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

// candidate is an upload that has come whole.
type candidate struct {
	Upload
	bot        contest.Bot
	file       []byte
	receivedAt time.Time
	playing    store.Submission // the entrant's latest, or zero
}

// judge checks a candidate, and then enters, holds or refuses it.
func (s *Service) judge(ctx context.Context, c candidate) (Submission, error) {
	log := s.log.With("entrant", c.Entrant, "game", c.Game.Name(), "sha256", c.bot.SHA256)
	report, err := s.Arena.Check(ctx, arena.JobOf(c.Game.With(c.bot), "", c.file))
	if ctx.Err() != nil {
		return Submission{}, ctx.Err()
	} else if lethal, ok := s.setAsideLethal(err); ok && lethal.SHA256 == c.bot.SHA256 {
		report = check.Refuse(c.bot, play.LethalReason+", and the organiser has been told")
	} else if err != nil {
		log.Error("upload could not be checked", "error", err)
		return Submission{}, denial.New(denial.Unavailable, "the server could not check your bot just now, and has neither accepted nor refused it").After(time.Minute)
	}
	// The verdict is on the file, which is named as `ludus check` names it.
	if report.Bot = c.label(); botfile.IsBotName(report.Bot) {
		report.Bot = strings.TrimSuffix(report.Bot, path.Ext(report.Bot))
	}
	explanation := findings.Check(report)
	if !report.Admitted {
		log.Info("upload refused")
		return Submission{}, s.keepOut(c, denial.Refused, report.Refusals[0].Reason, explanation)
	}

	played := report.Games[0]
	trial := store.Trial{Matches: played.Matches, Crashes: played.Faults.Crashes(), Illegal: played.Faults.Illegal, Crashing: played.Disqualified, AllIllegal: played.AllIllegal()}
	if trial.IsBroken() && !c.EnterCrashing && c.playing.Active && !c.playing.IsBroken() {
		log.Info("upload held back", "because", trial.Warning())
		return Submission{}, s.keepOut(c, denial.Crashing, trial.Warning(), explanation)
	}
	added, err := s.store.AddSubmission(store.Upload{Game: c.Game.Name(), Bot: c.bot, Uploader: c.Uploader, ReceivedAt: c.receivedAt, Explanation: explanation, Trial: trial})
	if err == nil {
		log.Info("upload accepted", "version", added.Version)
	}
	return added, err
}

// keepOut records why a candidate is not entered, and returns that as a denial.
func (s *Service) keepOut(c candidate, kind denial.Kind, reason, explanation string) error {
	denied := denial.New(kind, "%s %s", c.label(), reason)
	denied.Explanation = explanation
	var held []byte
	if kind == denial.Crashing {
		held, denied.Message = c.file, denied.Message+"; it was not entered, and your last version goes on playing"
	}
	failed := store.NotEntered{Entrant: c.Entrant, Game: c.Game.Name(), ReceivedAt: c.receivedAt, FileName: c.label(), Reason: reason, Explanation: explanation}
	if err := s.store.SetNotEntered(failed, held); err != nil {
		return err
	}
	return denied
}

// Decide enters or drops the held file that has a hash. It returns the version with those bytes if one
// plays, and otherwise zero. Asked again, it finds the file gone, and does nothing.
func (s *Service) Decide(ctx context.Context, by Entrant, g *contest.Division, sha256 string, enter bool) (Submission, error) {
	account, err := s.store.Account(by.Bot())
	entry := account.Entry(g.Name())
	switch held := entry.NotEntered; {
	case err != nil, sha256 == "":
		return Submission{}, err
	case sha256 == entry.Latest.SHA256:
		return entry.Latest, nil
	case held == nil || held.Held != sha256:
		return Submission{}, nil
	case !enter:
		return Submission{}, s.store.ClearNotEntered(by.Bot(), g.Name())
	}
	file, err := s.store.HeldFile(*entry.NotEntered)
	if err != nil {
		return Submission{}, err
	}
	return s.Submit(ctx, Upload{Entrant: by.Bot(), Uploader: by.Name, Game: g, FileName: entry.NotEntered.FileName, Body: bytes.NewReader(file), Repeatable: true, EnterCrashing: true})
}

// Restore enters an entrant's earlier version again, as an upload of the same bytes would. Asked twice, it does so once.
func (s *Service) Restore(ctx context.Context, by Entrant, g *contest.Division, id int64) error {
	earlier, err := s.store.Submission(id)
	if err != nil || earlier.Entrant != by.Bot() || earlier.Game != g.Name() {
		return cmp.Or(err, store.NoSubmission())
	}
	file, err := s.File(earlier.SHA256)
	if err == nil {
		_, err = s.Submit(ctx, Upload{Entrant: by.Bot(), Uploader: by.Name, Game: g, Body: bytes.NewReader(file), Repeatable: true, EnterCrashing: true})
	}
	return err
}
