package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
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

func TestFilesLieInTheStandardLayout(t *testing.T) {
	f := newFakeHub(t)
	repo := f.open(model)
	if repo.Name != model || repo.Revision != "main" || repo.Commit != commit || repo.Offline != nil {
		t.Errorf("got %+v", repo)
	}
	for _, c := range []struct{ file, content, target string }{
		{"config.json", config, "../../blobs/" + configHash},
		{"sub/a #b.json", config, "../../../blobs/" + configHash},
		{"model.bin", weights, "../../blobs/" + weightsHash},
	} {
		if size, err := repo.Size(t.Context(), c.file); err != nil || size != int64(len(c.content)) {
			t.Errorf("%s has size %d, %v", c.file, size, err)
		}
		path := expectFetch(t, repo, c.file, c.content)
		target, _ := os.Readlink(path)
		if path != f.cached("snapshots/"+commit+"/"+c.file) || filepath.ToSlash(target) != c.target {
			t.Errorf("%s links to %s", path, target)
		}
	}
	expectContent(t, f.cached("refs/main"), commit)
	expectContent(t, f.cached("../.locks/models--owner--tiny/"+weightsHash+".lock"), "")

	expectFetch(t, f.open(model+"@refs/pr/1"), "config.json", config)
	expectContent(t, f.cached("refs/refs/pr/1"), commit)

	f.takeRequests()
	expectFetch(t, f.open(model+"@"+commit), "model.bin", weights)
	if requests := f.takeRequests(); len(requests) > 0 {
		t.Errorf("a cached commit took %d requests", len(requests))
	}
}

func TestABranchThatMovedIsFollowed(t *testing.T) {
	f := newFakeHub(t)
	writeFile(t, f.cached("refs/main"), strings.Repeat("a", 40))
	writeFile(t, f.cached("blobs/"+weightsHash), weights)
	expectFetch(t, f.open(model), "model.bin", weights)
	expectContent(t, f.cached("refs/main"), commit)
	if downloads := f.takeDownloads(); len(downloads) > 0 {
		t.Error("a file that did not change was downloaded again")
	}
}

