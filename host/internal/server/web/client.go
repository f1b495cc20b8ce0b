package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// clientOf returns who a request counts against: an IPv4 address, or an IPv6
// network, since one subscriber has all the addresses in a /64.
//
// Each proxy adds its own client at the end of X-Forwarded-For. So the header is
// read from the end, and only for as long as the writer is one of ours.
func clientOf(r *http.Request, proxies []netip.Prefix) string {
	client, ok := parseHop(r.RemoteAddr)
	if !ok {
		return r.RemoteAddr
	}
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		forwarded, ok := parseHop(strings.TrimSpace(hop))
		if !ok || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(client) }) {
			break
		}
		client = forwarded
	}
	if client.Is6() {
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}

// parseHop reads an address, with or without a port.
func parseHop(hop string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		hop = withPort.Addr().String()
	}
	address, err := netip.ParseAddr(hop)
	return address.Unmap().WithZone(""), err == nil
}
