package infer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"nmtx/internal/store/jobfile"
	"nmtx/internal/text"
)

// runner is one call of Run.
type runner struct {
	Job
	translator *Translator
	files      []file
	target     jobfile.Target
	// resumable says that the output is a file or a folder, and not a stream.
	resumable bool

	summary Summary
	spacing text.Spacing
	// telling keeps the reader and the writer from calling Note and Progress at once.
	telling sync.Mutex
	noted   map[string]bool
}

// span is the records that start at the positions from first up to end, of which those before next are done.
type span struct{ first, next, end int64 }

// unknownEnd stands for an end that is not known.
const unknownEnd = math.MaxInt64

// note says each thing once, since the input may be read twice.
func (r *runner) note(message string) {
	r.telling.Lock()
	defer r.telling.Unlock()
	if r.Note != nil && !r.noted[message] {
		r.noted[message] = true
		r.Note(message)
	}
}

func (r *runner) warn(message string) { r.note("warning: " + message) }

// survey reads the whole input, and returns its last position.
func (r *runner) survey(ctx context.Context, in *opener) (int64, error) {
	var end int64
	done := make(chan error, 1)
	go func() { // a read may wait for ever
		done <- r.read(in, func(rec record) error {
			end = rec.end
			return ctx.Err()
		})
	}()
	select {
	case err := <-done:
		return end, err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// stream runs a job whose output cannot be taken back.
func (r *runner) stream(ctx context.Context) error {
	out := r.Stdout
	if r.Output != "" {
		device, err := os.OpenFile(r.Output, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer func() { _ = device.Close() }()
		out = device
	}
	end := int64(unknownEnd)
	if r.Progress != nil && !slices.ContainsFunc(r.paths(), readsOnce) {
		if last, err := r.survey(ctx, &opener{}); err == nil { // a fault is met again, after the lines before it
			end = last
		}
	}
	return r.translate(ctx, &opener{stdin: r.Stdin}, span{end: unknownEnd}, end, func(w *written) error {
		_, err := out.Write(w.text)
		return err
	})
}

// resume runs a job through its work folder. All the input is checked before any is translated.
func (r *runner) resume(ctx context.Context) error {
	work, err := jobfile.Lock(r.target, r.Shard, r.Shards)
	if err != nil {
		return err
	}
	defer work.Close()
	first := &opener{stdin: r.Stdin, spool: work.Spool, spooled: map[int]string{}, summing: true}
	end, err := r.survey(ctx, first)
	if err != nil {
		return err
	}
	job := jobfile.Job{Model: r.translator.checksum, Input: first.checksum(), Settings: r.settings(), Shards: r.Shards}
	for _, f := range r.files {
		job.Names = append(job.Names, f.output)
	}
	if !r.Restart && work.Finished(job) {
		r.summary = Summary{Counts: work.Counts, Resumed: work.Lines}
		r.note(fmt.Sprintf("shard %d of %d is already done", r.Shard, r.Shards))
		return nil
	}
	if err := work.Begin(job, r.Restart, r.warn); err != nil {
		return err
	}
	own := span{end: end}
	if r.Shards > 0 {
		own.first, own.end = end*int64(r.Shard-1)/int64(r.Shards), end*int64(r.Shard)/int64(r.Shards)
	}
	own.next, r.summary.Counts, r.summary.Resumed = max(own.first, work.Next), work.Counts, work.Lines
	if work.Next > 0 {
		r.note(fmt.Sprintf("resuming %s after %d lines", r.Output, work.Lines))
	}
	second := &opener{spooled: first.spooled, summing: true}
	err = r.translate(ctx, second, own, own.end, func(w *written) error {
		for file, size := range w.sizes {
			work.Sizes[file] += size
		}
		work.Next, work.Counts = w.end, r.summary.Counts
		return work.Save(w.text)
	})
	switch {
	case errors.Is(err, context.Canceled) && work.Saved():
		r.note(fmt.Sprintf("saved %d lines; the same command goes on from there", work.Lines))
	case err == nil && second.checksum() != job.Input:
		work.Drop()
		err = errors.New("the input changed while it was translated; run the job again")
	case err == nil:
		err = work.Finish(ctx)
	}
	return err
}

// translate hands the output for a span to write, window by window. end is where progress counts as complete.
func (r *runner) translate(ctx context.Context, in *opener, s span, end int64, write func(*written) error) error {
	start, tokensBefore := time.Now(), r.summary.Tokens
	read := func(yield func(record) error) error {
		return r.read(in, func(rec record) error {
			if rec.start < s.next || rec.start >= s.end {
				return ctx.Err()
			}
			return yield(rec)
		})
	}
	return r.pipeline(ctx, read, func(records []record, translations []Translation) error {
		w := r.format(records, translations)
		if err := write(w); err != nil {
			return err
		}
		took := time.Since(start)
		r.summary.Seconds = took.Seconds()
		r.summary.TokensPerSecond = math.Round(float64(r.summary.Tokens-tokensBefore) / max(took.Seconds(), 1e-6))
		p := Progress{Summary: r.summary}
		if done := min(w.end, end); end != unknownEnd && done > s.next {
			p.Share, p.Left = float64(done-s.first)/float64(end-s.first), time.Duration(float64(took)*float64(end-done)/float64(done-s.next))
		}
		if r.telling.Lock(); r.Progress != nil {
			r.Progress(p)
		}
		r.telling.Unlock()
		return nil
	})
}
