package main

import (
	"bytes"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
)

// matchOutput is how play and replay show their match.
type matchOutput struct {
	format string // empty unless asked for
	json   bool
	html   string

	messages bool
	saved    saveFlags
}

func (o *matchOutput) addFlags(cmd *cobra.Command, games game.Catalog) {
	formats := []string{"text", "json"}
	for _, g := range games.Latest() {
		formats = append(formats, slices.Sorted(maps.Keys(g.Info().Pages.Formats))...)
	}
	addChoiceFlag(cmd, "format", "text", "how to print the match", formats, func(name string) { o.format = name })
	cmd.Flags().BoolVar(&o.json, "json", false, "print the replay as JSON")
	addOutputFlag(cmd, &o.html, "html", "write a page that shows the match to this file")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.Flags().BoolVar(&o.messages, "messages", false, "show each move's message and reply")
	o.saved.add(cmd)
}

// needsMessages reports whether the match must be recorded with them.
func (o *matchOutput) needsMessages() bool { return o.messages || o.saved.path != "" }

// check refuses another game's format, and flags that do not go together, before the match is played.
func (o *matchOutput) check(g game.Game) error {
	if info := g.Info(); !slices.Contains([]string{"", "text", "json"}, o.format) && info.Pages.Formats[o.format] == nil {
		return usageErrorf("%s has no format %s", info.Name, o.format)
	}
	return o.saved.check()
}

// write fails, once the match is shown, if its referee did.
func (o *matchOutput) write(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if err := o.show(cmd, g, match); err != nil || match.Failure == nil {
		return err
	}
	return match.Failure
}

// writeBriefly prints only each bot's first fault and the scores, unless a format was asked for.
func (o *matchOutput) writeBriefly(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if err := o.writeFiles(cmd, g, match); err != nil {
		return err
	} else if o.isChosen() {
		return o.print(cmd.OutOrStdout(), g, match)
	}
	_, err := io.WriteString(cmd.OutOrStdout(), printable(slices.Concat(match.TellFirstFaults(), match.TellScores(), []string{""})))
	return err
}

// isChosen reports whether a flag asks for something on stdout.
func (o *matchOutput) isChosen() bool { return o.json || o.format != "" || o.messages }

func (o *matchOutput) show(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if err := o.writeFiles(cmd, g, match); err != nil {
		return err
	}
	prints := o.isChosen() || o.html == "" && o.saved.path == ""
	if tells := prints && !o.json && (o.format == "" || o.format == "text"); match.Difference != nil && !tells {
		defer notef(cmd, "%s", strings.Join(match.TellDifference(), "\n"))
	}
	if !prints {
		return nil
	}
	return o.print(cmd.OutOrStdout(), g, match)
}

func (o *matchOutput) writeFiles(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if o.saved.path != "" {
		if err := o.saved.save(cmd, g, match); err != nil {
			return err
		}
	}
	if o.html == "" {
		return nil
	}
	var page bytes.Buffer
	if err := report.WriteMatch(&page, g, match.WithDifferenceLogged()); err != nil {
		return err
	}
	if err := os.WriteFile(o.html, page.Bytes(), 0o666); err != nil {
		return err
	}
	notef(cmd, "Open %s to watch the match.", o.html)
	return nil
}

func (o *matchOutput) print(out io.Writer, g game.Game, match *replay.Replay) error {
	if o.messages {
		match.Spell(g.Info().Manifest)
	}
	switch {
	case o.json || o.format == "json":
		return match.WriteJSON(out)
	case o.format == "" || o.format == "text":
		return match.Tell(out)
	default:
		return match.WriteFormat(out, g.Info().Pages.Formats[o.format])
	}
}