func TestAFileIsCopiedWhereLinksCannotBeMade(t *testing.T) {
	repo := newFakeHub(t).open(model)
	repo.cache.symlink = func(string, string) error { return errors.ErrUnsupported }
	if info, err := os.Lstat(expectFetch(t, repo, "model.bin", weights)); err != nil || !info.Mode().IsRegular() {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestTheCacheServesWithoutTheHub(t *testing.T) {
	answer := func(status int) func(*fakeHub) {
		return func(f *fakeHub) { f.handle("", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }) }
	}
	for reason, cutOff := range map[string]func(*fakeHub){
		"HF_HUB_OFFLINE":  func(f *fakeHub) { f.env["HF_HUB_OFFLINE"] = "yes" },
		"503":             answer(http.StatusServiceUnavailable),
		"429":             answer(http.StatusTooManyRequests),
		"names no commit": answer(http.StatusOK),
		"cannot be reached": func(f *fakeHub) {
			f.handle("", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		},
		"HF_HUB_ETAG_TIMEOUT": func(f *fakeHub) {
			f.env["HF_HUB_ETAG_TIMEOUT"] = "0.02"
			f.handle("", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		},
	} {
		t.Run(reason, func(t *testing.T) {
			f := newFakeHub(t)
			expectAbsent := func(repo *Repo) {
				t.Helper()
				for _, file := range []string{"absent.json", "unmirrored.bin"} {
					if err := fetchError(t, repo, file); !errors.Is(err, fs.ErrNotExist) {
						t.Errorf("%s: got error %v", file, err)
					}
				}
			}
			expectFetch(t, f.open(model), "config.json", config)
			expectAbsent(f.open(model))
			f.takeRequests()

			cutOff(f)
			repo := f.open(model)
			testenv.ExpectError(t, repo.Offline, reason)
			expectFetch(t, repo, "config.json", config)
			expectAbsent(repo)
			err := fetchError(t, repo, "model.bin")
			if !errors.Is(err, ErrNotCached) || errors.Is(err, fs.ErrNotExist) {
				t.Errorf("got error %v", err)
			}
			_, err = f.tryOpen("owner/other")
			testenv.ExpectError(t, err, "owner/other: not in the cache", reason)
			if reason == "HF_HUB_OFFLINE" && len(f.takeRequests()) > 0 {
				t.Error("a request was made")
			}
		})
	}
}

func TestOnlyTheHubsOwnWordMarksAFileAbsentForGood(t *testing.T) {
	f := newFakeHub(t)
	repo := f.open(model)
	for file, want := range map[string]int{"absent.json": 1, "unmirrored.bin": 2} {
		f.takeRequests()
		for range 2 {
			testenv.ExpectError(t, fetchError(t, repo, file), model, file, "no such file")
		}
		if got := len(f.takeRequests()); got != want {
			t.Errorf("%s was asked for %d times, want %d", file, got, want)
		}
	}
	expectContent(t, f.cached(".no_exist/"+commit+"/absent.json"), "")
}

func TestRefusalsAreExplained(t *testing.T) {
	f := newFakeHub(t)
	_, err := f.tryOpen("owner/typo")
	testenv.ExpectError(t, err, "owner/typo", "no such model", "HF_TOKEN")
	_, err = f.tryOpen(model + "@v9")
	testenv.ExpectError(t, err, "no such revision")
	for _, c := range []struct {
		status     int
		code, want string
	}{
		{401, "GatedRepo", "is gated"},
		{403, "GatedRepo", "is gated"},
		{403, "", "refused it (403 Forbidden)"},
		{404, "RepoNotFound", "no such model"},
		{404, "", "no such model or revision"},
		{451, "", "answered 451"},
	} {
		f.handle("", func(w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, c.code) })
		_, err := f.tryOpen(model)
		testenv.ExpectError(t, err, model, c.want)
		if errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v passes for a missing file", err)
		}
	}
	writeFile(t, f.cached("refs/main"), commit)
	_, err = f.tryOpen(model)
	testenv.ExpectError(t, err, "set HF_HUB_OFFLINE=1")

	f.handle("", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/loop", http.StatusFound) })
	_, err = f.tryOpen("owner/other")
	testenv.ExpectError(t, err, "10 redirects")
}

func TestTheTokenGoesOnlyToTheEndpoint(t *testing.T) {
	f := newFakeHub(t)
	f.env["HF_TOKEN"] = "made-up"
	repo := f.open(model)
	expectFetch(t, repo, "config.json", config)
	expectFetch(t, repo, "model.bin", weights)
	for _, r := range f.takeRequests() {
		want := "Bearer made-up"
		if r.URL.Path == "/large" {
			want = ""
		}
		if got := r.Header.Get("Authorization"); got != want || r.Referer() != "" || r.UserAgent() != "nmtx" {
			t.Errorf("%s got %v", r.URL, r.Header)
		}
	}
}

func TestARedirectMayNotDropEncryption(t *testing.T) {
	f := newFakeHub(t)
	secure := httptest.NewTLSServer(http.RedirectHandler(f.hub.URL+"/small", http.StatusFound))
	defer secure.Close()
	f.env["HF_ENDPOINT"] = secure.URL
	s, err := readSettings(getenvOf(f.env))
	if err != nil {
		t.Fatal(err)
	}
	c := newClient(s)
	c.http.Transport = secure.Client().Transport
	_, err = c.commit(t.Context(), model, "main")
	testenv.ExpectError(t, err, "without encryption")
}

func TestALargeFileIsRefusedBeforeItsDownload(t *testing.T) {
	f := newFakeHub(t)
	repo := f.open(model)
	_, err := repo.Fetch(t.Context(), "model.bin", 9999)
	testenv.ExpectError(t, err, "model.bin", "10000 bytes, and the limit is 9999")
	if len(f.takeDownloads()) > 0 {
		t.Error("it was downloaded")
	}
	expectFetch(t, repo, "model.bin", weights)
	_, err = repo.Fetch(t.Context(), "model.bin", 9999)
	testenv.ExpectError(t, err, "the limit is 9999")
}

func TestNoNameLeavesTheCache(t *testing.T) {
	f := newFakeHub(t)
	for _, name := range []string{"", "tiny", "../tiny", "a/..", "a/b/c", "/a/b", "a--b/c", `a\b/c`, "a/b?c", "a/b\n"} {
		_, err := f.tryOpen(name)
		testenv.ExpectError(t, err, "not a model's name")
	}
	repo := f.open(model)
	f.takeRequests()
	for _, path := range []string{"", ".", "..", "../a", "a/../../b", "/a", "a//b", `..\a`, "c:a", "a\x00"} {
		_, err := f.tryOpen(model + "@" + path)
		testenv.ExpectError(t, err, "not a branch")
		testenv.ExpectError(t, fetchError(t, repo, path), "not the name of a file")
		_, err = repo.Size(t.Context(), path)
		testenv.ExpectError(t, err, "not the name of a file")
	}
	if len(f.takeRequests()) > 0 {
		t.Error("a bad name was sent")
	}

	answer := func(commit, etag string) {
		f.handle("", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("Etag", etag)
		})
	}
	answer(commit, `"../../../outside"`)
	testenv.ExpectError(t, fetchError(t, repo, "config.json"), "no hash")
	answer(commit, configHash)
	testenv.ExpectError(t, fetchError(t, repo, "config.json"), "no size")
	answer(strings.Repeat("a", 40), configHash)
	testenv.ExpectError(t, fetchError(t, repo, "config.json"), "another commit")
	_, err := f.tryOpen(model + "@" + commit)
	testenv.ExpectError(t, err, "another commit")
	answer("../../../outside", configHash)
	_, err = f.tryOpen(model)
	testenv.ExpectError(t, err, "names no commit")
	if written, _ := os.ReadDir(filepath.Dir(f.env["HF_HUB_CACHE"])); len(written) > 0 {
		t.Errorf("%v was written", written)
	}

	writeFile(t, f.cached("refs/main"), "../../../outside")
	_, err = f.tryOpen(model)
	testenv.ExpectError(t, err, "not in the cache")
}

// sendPart answers with at most n bytes of the range that was asked for, and leaves the response unfinished.
func sendPart(w http.ResponseWriter, r *http.Request, n int) {
	offset, _ := strconv.Atoi(strings.Trim(r.Header.Get("Range"), "bytes=-"))
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)-offset))
	if offset > 0 {
		w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", offset, len(weights)-1, len(weights)))
		w.WriteHeader(http.StatusPartialContent)
	}
	fmt.Fprint(w, weights[offset:min(offset+n, len(weights))])
	w.(http.Flusher).Flush()
}

