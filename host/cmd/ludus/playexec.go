package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/native"
)

// execFlag is --exec: the only way to seat a process that is outside the sandbox.
type execFlag struct{ commands []native.Command }

func (f *execFlag) add(cmd *cobra.Command) {
	cmd.Flags().Var(&parsedFlag{kind: "command", parse: func(line string) error {
		command, err := native.Parse(line)
		f.commands = append(f.commands, command)
		return err
	}}, "exec", "seat this process, outside the sandbox, and speak JSON on its stdin and stdout; may be repeated")
}

// bots returns a bot with no file to stand for each process. It is named after its script, or else its program.
func (f *execFlag) bots() (bots []contest.Bot) {
	for _, command := range f.commands {
		paths := append(command.Words[:1:1], command.Files()...)
		bots = append(bots, contest.Bot{Name: contest.CleanName(filepath.Base(paths[len(paths)-1]))})
	}
	return bots
}

// start makes the processes the match's guests. The order says which bot has each place, and the commands are the first. Each seat of a side gets a process of its own.
func (f *execFlag) start(ctx context.Context, cmd *cobra.Command, single *play.Single, order []int, seatsOf func(place int) []int) (stop func(), _ error) {
	var started []*native.Process
	stop = func() {
		for _, process := range started {
			process.Close()
		}
	}
	terminal := native.Terminal{Keyboard: os.Stdin, Log: cmd.ErrOrStderr(), Note: func(format string, args ...any) { notef(cmd, format, args...) }}
	single.Guests = map[int]match.Guest{}
	for i, command := range f.commands {
		command.LongestReply = single.Game.Info().LongestReply()
		for _, seat := range seatsOf(slices.Index(order, i)) {
			const exactInJavaScript = 1 << 53
			seed := single.Game.Plan(single.Seed).Dice(single.Number).Stream("seat", seat).Uint64() % exactInJavaScript
			process, err := native.Start(ctx, command, seed, terminal)
			if err != nil {
				stop()
				return nil, err
			}
			started, single.Guests[seat] = append(started, process), process
			notef(cmd, "Seat %d is process %d, outside the sandbox.", seat+1, process.PID())
		}
	}
	return stop, nil
}
