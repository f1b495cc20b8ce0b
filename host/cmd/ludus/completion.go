package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ludus/bots"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
)

var (
	completeContestFile = cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt)
	completeFolder      = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	completeFile        = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
)

// argumentCompletions go by the words in a command's usage line.
var argumentCompletions = map[string]cobra.CompletionFunc{
	"BOT": completeBot, "BOT.wasm": completeBot, "OLD": completeBot, "NEW": completeBot,
	"FILE": completeContestFile, "DIR": completeFolder, "COPY": completeFolder,
}

// flagCompletions go by a flag's name. Any other flag takes a file if its kind is "path".
var flagCompletions = map[string]cobra.CompletionFunc{
	"contest": completeContestFile, "out": completeFolder, "data": completeFolder, "rule": completeRule,
}

// addCompletions tells shells what a command, and each below it, takes. A
// completion that a command has set itself stays.
func addCompletions(cmd *cobra.Command) {
	cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	if cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = completeArgument
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		complete := flagCompletions[flag.Name]
		if complete == nil && flag.Value.Type() == "path" {
			complete = completeFile
		}
		if complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // fails if it has one
		}
	})
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	position := 0
	for words := strings.Fields(cmd.Use)[1:]; len(words) > 0; words = words[1:] {
		word, repeats := strings.CutSuffix(strings.Trim(words[0], "[]"), "...")
		if strings.HasPrefix(word, "--") {
			words = words[min(1, len(words)-1):] // its value
			continue
		}
		if complete := argumentCompletions[word]; complete != nil && (position == len(args) || repeats && position < len(args)) {
			return complete(cmd, args, typed)
		}
		position++
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// gamesInQuestion is the game of --game, or else all of them.
func gamesInQuestion(cmd *cobra.Command) []game.Game {
	if flag := cmd.Flag("game"); flag != nil {
		if g, err := builtin.Find(flag.Value.String()); err == nil {
			return []game.Game{g}
		}
	}
	return builtin.All()
}

// completeBot offers house bots and modules. A shell takes either words or a
// filter for files, so while "house:" is still possible this lists the files itself.
func completeBot(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	switch {
	case strings.HasPrefix(typed, contest.HousePrefix):
		for _, g := range gamesInQuestion(cmd) {
			for _, name := range bots.Names(g.Info().Name) {
				words = append(words, contest.HousePrefix+name)
			}
		}
	case strings.HasPrefix(contest.HousePrefix, typed):
		words = append(words, contest.HousePrefix)
		files, _ := os.ReadDir(".") // then there are none to offer
		for _, file := range files {
			if file.IsDir() && !strings.HasPrefix(file.Name(), ".") {
				words = append(words, file.Name()+"/")
			} else if strings.HasSuffix(file.Name(), ".wasm") {
				words = append(words, file.Name())
			}
		}
	default:
		return []string{"wasm"}, cobra.ShellCompDirectiveFilterFileExt
	}
	return offerWords(words, typed)
}

func completeRule(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	for _, g := range gamesInQuestion(cmd) {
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
