package infer

import (
	"context"
	"errors"
	"io"
	"time"
)

// Lines are sorted by length within a window, and a few windows are in memory at a time.
const (
	// windowBatches is the number of batches in a window, for each thread.
	windowBatches = 32
	windowBytes   = 4 << 20
	// A window closes early when a thread is idle and no line has come for this long, so that
	// a pipe gets its answers.
	windowPause = time.Millisecond
)

// arrival is a record, or the error that follows the last one.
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
func (r *runner) pipeline(ctx context.Context, read func(yield func(record) error) error, emit func([]record, []Translation) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arrivals := make(chan arrival, 16)
	send := func(a arrival) error {
		select {
		case arrivals <- a:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	go func() {
		err := read(func(rec record) error { return send(arrival{record: rec}) })
		if err == nil {
			err = io.EOF
		}
		_ = send(arrival{err: err})
	}()
	// The next window starts while one is awaited, so that no core idles between them.
	windows := make(chan chan window)
	go r.translateWindows(ctx, windows, arrivals)
	for result := range windows {
		w := <-result
		if len(w.records) > 0 {
			if err := emit(w.records, w.translations); err != nil {
				return err
			}
		}
		if errors.Is(w.err, io.EOF) {
			return nil
		} else if w.err != nil {
			return w.err
		}
	}
	return ctx.Err()
}

func (r *runner) translateWindows(ctx context.Context, windows chan<- chan window, arrivals <-chan arrival) {
	defer close(windows)
	translate := r.translator.TranslateLines
	if r.Target != "" {
		translate = r.translator.Score
	}
	for {
		records, end := r.translator.collect(ctx, arrivals)
		result := make(chan window, 1)
		go func() {
			var lines []Line
			for _, rec := range records {
				lines = append(lines, rec.lines...)
			}
			if translations, err := translate(ctx, lines); err != nil {
				result <- window{err: err}
			} else {
				result <- window{records, translations, end}
			}
		}()
		select {
		case windows <- result:
		case <-ctx.Done():
			return
		}
		if end != nil {
			return
		}
	}
}

// collect returns the next window's records, and the error that ended the input, if one did.
func (t *Translator) collect(ctx context.Context, arrivals <-chan arrival) (records []record, end error) {
	size := windowBatches * t.options.Threads * t.options.Batch
	var pause <-chan time.Time // the first line is awaited for ever
	timer := time.NewTimer(windowPause)
	for lines, bytes := 0, 0; lines < size && bytes < windowBytes; {
		select {
		case next := <-arrivals:
			if next.err != nil {
				return records, next.err
			}
			records, lines, bytes, pause = append(records, next.record), lines+max(len(next.lines), 1), bytes+next.size(), timer.C
			timer.Reset(windowPause)
		case <-pause:
			if len(t.free) > 0 && len(arrivals) == 0 {
				return records, nil
			}
			timer.Reset(windowPause)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return records, nil
}

// size returns about the bytes that a record holds.
func (rec *record) size() (bytes int) {
	for _, line := range rec.lines {
		bytes += len(line.Text) + len(line.Reference)
	}
	if rec.row != nil {
		bytes += rec.row.Size()
	}
	return bytes
}
