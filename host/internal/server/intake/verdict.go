package intake

import (
	"context"
	"path"
	"strings"
	"time"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/pack"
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
func (in *Intake) judge(ctx context.Context, c candidate) (store.Submission, error) {
	log := in.log.With("entrant", c.Entrant, "game", c.Game.Name(), "sha256", c.bot.SHA256)
	report, err := check.Run(ctx, in.loader, c.bot, check.Options{}, c.Game)
	if ctx.Err() != nil {
		return store.Submission{}, ctx.Err()
	} else if err != nil {
		log.Error("upload could not be checked", "error", err)
		return store.Submission{}, denial.New(denial.Unavailable, "the server could not check your bot just now, and has neither accepted nor refused it").After(time.Minute)
	}
	// The verdict is on the file, which is named as `ludus check` names it.
	if report.Bot = c.label(); pack.IsBotName(report.Bot) {
		report.Bot = strings.TrimSuffix(report.Bot, path.Ext(report.Bot))
	}
	explanation := findings.Check(report)
	if !report.Admitted {
		log.Info("upload refused")
		return store.Submission{}, in.setBack(c, denial.Refused, report.Refusals[0].Reason, explanation)
	}

	played := report.Games[0]
	trial := store.Trial{Matches: played.Matches, Crashes: played.Faults.Crashes(), Illegal: played.Faults.Illegal, Crashing: played.Disqualified}
	if trial.Crashing && c.HoldCrashing && c.playing.Active {
		switch before, err := in.store.TrialOf(c.playing, nil); {
		case err != nil:
			return store.Submission{}, err
		case !before.Crashing:
			log.Info("upload held back, because it crashes")
			return store.Submission{}, in.setBack(c, denial.Crashing, trial.Warning(), explanation)
		}
	}
	if err := in.store.SetTrial(c.Game.Name(), c.bot.SHA256, trial); err != nil {
		return store.Submission{}, err
	}
	added, err := in.store.AddSubmission(store.Upload{Game: c.Game.Name(), Bot: c.bot, ReceivedAt: c.receivedAt, Explanation: explanation})
	if err != nil {
		return store.Submission{}, err
	}
	log.Info("upload accepted", "version", added.Version)
	if err := in.store.ClearSetback(c.Entrant, added.Game); err != nil {
		log.Error("an old refusal could not be cleared", "error", err) // the bot is entered all the same
	}
	return added, nil
}

// setBack records why a candidate is not entered, and returns that as a denial.
func (in *Intake) setBack(c candidate, kind denial.Kind, reason, explanation string) error {
	denied := denial.New(kind, "%s %s", c.label(), reason)
	denied.Explanation = explanation
	var held []byte
	if kind == denial.Crashing {
		held, denied.Message = c.file, denied.Message+"; it was not entered, and your last version goes on playing"
	}
	setback := store.Setback{Entrant: c.Entrant, Game: c.Game.Name(), ReceivedAt: c.receivedAt, FileName: c.label(), Reason: reason, Explanation: explanation}
	if err := in.store.AddSetback(setback, held); err != nil {
		return err
	}
	return denied
}
