package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/bots"
	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

func init() { register(newCheckCommand) }

type checkCommand struct {
	game     game.Game
	settings string
	rules    []string
	options  check.Options
	loader   play.Loader
	pprof    string
	strict   bool
	json     bool
}

func newCheckCommand() *cobra.Command {
	c := new(checkCommand)
	cmd := &cobra.Command{
		Use:   "check BOT",
		Short: "Admit or refuse a bot, and try it in some matches",
		Long: `Admit or refuse a bot as a contest would, play it against house bots, and report its
memory, fuel and faults. The exit code is 1 if it is refused.

BOT is a .wasm file or house:NAME. It is tried at every game that it plays.`,
		Example: `  ludus check fox.wasm
  ludus check --contest contest.toml --strict fox.wasm
  ludus check --profile --pprof fuel.pprof fox.wasm`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	addGameFlag(cmd, &c.game, "try only this game")
	addPathFlag(cmd, &c.settings, "contest", "take the rules and limits from this contest file")
	addRuleFlag(cmd, &c.rules)
	addCountFlag(cmd, &c.options.Matches, contest.MaxMatchesPerBot, "matches", "play this many whole matches, however much fuel they take")
	addOutputFlag(cmd, &c.pprof, "pprof", "write the profile to this file, for 'go tool pprof'")
	addEngineFlag(cmd, &c.loader.Engine)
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
	if err != nil {
		return err
	}
	if err := printFindings(cmd, report, c.json); err != nil {
		return err
	}
	if c.pprof != "" && len(report.Trials) > 0 {
		if err := writePprof(c.pprof, report); err != nil {
			return err
		}
		notef(cmd, "To explore the profile: go tool pprof -http=localhost: %s", c.pprof)
	}
	c.noteReplays(cmd, report, args[0])
	if !report.Admitted || c.strict && report.HasFaults() {
		return errReported
	}
	return nil
}

func (c *checkCommand) judge(cmd *cobra.Command, argument string) (*check.Report, error) {
	bot, err := c.readBot(argument)
	if errors.Is(err, contest.ErrTooLarge) {
		unread := contest.Bot{Name: text.Printable(strings.TrimSuffix(filepath.Base(argument), ".wasm"))}
		return check.Refuse(unread, contest.ErrTooLarge.Error()), nil
	} else if err != nil {
		return nil, err
	}
	divisions, err := c.divisions(bot)
	if err != nil {
		return nil, err
	}
	for _, d := range divisions {
		if err := d.SetRules(c.rules); err != nil {
			return nil, usageErrorf("--rule, for %s: %w", d.Name(), err)
		}
	}
	return check.Run(cmd.Context(), &c.loader, bot, c.options, divisions...)
}

// readBot looks for a house bot in every game, unless one is named.
func (c *checkCommand) readBot(argument string) (contest.Bot, error) {
	name, isHouse := strings.CutPrefix(argument, contest.HousePrefix)
	switch {
	case !isHouse:
		return contest.ReadBot("", argument)
	case c.game != nil:
		return contest.HouseBot(c.game.Info().Name, name)
	}
	var names []string
	for _, g := range builtin.All() {
		if bot, err := contest.HouseBot(g.Info().Name, name); err == nil {
			return bot, nil
		}
		names = append(names, bots.Names(g.Info().Name)...)
	}
	return contest.Bot{}, fmt.Errorf("no game has a house bot %q%s", name, text.Suggest(name, names))
}

// divisions returns the games to try. Of several, those that the contest file lacks are left out.
func (c *checkCommand) divisions(bot contest.Bot) (divisions []*contest.Division, err error) {
	chosen := []game.Game{c.game}
	if c.game == nil {
		chosen = check.Games(bot.Wasm)
	}
	for _, g := range chosen {
		d := contest.NewDivision(g)
		if c.settings != "" {
			if d, err = contest.LoadSettings(c.settings, d.Name()); err != nil {
				continue
			}
		}
		divisions = append(divisions, d)
	}
	if len(divisions) == 0 {
		return nil, err
	}
	return divisions, nil
}

func writePprof(path string, report *check.Report) error {
	var file bytes.Buffer
	if err := report.WritePprof(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// noteReplays gives, for each game, the command that plays the match of its first fault.
func (c *checkCommand) noteReplays(cmd *cobra.Command, report *check.Report, bot string) {
	for _, t := range report.Trials {
		if len(t.Incidents) == 0 || c.json {
			continue
		}
		words := []string{"ludus", "play", "--game", t.Game, "--shuffle", "--seed", t.Incidents[0].Seed}
		if c.settings != "" {
			words = append(words, "--contest", c.settings)
		}
		for _, rule := range c.rules {
			words = append(words, "--rule", rule)
		}
		notef(cmd, "\nTo watch the first fault: %s", joinWords(append(words, bot)))
	}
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
