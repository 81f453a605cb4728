package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"nmtx/internal/testenv"
)

// visit serves o, and returns what testdata/visitor.js has seen on one of its tours of the page.
func visit(t *testing.T, o Options, tour string) (*running, answer) {
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("install chromium")
	}
	seen := make(chan string, 1)
	var isDown atomic.Bool
	s := start(t, o, func(s *Server) {
		own := s.routes
		s.routes = http.NewServeMux()
		s.routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			if isDown.Load() {
				panic(http.ErrAbortHandler) // it drops the connection
			}
			own.ServeHTTP(w, r)
		})
		s.routes.HandleFunc("/down", func(_ http.ResponseWriter, r *http.Request) {
			isDown.Store(r.FormValue("for") == "true")
		})
		s.routes.HandleFunc("/visitor", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><iframe src="/" width="320" height="480"></iframe>
				<script type="module">%s</script>`, testenv.Must(os.ReadFile("testdata/visitor.js")))
		})
		s.routes.HandleFunc("/seen", func(_ http.ResponseWriter, r *http.Request) {
			seen <- string(testenv.Must(io.ReadAll(r.Body)))
		})
	})
	select {
	case body := <-seen:
		return s, answer{status: http.StatusOK, body: body}
	case <-browse(t, "http://"+s.address+"/visitor#"+tour):
		t.Fatal("the visitor did not get through the page")
		return nil, answer{}
	}
}

func TestThePageOffersTheFormOfAddressWhereAModelHasIt(t *testing.T) {
	_, seen := visit(t, Options{Models: []string{formalityModel, randomModel(t, "en", "pt")}}, "formality")
	expectJSON(t, seen, `{
		"forms": ["Je vous aime.", "Je t'aime."],
		"file": "Ferme la porte.\n",
		"fits": true,
		"withoutIt": [true, ""],
		"loadedElsewhere": []}`)
}

func TestThePageWorksInChromium(t *testing.T) {
	models := []string{tenseModel, randomModel(t, "en", "de"), randomModel(t, "de", "en")}
	s, seen := visit(t, Options{Models: models, APIKey: "secret"}, "")
	expectJSON(t, seen, `{
		"pair": ["Detect", "English", "German", "French", "German"],
		"error": ["This server needs an API key. Enter it at the top of the page.", true],
		"chosen": "Elle disait. Elle a dit.",
		"afterTyping": "- imparfait passé composé",
		"afterDeleting": "- passé composé",
		"afterUndo": "- imparfait passé composé",
		"whileDown": ["The server does not answer. Trying again…", "true"],
		"moved": "<img src=\"/elsewhere\" onerror=\"x\">😀\n\nElle disait. Elle a dit.",
		"elements": 0,
		"toCheck": [true, true],
		"fits": true,
		"styled": true,
		"survivesReload": true,
		"noWayBack": "This server has no model from French to English.",
		"alternative": {
			"original": "s3 s4.", "inView": true, "replacesOne": true, "survivesEdit": true, "copied": true},
		"glossaryFault": "Line 2 of the glossary needs a term and its translation, as in: mouse = souris",
		"glossary": ["Glossary (2)", true],
		"swapped": ["de", "en", true, "Glossary", true],
		"file": ["<i>a.de.txt", "Translated", true],
		"badFile": [true, true],
		"cancelled": 0,
		"loadedElsewhere": []}`)
	until(t, "only the faulty file is left, and not the fetched or the cancelled one", func() bool {
		s.downloads.lock.Lock()
		defer s.downloads.lock.Unlock()
		return len(s.downloads.files) == 1
	})
}

// browse opens an address in Chromium, until the test ends or the channel closes.
func browse(t *testing.T, address string) <-chan struct{} {
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	profile := testenv.Must(os.MkdirTemp("", "nmtx-chromium-"))
	flags := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--no-proxy-server",
		"--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	browser := exec.CommandContext(ctx, "chromium", append(flags, address)...)
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	browser.WaitDelay = 5 * time.Second
	t.Cleanup(func() {
		stop()
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	})
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	return ctx.Done()
}
