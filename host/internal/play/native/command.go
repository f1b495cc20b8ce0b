package native

import (
	"errors"
	"os"
	"slices"

	"github.com/mattn/go-shellwords"
)

// Command is a program with its arguments.
type Command struct {
	Words []string
	Env   []string // NAME=VALUE, to add to Ludus's own
	// LongestReply, in bytes, is for a game whose replies can be longer than usual.
	LongestReply int
}

// Parse splits a command line as a shell would, and runs nothing.
func Parse(line string) (Command, error) {
	parser := shellwords.NewParser()
	env, words, err := parser.ParseWithEnvs(line)
	switch {
	case err != nil:
		return Command{}, errors.New("has an unclosed quote, or a bracket or backslash that needs quoting")
	case parser.Position >= 0:
		return Command{}, errors.New(`is not run by a shell; for | ; & < or >, write sh -c "COMMAND"`)
	case len(words) == 0:
		return Command{}, errors.New("must name a program, such as 'python3 bot.py'")
	}
	return Command{Words: words, Env: env}, nil
}

// Files returns those that may hold the command's code: its program, if given by a path, and the first file after that.
func (c Command) Files() (paths []string) {
	isFile := func(word string) bool {
		info, err := os.Stat(word)
		return err == nil && info.Mode().IsRegular()
	}
	if isFile(c.Words[0]) {
		paths = append(paths, c.Words[0])
	}
	if i := slices.IndexFunc(c.Words[1:], isFile); i >= 0 {
		paths = append(paths, c.Words[1+i])
	}
	return paths
}
