package cluster

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// PublicURL checks a server's URL, or several joined by commas, and returns it
// without credentials. Its errors quote nothing, since a URL may hold a password.
func PublicURL(urls string) (string, error) {
	var public []string
	for one := range strings.SplitSeq(urls, ",") {
		if one = strings.TrimSpace(one); !strings.Contains(one, "://") {
			one = "nats://" + one
		}
		parsed, err := url.Parse(one)
		switch {
		case err != nil || strings.Contains(one, "@") && parsed.User == nil:
			return "", errors.New("is not a URL like nats://HOST:PORT; percent-encode any punctuation in a password")
		case !slices.Contains([]string{"nats", "tls", "ws", "wss"}, parsed.Scheme):
			return "", errors.New("must begin with nats://, tls://, ws:// or wss://")
		case parsed.Hostname() == "" || parsed.Port() == "":
			return "", errors.New("must name a host and a port, as in nats://HOST:4222")
		}
		public = append(public, parsed.Scheme+"://"+parsed.Host)
	}
	return strings.Join(public, ","), nil
}
