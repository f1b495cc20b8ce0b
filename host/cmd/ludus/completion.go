package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
)

var (
	completeContestFile = cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt)
	completeFolder      = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	completeFile        = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
)

// completer tells shells what commands take.
type completer struct{ games game.Catalog }

// ofArgument goes by the words in a command's usage line.
func (c completer) ofArgument(word string) cobra.CompletionFunc {
	return map[string]cobra.CompletionFunc{
		"BOT": c.bot, "OLD": c.bot, "NEW": c.bot, "FILE": completeContestFile, "DIR": completeFolder, "COPY": completeFolder, "GAME": completeFile,
	}[word]
}

// add sets the completions of a command, and of each below it. One that a command has set itself stays.
func (c completer) add(cmd *cobra.Command) {
	cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	if cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = c.argument
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		complete := map[string]cobra.CompletionFunc{"contest": completeContestFile, "out": completeFolder, "data": completeFolder, "rule": c.rule}[flag.Name]
		if complete == nil && flag.Value.Type() == "path" {
			complete = completeFile
		}
		if complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails if it has one
		}
	})
	for _, child := range cmd.Commands() {
		c.add(child)
	}
}

func (c completer) argument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	position := 0
	for words := strings.Fields(cmd.Use)[1:]; len(words) > 0; words = words[1:] {
		word, repeats := strings.CutSuffix(strings.Trim(words[0], "[]"), "...")
		if strings.HasPrefix(word, "--") {
			words = words[min(1, len(words)-1):] // its value
			continue
		}
		if complete := c.ofArgument(word); complete != nil && (position == len(args) || repeats && position < len(args)) {
			return complete(cmd, args, typed)
		}
		position++
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// gamesInQuestion is the game of --game, or else all of them.
func (c completer) gamesInQuestion(cmd *cobra.Command) game.Catalog {
	if flag := cmd.Flag("game"); flag != nil {
		if g, _ := (&gameFlag{c.games, flag.Value.String()}).find(nil); g != nil {
			return []game.Game{g}
		}
	}
	return c.games.Latest()
}

// bot offers house bots and files. A shell takes either words or a
// filter for files, so while "house:" is still possible this lists the files itself.
func (c completer) bot(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	switch {
	case strings.HasPrefix(typed, contest.HousePrefix):
		for _, name := range c.gamesInQuestion(cmd).HouseNames() {
			words = append(words, contest.HousePrefix+name)
		}
	case strings.HasPrefix(contest.HousePrefix, typed):
		words = append(words, contest.HousePrefix)
		files, _ := os.ReadDir(".") // then there are none to offer
		for _, file := range files {
			if file.IsDir() && !strings.HasPrefix(file.Name(), ".") {
				words = append(words, file.Name()+"/")
			} else if botfile.IsBotName(file.Name()) {
				words = append(words, file.Name())
			}
		}
	default:
		for _, extension := range pack.BotExtensions {
			words = append(words, extension[1:])
		}
		return words, cobra.ShellCompDirectiveFilterFileExt
	}
	return offerWords(words, typed)
}

func (c completer) rule(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	for _, g := range c.gamesInQuestion(cmd) {
		var rules map[string]any
		if data, err := json.Marshal(g.DefaultRules()); err == nil && json.Unmarshal(data, &rules) == nil {
			for key := range rules {
				words = append(words, key+"=")
			}
		}
	}
	return offerWords(words, typed)
}

// offerWords keeps the words that begin as typed, and lets no space follow one that goes on.
func offerWords(words []string, typed string) ([]string, cobra.ShellCompDirective) {
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
	slices.Sort(words)
	directive := cobra.ShellCompDirectiveNoFileComp
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word[len(word)-1:], ":/=") }) {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return slices.Compact(words), directive
}
