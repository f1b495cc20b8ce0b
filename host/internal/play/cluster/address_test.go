package cluster

import (
	"strings"
	"testing"
)

func TestPublicURL(t *testing.T) {
	for given, want := range map[string]string{
		"nats://ann:secret@hub.example:1":                 "nats://hub.example:1",
		"secret@hub.example:1":                            "nats://hub.example:1",
		"tls://[2001:db8::1]:1, tls://secret@b.example:2": "tls://[2001:db8::1]:1,tls://b.example:2",
	} {
		if got, err := PublicURL(given); got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", given, got, err, want)
		}
	}
	for given, want := range map[string]string{
		"":                                   "a host and a port",
		" , ":                                "a host and a port",
		"nats://:1":                          "a host and a port",
		"nats://ann:secret@hub.example":      "a host and a port",
		"http://ann:secret@hub.example:1":    "must begin with nats://",
		"nats://ann:secret%zz@hub.example:1": "percent-encode",
		"nats://ann:secret/x@hub.example:1":  "percent-encode",
		"nats://ann:1/secret@hub.example:1":  "percent-encode",
	} {
		if _, err := PublicURL(given); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}
