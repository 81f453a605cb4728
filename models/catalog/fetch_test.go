package catalog

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"nmtx/internal/testenv"
)

func TestAModelIsFetchedOnceAndThenNeedsNoNetwork(t *testing.T) {
	m := newMock(t, "en pt")
	var lastDone, lastTotal int64
	progress := func(_ string, done, total int64) { lastDone, lastTotal = done, total }
	store := m.store(func(o *Options) { o.Progress = progress })
	route := testenv.Must(store.Route(t.Context(), "en", "pt"))
	if got := string(testenv.Must(os.ReadFile(route[0].Path))); got != "model.bin=en pt tiny,vocab.spm=pieces" {
		t.Errorf("the converter got %s", got)
	}
	for _, part := range []string{"en-pt", m.Listener.Addr().String(), "0 MB", "MPL-2.0"} {
		if !strings.Contains(m.notes[0], part) {
			t.Errorf("%q does not say %s", m.notes[0], part)
		}
	}
	if lastDone == 0 || lastDone != lastTotal {
		t.Errorf("the progress ended at %d of %d", lastDone, lastTotal)
	}
	if left, _ := filepath.Glob(filepath.Join(m.dir, downloadsFolder, "*", "*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
	before := m.count("/")
	again := testenv.Must(m.store().Route(t.Context(), "eng", "pt_BR"))
	if again[0] != route[0] || m.count("/") > before {
		t.Errorf("got %v after %v", again, m.requests)
	}
}

func TestTheBestReleasedModelIsTaken(t *testing.T) {
	m := newMock(t, "en ja")
	m.offer("en ja", "base", "Nightly")
	files := m.offer("en ja", "base-memory", "Release Android")
	files["srcVocab"], files["trgVocab"], files["lexicalShortlist"] = files["vocab"], files["vocab"], files["vocab"]
	delete(files, "vocab")
	m.offer("en ja", "experiment", nil)
	got := string(testenv.Must(os.ReadFile(testenv.Must(m.store().Direct(t.Context(), "en", "ja")).Path)))
	if got != "lex.bin=pieces,model.bin=en ja base-memory,srcvocab.spm=pieces,trgvocab.spm=pieces" {
		t.Errorf("got %s", got)
	}
}

func TestARouteThroughEnglishFetchesOnlyWhatIsMissing(t *testing.T) {
	m := newMock(t, "pt en", "en fr", "en zh", "en zh_hant")
	store := m.store()
	testenv.Must(store.Add(ownModel(t, 1, "en", "fr"), false))
	for to, want := range map[string]string{"fr": "pt-en en-fr*", "zh-TW": "pt-en en-zh-Hant", "zh-CN": "pt-en en-zh"} {
		if got := names(testenv.Must(store.Route(t.Context(), "pt", to))); got != want {
			t.Errorf("to %s: got %s, want %s", to, got, want)
		}
	}
	if m.count("en-fr") > 0 || m.count("pt-en/tiny/model") != 1 {
		t.Error(m.requests)
	}
	_, err := store.Direct(t.Context(), "pt", "fr")
	testenv.ExpectError(t, err, "no model for pt-fr")
}

func TestAPairThatNobodyOffersGetsAdviceAndNoDownload(t *testing.T) {
	m := newMock(t, "pt en", "mg en", "en sr-Cyrl")
	m.offer("en mg", "tiny", "Nightly")
	for pair, want := range map[Pair][]string{
		{"en", "mg"}:      {"the nearest is mg-en", "nmtx import Helsinki-NLP/opus-mt-en-mg"},
		{"pt", "yo"}:      {"nor one for en-yo", "opus-mt-en-yo"},
		{"en", "sr-Latn"}: {"the nearest is en-sr-Cyrl"},
		{"en", "French"}:  {`"French", which is not a language code`},
		{"en", "en-GB"}:   {"one language"},
	} {
		_, err := m.store().Route(t.Context(), pair.Source, pair.Target)
		testenv.ExpectError(t, err, want...)
		if !errors.Is(err, ErrNoModel) {
			t.Errorf("%s: %v is not ErrNoModel", pair, err)
		}
	}
	if m.count("/files/") > 0 {
		t.Error(m.requests)
	}
}

func TestOfflineSendsNothingAndWritesNothing(t *testing.T) {
	m := newMock(t, "en pt")
	_, err := m.store(offline).Route(t.Context(), "en", "pt")
	testenv.ExpectError(t, err, "Offline forbids", "nmtx models pull en-pt")
	_, err = m.store(offline).Offers(t.Context())
	testenv.ExpectError(t, err, "Offline forbids")
	if _, err := os.Stat(m.dir); err == nil || m.count("/") > 0 {
		t.Errorf("the folder exists, or there were requests: %v", m.requests)
	}
}

// cutAfter sends the start of a file, and then drops the connection.
func cutAfter(w http.ResponseWriter, content []byte, n int) {
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content[:n])
	w.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

func TestACutDownloadAndA429AreRetried(t *testing.T) {
	m := newMock(t, "en pt")
	tries := map[string]int{}
	m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if tries[r.URL.Path]++; tries[r.URL.Path] > 1 {
			return false
		}
		if strings.HasSuffix(r.URL.Path, "model.gz") {
			cutAfter(w, m.files["en-pt/tiny/model.gz"], 12)
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
	testenv.Must(m.store().Route(t.Context(), "en", "pt"))
	if m.count("model.gz bytes=12-") != 1 || m.count("models.json") != 2 || m.count("vocab.gz") != 2 {
		t.Error(m.requests)
	}
}

func TestAnInterruptedDownloadIsResumedByTheNextProcess(t *testing.T) {
	for _, isSpoiled := range []bool{false, true} {
		m := newMock(t, "en pt")
		ctx, interrupt := context.WithCancel(t.Context())
		m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if content := slices.Clone(m.files["en-pt/tiny/model.gz"]); len(m.requests) == 2 {
				if isSpoiled {
					content[11] ^= 0xff
				}
				cutAfter(w, content, 12)
			}
			return false
		}
		stopAt12 := func(_ string, done, _ int64) {
			if done == 12 {
				interrupt()
			}
		}
		_, err := m.store(func(o *Options) { o.Progress = stopAt12 }).Route(ctx, "en", "pt")
		if !errors.Is(err, context.Canceled) || len(testenv.Must(m.store().Installed())) > 0 {
			t.Fatalf("got %v", err)
		}
		got := string(testenv.Must(os.ReadFile(testenv.Must(m.store().Direct(t.Context(), "en", "pt")).Path)))
		if !strings.Contains(got, "=en pt tiny,") || m.count("bytes=12-") != 1 {
			t.Errorf("spoiled %v: got %s after %v", isSpoiled, got, m.requests)
		}
	}
}

func TestAFaultyOfferInstallsNothing(t *testing.T) {
	set := func(kind, key string, value any) func(*mock, object) {
		return func(_ *mock, files object) { files[kind].(object)[key] = value }
	}
	serve := func(name string, content []byte) func(*mock, object) {
		return func(m *mock, _ object) { m.files["en-pt/tiny/"+name] = content }
	}
	for _, c := range []struct {
		spoil func(*mock, object)
		want  string
	}{
		{set("model", "uncompressedHash", strings.Repeat("0", 64)), "the catalogue says 000000000000…"},
		{set("model", "uncompressedHash", nil), "no SHA-256"},
		{set("model", "uncompressedSize", 1<<40), "1099511627776 bytes"},
		{set("model", "path", "../secret"), "leaves its folder"},
		{set("vocab", "path", "a/../../secret"), "leaves its folder"},
		{set("vocab", "path", "/secret"), "leaves its folder"},
		{set("vocab", "path", `..\secret`), "leaves its folder"},
		{set("vocab", "path", "%2e%2e/secret"), "leaves its folder"},
		{set("vocab", "path", "absent.gz"), "404"},
		{set("vocab", "path", ""), "no vocabulary"},
		{serve("model.gz", gzipped(strings.Repeat("0", 1<<20))), "unpacks to over 10 bytes"},
		{serve("vocab.gz", gzipped("pieces")[:20]), "arrived damaged"},
		{serve("vocab.gz", []byte("<html>Please log in to this network</html>")), "arrived damaged"},
	} {
		m := newMock(t)
		c.spoil(m, m.offer("en pt", "tiny", "Release"))
		_, err := m.store().Route(t.Context(), "en", "pt")
		testenv.ExpectError(t, err, "en-pt", c.want)
		if installed := testenv.Must(m.store().Installed()); installed != nil || m.count("secret") > 0 {
			t.Errorf("%s: installed %v after %v", c.want, installed, m.requests)
		}
	}
}

func TestAFailedConversionLeavesNoModel(t *testing.T) {
	m := newMock(t, "en pt")
	halfway := func(ctx context.Context, folder, output string, offer Offer) error {
		return errors.Join(convert(ctx, folder, output, offer), errors.New("an unknown setting"))
	}
	_, err := m.store(func(o *Options) { o.Convert = halfway }).Route(t.Context(), "en", "pt")
	testenv.ExpectError(t, err, "an unknown setting")
	if left, _ := filepath.Glob(filepath.Join(m.dir, "*", "en_pt*[^k]")); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func TestAFaultyCatalogueIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"<html>": "invalid character",
		"{}":     `no "models"`,
		`{"baseUrl": "http://example.com", "models": {}}`: "not an https address",
		`{"baseUrl": "file:///etc", "models": {}}`:        "not an https address",
	} {
		_, err := parseOffers([]byte(content), "https://example.com/db/models.json")
		testenv.ExpectError(t, err, want)
	}
	if offers := testenv.Must(newMock(t, "../.. pt", "en \x1b[2J").store().Offers(t.Context())); len(offers) > 0 {
		t.Errorf("languages that are no file names are offered: %v", offers)
	}
}

func TestSeveralProcessesFetchOnce(t *testing.T) {
	m := newMock(t, "en pt")
	const processes = 4
	// The first to get the lock converts only when all the others are waiting for it.
	slowly := func(ctx context.Context, folder, output string, offer Offer) error {
		for waiting := 0; waiting < processes-1; time.Sleep(time.Millisecond) {
			m.lock.Lock()
			waiting = strings.Count(strings.Join(m.notes, "\n"), "waiting for another process")
			m.lock.Unlock()
		}
		return convert(ctx, folder, output, offer)
	}
	var all sync.WaitGroup
	for range processes {
		all.Go(func() {
			route, err := m.store(func(o *Options) { o.Convert = slowly }).Route(t.Context(), "en", "pt")
			if err != nil || names(route) != "en-pt" {
				t.Errorf("got %v, %v", route, err)
			}
		})
	}
	all.Wait()
	if m.count("model.gz") != 1 {
		t.Error(m.requests)
	}
}

func FuzzParseOffers(f *testing.F) {
	f.Add(`{"baseUrl": "files", "models": {"en-pt": [{"sourceLanguage": "en", "targetLanguage": "pt",
		"releaseStatus": "Release", "files": {"model": {"path": "a.gz", "uncompressedSize": 1}}}]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		offers, _ := parseOffers([]byte(content), "https://example.com/models.json")
		for _, offer := range offers {
			_ = offer.check()
			if !filepath.IsLocal(offer.fileName()) || !strings.HasPrefix(offer.baseURL, "https:") {
				t.Errorf("got %+v", offer)
			}
		}
	})
}
