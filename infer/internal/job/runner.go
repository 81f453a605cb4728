package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"nmtx/infer/internal/jobfile"
	"nmtx/internal/atomicfile"
	"nmtx/internal/format/document"
	"nmtx/internal/format/update"
	"nmtx/internal/ledger"
	"nmtx/internal/panics"
	"nmtx/internal/paragraph"
	"nmtx/internal/token"
)

// runner is one call of Run.
type runner struct {
	Job
	model       Model
	files       []file
	destination jobfile.Target
	// resumable says that the output is a file or a folder, and not a stream.
	resumable bool
	// copies lists the files of input folders that are not translated.
	copies []jobfile.Copy
	// privateModes holds the permissions for the output of each input, by its path, that not everyone may read.
	privateModes map[string]fs.FileMode

	// plans holds the plans of the first documents, and plannedBytes their size. needs holds the needsOf each
	// output that is updated. Both are by the names of the outputs.
	plans        map[string]*update.Plan
	plannedBytes int
	needs        map[string]string
	ledgers      ledger.Reader
	// checksOnly is set in a Check, surveying in the pass that translates nothing, and hasUpdated once an existing
	// output has been compared with its source.
	checksOnly, surveying, hasUpdated bool

	// draft holds the document that is under way, if the output is a stream.
	draft []byte

	// metVerbs holds the verbs with a forced tense that have been found in a line.
	metVerbs map[string]bool

	summary  Summary
	spacing  token.Spacing
	wrapping paragraph.Detector
	// callbackLock keeps the reader and the writer from calling Note and Progress at once. It also guards noted.
	callbackLock sync.Mutex
	noted        map[string]bool
}

func newRunner(model Model, j Job) *runner {
	r := &runner{Job: j, model: model, metVerbs: map[string]bool{}, noted: map[string]bool{}}
	r.plans, r.needs = map[string]*update.Plan{}, map[string]string{}
	if j.TargetLang == model.TargetLang {
		r.TargetLang = "" // so that it is no part of the job's identity
	}
	r.destination = jobfile.NewTarget(j.Output)
	r.destination.Overwrite = j.Overwrite
	r.resumable = j.Output != "" && (r.destination.Folder || atomicfile.Replaces(j.Output))
	return r
}

// span holds the records whose offsets are from first up to end. Those before next are done.
type span struct{ first, next, end int64 }

// unknownEnd stands for an end that is not known.
const unknownEnd = math.MaxInt64

// stream runs a job whose output is a stream or a device, where nothing can be saved or replaced.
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
	expectedEnd := int64(unknownEnd)
	if r.Progress != nil && !slices.ContainsFunc(r.inputPaths(), readsOnce) {
		// An error is not reported yet: the translation meets it again, after writing the lines before it.
		if end, _, err := r.survey(ctx, &opener{}); err == nil {
			expectedEnd = end
		} else if ctx.Err() != nil {
			return err
		}
	}
	return r.translate(ctx, &opener{stdin: r.Stdin}, span{end: unknownEnd}, expectedEnd, func(w *jobfile.Window) error {
		_, err := out.Write(w.Text)
		return err
	})
}

// resume runs a job through its work folder. It reads the input twice, so that all of it is checked
// and the job's identity is known before any is translated.
func (r *runner) resume(ctx context.Context) error {
	work, err := jobfile.Lock(r.destination, r.Shard, r.Shards)
	if err != nil {
		return err
	}
	defer work.Close()
	r.findPrivateFiles()
	work.Restrict(slices.Collect(maps.Values(r.privateModes)))
	// The saved state of an unsharded job describes only the files that the job has begun, so those go first.
	resumesByFile := r.Shards == 0 && !r.Restart
	if resumesByFile {
		r.putFirst(work.SavedNames())
	}
	firstPass := &opener{stdin: r.Stdin, spoolPath: work.Spool, spooled: map[int]string{}, hashing: true}
	end, hasText, err := r.survey(ctx, firstPass)
	if err != nil {
		return err
	}
	replaced := slices.DeleteFunc(slices.Clone(r.files), r.updates)
	if err := r.destination.CheckUnedited(outputNames(replaced)); err != nil {
		return err
	}
	if hasText || work.Saved() || r.Shards > 0 {
		if err := r.load(); err != nil {
			return err
		}
	}
	if err := r.migrate(work, firstPass); err != nil {
		return err
	}
	begun := len(r.files)
	if resumesByFile {
		begun = min(max(len(work.SavedNames()), 1), begun)
	}
	identity := r.identity(begun, firstPass)
	if !r.Restart && work.Finished(identity) {
		r.summary = Summary{Counts: work.Counts, Resumed: work.Lines}
		r.note(fmt.Sprintf("shard %d of %d is already done", r.Shard, r.Shards))
		return nil
	}
	if err := work.Begin(identity, r.Restart, r.warn); err != nil {
		return err
	}
	if r.destination.Folder {
		r.destination.MarkFolder(r.targetLang())
	}
	err = r.translateRest(ctx, work, firstPass, r.shardOf(end))
	if errors.Is(err, errSavedLines) && slices.ContainsFunc(r.files, file.isDocument) {
		r.warnf("this nmtx cuts the documents into other segments than the one that began the job, so it begins again")
		if err = work.Begin(identity, true, r.warn); err == nil {
			err = r.translateRest(ctx, work, firstPass, r.shardOf(end))
		}
	}
	switch {
	case err == nil:
		work.Describe(r.identity(len(r.files), firstPass))
		return r.finish(ctx, work)
	case errors.Is(err, errSavedLines):
		return work.Damaged()
	case errors.Is(err, errInputChanged) && len(r.files) == 1:
		work.Drop()
	case errors.Is(err, context.Canceled) && work.Saved():
		r.note(fmt.Sprintf("saved %d lines; the same command goes on from there", work.Lines))
	}
	return err
}

