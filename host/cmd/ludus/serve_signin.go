package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/files"
	"ludus/host/internal/server/provider"
	"ludus/host/internal/server/service"
	"ludus/host/internal/server/web"
	"ludus/host/internal/text"
)

// signInFlags are serve's flags for signing in through providers.
type signInFlags struct {
	openID, gitHub clientFlags
	title          string
}

// clientFlags say what the organiser has registered with one provider.
type clientFlags struct {
	provider.Client
	name, secretFile string
}

var domainPattern = regexp.MustCompile(`^[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)+$`)

func (f *signInFlags) add(cmd *cobra.Command, site *web.Settings) {
	f.openID.add(cmd, "oidc", "issuer", "let people sign in through this OpenID provider, such as https://accounts.google.com")
	cmd.Flags().StringVar(&f.title, "oidc-name", "", "what the sign-in page calls that provider (default: its host)")
	f.gitHub.add(cmd, "github", "url", "the address of a GitHub Enterprise Server, in place of github.com")
	cmd.Flags().Var(&parsedFlag{kind: "who", parse: func(value string) error {
		if value = strings.TrimPrefix(value, "@"); value != "roster" && value != service.Anyone && !domainPattern.MatchString(value) {
			return errors.New(`must be "roster", "anyone", or a domain such as example.edu`)
		}
		site.Domains = append(site.Domains, value)
		return nil
	}}, "sign-up", `who gets an account through a provider: "roster", "anyone", or also a domain's addresses; may be repeated (default: roster)`)
}

func (c *clientFlags) add(cmd *cobra.Command, name, urlFlag, urlUsage string) {
	c.name = name
	cmd.Flags().Var(&parsedFlag{kind: "URL", parse: func(value string) error {
		c.URL = value
		return provider.CheckURL(value)
	}}, name+"-"+urlFlag, urlUsage)
	cmd.Flags().StringVar(&c.ID, name+"-client-id", "", "the ID that this site is registered under there")
	cmd.Flags().StringVar(&c.secretFile, name+"-client-secret-file", "", "the file with that client's secret (default: $"+c.variable()+")")
}

func (c *clientFlags) variable() string { return "LUDUS_" + strings.ToUpper(c.name) + "_CLIENT_SECRET" }

func (c *clientFlags) isGiven() bool { return c.URL+c.ID+c.secretFile != "" }

// complete reads the secret, which is no flag's value, since other users can list those.
func (c *clientFlags) complete() error {
	c.Secret = os.Getenv(c.variable())
	if c.secretFile != "" {
		file, err := files.Read(c.secretFile, 64<<10)
		if err != nil {
			return err
		} else if c.Secret, err = text.Decode(file); err != nil {
			return fmt.Errorf("%s %w", c.secretFile, err)
		}
	}
	switch c.Secret = strings.TrimSpace(c.Secret); {
	case c.URL == "":
		return usageErrorf("--%s-client-id needs --%[1]s-issuer", c.name)
	case c.ID == "" || c.Secret == "":
		return usageErrorf("signing in there needs --%s-client-id, and a secret in --%[1]s-client-secret-file or $%s", c.name, c.variable())
	}
	return nil
}

func (f *signInFlags) apply(site *web.Settings) error {
	if f.openID.isGiven() {
		if err := f.openID.complete(); err != nil {
			return err
		}
		site.Providers = append(site.Providers, provider.OpenID(f.openID.Client, f.title))
	}
	if f.gitHub.isGiven() {
		f.gitHub.URL = cmp.Or(f.gitHub.URL, provider.GitHubURL)
		if err := f.gitHub.complete(); err != nil {
			return err
		}
		site.Providers = append(site.Providers, provider.GitHub(f.gitHub.Client))
	}
	if len(site.Domains) > 0 && len(site.Providers) == 0 {
		return usageErrorf("--sign-up is for a provider, which verifies addresses; give --oidc-issuer or --github-client-id")
	} else if len(site.Domains) > 0 && site.OpenSignUp {
		return usageErrorf("--open-sign-up lets anyone in, whatever --sign-up says; give one of them")
	}
	return nil
}
