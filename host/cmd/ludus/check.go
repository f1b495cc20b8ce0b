package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
)

type checkCommand struct {
	game     gameFlag
	settings settingsFlags
	options  check.Options
	loader   *play.Loader
	pprof    string
	strict   bool
	json     bool
	bot      contest.Bot // once it is read
}

func newCheckCommand(games game.Catalog) *cobra.Command {
	c := new(checkCommand)
	cmd := &cobra.Command{
		Use:   "check BOT",
		Short: "Admit or refuse a bot, and try it in some matches",
		Long: `Admit or refuse a bot as a contest would, play it against house bots, and report its
memory, fuel and faults. The exit code is 1 if it is refused.

BOT is a .py, .js, .zip or .wasm file, or house:NAME. It is tried at every game that it plays.`,
		Example: `  ludus check fox.wasm
  ludus check --contest contest.toml --strict fox.wasm
  ludus check --profile --pprof fuel.pprof fox.wasm`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	addGameFlag(cmd, games, &c.game, "try only this game")
	c.settings.add(cmd, games, "rules and limits")
	addCountFlag(cmd, &c.options.Matches, contest.MaxMatchesPerBot, "matches", "play this many whole matches, however much fuel they take")
	addOutputFlag(cmd, &c.pprof, "pprof", "write the profile to this file, for 'go tool pprof'")
	c.loader = newLoader(cmd, games)
	flags := cmd.Flags()
	flags.BoolVar(&c.loader.Profile, "profile", false, "list where the fuel went, by function")
	flags.BoolVar(&c.strict, "strict", false, "exit with 1 on any fault too")
	flags.BoolVar(&c.json, "json", false, "print the report as JSON")
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	c.loader.Profile = c.loader.Profile || c.pprof != ""
	defer c.loader.Close()
	report, err := c.judge(cmd, args[0])
	if failed, ok := errors.AsType[*check.MatchError](err); ok && errors.As(err, new(*game.Failure)) {
		return fmt.Errorf("%w\nTo watch it: %s", err, c.playCommand(failed.Game, failed.Seed, args[0]))
	} else if err != nil {
		return err
	}
	if err := printFindings(cmd, report, findings.Check, c.json); err != nil {
		return err
	}
	if c.pprof != "" && len(report.Games) > 0 {
		if err := writePprof(c.pprof, report); err != nil {
			return err
		}
		notef(cmd, "To explore the profile: go tool pprof -http=localhost: %s", c.pprof)
	}
	c.noteReplays(cmd, report, args[0])
	if len(report.Games) > 1 && !slices.ContainsFunc(report.Games, func(t check.Trial) bool { return t.Moves > t.Faults.Total() }) {
		notef(cmd, "\nIt made no legal move in any of these games. If it is for another, give that game's folder or zip with --game.")
	}
	if len(report.Refusals) > 0 {
		noteLoneScript(cmd, contest.Refused{Bot: c.bot, Reason: report.Refusals[0].Reason})
	}
	if !report.Admitted || c.strict && report.HasFaults() {
		return errReported
	}
	return nil
}

func (c *checkCommand) judge(cmd *cobra.Command, argument string) (*check.Report, error) {
	if c.settings.file != "" {
		listed, err := contestfile.Games(c.loader.Games, c.settings.file)
		if err != nil {
			return nil, err
		}
		c.loader.Games = c.loader.Games.With(listed)
	}
	chosen, err := c.game.find(c.loader.Games)
	if err != nil {
		return nil, err
	}
	bot, err := botfile.Read(c.loader.Games, chosen, argument)
	switch {
	case errors.Is(err, botfile.ErrTooLarge):
		return check.Refuse(bot, botfile.ErrTooLarge.Error()), nil
	case err != nil:
		return nil, err
	}
	c.bot = bot
	if chosen == nil {
		return check.RunAll(cmd.Context(), c.loader, bot, c.options, c.settings.of)
	}
	g, err := c.settings.of(chosen)
	if err != nil {
		return nil, err
	}
	return check.Run(cmd.Context(), c.loader, bot, c.options, g)
}

func writePprof(path string, report *check.Report) error {
	var file bytes.Buffer
	if err := findings.WritePprof(&file, report); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// noteReplays gives, for each game, the command that plays the match of its first fault.
func (c *checkCommand) noteReplays(cmd *cobra.Command, report *check.Report, bot string) {
	for _, t := range report.Games {
		if len(t.Incidents) > 0 && !c.json {
			notef(cmd, "\nTo watch the first fault: %s", c.playCommand(t.Game, t.Incidents[0].Seed, bot))
		}
	}
}

// playCommand returns the command line that tells one of the check's matches.
func (c *checkCommand) playCommand(game, seed, bot string) string {
	words := []string{"ludus", "play", "--game", cmp.Or(c.game.value, game), "--shuffle", "--seed", seed}
	return joinWords(slices.Concat(words, c.settings.words(), []string{bot}))
}

// joinWords writes a command line that a shell splits into the same words.
func joinWords(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t'\"$&|;<>()*?[]{}#~!`") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
