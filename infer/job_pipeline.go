package infer

import (
	"context"
	"errors"
	"io"
	"time"

	"nmtx/internal/panics"
)

// A job's records are translated in windows. Lines are sorted by length within a window,
// and a few windows are in memory at a time.
const (
	// windowBatches is the number of batches in a window, for each thread.
	windowBatches = 32
	windowBytes   = 4 << 20
	// A window closes early when a thread is idle and no line has come for this long, so that
	// a pipe gets its answers.
	windowPause = time.Millisecond
)

// recordSource yields the records of an input, and stops at the first error.
type recordSource func(yield func(record) error) error

// arrival is a record, or the error that follows the last one: io.EOF if all went well.
type arrival struct {
	record
	err error
}

// window is some records, a translation for each of their lines, and any error that follows them.
type window struct {
	records      []record
	translations []Translation
	err          error
}

// pipeline translates what read yields, and calls emit for each window in order, from the caller's goroutine.
// One goroutine reads, a second gathers the records into windows, and each window is translated by its own.
func (r *runner) pipeline(ctx context.Context, read recordSource, emit func(window) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arrivals := make(chan arrival, 16)
	go sendRecords(ctx, read, arrivals)
	// The next window starts while one is awaited, so that no core idles between them.
	pending := make(chan chan window)
	go r.startWindows(ctx, arrivals, pending)
	for result := range pending {
		w := <-result
		if len(w.records) > 0 {
			if err := emit(w); err != nil {
				return err
			}
		}
		if errors.Is(w.err, io.EOF) {
			return nil
		}
		if w.err != nil {
			return w.err
		}
	}
	return ctx.Err()
}

// sendRecords sends what read yields, and then the error that ends it.
func sendRecords(ctx context.Context, read recordSource, arrivals chan<- arrival) {
	send := func(a arrival) error {
		select {
		case arrivals <- a:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := panics.Catch(func() error {
		return read(func(rec record) error { return send(arrival{record: rec}) })
	})
	if err == nil {
		err = io.EOF
	}
	_ = send(arrival{err: err}) // it fails only if nobody listens any more
}

// startWindows starts to translate each window as it fills, and sends the channel on which its result will come.
func (r *runner) startWindows(ctx context.Context, arrivals <-chan arrival, pending chan<- chan window) {
	defer close(pending)
	for {
		records, endOfInput := r.translator.fillWindow(ctx, arrivals)
		result := make(chan window, 1)
		go func() {
			var translations []Translation
			err := panics.Catch(func() (err error) {
				translations, err = r.translateRecords(ctx, records)
				return err
			})
			if err != nil {
				result <- window{err: err}
				return
			}
			result <- window{records: records, translations: translations, err: endOfInput}
		}()
		select {
		case pending <- result:
		case <-ctx.Done():
			return
		}
		if endOfInput != nil {
			return
		}
	}
}

// translateRecords translates the lines of some records, or scores them if the job has a Target.
func (r *runner) translateRecords(ctx context.Context, records []record) ([]Translation, error) {
	var lines []input
	var segments []*segment
	for _, rec := range records {
		if rec.segment != nil {
			segments = append(segments, rec.segment)
		} else {
			lines = append(lines, rec.lines...)
		}
	}
	for i := range lines {
		lines[i].unprotected = r.unprotected
	}
	if r.Target != "" {
		return r.translator.score(ctx, lines)
	}
	ofLines, err := r.translator.translate(ctx, lines)
	if err != nil || len(segments) == 0 {
		return ofLines, err
	}
	ofSegments, err := r.translateSegments(ctx, segments)
	if err != nil {
		return nil, err
	}
	return interleave(records, ofLines, ofSegments), nil
}

// fillWindow returns the next window's records, and the error that ended the input, if one did.
func (t *Translator) fillWindow(ctx context.Context, arrivals <-chan arrival) (records []record, endOfInput error) {
	maxLines := windowBatches * t.options.Threads * t.options.Batch
	timer := time.NewTimer(windowPause)
	var pause <-chan time.Time // nil at first, so that the first line is awaited for ever
	lines, bytes := 0, 0
	for lines < maxLines && bytes < windowBytes {
		select {
		case next := <-arrivals:
			if next.err != nil {
				return records, next.err
			}
			records = append(records, next.record)
			lines += max(len(next.lines), 1)
			bytes += next.size()
			pause = timer.C
			timer.Reset(windowPause)
		case <-pause:
			if len(t.idleThreads) > 0 && len(arrivals) == 0 {
				return records, nil
			}
			timer.Reset(windowPause)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return records, nil
}
