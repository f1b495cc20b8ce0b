package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func newImportCommand(games game.Catalog) *cobra.Command {
	var server, alike string
	var columns []string
	var options service.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Create entrants from a roster, and print a sign-in link for each",
		Long: `Create an entrant for each row of FILE, a spreadsheet saved as .xlsx or CSV, or - for stdin. It needs a column "name",
or "first name" and "last name", and may have "email", "id" and "bot name". People who have an account keep it,
and rows with one bot name are a team. Prints CSV with a sign-in link for each person.`,
		Example: "  ludus entrant import class.csv --csv links.csv --data data",
		Args:    cobra.ExactArgs(1),
	}
	addLinkServerFlag(cmd, &server)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print who would be added, and change nothing")
	cmd.Flags().StringSliceVar(&options.HandOver, "hand-over", nil, "give the accounts with these `names`, from open sign-up, to the roster's people, and sign out whoever has them")
	cmd.Flags().StringArrayVar(&columns, "column", nil, "say what a column holds, as `TITLE=KIND`: \"Sukunimi=last name\"; may be repeated")
	addChoiceFlag(cmd, "alike", "", "what to do with a row whose name is nearly that of an account that no row is for (default: stop)", []string{"rename", "add"}, func(choice string) { alike = choice })
	return dataFolder{games: games, create: true}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		people, err := readRoster(cmd, args[0], columns)
		if err != nil {
			return err
		}
		if options.Corrects = map[int]bool{}; alike != "" {
			for _, p := range people {
				options.Corrects[p.Line] = alike == "rename"
			}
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
		for _, i := range invitations {
			if i.Status == roster.Renamed {
				notef(cmd, "Line %d renames %s.", i.Line, i.Was)
			}
		}
		if options.DryRun {
			notef(cmd, "Nothing has changed. Without --dry-run: %s.", roster.Summary(invitations))
		} else {
			notef(cmd, "%s. Send each person their own link only: it signs in as them.", roster.Summary(invitations))
		}
		return roster.WriteLinks(cmd.OutOrStdout(), site, invitations)
	})
}

func readRoster(cmd *cobra.Command, path string, columns []string) ([]roster.Person, error) {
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
	people, err := peopleIn(cmd, file, columns)
	if errors.Is(err, roster.ErrColumns) {
		err = fmt.Errorf("%w with --column TITLE=KIND", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Printable(path), err)
	}
	return people, nil
}

// peopleIn says what it passes over.
func peopleIn(cmd *cobra.Command, file []byte, columns []string) ([]roster.Person, error) {
	sheet, err := roster.Open(file)
	if err != nil {
		return nil, err
	}
	for _, choice := range columns {
		at := strings.LastIndex(choice, "=")
		if err := sheet.Use(choice[:max(0, at)], roster.Column(choice[at+1:])); err != nil {
			return nil, err
		}
	}
	people, err := sheet.People()
	if err != nil {
		return nil, err
	}
	if unused := sheet.Unused(); len(unused) > 0 {
		notef(cmd, "Note: these columns are ignored: %s.", text.Printable(text.Shorten(strings.Join(unused, ", "), 400)))
	}
	for _, row := range sheet.Rows {
		if row.LeftOut {
			notef(cmd, "Note: line %d is taken for a total, and left out: %s.", row.Line, text.Quote(strings.Join(row.Cells, " ")))
		}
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
	if given == "" && roster.IsLocal(client.Address) {
		notef(cmd, "Note: links to %s work only on this machine. Give the address that others use with --server.", client.Address)
	}
	return client.Address, nil
}
