package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

// GitHubURL is the client's URL, unless it is of a GitHub Enterprise Server.
const GitHubURL = "https://github.com"

// GitHub returns the provider for an OAuth app there.
func GitHub(client Client) *Provider {
	site := strings.TrimRight(client.URL, "/")
	api := site + "/api/v3"
	if site == GitHubURL {
		api = "https://api.github.com"
	}
	return &Provider{
		Name: "github", Title: "GitHub", client: client, scopes: []string{"user:email"},
		endpoint: func(context.Context) (oauth2.Endpoint, error) {
			return oauth2.Endpoint{AuthURL: site + "/login/oauth/authorize", TokenURL: site + "/login/oauth/access_token", AuthStyle: oauth2.AuthStyleInParams}, nil
		},
		identify: func(ctx context.Context, token *oauth2.Token, _ string) (Person, error) {
			var user struct {
				ID          json.Number // a login can pass to someone else, and this cannot
				Login, Name string
			}
			var addresses []struct {
				Email             string
				Primary, Verified bool
			}
			err := cmp.Or(getJSON(ctx, token, api+"/user", &user), getJSON(ctx, token, api+"/user/emails", &addresses))
			person := Person{Issuer: site, Subject: user.ID.String(), Name: cmp.Or(user.Name, user.Login)}
			for _, a := range addresses {
				if a.Verified && a.Primary {
					person.Emails = slices.Insert(person.Emails, 0, a.Email)
				} else if a.Verified {
					person.Emails = append(person.Emails, a.Email)
				}
			}
			return person, err
		},
	}
}

func getJSON(ctx context.Context, token *oauth2.Token, address string, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	token.SetAuthHeader(request)
	response, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(answer)
}
