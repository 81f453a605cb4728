package server

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// ask gets a path with a Host and other headers, as names and values in turn.
func (r *running) ask(method, path, host string, headers ...string) answer {
	return r.send(r.t.Context(), method, path, strings.NewReader(request(water)), append(headers, "Host", host)...)
}

func TestNoForeignPageOrHostIsAnsweredByDefault(t *testing.T) {
	s := start(t, Options{})
	for _, route := range []string{"POST /translate", "OPTIONS /translate", "GET /metrics", "GET /languages", "GET /"} {
		method, path, _ := strings.Cut(route, " ")
		for _, a := range []answer{
			s.ask(method, path, s.address, "Origin", "https://example.com"),
			s.ask(method, path, s.address, "Origin", "http://127.0.0.1:1"),
			s.ask(method, path, s.address, "Origin", "null"),
			s.ask(method, path, s.address, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"),
			s.ask(method, path, "example.com", "Origin", "http://example.com", "Sec-Fetch-Site", "same-origin"),
			s.ask(method, path, "localhost.example.com"),
			s.ask(method, path, "intranet"),
		} {
			expectRefusal(t, a, http.StatusForbidden, "AllowOrigin")
			if a.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s: a page may read the refusal", route)
			}
		}
	}
	for _, a := range []answer{
		s.ask("POST", "/translate", s.address, "Origin", "http://"+s.address),
		s.ask("POST", "/translate", "LOCALHOST:8080"),
		s.ask("POST", "/translate", "[::1]:5000"),
		s.ask("POST", "/translate", s.address, "Origin", "https://proxy.example.com", "Sec-Fetch-Site", "same-origin"),
		s.ask("GET", "/", s.address, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"),
	} {
		if a.status != http.StatusOK {
			t.Error(a)
		}
	}
}

func TestAnOptionNamesAnOriginAndAKeyAllowsAnyHost(t *testing.T) {
	named := start(t, Options{AllowOrigin: []string{"HTTPS://App.example.com:443/"}})
	all := start(t, Options{AllowOrigin: []string{"*"}})
	const app = "https://app.example.com"
	for _, s := range []*running{named, all} {
		for method, status := range map[string]int{"POST": http.StatusOK, "OPTIONS": http.StatusNoContent} {
			a := s.ask(method, "/translate", "app.example.com:5000", "Origin", app)
			if a.status != status || a.header.Get("Access-Control-Allow-Origin") != app {
				t.Error(a)
			}
		}
	}
	other := named.ask("POST", "/translate", named.address, "Origin", "http://app.example.com")
	expectRefusal(t, other, http.StatusForbidden, "AllowOrigin http://app.example.com")

	keyed := start(t, Options{APIKey: "secret"})
	expectJSON(t, keyed.ask("GET", "/health", "translate.example.com"), `{"status": "ok"}`)
	expectRefusal(t, keyed.ask("GET", "/health", keyed.address, "Origin", app), http.StatusForbidden, "other pages")

	_, err := Open(Options{Models: []string{plainModel}, AllowOrigin: []string{"example.com"}})
	testenv.ExpectError(t, err, "give a scheme and a host")
}

func TestOnANetworkAddressesAndContainerNamesAreOwnHosts(t *testing.T) {
	s := Server{hostname: "desk", options: Options{AllowHost: "mt.example.com"}}
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
	for host, want := range map[string]bool{
		"192.0.2.1:5000": true, "[2001:db8::1]": true, "nmtx:5000": true, "desk.local": true, "mt.example.com": true,
		"example.com": false, "192.0.2.1.example.com": false, "desk.example.com.": false,
	} {
		if got := s.isOwnHost(httptest.NewRequestWithContext(ctx, "GET", "http://"+host, nil)); got != want {
			t.Errorf("%s: got %v", host, got)
		}
	}
}
