package web

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestClientOf(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct {
		name, peer string
		forwarded  []string
		want       string
	}{
		{"a stranger's header", "192.0.2.1:5", []string{"192.0.2.7"}, "192.0.2.1"},
		{"a proxy's header", "127.0.0.1:5", []string{"192.0.2.7"}, "192.0.2.7"},
		{"a forged start", "127.0.0.1:5", []string{"10.0.0.1, 192.0.2.7"}, "192.0.2.7"},
		{"a forged first line", "127.0.0.1:5", []string{"192.0.2.8", "192.0.2.7"}, "192.0.2.7"},
		{"two proxies", "127.0.0.1:5", []string{"192.0.2.8, 192.0.2.7:99, 10.1.1.1"}, "192.0.2.7"},
		{"no header", "127.0.0.1:5", nil, "127.0.0.1"},
		{"nonsense", "127.0.0.1:5", []string{"192.0.2.7, unknown"}, "127.0.0.1"},
		{"IPv4 on an IPv6 socket", "[::ffff:127.0.0.1]:5", []string{"192.0.2.7"}, "192.0.2.7"},
		{"IPv6", "[2001:db8:1:2:3:4:5:6]:5", nil, "2001:db8:1:2::/64"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := clientOf(r, proxies); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
