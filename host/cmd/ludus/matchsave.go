package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// saveFlags are --save, and --bot and --move, which choose its message.
type saveFlags struct {
	path string
	bot  string
	move int // from 1
}

func (s *saveFlags) add(cmd *cobra.Command) {
	cmd.Flags().Var(&parsedFlag{kind: "path", parse: func(value string) error {
		s.path = value
		return replay.CheckSavedName(value)
	}}, "save", "write a move's message to this .json or .bin file, or all of the seat's up to it to a .jsonl")
	cmd.Flags().StringVar(&s.bot, "bot", "", "with --save: the `name` of the bot that was sent the message")
	addCountFlag(cmd, &s.move, math.MaxInt32, "move", "with --save: that bot's move, from 1 (default: the first that differs, or else the first fault)")
}

func (s *saveFlags) check() error {
	switch {
	case s.path == "" && (s.bot != "" || s.move != 0):
		return usageErrorf("--bot and --move choose a message for --save")
	case s.bot == "" && s.move != 0:
		return usageErrorf("--move needs --bot, since each bot counts its own moves")
	}
	return nil
}

func (s *saveFlags) save(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	seat, number, err := s.choose(match)
	if err != nil {
		return err
	}
	name, moves := match.Names()[seat], match.MovesOf(seat)
	if number == 0 {
		number = len(moves)
	}
	if number == 0 || number > len(moves) {
		return fmt.Errorf("%s made %s in this match, so it has no move %d", name, text.Plural(len(moves), "move", "moves"), max(1, number))
	}
	if err := replay.SaveMessages(s.path, g.Info().Manifest, moves[:number]); err != nil {
		return fmt.Errorf("cannot save %s: %w", s.path, err)
	}
	if replay.SavesHistory(s.path) {
		notef(cmd, "Saved the messages to %s up to its move %d in %s.", name, number, s.path)
	} else {
		notef(cmd, "Saved the message of move %d of %s in %s.", number, name, s.path)
	}
	return nil
}

// choose returns a seat, and the number of one of its moves or 0 for its last.
func (s *saveFlags) choose(match *replay.Replay) (seat, number int, _ error) {
	const anySeat = -1
	seat = anySeat
	if names := match.Names(); s.bot != "" {
		if seat = slices.Index(names, entryName(s.bot, names)); seat < 0 {
			return 0, 0, usageErrorf("--bot: no seat of this match is %s; they are %s", text.Quote(s.bot), strings.Join(names, ", "))
		} else if s.move != 0 {
			return seat, s.move, nil
		}
	}
	if d := match.Difference; d != nil && (seat == anySeat || seat == d.Seat) {
		return d.Seat, d.Move, nil
	}
	made := make([]int, len(match.Seats))
	for _, move := range match.Moves() {
		if made[move.Seat]++; move.Fault != nil && (seat == anySeat || seat == move.Seat) {
			return move.Seat, made[move.Seat], nil
		}
	}
	if seat != anySeat && replay.SavesHistory(s.path) {
		return seat, 0, nil
	}
	return 0, 0, usageErrorf("no fault or difference stands out, so choose the message with --bot and --move; --messages shows the moves' numbers")
}
