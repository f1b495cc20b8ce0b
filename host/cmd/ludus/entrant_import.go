package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func newImportCommand(games game.Catalog) *cobra.Command {
	var server string
	var options service.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Create entrants from a roster, and print a sign-in link for each",
		Long: `Create an entrant for each row of FILE, a spreadsheet saved as CSV, or - for stdin. It needs a column "name",
or "first name" and "last name", and may have "email", "id" and "bot name". People who have an account keep it.
Prints CSV with a sign-in link for each person.`,
		Example: "  ludus entrant import class.csv --csv links.csv --data data",
		Args:    cobra.ExactArgs(1),
	}
	addLinkServerFlag(cmd, &server)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print who would be added, and change nothing")
	cmd.Flags().StringSliceVar(&options.HandOver, "hand-over", nil, "give the accounts with these `names`, from open sign-up, to the roster's people, and sign out whoever has them")
	return dataFolder{games: games, create: true}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		people, err := readRoster(cmd, args[0])
		if err != nil {
			return err
		}
		site, err := linkAddress(cmd, s, server)
		if err != nil {
			return err
		}
		invitations, err := s.Import(people, options)
		if errors.As(err, new(*denial.Error)) {
			return fmt.Errorf("%s: %w; nobody was added", text.Printable(args[0]), err)
		} else if err != nil {
			return err
		}
		noteIfUnopened(cmd, s)
		if options.DryRun {
			notef(cmd, "Nothing has changed. Without --dry-run: %s.", roster.Summary(invitations))
		} else {
			notef(cmd, "%s. Send each person their own link only: it signs in as them.", roster.Summary(invitations))
		}
		return roster.WriteLinks(cmd.OutOrStdout(), site, invitations)
	})
}

func readRoster(cmd *cobra.Command, path string) ([]roster.Person, error) {
	var file []byte
	var err error
	if path == "-" {
		file, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), roster.MaxBytes+1))
	} else {
		file, err = files.Read(path, roster.MaxBytes)
	}
	if err != nil {
		return nil, err
	}
	people, err := roster.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Printable(path), err)
	}
	return people, nil
}

func newLinkCommand(games game.Catalog) *cobra.Command {
	var server string
	cmd := &cobra.Command{Use: "link NAME", Short: "Print a new sign-in link for an entrant", Args: cobra.ExactArgs(1)}
	addLinkServerFlag(cmd, &server)
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		site, err := linkAddress(cmd, s, server)
		if err != nil {
			return err
		}
		invitation, err := s.Invite(args[0])
		return tell(cmd, err, "%s", roster.Link(site, invitation.Key))
	})
}

func addLinkServerFlag(cmd *cobra.Command, server *string) {
	cmd.Flags().StringVar(server, "server", "", "the address in links (default: $"+serverVariable+", or where the folder was last served)")
}

// linkAddress returns the address that sign-in links begin with.
func linkAddress(cmd *cobra.Command, s *service.Service, server string) (string, error) {
	served, err := s.Address()
	if err != nil {
		return "", err
	}
	given := cmp.Or(server, os.Getenv(serverVariable))
	client, err := clientOf(cmp.Or(given, served, "http://127.0.0.1:8080"))
	if err != nil {
		return "", err
	}
	address, _ := url.Parse(client.Address) // clientOf has parsed it
	if ip := net.ParseIP(address.Hostname()); given == "" && (ip.IsLoopback() || ip.IsUnspecified()) {
		notef(cmd, "Note: links to %s work only on this machine. Give the address that others use with --server.", address)
	}
	return client.Address, nil
}
