package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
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

// bodyLimits holds the semaphores that admit requests by their size.
type bodyLimits struct {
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

// withFields reads a request's body within the limits and checks its key, before an action gets its fields.
// The request's context then ends at the timeout.
func (s *Server) withFields(do func(*http.Request, *fields) (any, error)) action {
	return func(r *http.Request) (any, error) {
		if r.ContentLength > s.options.MaxBody {
			return nil, s.tooLarge()
		}
		var body bytes.Buffer
		if err := s.readUpTo(&body, r, min(largeBody, s.options.MaxBody)+1); err != nil {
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
			if err := s.readUpTo(&body, r, s.options.MaxBody+1); err != nil {
				return nil, err
			}
		}
		tooSlow := refusef(http.StatusGatewayTimeout,
			"The translation took over %v; send less at a time, or raise %s", s.options.Timeout, s.spell("Timeout"))
		ctx, cancel := context.WithTimeoutCause(r.Context(), s.options.Timeout, tooSlow)
		defer cancel()
		reply, err := s.answer(r.WithContext(ctx), body.Bytes(), do)
		if err != nil && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return reply, err
	}
}

// answer parses a body that has arrived and runs the action, once the limits have room for it.
func (s *Server) answer(r *http.Request, body []byte, do func(*http.Request, *fields) (any, error)) (any, error) {
	limit, size := s.bodies.smallBytes, int64(len(body)+len(r.URL.RawQuery))
	if len(body) > largeBody {
		limit, size = s.bodies.largeBytes, int64(len(body))
	}
	// A large request polls, since the semaphore's own queue would keep it behind larger ones that do not fit.
	for !limit.TryAcquire(size) {
		if limit == s.bodies.smallBytes {
			return nil, refusef(http.StatusTooManyRequests, "Slow down: too much text is under way")
		}
		select {
		case <-r.Context().Done():
			return nil, r.Context().Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	defer limit.Release(size)
	f, err := parseFields(r.Header.Get("Content-Type"), r.URL.RawQuery, body)
	if err != nil {
		return nil, err
	}
	if err := s.checkKey(r, f.text("api_key")); err != nil {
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
	case int64(body.Len()) > s.options.MaxBody:
		return s.tooLarge()
	}
	return nil
}

func (s *Server) tooLarge() error {
	return unread(refusef(http.StatusRequestEntityTooLarge,
		"The request has over %d bytes; send it in parts, or raise %s", s.options.MaxBody, s.spell("MaxBody")))
}

func unread(r refusal) refusal {
	r.unread = true
	return r
}

// checkKey refuses a request that has the API key neither in a field nor as a bearer token.
func (s *Server) checkKey(r *http.Request, given string) error {
	if s.options.APIKey == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if given == "" && strings.EqualFold(scheme, "Bearer") {
		given = token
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
