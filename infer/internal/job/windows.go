package job

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/panics"
)

// A job's records are translated in windows. Lines are sorted by length within a window,
// and a few windows are in memory at a time.
const (
	// windowBatches is the number of batches in a window, for each thread.
	windowBatches = 32
	windowBytes   = 4 << 20
	// A window holds about as much text as is translated in windowTime, since it is also the unit of saving
	// and of progress. A smaller window would have fewer lines of like length to batch together.
	windowTime    = 4 * time.Second
	minWindowText = 2 << 10
	// maxThreadText bounds a window's text for each thread, since text takes up to 300 times its size in the pipeline.
	maxThreadText = 128 << 10
	// The windows of a small model should not outweigh it, so a thread gets a byte of text for so many weights.
	// A window still has usualLineBytes for each line that the threads can take at once.
	weightsPerTextByte, usualLineBytes = 1000, 300
	// The first windows are sized by a guess: a thread translates weightBytesPerSecond/weights bytes of text
	// in a second with a greedy search, and each further hypothesis costs half as much again.
	weightBytesPerSecond = 1e12
	// A window closes early when a thread is idle and no line has come for this long, so that
	// a pipe gets its answers.
	windowPause = time.Millisecond
)

// window is some records, a result for each of their inputs, and any error that follows them.
type window struct {
	records []record
	results []pipeline.Result
	err     error
	// isFull says that it reached a limit on its size, and started is when its translation began.
	isFull  bool
	started time.Time
}

func (w *window) textBytes() int64 {
	if len(w.records) == 0 {
		return 0
	}
	return w.records[len(w.records)-1].end - w.records[0].start
}

// translateWindows translates what read yields, and calls emit for each window in order, from the caller's goroutine.
// One goroutine reads, a second gathers the records into windows, and each window is translated by its own.
func (r *runner) translateWindows(
	ctx context.Context, read func(yield func(record) error) error, emit func(window) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	records := make(chan record, 16)
	// reading ends with the reader's error, or with io.EOF if all went well.
	reading, endReading := context.WithCancelCause(ctx)
	send := func(rec record) error {
		select {
		case records <- rec:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	go func() { endReading(cmp.Or(panics.Catch(func() error { return read(send) }), io.EOF)) }()
	wantedText := max(r.model.Weights/weightsPerTextByte*r.model.Threads, usualLineBytes*r.model.Parallelism())
	maxText := float64(min(wantedText, maxThreadText*r.model.Threads, windowBytes))
	var textLimit atomic.Int64
	setSpeed := func(bytesPerSecond float64) {
		textLimit.Store(int64(min(max(bytesPerSecond*windowTime.Seconds(), minWindowText), maxText)))
	}
	setSpeed(weightBytesPerSecond * float64(r.model.Threads) / float64(max(r.model.Weights*(r.model.Beam+1)/2, 1)))
	var lastEnd time.Time
	// The next window starts while one is awaited, so that no core idles between them.
	pending := make(chan chan window)
	interactive := false
	go r.startWindows(ctx, func() window {
		w := r.fillWindow(reading, records, textLimit.Load(), interactive)
		interactive = len(w.records) == 1 && !w.isFull
		return w
	}, pending)
	for result := range pending {
		w := <-result
		if w.isFull {
			setSpeed(float64(w.textBytes()) / min(time.Since(w.started), time.Since(lastEnd)).Seconds())
		}
		lastEnd = time.Now()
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

// startWindows starts to translate each window as it fills, and sends the channel on which its result will come.
func (r *runner) startWindows(ctx context.Context, fill func() window, pending chan<- chan window) {
	defer close(pending)
	for last := false; !last; {
		w := fill()
		w.started, last = time.Now(), w.err != nil
		if !last {
			ctx = batch.Bulk(ctx) // the windows of a long job are one request, and take their turns as one
		}
		result := make(chan window, 1)
		go func(ctx context.Context) { result <- r.translateWindow(ctx, w) }(ctx)
		select {
		case pending <- result:
		case <-ctx.Done():
			return
		}
	}
}

// translateWindow translates the records of a window, or scores them if the job has a Target.
func (r *runner) translateWindow(ctx context.Context, w window) window {
	var inputs []pipeline.Input
	for _, rec := range w.records {
		inputs = append(inputs, rec.inputs...)
	}
	translate := r.model.Translate
	if r.Target != "" {
		translate = r.model.Score
	}
	err := panics.Catch(func() (err error) {
		w.results, err = translate(ctx, inputs)
		return err
	})
	if err != nil {
		return window{err: err}
	}
	return w
}

// fillWindow returns the next window, with the error that ended the reading if it is the last.
// interactive says that the last line came alone. The sender then probably waits for each answer, so a window does
// not wait for a pause, which would take as long as a small model's translation.
func (r *runner) fillWindow(
	reading context.Context, records <-chan record, textLimit int64, interactive bool,
) (w window) {
	maxLines := windowBatches * r.model.Parallelism()
	var pause <-chan time.Time // nil at first, so that the first line is awaited for ever
	paused := false            // whether no record has come since the last tick
	for lines, bytes := 0, 0; lines < maxLines && bytes < windowBytes && w.textBytes() < textLimit; {
		select {
		case rec := <-records:
			w.records = append(w.records, rec)
			lines += max(len(rec.inputs), 1)
			bytes += rec.size()
			if pause == nil {
				if interactive && len(records) == 0 && r.model.Idle() {
					return w
				}
				pause = time.Tick(windowPause)
			}
			paused = false
		case <-pause:
			if paused && len(records) == 0 && r.model.Idle() {
				return w
			}
			paused = true
		case <-reading.Done():
			if len(records) == 0 {
				w.err = context.Cause(reading)
				return w
			}
		}
	}
	w.isFull = true
	return w
}