func TestADownloadSurvivesBrokenConnections(t *testing.T) {
	f := newFakeHub(t)
	f.handle("/large", func(w http.ResponseWriter, r *http.Request) { sendPart(w, r, 2000) })
	var reports []int64
	progress := func(file string, done, total int64) {
		if file != "model.bin" || total != 10000 {
			t.Errorf("a report of %s, with %d bytes", file, total)
		}
		reports = append(reports, done)
	}
	repo, err := Open(t.Context(), model, Options{Getenv: getenvOf(f.env), Progress: progress})
	if err != nil {
		t.Fatal(err)
	}
	expectFetch(t, repo, "model.bin", weights)
	want := []string{"", "bytes=2000-", "bytes=4000-", "bytes=6000-", "bytes=8000-"}
	if got := f.takeDownloads(); !slices.Equal(got, want) {
		t.Errorf("asked for %q", got)
	}
	if !slices.IsSorted(reports) || reports[0] != 0 || reports[len(reports)-1] != 10000 {
		t.Errorf("reported %v", reports)
	}
}

func TestAnInterruptedDownloadIsResumed(t *testing.T) {
	f := newFakeHub(t)
	f.handle("/large", func(w http.ResponseWriter, r *http.Request) {
		sendPart(w, r, 3000)
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	repo := f.open(model)
	repo.progress = func(_ string, done, _ int64) {
		if done == 3000 {
			cancel()
		}
	}
	if _, err := repo.Fetch(ctx, "model.bin", noLimit); !errors.Is(err, context.Canceled) {
		t.Fatalf("got error %v", err)
	}

	f.env["HF_HUB_DOWNLOAD_TIMEOUT"] = "0.02"
	f.handle("/large", func(w http.ResponseWriter, r *http.Request) {
		sendPart(w, r, 0)
		<-r.Context().Done()
	})
	testenv.ExpectError(t, fetchError(t, f.open(model), "model.bin"), "HF_HUB_DOWNLOAD_TIMEOUT", "3000 bytes are kept")

	delete(f.env, "HF_HUB_DOWNLOAD_TIMEOUT")
	f.handle("", nil)
	f.takeRequests()
	expectFetch(t, f.open(model), "model.bin", weights)
	if got := slices.Compact(f.takeDownloads()); !slices.Equal(got, []string{"bytes=3000-"}) {
		t.Errorf("asked for %q", got)
	}
}

func TestWhatADownloadLeftIsUsedOrDropped(t *testing.T) {
	ignoreRange := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights) }
	mishandleRange := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Range") != "" {
				w.WriteHeader(status)
			}
			fmt.Fprint(w, weights)
		}
	}
	for name, c := range map[string]struct {
		left    string
		handler http.HandlerFunc
		want    []string
	}{
		"whole":         {weights, nil, nil},
		"too long":      {weights + "0", nil, []string{""}},
		"wrong":         {"wrong", nil, []string{"bytes=5-", ""}},
		"range ignored": {"01234", ignoreRange, []string{"bytes=5-"}},
		"range refused": {"01234", mishandleRange(416), []string{"bytes=5-", ""}},
		"other range":   {"01234", mishandleRange(206), []string{"bytes=5-", ""}},
	} {
		f := newFakeHub(t)
		f.handle("/large", c.handler)
		writeFile(t, f.cached("blobs/"+weightsHash+".incomplete"), c.left)
		expectFetch(t, f.open(model), "model.bin", weights)
		if got := f.takeDownloads(); !slices.Equal(got, c.want) {
			t.Errorf("%s: asked for %q, want %q", name, got, c.want)
		}
	}
}

