package server

import (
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

// downloads holds translated files. The zero value is empty.
type downloads struct {
	lock sync.Mutex
	// files has the oldest first.
	files []*download
	bytes int
}

type download struct {
	// token cannot be guessed, and so stands in for the API key.
	token, name, content string
	expiry               *time.Timer
}

// add returns the token of a new file.
func (d *downloads) add(name, content string) string {
	file := &download{token: rand.Text(), name: name, content: content}
	d.lock.Lock()
	defer d.lock.Unlock()
	for len(d.files) > 0 && (len(d.files) >= maxDownloads || d.bytes+len(content) > maxDownloadBytes) {
		d.remove(d.files[0])
	}
	d.files = append(d.files, file)
	d.bytes += len(content)
	file.expiry = time.AfterFunc(downloadLife, func() {
		d.lock.Lock()
		defer d.lock.Unlock()
		d.remove(file)
	})
	return file.token
}

// remove drops a file, unless it is gone. The lock must be held.
func (d *downloads) remove(file *download) {
	if i := slices.Index(d.files, file); i >= 0 {
		d.files = slices.Delete(d.files, i, i+1)
		d.bytes -= len(file.content)
		file.expiry.Stop()
	}
}

// find returns nil for an unknown token.
func (d *downloads) find(token string) *download {
	d.lock.Lock()
	defer d.lock.Unlock()
	for _, file := range d.files {
		if file.token == token {
			return file
		}
	}
	return nil
}

func (s *Server) download(r *http.Request) (any, error) {
	file := s.downloads.find(r.PathValue("name"))
	if file == nil {
		return nil, refusef(http.StatusNotFound, "There is no such file; one is kept for %v at most", downloadLife)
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
