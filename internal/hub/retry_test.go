package hub

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"nmtx/internal/testenv"
)

// failEveryOther answers every other request with a status, starting with the first.
func (f *fakeHub) failEveryOther(status int, pathEnd string) {
	var requests atomic.Int32
	f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		fails := filepath.Base(r.URL.Path) == pathEnd && requests.Add(1)%2 == 1
		if fails {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
		}
		return fails
	}
}

func TestABusyHubIsAskedAgain(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		f := newFakeHub(t)
		f.failEveryOther(status, "config.json")
		repo := f.open(model)
		if repo.Offline != nil {
			t.Errorf("%d: the hub counts as unreachable: %v", status, repo.Offline)
		}
		expectFetch(t, repo, "config.json", config)
	}
}

func TestAHubThatStaysBusyHasNotSaidThatAFileIsAbsent(t *testing.T) {
	f := newFakeHub(t)
	repo := f.open(model)
	for retryAfter, tries := range map[string]int{"": maxTries, "3600": 1} {
		f.takeRequests()
		f.handle("", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		err := fetchError(t, repo, "README.md")
		testenv.ExpectError(t, err, "429")
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotCached) || len(f.takeRequests()) != tries {
			t.Errorf("Retry-After %q: got error %v, or not %d tries", retryAfter, err, tries)
		}
	}
}

func TestNoTokenWithoutTLS(t *testing.T) {
	for endpoint, want := range map[string]string{
		"https://mirror.example": "made-up", "http://mirror.example": "", "http://127.0.0.1.example:80": "",
		"http://localhost:8": "made-up", "http://[::1]:8": "made-up",
	} {
		env := map[string]string{"HF_ENDPOINT": endpoint, "HF_TOKEN": "made-up", "HF_HOME": t.TempDir()}
		if s, err := readSettings(getenvOf(env)); err != nil || s.token != want {
			t.Errorf("%s gets the token %q, %v", endpoint, s.token, err)
		}
	}
}

func TestDownload(t *testing.T) {
	t.Setenv("HF_TOKEN", "made-up")
	f := newFakeHub(t)
	download := func(maxBytes int64) (string, error) {
		path := filepath.Join(t.TempDir(), "file")
		return path, Download(t.Context(), f.storage.URL+"/large", path, maxBytes, func(_, _ int64) {})
	}
	withoutLength := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights) }
	for name, prepare := range map[string]func(){
		"plain":     func() { f.handle("", nil) },
		"cut":       func() { f.handle("", func(w http.ResponseWriter, r *http.Request) { sendPart(w, r, 4000) }) },
		"busy":      func() { f.failEveryOther(http.StatusTooManyRequests, "large") },
		"no length": func() { f.handle("", withoutLength) },
	} {
		prepare()
		path, err := download(int64(len(weights)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		expectContent(t, path, weights)
		path, err = download(int64(len(weights)) - 1)
		testenv.ExpectError(t, err, "more than the 9999 bytes")
		if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 {
			t.Errorf("%s: %v is left", name, left)
		}
	}
	hasToken := func(r *http.Request) bool { return r.Header.Get("Authorization") != "" }
	if slices.ContainsFunc(f.takeRequests(), hasToken) {
		t.Error("a token was sent")
	}
	f.handle("", http.NotFound)
	if _, err := download(1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("404 gives error %v", err)
	}
}
