package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
)

// printFindings prints what check, compare or audit found.
func printFindings(cmd *cobra.Command, findings interface{ Text() string }, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(cmd.OutOrStdout(), findings.Text())
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(findings)
}

// addMatchesFlag adds a flag for a number of matches. Without the flag, matches stays 0.
func addMatchesFlag(cmd *cobra.Command, matches *int, name, usage string) {
	cmd.Flags().Var(&parsedFlag{kind: "N", parse: func(value string) (err error) {
		if *matches, err = strconv.Atoi(value); err != nil || *matches < 1 || *matches > contest.MaxMatchesPerBot {
			return fmt.Errorf("must be a whole number from 1 to %d", contest.MaxMatchesPerBot)
		}
		return nil
	}}, name, usage)
}
