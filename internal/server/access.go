package server

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"nmtx/internal/field"
)

// A browser lets any page send requests to a server on its user's machine or network. A page can also point a DNS name
// of its own at the server's address (DNS rebinding), and then counts as being of the same origin. So the server checks
// both where a request comes from and the name that it was sent to.

// anyOrigin in Options.AllowOrigin allows every page and every host name.
const anyOrigin = "*"

// parseOrigins returns the origins as browsers spell them: in lower case, with no path and no default port.
func parseOrigins(given []string) (origins []string, err error) {
	for _, origin := range given {
		address, err := url.Parse(strings.ToLower(origin))
		switch {
		case origin == anyOrigin:
		case err != nil || address.Scheme == "" || address.Host == "" || strings.Trim(address.Path, "/") != "":
			return nil, field.Errorf("%s is %q; give a scheme and a host, such as https://example.com, or *",
				field.Name("AllowOrigin"), origin)
		default:
			defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
			origin = address.Scheme + "://" + strings.TrimSuffix(address.Host, defaultPort)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// checkAccess refuses a request from a foreign page, or to a foreign host name. If the page is one that the options
// allow, it sets the headers that let the page read the reply.
func (s *Server) checkAccess(header http.Header, r *http.Request) error {
	header.Set("Vary", "Origin")
	allowsAll := slices.Contains(s.options.AllowOrigin, anyOrigin)
	// With a key, rebinding gains a page nothing, and a proxy may pass on any name.
	if !allowsAll && s.options.APIKey == "" && !s.isOwnHost(r) {
		return unread(refusef(http.StatusForbidden,
			"This server does not answer for the host %.100q; start it with %s http://HOST, or with an API key",
			r.Host, s.spell("AllowOrigin")))
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	_, originHost, _ := strings.Cut(origin, "://")
	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	switch {
	case allowsAll || slices.Contains(s.options.AllowOrigin, origin):
		header.Set("Access-Control-Allow-Origin", cmp.Or(origin, anyOrigin))
		header.Set("Access-Control-Expose-Headers", "Retry-After")
	case site == "same-origin" || origin != "" && strings.EqualFold(originHost, r.Host):
	case origin == "" && (site == "" || site == "none" || followsLink): // a program, or a person who opens the address
	default:
		return unread(refusef(http.StatusForbidden, "This server does not answer other pages; start it with %s %.100s",
			s.spell("AllowOrigin"), cmp.Or(origin, "ORIGIN")))
	}
	return nil
}

// isOwnHost reports whether a request names the server in a way that no foreign DNS server controls, or as the options
// allow. On loopback that is only localhost, its addresses and the machine's name. On a network it is also any address,
// and a name without dots, such as a container's.
func (s *Server) isOwnHost(r *http.Request) bool {
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), "."))
	address, err := netip.ParseAddr(host)
	isAllowed := slices.ContainsFunc(s.options.AllowOrigin, func(origin string) bool {
		allowed, err := url.Parse(origin)
		return err == nil && allowed.Hostname() == host
	})
	isLocal := host == "localhost" || strings.HasSuffix(host, ".localhost") || address.IsLoopback()
	ownNames := []string{s.hostname, s.hostname + ".local", strings.ToLower(s.options.AllowHost)}
	if isAllowed || isLocal || address.IsUnspecified() || slices.Contains(ownNames, host) {
		return true
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return local != nil && !local.IP.IsLoopback() && (err == nil || !strings.Contains(host, "."))
}
