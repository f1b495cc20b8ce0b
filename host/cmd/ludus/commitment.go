package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/folder"
	"ludus/host/internal/server/commitment"
)

func init() { verifyExtensions = append(verifyExtensions, extendVerifyWithCommitment) }

func extendVerifyWithCommitment(cmd *cobra.Command) folderCheck {
	var seen string
	cmd.Flags().Var(&parsedFlag{kind: "HEX", parse: func(value string) error {
		if seen = strings.ToLower(strings.TrimSpace(value)); !contest.IsHash(seen) {
			return errors.New("must be the 64 hexadecimal digits that the server showed at the opening")
		}
		return nil
	}}, "commitment", "also check a served contest's final against the commitment seen at its opening")

	return func(f *folder.Folder) (string, error) {
		reveal, err := commitment.Read(f.Dir)
		if seen == "" {
			if !errors.Is(err, commitment.ErrNoReveal) {
				notef(cmd, "Note: this is a served contest's final. To check its seed and terms too, add --commitment.")
			}
			return "", nil
		}
		if err == nil {
			err = reveal.Check(f, seen)
		}
		return fmt.Sprintf("commitment %s holds: the terms and the seed are the promised ones (entries: %d)", seen, len(reveal.Entries)), err
	}
}
