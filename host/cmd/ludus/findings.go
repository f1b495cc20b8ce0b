package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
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
