package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func newRoundCommand(games game.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "round",
		Short: "Open, schedule and add up the rounds of a served contest",
		Example: `  ludus round next week2.toml --data data
  ludus round schedule 2031-05-01T18:00:00Z --every 7d --rounds 10 --data data
  ludus round standings --csv season.csv --data data`,
	}
	cmd.AddCommand(
		newNextRoundCommand(games), newScheduleCommand(games), newDeadlineCommand(games), newListRoundsCommand(games), withCSVFlag(newRoundStandingsCommand(games)),
		newSetSeasonCommand(games), newPublishCommand(games), newEndSeasonCommand(games), newReopenCommand(games),
	)
	return cmd
}

// addDeadlineFlag adds --deadline. Without the flag, deadline stays nil.
func addDeadlineFlag(cmd *cobra.Command, deadline **time.Time, otherwise string) {
	cmd.Flags().Var(&parsedFlag{kind: "time", parse: func(value string) error {
		parsed, err := season.ParseDeadline(value, nil)
		*deadline = &parsed
		return err
	}}, "deadline", `when entries close, such as 2031-05-01T18:00:00Z, or "none" (default: `+otherwise+")")
}

func addPublishFlags(cmd *cobra.Command, asked *api.SeasonChoices) {
	addChoiceFlag(cmd, "publish-results", "", "publish a final as soon as it is played, or keep it back until 'ludus round publish' (default: as last given, or auto)",
		[]string{api.WhenPlayed, api.WhenTold}, func(choice string) { asked.PublishResults = choice })
	addChoiceFlag(cmd, "publish-code", "", "publish the entrants' bots after each round, or only after the season (default: as last given, or season if there are several rounds)",
		[]string{api.AfterEachRound, api.AfterTheSeason}, func(choice string) { asked.PublishCode = choice })
}

func newNextRoundCommand(games game.Catalog) *cobra.Command {
	var asked api.NextRound
	cmd := &cobra.Command{
		Use:   "next [FILE]",
		Short: "Open the next round, with the same accounts and their bots",
		Long: "Open the next round, as soon as the current one's final is published. It has the games, rules and bots of\n" +
			"the contest FILE, or else those of the current round. Entrants keep their accounts, and their bots play on.",
		Example: "  ludus round next week2.toml --later --deadline 2031-05-08T18:00:00Z --data data\n  ludus close --data data",
		Args:    cobra.MaximumNArgs(1),
	}
	addDeadlineFlag(cmd, &asked.Deadline, "as scheduled, or none")
	cmd.Flags().BoolVar(&asked.Later, "later", false, "plan the round while the current one is still open")
	return dataFolder{games: games, loader: newLoader(cmd, games)}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		phase, err := s.Phase()
		var file *contest.Contest
		if asked.After = phase.Round; err == nil && len(args) > 0 {
			file, err = loadContest(args, gameFlag{builtIn: games})
		}
		if err == nil {
			err = s.PlanNext(cmd.Context(), asked, file)
		}
		if err != nil {
			return err
		}
		return reportNextRound(cmd, s, asked.After)
	})
}

// reportNextRound says what the new round is, and who will not be in it.
func reportNextRound(cmd *cobra.Command, s *service.Service, after int) error {
	about, err := s.Season(true)
	if err != nil {
		return err
	}
	round := about.Rounds[min(after, len(about.Rounds)-1)]
	lines := []string{fmt.Sprintf("Round %d is open%s.", round.Round, until(round.Deadline)), "Commitment: " + round.Commitment}
	if round.State == api.Planned {
		lines = []string{fmt.Sprintf("Round %d will open when the final of round %d is published%s.", round.Round, after, strings.Replace(until(round.Deadline), " until", ", and run until", 1))}
	}
	for _, change := range round.Changes {
		lines = append(lines, "  "+change)
	}
	noteDisqualified(cmd, s, "")
	return tell(cmd, nil, "%s", strings.Join(lines, "\n"))
}

func until(deadline *time.Time) string {
	if deadline == nil {
		return ""
	}
	return " until " + deadline.Format(time.RFC3339)
}

type scheduleCommand struct {
	zone         *time.Location
	days, rounds int
}

func newScheduleCommand(games game.Catalog) *cobra.Command {
	c := new(scheduleCommand)
	cmd := &cobra.Command{
		Use:   "schedule TIME...",
		Short: "Set the deadlines from now on, so that rounds follow by themselves",
		Long: "Replace the deadlines from now on. The first is the current round's, if that is open. Each further one plans a round,\n" +
			`which the server opens when the final before it is published. "none" cancels all deadlines and planned rounds.` +
			"\nTo move one deadline alone, use 'ludus round deadline'.",
		Example: "  ludus round schedule 2031-05-01T18:00 --zone Europe/London --every 7d --rounds 10 --data data",
		Args:    cobra.MinimumNArgs(1),
	}
	c.addZoneFlag(cmd)
	cmd.Flags().Var(&parsedFlag{kind: "days", parse: func(value string) (err error) {
		if c.days, err = strconv.Atoi(strings.TrimSuffix(value, "d")); err != nil || c.days < 1 || c.days > season.MostDays {
			return fmt.Errorf("must be from 1 to %d days, such as 7d", season.MostDays)
		}
		return nil
	}}, "every", "repeat the deadline at this distance, such as 7d")
	addCountFlag(cmd, &c.rounds, service.MaxPlans, "rounds", "how many deadlines --every makes, with the first")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		deadlines, err := c.deadlines(args)
		if err != nil {
			return usageErrorf("%w", err)
		}
		before, err := s.Season(true)
		if err := cmp.Or(err, s.Schedule(cmd.Context(), deadlines)); err != nil {
			return err
		}
		for _, effect := range season.Losses(before.Rounds, len(deadlines)) {
			notef(cmd, "Note: %s", effect)
		}
		return listRounds(cmd, s)
	})
}

