package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/text"
)

type replayCommand struct {
	source  matchSource
	number  int
	playoff bool
	swaps   []string
	output  matchOutput
}

func newReplayCommand(games game.Catalog) *cobra.Command {
	r := new(replayCommand)
	cmd := &cobra.Command{
		Use:   "replay DIR --game GAME --match N",
		Short: "Tell any match of a contest, move by move",
		Long: `Tell any match of the result folder DIR, move by move. In place of DIR, a contest file gives the matches that it would play.

With --swap, another bot plays in one's place, with the same seats and dice, and the first move that differs is pointed out.`,
		Example: `  ludus replay results --game weakest-link --match 0
  ludus replay results --game gladiators --match 7 --html match.html
  ludus replay results --game gladiators --playoff --html finals.html
  ludus replay results --game weakest-link --match 17 --swap fox=fixed.wasm
  ludus replay results --game weakest-link --match 17 --bot fox --move 3 --save turn.json`,
		Args: cobra.ExactArgs(1),
		RunE: r.run,
	}
	r.source.addFlags(cmd, games)
	cmd.Flags().IntVar(&r.number, "match", 0, "the match's number, from 0")
	cmd.Flags().BoolVar(&r.playoff, "playoff", false, "with --html: write a page that presents the whole play-off")
	cmd.Flags().StringArrayVar(&r.swaps, "swap", nil, "play another bot in an entry's place, given as `NAME=BOT`; may be repeated")
	r.output.addFlags(cmd, games)
	cmd.MarkFlagsMutuallyExclusive("playoff", "match")
	cmd.MarkFlagsMutuallyExclusive("playoff", "swap")
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, args []string) error {
	loader := r.source.loader
	defer loader.Close()
	if r.playoff && r.output.html == "" {
		return usageErrorf("--playoff needs --html FILE")
	} else if !r.playoff && !cmd.Flags().Changed("match") {
		return usageErrorf("give --match N, the match's number from 0, or --playoff")
	}
	g, seed, err := r.source.open(cmd, args[0])
	if err != nil {
		return err
	}
	if err := r.output.check(g.Game); err != nil {
		return err
	} else if r.playoff {
		return r.present(cmd, args[0], g, seed)
	}
	single, err := play.Scheduled(g, seed, r.number)
	if err != nil {
		return err
	}
	single.Messages = r.output.needsMessages() || len(r.swaps) > 0
	swapped, err := r.swap(single)
	if err != nil {
		return err
	}
	match, err := loader.RecordSingle(cmd.Context(), single)
	if err != nil {
		return err
	}
	if len(r.swaps) == 0 {
		return r.output.write(cmd, g.Game, match)
	}
	again, err := loader.RecordSingle(cmd.Context(), swapped)
	if err != nil {
		return err
	}
	if again.Difference = replay.FirstDifference(g.Info(), match, again); again.Difference == nil {
		defer notef(cmd, "No move differs from the contest's.")
	}
	return r.output.write(cmd, g.Game, again)
}

// present writes the presenting mode with all of a play-off's matches, for which a report may have no room.
func (r *replayCommand) present(cmd *cobra.Command, dir string, g *contest.Division, seed string) error {
	f, err := archive.Open(r.source.loader.Games, dir)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(f.Results.Games, func(d results.Division) bool { return d.Game == g.Name() && d.Playoff != nil })
	if i < 0 {
		return fmt.Errorf("%s has no play-off of %s; a [games.%[2]s.playoff] table in the contest file asks for one", dir, g.Name())
	}
	var page bytes.Buffer
	if err := report.WritePresentation(&page, g.Game, f.Results.Games[i], f.Contest.Name, func(number int) (*replay.Replay, error) {
		return r.source.loader.Replay(cmd.Context(), g, seed, number)
	}); err != nil {
		return err
	}
	if err := os.WriteFile(r.output.html, page.Bytes(), 0o666); err != nil {
		return err
	}
	notef(cmd, "Open %s to present the play-off.", r.output.html)
	return nil
}

// swap returns the match with each new bot in all the seats, and under the name, of the one that it replaces.
func (r *replayCommand) swap(single play.Single) (play.Single, error) {
	g, seated := single.Game, slices.Clone(single.Seated)
	swapped := map[string]bool{}
	for _, swap := range r.swaps {
		old, argument, err := splitSwap(g, swap)
		if err != nil {
			return single, usageErrorf("--swap: %w", err)
		} else if swapped[old] {
			return single, usageErrorf("--swap names %s twice", old)
		}
		bot, err := botfile.Read(r.source.loader.Games, g.Game, argument)
		if err != nil {
			return single, err
		}
		bot.Name = old
		for seat := range seated {
			if seated[seat].Name == old {
				seated[seat], swapped[old] = bot, true
			}
		}
		if !swapped[old] {
			return single, fmt.Errorf("%s has no seat in match %d; 'ludus matches --bot' lists its matches", old, single.Number)
		}
	}
	single.Seated = seated
	return single, nil
}

// splitSwap reads NAME=BOT. With parameters either side may hold "=", so it takes the longest name that is an entry's.
func splitSwap(g *contest.Division, swap string) (name, argument string, err error) {
	err = fmt.Errorf("write NAME=BOT, such as fox=fixed.wasm, not %s", text.Quote(swap))
	for at := strings.LastIndex(swap, "="); at > 0 && at < len(swap)-1; at = strings.LastIndex(swap[:at], "=") {
		var entry int
		if entry, err = findEntry(g, swap[:at]); err == nil {
			return g.Bots[entry].Name, swap[at+1:], nil
		}
	}
	return "", "", err
}
