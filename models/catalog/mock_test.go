package catalog

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"nmtx/export"
	"nmtx/internal/testenv"
)

// TestMain keeps every test away from Mozilla's server and from the user's cache.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{URLVariable: "http://127.0.0.1:1/unused", DirVariable: os.DevNull} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

type object = map[string]any

// mock is a catalogue and its files on loopback. Its models are a few words, which convert copies.
type mock struct {
	*httptest.Server
	dir string

	lock     sync.Mutex
	models   map[string][]object
	files    map[string][]byte
	requests []string // the path of each request, and its range if it has one
	notes    []string
	// intercept may answer a request in the mock's place, and reports whether it has.
	intercept func(w http.ResponseWriter, r *http.Request) bool
}

// newMock releases a tiny model for each pair, written as "en pt".
func newMock(t *testing.T, pairs ...string) *mock {
	m := &mock{dir: filepath.Join(t.TempDir(), "models"), models: map[string][]object{}, files: map[string][]byte{}}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	for _, pair := range pairs {
		m.offer(pair, "tiny", "Release")
	}
	return m
}

func gzipped(content string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testenv.Must(w.Write([]byte(content)))
	_ = w.Close()
	return packed.Bytes()
}

// offer adds a model to the catalogue, and returns its "files" for the test to change.
func (m *mock) offer(pair, architecture string, status any) object {
	source, target, _ := strings.Cut(pair, " ")
	folder, weights := source+"-"+target+"/"+architecture, pair+" "+architecture
	m.files[folder+"/model.gz"], m.files[folder+"/vocab.gz"] = gzipped(weights), gzipped("pieces")
	files := object{
		"model": object{
			"path": folder + "/model.gz", "uncompressedSize": len(weights),
			"uncompressedHash": fmt.Sprintf("%x", sha256.Sum256([]byte(weights))),
		},
		"vocab": object{"path": folder + "/vocab.gz"},
	}
	m.models[source+"-"+target] = append(m.models[source+"-"+target], object{
		"sourceLanguage": source, "targetLanguage": target, "architecture": architecture, "releaseStatus": status,
		"files": files, "metrics": object{"flores200-plus": object{"chrf": 60.5}},
	})
	return files
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.requests = append(m.requests, strings.TrimSpace(r.URL.Path+" "+r.Header.Get("Range")))
	content, exists := m.files[strings.TrimPrefix(r.URL.Path, "/files/")]
	switch {
	case m.intercept != nil && m.intercept(w, r):
	case r.URL.Path == "/models.json":
		_ = json.NewEncoder(w).Encode(object{"baseUrl": m.URL + "/files", "models": m.models})
	case exists:
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	default:
		http.NotFound(w, r)
	}
}

// count returns how many requests have a part in their path or range.
func (m *mock) count(part string) (n int) {
	m.lock.Lock()
	defer m.lock.Unlock()
	for _, request := range m.requests {
		if strings.Contains(request, part) {
			n++
		}
	}
	return n
}

// store opens the mock's folder, after any changes to the options.
func (m *mock) store(changes ...func(*Options)) *Store {
	o := Options{Dir: m.dir, URL: m.URL + "/models.json", Convert: convert, Note: func(message string) {
		m.lock.Lock()
		defer m.lock.Unlock()
		m.notes = append(m.notes, message)
	}}
	for _, change := range changes {
		change(&o)
	}
	return testenv.Must(Open(o))
}

func offline(o *Options) { o.Offline = true }

// convert writes the names and the content of the files that it is given.
func convert(_ context.Context, folder, output string, _ Offer) error {
	var parts []string
	for _, entry := range testenv.Must(os.ReadDir(folder)) {
		parts = append(parts, entry.Name()+"="+string(testenv.Must(os.ReadFile(filepath.Join(folder, entry.Name())))))
	}
	return os.WriteFile(output, []byte(strings.Join(parts, ",")), 0o666)
}

// names spells a route, with a star on each of the user's own models.
func names(route []Model) string {
	var all []string
	for _, m := range route {
		all = append(all, m.String()+map[bool]string{true: "*"}[m.Own])
	}
	return strings.Join(all, " ")
}

// ownModel returns the path of a real model file with random weights.
func ownModel(t *testing.T, seed uint64, source, target string) string {
	m := testenv.Model(seed, 8, 1, 20)
	m.Text.SourceLang, m.Text.TargetLang = source, target
	return testenv.File(t, "model.onnx", export.Encode(m, export.Options{}))
}
