package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
)

type submitCommand struct {
	server    string
	tokenFile string
	game      gameFlag
	force     bool
	json      bool
}

func newSubmitCommand(games game.Catalog) *cobra.Command {
	s := new(submitCommand)
	cmd := &cobra.Command{
		Use:     "submit BOT --server URL",
		Short:   "Send a bot to a served contest",
		Long:    "Send a bot to a served contest, where it replaces your last one. Your token is read from $" + tokenVariable + " or --token-file.",
		Example: "  ludus submit mybot/mybot.wasm --server https://contest.example.org",
		Args:    cobra.ExactArgs(1),
		RunE:    s.run,
	}
	addServerFlag(cmd, &s.server)
	addPathFlag(cmd, &s.tokenFile, "token-file", "read your token from this file")
	addGameFlag(cmd, games, &s.game, "the game to enter, if the bot plays several")
	cmd.Flags().BoolVar(&s.force, "force", false, "replace a working bot even with one that crashes")
	cmd.Flags().BoolVar(&s.json, "json", false, "print the server's answer as JSON")
	return cmd
}

func (s *submitCommand) run(cmd *cobra.Command, args []string) error {
	client, err := s.newClient(cmd)
	if err != nil {
		return err
	}
	var chosen game.Game
	if strings.HasPrefix(args[0], contest.HousePrefix) {
		if chosen, err = s.game.find(nil); chosen == nil {
			return cmp.Or(err, usageErrorf("a house bot needs --game"))
		}
	}
	name := s.game.name()
	bot, err := botfile.Read(s.game.builtIn, chosen, args[0])
	if err != nil {
		return err
	}
	if !bot.Params.IsZero() {
		return usageErrorf("an upload takes no parameters; make these values the bot's defaults")
	}
	file, _ := bot.Read() // it is at hand
	if name == "" {
		if name, err = chooseGame(cmd, client, bot); err != nil {
			return err
		}
	}

	fileName, ifCrashing := filepath.Base(botfile.Source(bot)), api.HoldCrashing
	if s.force {
		ifCrashing = api.EnterCrashing
	}
	receipt, err := client.SubmitFile(cmd.Context(), name, fileName, ifCrashing, file)
	failure, failed := errors.AsType[*api.Failure](err)
	switch out := json.NewEncoder(cmd.OutOrStdout()); {
	case s.json && failed:
		return errors.Join(err, out.Encode(failure))
	case s.json && err == nil:
		return out.Encode(receipt)
	case failed && failure.Code == string(denial.Crashing):
		notef(cmd, "Warning: %s.\n", failure.Message)
		printLines(cmd.OutOrStdout(), failure.Explanation+"\nNot entered. To replace your working bot with "+fileName+" anyway, add --force.")
		return errReported
	case failed && failure.Explanation != "":
		printLines(cmd.OutOrStdout(), failure.Explanation+"\n"+fileName+" was not entered, and nothing has changed.")
		return errReported
	case err != nil:
		return err
	}
	verdict := "Accepted"
	if receipt.Crashing {
		verdict = "It crashes, and will get no rank. Entered"
	}
	if receipt.Warning != "" {
		notef(cmd, "Warning: %s %s.\n", fileName, receipt.Warning)
	}
	return tell(cmd, nil, "%s\n%s as version %d of %s in %s, at %s.\nSHA-256 %s",
		receipt.Explanation, verdict, receipt.Version, receipt.Entrant, receipt.Game, receipt.ReceivedAt.Format(time.RFC3339), receipt.SHA256)
}

func (s *submitCommand) newClient(cmd *cobra.Command) (api.Client, error) {
	client, err := clientOf(s.server)
	if err != nil {
		return client, err
	}
	token := os.Getenv(tokenVariable)
	if s.tokenFile != "" {
		const longest = 4096
		if token, err = files.ReadText(s.tokenFile, longest); err != nil {
			return api.Client{}, err
		}
	}
	words := strings.Fields(token)
	if len(words) != 1 {
		return api.Client{}, usageErrorf("put your token, and nothing else, in $%s or in a --token-file", tokenVariable)
	}
	if address, _ := url.Parse(client.Address); isInTheClear(address) {
		notef(cmd, "Note: %s is not https, so your token and your bot cross the network in the clear.", address)
	}
	client.Token = words[0]
	return client, nil
}

// chooseGame finds the one game of the contest that a bot plays. If it plays
// none, any will do: the server explains what is wrong.
func chooseGame(cmd *cobra.Command, client api.Client, bot contest.Bot) (string, error) {
	about, err := client.Contest(cmd.Context())
	if err != nil {
		return "", err
	}
	if len(about.Games) == 0 {
		return "", fmt.Errorf("%s lists no game", client.Address)
	}
	file, _ := bot.Read() // it is at hand
	played, isProgram := play.GamesOf(about.Games, func(served api.ServedGame) string { return served.Export }, file)
	var playable []string
	for _, served := range played {
		playable = append(playable, served.Game)
	}
	if len(playable) > 1 && isProgram {
		return "", usageErrorf("%s does not say which game it plays; add --game with one of %s", bot.Label(), strings.Join(playable, ", "))
	} else if len(playable) > 1 {
		return "", usageErrorf("%s plays %s; choose one with --game", bot.Label(), strings.Join(playable, " and "))
	}
	return append(playable, about.Games[0].Game)[0], nil
}
