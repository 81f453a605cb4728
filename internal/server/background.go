package server

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"nmtx/internal/panics"
)

// These bound the files that are translated after their uploads have been answered.
const (
	// maxWaitingBytes is less than maxDownloadBytes, since a translation may be larger than its file.
	maxWaitingBytes = 96 << 20
	maxWaitingFiles = 128
	leastWeight     = maxWaitingBytes / maxWaitingFiles
	// timeToFetch is how long a large result still counts as waiting, so that newer uploads cannot push it out.
	timeToFetch = time.Minute
	// filesAtOnce leaves most of a model's queue to texts.
	filesAtOnce = 4
)

// background runs the translations of files whose clients come back for the result.
type background struct {
	ctx    context.Context
	cancel context.CancelFunc
	// held counts the bytes of the files that wait or run, and running counts those files that run.
	held, running *semaphore.Weighted
	ended         sync.WaitGroup
}

func (b *background) init() {
	b.ctx, b.cancel = context.WithCancel(context.Background())
	b.held, b.running = semaphore.NewWeighted(maxWaitingBytes), semaphore.NewWeighted(filesAtOnce)
}

func (b *background) stop() {
	b.cancel()
	b.ended.Wait()
}

// The values of fileStatus.Status.
const (
	statusQueued      = "queued"
	statusTranslating = "translating"
	statusDone        = "done"
	statusError       = "error"
)

// fileStatus is DeepL's description of a document under way.
type fileStatus struct {
	ID               string `json:"document_id"`
	Status           string `json:"status"`
	SecondsRemaining int    `json:"seconds_remaining,omitzero"`
	Characters       *int   `json:"billed_characters,omitempty"`
	Error            string `json:"error_message,omitempty"`

	// These are nmtx's additions. Progress goes from 0 to 1, and Name is that of the translated file.
	Progress float64  `json:"progress"`
	Name     string   `json:"filename,omitempty"`
	Checks   []check  `json:"checks,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// translateLater starts the translation of a file, whose status and result downloads then has under the token.
func (s *Server) translateLater(token string, o *call, file upload) error {
	b := &s.background
	weight := int64(min(max(len(file.content), leastWeight), maxWaitingBytes))
	if b.ctx.Err() != nil {
		return errStopping
	}
	if !b.held.TryAcquire(weight) {
		return refusef(http.StatusTooManyRequests, "Slow down: too many files wait for their translation")
	}
	ctx, cancel := context.WithCancel(b.ctx)
	stored := s.downloads.begin(token, cancel)
	var start time.Time
	o.progress = func(share float64) {
		status := fileStatus{Status: statusTranslating, Progress: share}
		if share > 0 {
			status.SecondsRemaining = 1 + int(time.Since(start).Seconds()*(1-share)/share)
		} else {
			start = time.Now()
		}
		s.downloads.report(stored, status)
	}
	b.ended.Go(func() {
		defer b.held.Release(weight)
		defer cancel()
		var r result
		err := panics.Catch(func() (err error) {
			r, err = s.translateInTurn(ctx, o, file)
			return err
		})
		name := file.translatedName(o.target)
		status := fileStatus{
			Status: statusDone, Progress: 1, Name: name,
			Characters: &r.characters, Checks: r.checks, Warnings: r.warnings,
		}
		if err != nil {
			status = fileStatus{Status: statusError, Error: s.refusalFor("/v2/document", err).message}
		}
		s.downloads.finish(stored, name, r.text, status)
		if err == nil && weight > leastWeight {
			_ = pause(ctx, timeToFetch) // fetching the result ends ctx
		}
	})
	return nil
}

// translateInTurn is translateUpload for a file whose client cannot send it again, and so waits while the server is
// busy. The timeout starts with its turn.
func (s *Server) translateInTurn(ctx context.Context, o *call, file upload) (r result, err error) {
	if err := s.background.running.Acquire(ctx, 1); err != nil {
		return result{}, err
	}
	defer s.background.running.Release(1)
	err = s.timing(ctx, func(ctx context.Context) (err error) {
		for {
			r, err = s.translateUpload(ctx, o, file)
			if refused, _ := errors.AsType[refusal](err); refused.status != http.StatusTooManyRequests {
				return err
			}
			if err := pause(ctx, 200*time.Millisecond); err != nil {
				return err
			}
		}
	})
	return r, err
}
