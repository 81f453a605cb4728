package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
)

// The memory of a request grows with its size, so the server limits the bytes of the requests under way. Large and
// small requests have separate limits, so that no large one holds up a small one.
const (
	largeBody      = 64 << 10
	maxLargeBodies = 8       // that are arriving, waiting or being translated
	maxSmallBytes  = 8 << 20 // in all the small requests together
)

// Text that is being translated takes up to 300 times its size, as tokens, links and hypotheses. So a request is
// translated in parts, and the parts of all requests take turns. Those of a few sentences never wait.
const (
	maxPartBytes     = 32 << 10
	maxAllPartsBytes = 256 << 10
	maxShortPart     = 2 << 10
)

// An office file is an archive, of which most is pictures and markup. These are its limits in multiples of
// Options.MaxBody, as it is sent and unzipped.
const archiveFactor, unzippedFactor = 8, 16

// bodyLimits holds the semaphores that admit requests by their size.
type bodyLimits struct {
	maxBody int64
	// large holds a value for each large request under way.
	large chan struct{}
	// These count the bytes of the requests that are being worked on.
	largeBytes, smallBytes *semaphore.Weighted
	// partBytes counts the bytes of text that are being translated.
	partBytes *semaphore.Weighted
}

// newBodyLimits leaves room for one of the largest requests, and for smaller ones beside it.
func newBodyLimits(maxBody int64) bodyLimits {
	return bodyLimits{
		maxBody:    maxBody,
		large:      make(chan struct{}, maxLargeBodies),
		largeBytes: semaphore.NewWeighted(maxBody + maxBody/2),
		smallBytes: semaphore.NewWeighted(maxSmallBytes),
		partBytes:  semaphore.NewWeighted(maxAllPartsBytes),
	}
}

// translating waits for the turn of a part of so many bytes, and then does its work.
func (l *bodyLimits) translating(ctx context.Context, size int, work func() error) error {
	if size > maxShortPart {
		weight := int64(min(size, maxAllPartsBytes))
		if err := l.partBytes.Acquire(ctx, weight); err != nil {
			return err
		}
		defer l.partBytes.Release(weight)
	}
	return work()
}

// working waits until the limits have room for a request of so many bytes, and then does its work.
// A small request does not wait, and is refused.
func (l *bodyLimits) working(ctx context.Context, size int, work func() error) error {
	limit, weight := l.smallBytes, int64(size)
	if size > largeBody {
		// The least weight keeps the number of unzipped files near that of large bodies.
		limit, weight = l.largeBytes, min(max(weight, l.maxBody/6), l.maxBody)
	}
	// A large request polls, since the semaphore's own queue would keep it behind larger ones that do not fit.
	for !limit.TryAcquire(weight) {
		if limit == l.smallBytes {
			return refusef(http.StatusTooManyRequests, "Slow down: too much text is under way")
		}
		if err := pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	defer limit.Release(weight)
	return work()
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// fieldAction is an action that takes the fields of its request.
type fieldAction func(*http.Request, *fields) (any, error)

// withFields reads a request's body within the limits and checks its key, before an action gets its fields.
// The request's context then ends at the timeout.
func (s *Server) withFields(do fieldAction) action {
	return func(r *http.Request) (any, error) {
		return s.withBody(r, s.options.MaxBody, func(r *http.Request, body []byte) (reply any, err error) {
			err = s.bodies.working(r.Context(), len(body)+len(r.URL.RawQuery), func() (err error) {
				reply, err = s.answer(r, body, do)
				return err
			})
			return reply, err
		})
	}
}

// withUpload is withFields for a form with a file. Its body may be as large as an archive. The action waits for room
// itself, since only the file's format tells how much it needs.
func (s *Server) withUpload(do fieldAction) action {
	return func(r *http.Request) (any, error) {
		if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != multipartType {
			return s.withFields(do)(r)
		}
		return s.withBody(r, archiveFactor*s.options.MaxBody, func(r *http.Request, body []byte) (any, error) {
			return s.answer(r, body, do)
		})
	}
}

// withBody reads a body of at most limit bytes, and gives do the time of Options.Timeout for it.
func (s *Server) withBody(r *http.Request, limit int64, do func(*http.Request, []byte) (any, error)) (any, error) {
	if r.ContentLength > limit {
		return nil, unread(s.tooLarge("The request", limit))
	}
	var body bytes.Buffer
	if err := s.readUpTo(&body, r, min(largeBody, limit)+1); err != nil {
		return nil, err
	}
	if body.Len() > largeBody {
		select {
		case s.bodies.large <- struct{}{}:
			defer func() { <-s.bodies.large }()
		default:
			return nil, unread(refusef(http.StatusTooManyRequests,
				"Slow down: %d requests of over %d bytes are under way", maxLargeBodies, largeBody))
		}
		body.Grow(int(max(r.ContentLength, 0))) // doubling would take three times the room
		if err := s.readUpTo(&body, r, limit+1); err != nil {
			return nil, err
		}
	}
	if int64(body.Len()) > limit {
		return nil, unread(s.tooLarge("The request", limit))
	}
	var reply any
	err := s.timing(r.Context(), func(ctx context.Context) (err error) {
		reply, err = do(r.WithContext(ctx), body.Bytes())
		return err
	})
	return reply, err
}

// timing ends the context of some work at the timeout. If the work fails once that has ended, the error says why.
func (s *Server) timing(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.Timeout, s.tooSlow)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// answer parses a body that has arrived, checks the key and runs the action.
func (s *Server) answer(r *http.Request, body []byte, do fieldAction) (any, error) {
	f, err := parseFields(r.Header.Get("Content-Type"), r.URL.RawQuery, body)
	if err != nil {
		return nil, err
	}
	if int64(len(body)-len(f.file.content)) > s.options.MaxBody {
		return nil, s.tooLarge("The text of the request", s.options.MaxBody)
	}
	if err := s.checkKey(r, cmp.Or(f.text("api_key"), f.text("auth_key"))); err != nil {
		return nil, err
	}
	return do(r, f)
}

// readUpTo reads until the body ends or has the given size.
func (s *Server) readUpTo(body *bytes.Buffer, r *http.Request, size int64) error {
	_, err := body.ReadFrom(io.LimitReader(r.Body, size-int64(body.Len())))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return unread(refusef(http.StatusRequestTimeout, "The request took over %v to arrive", s.readTimeout))
	case err != nil:
		return unread(refusef(http.StatusBadRequest, "Invalid request: the body breaks off: %v", err))
	}
	return nil
}

func (s *Server) tooLarge(what string, limit int64) refusal {
	return refusef(http.StatusRequestEntityTooLarge,
		"%s has over %d bytes; send it in parts, or raise %s", what, limit, s.spell("MaxBody"))
}

func unread(r refusal) refusal {
	r.unread = true
	return r
}

// checkKey refuses a request that has the API key neither in a field nor in its Authorization header.
func (s *Server) checkKey(r *http.Request, given string) error {
	if s.options.APIKey == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if given == "" && (strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "DeepL-Auth-Key")) {
		given = token
	}
	if given == "" && isDeepL(r) {
		return refusef(http.StatusForbidden, "This server needs an API key; send Authorization: DeepL-Auth-Key KEY")
	}
	if given == "" {
		return invalidf("this server needs an API key; send it as api_key")
	}
	// Hashes have one length, so the time of the comparison does not tell that of the key.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(s.options.APIKey))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 0 {
		return refusef(http.StatusForbidden, "Invalid API key")
	}
	return nil
}
