package server

import (
	"context"
	"crypto/rand"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// A translated file is kept in memory for downloadLife, or until newer ones need its room.
const (
	downloadLife     = 30 * time.Minute
	maxDownloads     = 1000
	maxDownloadBytes = 128 << 20
)

// downloads holds translated files, and those that are being translated in the background. The zero value is empty.
type downloads struct {
	lock sync.Mutex
	// files has the oldest first.
	files []*download
	bytes int
}

type download struct {
	// token cannot be guessed, and so stands in for the API key.
	token, name, content string
	status               fileStatus
	// cancel is called when the file is dropped, and stops its translation.
	cancel context.CancelFunc
	// expiry is nil until the translation has ended.
	expiry *time.Timer
}

// add returns the token of a new file that is translated already.
func (d *downloads) add(name, content string) string {
	file := d.begin(rand.Text(), func() {})
	d.finish(file, name, content, fileStatus{Status: statusDone})
	return file.token
}

// begin adds a file that waits for its translation.
func (d *downloads) begin(token string, cancel context.CancelFunc) *download {
	file := &download{token: token, status: fileStatus{Status: statusQueued}, cancel: cancel}
	d.lock.Lock()
	defer d.lock.Unlock()
	d.files = append(d.files, file)
	return file
}

func (d *downloads) report(file *download, status fileStatus) {
	d.lock.Lock()
	defer d.lock.Unlock()
	file.status = status
}

// finish stores what has come of a file's translation, unless the file has been dropped.
func (d *downloads) finish(file *download, name, content string, status fileStatus) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if !slices.Contains(d.files, file) {
		return
	}
	for len(d.files) > maxDownloads || d.bytes+len(content) > maxDownloadBytes {
		oldest := slices.IndexFunc(d.files, func(other *download) bool { return other.expiry != nil })
		if oldest < 0 {
			break
		}
		d.remove(d.files[oldest])
	}
	file.name, file.content, file.status = name, content, status
	d.bytes += len(content)
	file.expiry = time.AfterFunc(downloadLife, func() { d.drop(file.token) })
}

// drop forgets a file, and stops its translation.
func (d *downloads) drop(token string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if i := d.index(token); i >= 0 {
		d.remove(d.files[i])
	}
}

// remove is drop for a file that is there. The lock must be held.
func (d *downloads) remove(file *download) {
	d.files = slices.DeleteFunc(d.files, func(other *download) bool { return other == file })
	d.bytes -= len(file.content)
	file.cancel()
	if file.expiry != nil {
		file.expiry.Stop()
	}
}

func (d *downloads) index(token string) int {
	return slices.IndexFunc(d.files, func(file *download) bool { return file.token == token })
}

// find returns a copy of a file as it now stands, or nil for an unknown token.
func (d *downloads) find(token string) *download {
	d.lock.Lock()
	defer d.lock.Unlock()
	if i := d.index(token); i >= 0 {
		return new(*d.files[i])
	}
	return nil
}

var errNoFile = refusef(http.StatusNotFound, "There is no such file; one is kept for %v at most", downloadLife)

func (s *Server) download(r *http.Request) (any, error) {
	file := s.downloads.find(r.PathValue("name"))
	if file == nil || file.status.Status != statusDone {
		return nil, errNoFile
	}
	return file, nil
}

// ServeHTTP sends the file so that a browser saves it. An uploaded page must not run as one of this server.
func (file *download) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": file.name})
	w.Header().Set("Content-Disposition", disposition)
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Security-Policy", "sandbox")
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(file.content))
}