func TestAWrongDownloadNeverEntersTheCache(t *testing.T) {
	f := newFakeHub(t)
	repo := f.open(model)
	send := func(content string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Etag", configHash)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
		}
	}
	f.handle("/small", send("[]\n"))
	testenv.ExpectError(t, fetchError(t, repo, "config.json"), "config.json", "does not have the hash")
	f.handle("/large", send("x"+weights[1:]))
	testenv.ExpectError(t, fetchError(t, repo, "model.bin"), "model.bin", "does not have the hash")
	if blobs, _ := os.ReadDir(f.cached("blobs")); len(blobs) > 0 {
		t.Errorf("the cache has %v", blobs)
	}
	f.handle("/large", send(weights+"x"))
	testenv.ExpectError(t, fetchError(t, repo, "model.bin"), "sends 10001 bytes where 10000")
	f.handle("/large", http.NotFound)
	if err := fetchError(t, repo, "model.bin"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a failure of the storage got error %v", err)
	}
}

func TestADamagedCacheIsMended(t *testing.T) {
	f := newFakeHub(t)
	expectFetch(t, f.open(model), "model.bin", weights)
	blob := f.cached("blobs/" + weightsHash)
	writeFile(t, blob, "x"+weights[1:])
	f.env["HF_HUB_OFFLINE"] = "1"
	testenv.ExpectError(t, fetchError(t, f.open(model), "model.bin"), "is damaged")
	delete(f.env, "HF_HUB_OFFLINE")
	expectFetch(t, f.open(model), "model.bin", weights)
	if err := os.Remove(blob); err != nil {
		t.Fatal(err)
	}
	expectFetch(t, f.open(model), "model.bin", weights)
}

func TestACacheThatCannotBeWritten(t *testing.T) {
	f := newFakeHub(t)
	writeFile(t, f.env["HF_HUB_CACHE"], "a file in place of the folder")
	testenv.ExpectError(t, fetchError(t, f.open(model), "config.json"), "cannot be written", "HF_HUB_CACHE")
}

func TestFetchesAtOnceShareOneDownload(t *testing.T) {
	f := newFakeHub(t)
	var group sync.WaitGroup
	for range 4 {
		repo := f.open(model)
		group.Go(func() {
			path, err := repo.Fetch(t.Context(), "model.bin", noLimit)
			if err != nil {
				t.Error(err)
			}
			expectContent(t, path, weights)
		})
	}
	group.Wait()
	if downloads := f.takeDownloads(); len(downloads) != 1 {
		t.Errorf("%d downloads", len(downloads))
	}
}

func TestAWaitForTheLockCanBeCancelled(t *testing.T) {
	repo := newFakeHub(t).open(model)
	lock, err := repo.cache.lock(t.Context(), weightsHash)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Unlock() }()
	ctx, cancel := context.WithTimeout(t.Context(), 2*lockPoll)
	defer cancel()
	if _, err := repo.Fetch(ctx, "model.bin", noLimit); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got error %v", err)
	}
}

func FuzzName(f *testing.F) {
	f.Add("owner/name@refs/pr/1")
	f.Add("a.b/c-d@..x")
	f.Fuzz(func(t *testing.T, name string) {
		model, revision, err := parseName(name)
		if err != nil {
			return
		}
		c := newCache("root", model)
		refs := c.path("refs") + string(filepath.Separator)
		if filepath.Dir(c.path()) != "root" || !strings.HasPrefix(c.path("refs", revision), refs) {
			t.Fatalf("%q leads to %s", name, c.path("refs", revision))
		}
	})
}
