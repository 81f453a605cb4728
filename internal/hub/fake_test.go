package hub

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	model  = "owner/tiny"
	commit = "0123456789abcdef0123456789abcdef01234567"
	config = "{}\n"
	// configHash is what git hash-object prints for config.
	configHash = "0967ef424bce6791893e9a57bb952f80fd536e93"
	noLimit    = 1 << 40
)

var (
	weights     = strings.Repeat("0123456789", 1000)
	weightsHash = fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))
)

func init() { firstPause = 0 }

// fakeHub answers as the hub does. It redirects to itself for a small file, and to another server for a large one.
type fakeHub struct {
	t            *testing.T
	hub, storage *httptest.Server
	env          map[string]string

	mutex     sync.Mutex
	requests  []*http.Request
	intercept func(w http.ResponseWriter, r *http.Request) (handled bool)
}

func newFakeHub(t *testing.T) *fakeHub {
	f := &fakeHub{t: t}
	f.hub = httptest.NewServer(f)
	f.storage = httptest.NewServer(f)
	t.Cleanup(f.hub.Close)
	t.Cleanup(f.storage.Close)
	f.env = map[string]string{"HF_ENDPOINT": f.hub.URL, "HF_HUB_CACHE": filepath.Join(t.TempDir(), "hub")}
	return f
}

func (f *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mutex.Lock()
	f.requests = append(f.requests, r)
	intercept := f.intercept
	f.mutex.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	switch r.URL.Path {
	case "/small":
		w.Header().Set("Etag", `W/"`+configHash+`"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(config))
	case "/large":
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
	default:
		f.resolve(w, r)
	}
}

func (f *fakeHub) resolve(w http.ResponseWriter, r *http.Request) {
	rest, ok := strings.CutPrefix(r.URL.EscapedPath(), "/"+model+"/resolve/")
	if !ok {
		refuse(w, http.StatusUnauthorized, "")
		return
	}
	revision, file, _ := strings.Cut(rest, "/")
	if revision != "main" && revision != commit && revision != "refs%2Fpr%2F1" {
		refuse(w, http.StatusNotFound, "RevisionNotFound")
		return
	}
	w.Header().Set("X-Repo-Commit", commit)
	switch file {
	case "config.json", "sub/a%20%23b.json":
		http.Redirect(w, r, "/small", http.StatusTemporaryRedirect)
	case "model.bin":
		w.Header().Set("X-Linked-Etag", `"`+weightsHash+`"`)
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(weights)))
		http.Redirect(w, r, f.storage.URL+"/large", http.StatusFound)
	case "unmirrored.bin":
		refuse(w, http.StatusNotFound, "")
	default:
		refuse(w, http.StatusNotFound, "EntryNotFound")
	}
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Error-Code", code)
	w.WriteHeader(status)
}

// handle replaces the answer for the paths that end in suffix. A nil handler restores the usual answers.
func (f *fakeHub) handle(suffix string, handler http.HandlerFunc) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if handler == nil || !strings.HasSuffix(r.URL.Path, suffix) {
			return false
		}
		handler(w, r)
		return true
	}
}

// takeRequests returns the requests since its last call.
func (f *fakeHub) takeRequests() []*http.Request {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	requests := f.requests
	f.requests = nil
	return requests
}

// takeDownloads returns the Range header of each request for the large file since the last call.
func (f *fakeHub) takeDownloads() []string {
	var ranges []string
	for _, r := range f.takeRequests() {
		if r.URL.Path == "/large" {
			ranges = append(ranges, r.Header.Get("Range"))
		}
	}
	return ranges
}

func getenvOf(variables map[string]string) environment {
	variables = maps.Clone(variables)
	return func(name string) string { return variables[name] }
}

func (f *fakeHub) tryOpen(name string) (*Repo, error) {
	return Open(f.t.Context(), name, Options{Getenv: getenvOf(f.env)})
}

func (f *fakeHub) open(name string) *Repo {
	f.t.Helper()
	repo, err := f.tryOpen(name)
	if err != nil {
		f.t.Fatal(err)
	}
	return repo
}

func (f *fakeHub) cached(path string) string {
	return filepath.Join(f.env["HF_HUB_CACHE"], "models--owner--tiny", path)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := makeParent(path); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.50q, %v; want %.50q", path, got, err, want)
	}
}

func expectFetch(t *testing.T, repo *Repo, file, want string) string {
	t.Helper()
	path, err := repo.Fetch(t.Context(), file, int64(len(want)))
	if err != nil {
		t.Fatal(err)
	}
	expectContent(t, path, want)
	return path
}

func fetchError(t *testing.T, repo *Repo, file string) error {
	_, err := repo.Fetch(t.Context(), file, noLimit)
	return err
}
