package hub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// settingsOf reads the variables that are written as NAME=value, with spaces between. The home folder is home.
func settingsOf(home, assignments string) (settings, error) {
	variables := map[string]string{"HOME": home, "USERPROFILE": home}
	for assignment := range strings.SplitSeq(assignments, " ") {
		name, value, _ := strings.Cut(assignment, "=")
		variables[name] = value
	}
	return readSettings(getenvOf(variables))
}

func TestSettings(t *testing.T) {
	home := t.TempDir()
	writeFile(t, filepath.Join(home, ".cache/huggingface/token"), "from-home\n")
	writeFile(t, filepath.Join(home, "other/token"), "from-other")
	cache := func(s settings) any { return filepath.ToSlash(strings.TrimPrefix(s.cacheDir, home)) }
	token := func(s settings) any { return s.token }
	offline := func(s settings) any { return s.offline != nil }
	endpoint := func(s settings) any { return s.endpoint }
	stall := func(s settings) any { return s.stallTimeout }
	proxy := func(s settings) any {
		transport := newClient(s).http.Transport.(*http.Transport)
		address, _ := transport.Proxy(httptest.NewRequest(http.MethodGet, s.endpoint.String(), nil))
		return address
	}
	for _, c := range []struct {
		variables string
		setting   func(settings) any
		want      string
	}{
		{"", cache, "/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME=~/x", cache, "/x/huggingface/hub"},
		{"XDG_CACHE_HOME=~/x HF_HOME=~/h", cache, "/h/hub"},
		{"HF_HOME=~/h HUGGINGFACE_HUB_CACHE=~/old", cache, "/old"},
		{"HUGGINGFACE_HUB_CACHE=~/old HF_HUB_CACHE=$HOME/$UNSET", cache, "/$UNSET"},
		{"", token, "from-home"},
		{"HF_HOME=~/other", token, "from-other"},
		{"HF_HOME=~/absent", token, ""},
		{"HF_TOKEN_PATH=~/other/token", token, "from-other"},
		{"HUGGING_FACE_HUB_TOKEN=old", token, "old"},
		{"HUGGING_FACE_HUB_TOKEN=old HF_TOKEN=new\r\n", token, "new"},
		{"HF_TOKEN=new HF_HUB_DISABLE_IMPLICIT_TOKEN=1", token, ""},
		{"", offline, "false"},
		{"HF_HUB_OFFLINE=True", offline, "true"},
		{"TRANSFORMERS_OFFLINE=1", offline, "true"},
		{"TRANSFORMERS_OFFLINE=1 HF_HUB_OFFLINE=0", offline, "false"},
		{"", endpoint, "https://huggingface.co"},
		{"HF_ENDPOINT=http://mirror.example/hub/", endpoint, "http://mirror.example/hub"},
		{"", stall, "10s"},
		{"HF_HUB_DOWNLOAD_TIMEOUT=300", stall, "5m0s"},
		{"HF_HUB_DOWNLOAD_TIMEOUT=99999999999999", stall, "8760h0m0s"},
		{"HTTP_PROXY=proxy.example:1", proxy, "<nil>"},
		{"https_proxy=proxy.example:1", proxy, "http://proxy.example:1"},
		{"HTTPS_PROXY=proxy.example:1 NO_PROXY=huggingface.co", proxy, "<nil>"},
	} {
		s, err := settingsOf(home, c.variables)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(c.setting(s)); got != c.want {
			t.Errorf("with %q: got %q, want %q", c.variables, got, c.want)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for variables, want := range map[string]string{
		"HOME= USERPROFILE=":          "set HF_HOME",
		"HF_ENDPOINT=mirror.example":  "HF_ENDPOINT is not an address",
		"HF_TOKEN=two\nlines":         "not one line",
		"HF_HUB_DOWNLOAD_TIMEOUT=10s": `HF_HUB_DOWNLOAD_TIMEOUT is "10s"`,
		"HF_HUB_ETAG_TIMEOUT=-1":      `HF_HUB_ETAG_TIMEOUT is "-1"`,
	} {
		_, err := settingsOf(t.TempDir(), variables)
		testenv.ExpectError(t, err, want)
	}
}
