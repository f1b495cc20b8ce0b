package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/final"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

func newRoundCommand(games game.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "round",
		Short: "Open, schedule and add up the rounds of a served contest",
		Example: `  ludus round next week2.toml --data data
  ludus round schedule 2031-05-01T18:00:00Z --every 7d --rounds 10 --data data
  ludus round standings --format csv --data data`,
	}
	cmd.AddCommand(
		newNextRoundCommand(games), newScheduleCommand(games), newListRoundsCommand(games), newRoundStandingsCommand(games),
		newSetSeasonCommand(games), newEndSeasonCommand(), newReopenCommand(),
	)
	return cmd
}

// openSeason opens a data folder, with any final that an earlier release published in it.
func openSeason(dir string) (*store.Store, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := final.Adopt(s); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// addDeadlineFlag adds --deadline. Without the flag, deadline stays nil.
func addDeadlineFlag(cmd *cobra.Command, deadline **time.Time, otherwise string) {
	cmd.Flags().Var(&parsedFlag{kind: "time", parse: func(value string) error {
		parsed, err := season.ParseDeadline(value, nil)
		*deadline = &parsed
		return err
	}}, "deadline", `when entries close, such as 2031-05-01T18:00:00Z, or "none" (default: `+otherwise+")")
}

func addPublishCodeFlag(cmd *cobra.Command, when *string) {
	addChoiceFlag(cmd, "publish-code", "", "publish the entrants' bots after each round, or only after the season (default: as last given, or round)",
		[]string{api.AfterEachRound, api.AfterTheSeason}, func(choice string) { *when = choice })
}

type nextRoundCommand struct {
	loader *play.Loader
	next   store.NextRound
}

func newNextRoundCommand(games game.Catalog) *cobra.Command {
	n := new(nextRoundCommand)
	cmd := &cobra.Command{
		Use:   "next [FILE]",
		Short: "Open the next round, with the same accounts and their bots",
		Long: "Open the next round, as soon as the current one's final is published. It has the games, rules and bots of\n" +
			"the contest FILE, or else those of the current round. Entrants keep their accounts, and their bots play on.",
		Example: "  ludus close --data data\n  ludus round next week2.toml --deadline 2031-05-08T18:00:00Z --data data",
		Args:    cobra.MaximumNArgs(1),
	}
	n.loader = newLoader(cmd, games)
	addDeadlineFlag(cmd, &n.next.Deadline, "as scheduled, or none")
	cmd.Flags().BoolVar(&n.next.Later, "later", false, "plan the round while the current one is still open")
	return onDataFolder(cmd, openSeason, n.run)
}

func (n *nextRoundCommand) run(cmd *cobra.Command, s *store.Store, args []string) error {
	phase, err := s.Phase()
	if err != nil {
		return err
	} else if !phase.Closed() && !n.next.Later {
		return fmt.Errorf("round %d is still open; end it with 'ludus close', or add --later to plan the next round for when it has ended", phase.Round)
	}
	if n.next.After = phase.Round; len(args) > 0 {
		if n.next.Terms, err = n.prepare(cmd, s, args); err != nil {
			return err
		}
	}
	if err := s.PlanNext(n.next); err != nil {
		return err
	}
	return n.report(cmd, s)
}

func (n *nextRoundCommand) prepare(cmd *cobra.Command, s *store.Store, args []string) (*store.Terms, error) {
	defer n.loader.Close()
	c, err := loadContest(args, gameFlag{builtIn: n.loader.Games})
	if err != nil {
		return nil, err
	}
	before, err := season.Upcoming(s, n.loader.Games)
	if err != nil {
		return nil, err
	}
	return season.Prepare(cmd.Context(), n.loader, c, before.Games[0].Runtimes, func(warning string) { notef(cmd, "Warning: %s.", warning) })
}

// report says what the new round is, and who will not be in it.
func (n *nextRoundCommand) report(cmd *cobra.Command, s *store.Store) error {
	about, err := (&season.Book{Store: s, Games: n.loader.Games}).Season()
	if err != nil {
		return err
	}
	round := about.Rounds[min(n.next.After, len(about.Rounds)-1)]
	lines := []string{fmt.Sprintf("Round %d is open%s.", round.Round, until(round.Deadline)), "Commitment: " + round.Commitment}
	if round.State == api.Planned {
		lines = []string{fmt.Sprintf("Round %d will open when the final of round %d is published%s.", round.Round, n.next.After, strings.Replace(until(round.Deadline), " until", ", and run until", 1))}
	}
	for _, change := range round.Changes {
		lines = append(lines, "  "+change)
	}
	barred, err := s.Disqualifications("")
	for _, d := range barred {
		if !d.Removed {
			notef(cmd, "Note: %s stays out of %s (%s) until 'ludus entrant reinstate'.", d.Entrant, d.Game, d.Reason)
		}
	}
	return tell(cmd, err, "%s", strings.Join(lines, "\n"))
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
			`which the server opens when the final before it is published. "none" cancels all deadlines and planned rounds.`,
		Example: "  ludus round schedule 2031-05-01T18:00 --zone Europe/London --every 7d --rounds 10 --data data",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().Var(&parsedFlag{kind: "name", parse: func(value string) (err error) {
		c.zone, err = season.ParseZone(value)
		return err
	}}, "zone", "the time zone whose clocks the deadlines keep to, such as Europe/London")
	cmd.Flags().Var(&parsedFlag{kind: "days", parse: func(value string) (err error) {
		if c.days, err = strconv.Atoi(strings.TrimSuffix(value, "d")); err != nil || c.days < 1 || c.days > season.MostDays {
			return fmt.Errorf("must be from 1 to %d days, such as 7d", season.MostDays)
		}
		return nil
	}}, "every", "repeat the deadline at this distance, such as 7d")
	addCountFlag(cmd, &c.rounds, store.MaxPlans, "rounds", "how many deadlines --every makes, with the first")
	return onDataFolder(cmd, openSeason, func(cmd *cobra.Command, s *store.Store, args []string) error {
		deadlines, err := c.deadlines(args)
		if err != nil {
			return usageErrorf("%w", err)
		}
		if err := s.Schedule(deadlines); err != nil {
			return err
		}
		return listRounds(cmd, &season.Book{Store: s, Games: games})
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
		Short:   "Choose how many rounds count, and when the entrants' bots are published",
		Example: "  ludus round set --best 8 --publish-code season --data data",
		Args:    cobra.NoArgs,
	}
	addPublishCodeFlag(cmd, &asked.PublishCode)
	cmd.Flags().Var(&parsedFlag{kind: "N", parse: func(value string) error {
		best, err := strconv.Atoi(value)
		if value != "all" && (err != nil || best < 1 || best > store.MaxPlans) {
			return fmt.Errorf(`must be a whole number from 1 to %d, or "all"`, store.MaxPlans)
		}
		asked.BestRounds = &best
		return nil
	}}, "best", `count each entrant's best N rounds, or "all"`)
	return onDataFolder(cmd, openSeason, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		if err := season.Choose(s, asked); err != nil {
			return err
		}
		about, err := (&season.Book{Store: s, Games: games}).Season()
		code := "The entrants' bots are published with each final from now on."
		if about.PublishCode == api.AfterTheSeason {
			code = "From now on the entrants' bots are withheld until 'ludus round end'. Until then, only you can play a final again."
		}
		return tell(cmd, err, "%s\n%s", about.Rule, code)
	})
}

func newEndSeasonCommand() *cobra.Command {
	return onDataFolder(&cobra.Command{
		Use: "end", Short: "End the season for good, and publish all bots that were withheld", Args: cobra.NoArgs,
	}, openSeason, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		return tell(cmd, s.EndSeason(), "The season has ended. The bots of every final are public, and anyone can verify them all.")
	})
}

func newReopenCommand() *cobra.Command {
	var deadline *time.Time
	var keep bool
	cmd := &cobra.Command{
		Use:     "reopen",
		Short:   "Take entries again in a round that was restored from a copy",
		Long:    "Take entries again in a round that was restored from a copy. It gets a new secret and commitment,\nsince the original folder may have published the old secret.",
		Example: "  ludus round reopen --deadline 2031-05-03T18:00:00Z --data data",
		Args:    cobra.NoArgs,
	}
	addDeadlineFlag(cmd, &deadline, "none")
	cmd.Flags().BoolVar(&keep, "keep-commitment", false, "keep the secret, if you are sure that it was never published")
	return onDataFolder(cmd, openSeason, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		if deadline == nil {
			deadline = new(time.Time)
		}
		if err := s.Reopen(*deadline, keep); err != nil {
			return err
		}
		opening, err := s.Opening()
		return tell(cmd, err, "Round %d is open again.\nCommitment: %s", opening.Round, opening.Commitment())
	})
}
