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

// read is a line, or the error that follows the last one.
type read struct {
	line Line
	err  error
}

// written is the output for a window, and any error that follows it.
type written struct {
	text []byte
	err  error
}

// Stream writes exactly one line to out for each line of in, in order, in memory that does not
// grow with the input. If a line cannot be read, the lines before it are still written.
// After an error, a goroutine may go on waiting for in until that is closed.
func (t *Translator) Stream(ctx context.Context, out io.Writer, in Input) error {
	reader, err := t.newLineReader(in)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan read, 16)
	go func() {
		for next := (read{}); next.err == nil; {
			next.line, next.err = reader.next()
			select {
			case lines <- next:
			case <-ctx.Done():
				return
			}
		}
	}()
	// The next window starts while one is awaited, so that no core idles between them.
	windows := make(chan chan written)
	go t.translateWindows(ctx, windows, lines)
	for window := range windows {
		result := <-window
		if _, err := out.Write(result.text); err != nil {
			return err
		}
		if errors.Is(result.err, io.EOF) {
			return nil
		} else if result.err != nil {
			return result.err
		}
	}
	return ctx.Err()
}

func (t *Translator) translateWindows(ctx context.Context, windows chan<- chan written, lines <-chan read) {
	defer close(windows)
	for {
		window, end := t.collect(ctx, lines)
		result := make(chan written, 1)
		go func() {
			translations, err := t.TranslateLines(ctx, window)
			w := written{err: err}
			for _, translation := range translations {
				w.text = append(append(w.text, translation.Text...), '\n')
			}
			if err == nil {
				w.err = end
			}
			result <- w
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

// collect returns the next window, and the error that ended the input, if one did.
func (t *Translator) collect(ctx context.Context, lines <-chan read) (window []Line, end error) {
	size := windowBatches * t.options.Threads * t.options.Batch
	var pause <-chan time.Time // the first line is awaited for ever
	timer := time.NewTimer(windowPause)
	for bytes := 0; len(window) < size && bytes < windowBytes; {
		select {
		case next := <-lines:
			if next.err != nil {
				return window, next.err
			}
			window, bytes, pause = append(window, next.line), bytes+len(next.line.Text), timer.C
			timer.Reset(windowPause)
		case <-pause:
			if len(t.free) > 0 && len(lines) == 0 {
				return window, nil
			}
			timer.Reset(windowPause)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return window, nil
}