func (c *scheduleCommand) addZoneFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&parsedFlag{kind: "name", parse: func(value string) (err error) {
		c.zone, err = season.ParseZone(value)
		return err
	}}, "zone", "the time zone whose clocks the deadlines keep to, such as Europe/London")
}

func newDeadlineCommand(games game.Catalog) *cobra.Command {
	c, round := new(scheduleCommand), 0
	cmd := &cobra.Command{Use: "deadline TIME", Short: `Move one round's deadline, or with "none" take it away, and leave the others`, Args: cobra.ExactArgs(1)}
	c.addZoneFlag(cmd)
	addCountFlag(cmd, &round, math.MaxInt32, "round", "the open or a planned round (default: the current one)")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		deadlines, err := c.deadlines(args)
		if err != nil {
			return usageErrorf("%w", err)
		} else if err := s.MoveDeadline(round, append(deadlines, time.Time{})[0]); err != nil {
			return err
		}
		return listRounds(cmd, s)
	})
}

func (c *scheduleCommand) deadlines(args []string) (deadlines []time.Time, _ error) {
	if repeats := c.days > 0; repeats != (c.rounds > 0) || repeats && len(args) > 1 {
		return nil, errors.New("--every and --rounds go together, and with one time")
	} else if len(args) == 1 && args[0] == "none" {
		return nil, nil
	}
	for _, arg := range args {
		deadline, err := season.ParseDeadline(arg, c.zone)
		if err != nil {
			return nil, fmt.Errorf("%s %w; with --zone it needs no offset", text.Quote(arg), err)
		} else if deadline.IsZero() {
			return nil, errors.New(`"none" must stand alone`)
		}
		deadlines = append(deadlines, deadline)
	}
	if c.days > 0 {
		return season.Repeat(deadlines[0], c.days, c.rounds), nil
	}
	return deadlines, nil
}

func newSetSeasonCommand(games game.Catalog) *cobra.Command {
	var asked api.SeasonChoices
	cmd := &cobra.Command{
		Use:     "set",
		Short:   "Choose how many rounds count, and when results and the entrants' bots are published",
		Example: "  ludus round set --best 8 --publish-code season --data data",
		Args:    cobra.NoArgs,
	}
	addPublishFlags(cmd, &asked)
	cmd.Flags().Var(&parsedFlag{kind: "N", parse: func(value string) error {
		best, err := strconv.Atoi(value)
		if value != "all" && (err != nil || best < 1 || best > service.MaxPlans) {
			return fmt.Errorf(`must be a whole number from 1 to %d, or "all"`, service.MaxPlans)
		}
		asked.BestRounds = &best
		return nil
	}}, "best", `count each entrant's best N rounds, or "all"`)
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		if err := s.Choose(asked); err != nil {
			return err
		}
		about, err := s.Season(true)
		code := "The entrants' bots are published with each final from now on."
		if about.PublishCode == api.AfterTheSeason {
			code = "From now on the entrants' bots are withheld until 'ludus round end'. Until then, only you can play a final again."
		} else if !about.CodeChosen {
			code = "The entrants' bots are published with the final, unless another round is planned by then."
		}
		if about.PublishResults == api.WhenTold {
			code += "\nEach final is kept back until 'ludus round publish'."
		} else if i := slices.IndexFunc(about.Rounds, func(r api.Round) bool { return r.KeptBack }); i >= 0 {
			code += fmt.Sprintf("\nThe final of round %d stays kept back until 'ludus round publish'.", i+1)
		}
		return tell(cmd, err, "%s\n%s", about.Rule, code)
	})
}

func newPublishCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{
		Use: "publish", Short: "Show everyone the final that was kept back, with its secret", Args: cobra.NoArgs,
	}, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		phase, err := s.Phase()
		if err == nil {
			err = s.Publish(phase.Round)
		}
		return tell(cmd, err, "The final of round %d is published.", phase.Round)
	})
}

func newEndSeasonCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{
		Use: "end", Short: "End the season for good, and publish all bots that were withheld", Args: cobra.NoArgs,
	}, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		return tell(cmd, s.EndSeason(), "The season has ended. The bots of every final are public, and anyone can verify them all.")
	})
}

func newReopenCommand(games game.Catalog) *cobra.Command {
	var deadline *time.Time
	var keep bool
	cmd := &cobra.Command{
		Use:     "reopen",
		Short:   "Take entries again in a round that was restored from a copy",
		Long:    "Take entries again in a round that was restored from a copy. It gets a new secret and commitment,\nsince the original folder may have published the old secret.",
		Example: "  ludus round reopen --deadline 2031-05-03T18:00:00Z --data data",
		Args:    cobra.NoArgs,
	}
	addDeadlineFlag(cmd, &deadline, "as it is if the round is open, or none")
	cmd.Flags().BoolVar(&keep, "keep-commitment", false, "keep the secret, if you are sure that it was never published")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		if err := s.Reopen(deadline, keep); err != nil {
			return err
		}
		record, err := s.Record(0)
		if err != nil {
			return err
		}
		return tell(cmd, nil, "Round %d is open again.\nCommitment: %s", record.Opening.Round, record.Opening.Commitment())
	})
}