// translateRest translates what the saved work lacks of a span, and saves it window by window.
func (r *runner) translateRest(ctx context.Context, work *jobfile.Work, firstPass *opener, s span) error {
	r.summary = Summary{Counts: work.Counts, Resumed: work.Lines}
	if work.Next > 0 {
		r.note(fmt.Sprintf("resuming %s after %d lines", nameOf(r.Output), work.Lines))
	}
	s.next = max(s.first, work.Next)
	return r.translate(ctx, firstPass.again(), s, s.end, func(w *jobfile.Window) error {
		if begun := slices.Max(slices.Collect(maps.Keys(w.Sizes))) + 1; begun > len(work.Names) {
			work.Describe(r.identity(begun, firstPass))
		}
		return work.Save(w, r.summary.Counts)
	})
}

// finish copies the files that are not translated, and writes the outputs. Of several shards, the first one copies.
func (r *runner) finish(ctx context.Context, work *jobfile.Work) (err error) {
	if r.Shard <= 1 {
		var edited []string
		edited, err = r.destination.CopyFiles(ctx, r.copies, r.targetLang())
		for _, name := range edited {
			r.note(name + " is not as nmtx copied it, and stays as it is")
		}
	}
	if err == nil {
		err = work.Finish(ctx, r.renderOutput)
	}
	if work.Saved() && !errors.Is(err, document.ErrForeignDraft) {
		return jobfile.WithResumeAdvice(err)
	}
	return err
}

// shardOf returns this job's part of an input that ends at the given offset.
func (r *runner) shardOf(end int64) span {
	if r.Shards == 0 {
		return span{end: end}
	}
	shard, shards := int64(r.Shard), int64(r.Shards)
	return span{first: end * (shard - 1) / shards, end: end * shard / shards}
}

// survey reads and checks the whole input. It returns the offset of its end, and whether anything needs a translation.
func (r *runner) survey(ctx context.Context, in *opener) (int64, bool, error) {
	var end int64
	hasText := false
	done := make(chan error, 1)
	r.surveying = true
	// A read from a pipe cannot be cancelled, so it is left to a goroutine that need not be waited for.
	go func() {
		done <- panics.Catch(func() error {
			return r.read(ctx, in, func(rec record) error {
				end, hasText = rec.end, hasText || len(rec.inputs) > 0
				return ctx.Err()
			})
		})
	}()
	select {
	case err := <-done:
		r.surveying = false
		return end, hasText, err
	case <-ctx.Done():
		return 0, false, ctx.Err()
	}
}

// translate hands the output for what is left of a span to write, window by window.
// Progress counts as complete at expectedEnd.
func (r *runner) translate(
	ctx context.Context, in *opener, s span, expectedEnd int64, write func(*jobfile.Window) error,
) error {
	start := time.Now()
	tokensBefore := r.summary.Tokens
	linesBefore := r.summary.Lines
	readSpan := func(yield func(record) error) error { return r.readRest(ctx, in, s, linesBefore, yield) }
	return r.translateWindows(ctx, readSpan, func(w window) error {
		out, err := r.format(ctx, w)
		if err != nil {
			return err
		}
		if err := write(out); err != nil {
			return err
		}
		elapsed := time.Since(start)
		r.summary.Seconds = elapsed.Seconds()
		r.summary.TokensPerSecond = math.Round(float64(r.summary.Tokens-tokensBefore) / max(elapsed.Seconds(), 1e-6))
		progress := Progress{Summary: r.summary}
		if reached := min(out.End, expectedEnd); expectedEnd != unknownEnd && reached > s.next {
			progress.Share = float64(reached-s.first) / float64(expectedEnd-s.first)
			progress.Left = time.Duration(float64(elapsed) * float64(expectedEnd-reached) / float64(reached-s.next))
		}
		r.report(progress)
		return nil
	})
}

var errSavedLines = errors.New("the saved lines are not those that the input has before the saved position")

// readRest yields the records of a span that are not done. It fails unless those that are done hold savedLines
// lines, since the output would then have more or fewer lines than the input.
func (r *runner) readRest(ctx context.Context, in *opener, s span, savedLines int64, yield func(record) error) error {
	var doneLines int64
	err := r.read(ctx, in, func(rec record) error {
		switch {
		case rec.start < s.first || rec.start >= s.end:
		case rec.start < s.next:
			doneLines += int64(min(len(rec.inputs), 1)) // as count does
		case doneLines != savedLines:
			return errSavedLines
		default:
			return yield(rec)
		}
		return ctx.Err()
	})
	if err == nil && doneLines != savedLines {
		return errSavedLines
	}
	return err
}

func (r *runner) report(progress Progress) {
	r.callbackLock.Lock()
	defer r.callbackLock.Unlock()
	if r.Progress != nil {
		r.Progress(progress)
	}
}

// note says each thing once, since the input may be read twice.
func (r *runner) note(message string) {
	r.callbackLock.Lock()
	defer r.callbackLock.Unlock()
	if r.Note != nil && !r.noted[message] {
		r.noted[message] = true
		r.Note(message)
	}
}

func (r *runner) warn(message string) { r.note("warning: " + message) }

func (r *runner) warnf(format string, args ...any) { r.warn(r.Spell.Sprintf(format, args...)) }
