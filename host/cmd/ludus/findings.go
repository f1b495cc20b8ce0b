package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"
)

// printFindings prints what a command found: as JSON, or as tell words it.
func printFindings[T any](cmd *cobra.Command, found T, tell func(T) string, asJSON bool) error {
	if !asJSON {
		_, err := io.WriteString(cmd.OutOrStdout(), tell(found))
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(found)
}
