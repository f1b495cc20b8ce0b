package main

import (
	"bytes"
	"maps"
	"os"
	"slices"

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
}

func (o *matchOutput) addFlags(cmd *cobra.Command, games game.Catalog) {
	formats := []string{"text", "json"}
	for _, g := range games.Latest() {
		formats = append(formats, slices.Sorted(maps.Keys(g.Info().Formats))...)
	}
	addChoiceFlag(cmd, "format", "text", "how to print the match", formats, func(name string) { o.format = name })
	cmd.Flags().BoolVar(&o.json, "json", false, "print the replay as JSON")
	addOutputFlag(cmd, &o.html, "html", "write a page that shows the match to this file")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
}

// check refuses another game's format, before the match is played.
func (o *matchOutput) check(g game.Game) error {
	if info := g.Info(); !slices.Contains([]string{"", "text", "json"}, o.format) && info.Formats[o.format] == nil {
		return usageErrorf("%s has no format %s", info.Name, o.format)
	}
	return nil
}

// write fails, once the match is shown, if its referee did.
func (o *matchOutput) write(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if err := o.show(cmd, g, match); err != nil || match.Failure == nil {
		return err
	}
	return match.Failure
}

func (o *matchOutput) show(cmd *cobra.Command, g game.Game, match *replay.Replay) error {
	if o.html != "" {
		var page bytes.Buffer
		if err := report.WriteMatch(&page, g, match); err != nil {
			return err
		}
		if err := os.WriteFile(o.html, page.Bytes(), 0o666); err != nil {
			return err
		}
		notef(cmd, "Open %s to watch the match.", o.html)
	}
	switch out := cmd.OutOrStdout(); {
	case o.json || o.format == "json":
		return match.WriteJSON(out)
	case o.format == "" && o.html != "":
		return nil
	case o.format == "" || o.format == "text":
		return match.Tell(out)
	default:
		return match.WriteFormat(out, g.Info().Formats[o.format])
	}
}
