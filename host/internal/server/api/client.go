package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"ludus/host/internal/blob"
	"ludus/host/internal/wasm/pack"
)

const maxAnswerSize = 64 << 20

// ParseAddress reads the address of a server: a scheme and a host, and nothing more.
func ParseAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		*parsed != (url.URL{Scheme: parsed.Scheme, Host: parsed.Host}) {
		return nil, errors.New("must be an address such as https://contest.example.org, with no path")
	}
	return parsed, nil
}

// Client calls one server. Its errors are of type *Failure when the server gave the reason.
type Client struct {
	Address string // as ParseAddress accepts
	Token   string // may be empty
}

// A redirect would turn an upload into a GET, or carry it to another host.
var noRedirects = http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Call sends a request to a path under Prefix, and decodes the answer into answer, unless that is nil.
// A *[]byte takes the answer as it is.
func (c Client) Call(ctx context.Context, method, path string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.Address+Prefix+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if len(body) > 0 {
		request.Header.Set("Expect", "100-continue") // so that a denial comes before the body is sent
	}
	response, err := noRedirects.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("no answer from %s: %w", c.Address, failed.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxAnswerSize))
	if response.StatusCode/100 == 2 {
		if file, ok := answer.(*[]byte); ok {
			*file, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerSize))
			return err
		} else if answer == nil || decoder.Decode(answer) == nil {
			return nil
		}
	} else if failure := new(Failure); decoder.Decode(failure) == nil && failure.Code != "" {
		return failure
	} else if target := response.Header.Get("Location"); target != "" {
		return fmt.Errorf("%s redirects to %s; give the server's own address", c.Address, target)
	}
	return fmt.Errorf("%s answered %q, and not as a Ludus server does", c.Address, response.Status)
}

// Contest asks what the server runs.
func (c Client) Contest(ctx context.Context) (about Contest, err error) {
	err = c.Call(ctx, http.MethodGet, "/contest", nil, &about)
	return about, err
}

// Runtime fetches what the contest runs a language on, and checks it against the hash that the contest names.
func (c Client) Runtime(ctx context.Context, language pack.Language) ([]byte, error) {
	about, err := c.Contest(ctx)
	if err != nil {
		return nil, err
	} else if about.Runtimes[language] == "" {
		return nil, fmt.Errorf("the contest at %s takes no bots in %s", c.Address, language)
	}
	return c.download(ctx, "/runtimes/"+url.PathEscape(string(language)), about.Runtimes[language])
}

// Game fetches the zip of an organiser's own game, and checks it against its hash.
func (c Client) Game(ctx context.Context, g ServedGame) ([]byte, error) {
	return c.download(ctx, "/games/"+url.PathEscape(g.Game)+"/file", g.SHA256)
}

func (c Client) download(ctx context.Context, path, sha256 string) ([]byte, error) {
	file, err := blob.Stored(sha256, func(string) (file []byte, err error) {
		err = c.Call(ctx, http.MethodGet, path, nil, &file)
		return file, err
	}).Read()
	if err != nil {
		return nil, fmt.Errorf("%s%s%s %w", c.Address, Prefix, path, err)
	}
	return file, nil
}

// SubmitFile uploads a bot, and checks that the receipt is for those bytes. The name is for messages.
func (c Client) SubmitFile(ctx context.Context, game, name, ifCrashing string, wasm []byte) (receipt Receipt, err error) {
	query := url.Values{"file": {name}, "crashing": {ifCrashing}}
	err = c.Call(ctx, http.MethodPost, "/games/"+url.PathEscape(game)+"/submissions?"+query.Encode(), wasm, &receipt)
	if sent := blob.Hash(wasm); err == nil && receipt.SHA256 != sent {
		err = fmt.Errorf("the receipt is for the file %q, and %s was sent; submit it again", receipt.SHA256, sent)
	}
	return receipt, err
}
