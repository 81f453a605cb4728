package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/http/httpproxy"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultTimeout  = 10 * time.Second
	// maxTimeout keeps a huge number of seconds, which is how users ask for no timeout, from overflowing.
	maxTimeout = 365 * 24 * time.Hour
)

// settings are what the environment asks for.
type settings struct {
	cacheDir                  string
	endpoint                  *url.URL
	token                     string // empty for none
	offline                   error  // names the variable that forbids the network; nil if none does
	insecure                  bool   // the endpoint is on another machine and has no TLS, so there is no token
	headTimeout, stallTimeout timeout
	proxy                     httpproxy.Config
}

// timeout is a time limit, with the name of the variable that sets it, if there is one.
type timeout struct {
	time.Duration
	variable string
}

// environment returns the value of a variable. An empty one counts as not set.
type environment func(name string) string

func readSettings(env environment) (settings, error) {
	s := settings{
		cacheDir: cmp.Or(env.path("HF_HUB_CACHE"), env.path("HUGGINGFACE_HUB_CACHE"), under(env.hfHome(), "hub")),
		proxy: httpproxy.Config{
			HTTPProxy:  cmp.Or(env("HTTP_PROXY"), env("http_proxy")),
			HTTPSProxy: cmp.Or(env("HTTPS_PROXY"), env("https_proxy")),
			NoProxy:    cmp.Or(env("NO_PROXY"), env("no_proxy")),
		},
	}
	if s.cacheDir == "" {
		return settings{}, errors.New("there is no home folder for the cache of models; set HF_HOME")
	}
	offlineVariable := "HF_HUB_OFFLINE"
	if env(offlineVariable) == "" {
		offlineVariable = "TRANSFORMERS_OFFLINE"
	}
	if env.isTrue(offlineVariable) {
		s.offline = fmt.Errorf("%s forbids a download", offlineVariable)
	}
	var endpointErr, tokenErr, headErr, stallErr error
	s.endpoint, endpointErr = env.endpoint()
	s.insecure = endpointErr == nil && s.endpoint.Scheme != "https" && !isLoopback(s.endpoint.Hostname())
	if !s.insecure {
		s.token, tokenErr = env.token()
	}
	s.headTimeout, headErr = env.timeout("HF_HUB_ETAG_TIMEOUT")
	s.stallTimeout, stallErr = env.timeout("HF_HUB_DOWNLOAD_TIMEOUT")
	return s, cmp.Or(endpointErr, tokenErr, headErr, stallErr)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func isWebAddress(u *url.URL) bool {
	return u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// under joins a name to a folder, and is empty if the folder is unknown.
func under(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}

func (env environment) home() string {
	if runtime.GOOS == "windows" {
		return env("USERPROFILE")
	}
	return env("HOME")
}

func (env environment) hfHome() string {
	caches := cmp.Or(env.path("XDG_CACHE_HOME"), under(env.home(), ".cache"))
	return cmp.Or(env.path("HF_HOME"), under(caches, "huggingface"))
}

// path expands a leading ~ and the variables that are set, so that it finds the folder that Python does.
func (env environment) path(name string) string {
	path := env(name)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = under(env.home(), path[1:])
	}
	return os.Expand(path, func(variable string) string { return cmp.Or(env(variable), "$"+variable) })
}

func (env environment) isTrue(name string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(env(name)))
}

func (env environment) endpoint() (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(env("HF_ENDPOINT"), defaultEndpoint), "/"))
	if err != nil || !isWebAddress(endpoint) {
		return nil, errors.New("HF_ENDPOINT is not an address such as " + defaultEndpoint)
	}
	return endpoint, nil
}

func (env environment) token() (string, error) {
	if env.isTrue("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return "", nil
	}
	token := strings.TrimSpace(cmp.Or(env("HF_TOKEN"), env("HUGGING_FACE_HUB_TOKEN")))
	if token == "" {
		// Public models need no token, so a file that is absent, or another user's, is no error.
		content, _ := os.ReadFile(cmp.Or(env.path("HF_TOKEN_PATH"), under(env.hfHome(), "token")))
		token = strings.TrimSpace(string(content))
	}
	if strings.ContainsFunc(token, unicode.IsControl) {
		return "", errors.New("the token in HF_TOKEN or in the token file is not one line of text; set it again")
	}
	return token, nil
}

func (env environment) timeout(name string) (timeout, error) {
	seconds, err := strconv.ParseFloat(cmp.Or(env(name), "0"), 64)
	if err == nil && seconds == 0 {
		return timeout{defaultTimeout, name}, nil
	}
	if err == nil && seconds > 0 {
		return timeout{time.Duration(min(seconds, maxTimeout.Seconds()) * float64(time.Second)), name}, nil
	}
	return timeout{}, fmt.Errorf("%s is %q; set it to a number of seconds", name, env(name))
}
