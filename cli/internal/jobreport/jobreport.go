// Package jobreport shows the messages, the progress and the closing summary of a translation job,
// for nmtx infer and nmtx merge.
package jobreport

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"nmtx/cli/internal/progress"
	"nmtx/infer"
	"nmtx/internal/atomicfile"
)

// ErrToReview is the kind of the errors of a strict job that has flagged or skipped lines, and of a check that fails.
var ErrToReview = errors.New("a person must look at the output")

type reviewError string

func (e reviewError) Error() string        { return string(e) }
func (e reviewError) Is(target error) bool { return target == ErrToReview }

// Options says how a job is reported.
type Options struct {
	// Quiet shows neither progress nor the summary. Notes are still shown.
	Quiet bool
	// Strict makes flagged and skipped lines an error, once all is written.
	Strict bool
	// SummaryPath is a file for the summary as JSON. Empty: none.
	SummaryPath string
}

// Reporter reports on one job. Call Attach before the job, and End once it has succeeded.
type Reporter struct {
	Options
	mu      sync.Mutex // guards display, which the job's goroutines share
	display *progress.Display
	// onTerminal says that the translations are shown on a terminal, where they should stand alone.
	onTerminal bool
}

// New returns a reporter that writes to stderr.
func New(stderr io.Writer, o Options) *Reporter {
	return &Reporter{Options: o, display: progress.New(stderr)}
}

// Attach sets the job's Note and Progress, and lists the summary among its OtherOutputs.
func (r *Reporter) Attach(job *infer.Job) {
	job.Note = r.Note
	job.OtherOutputs = map[string]string{"--summary": r.summaryFile(job)}
	r.onTerminal = job.Output == "" && progress.IsTerminal(job.Stdout)
	if !r.Quiet && !r.onTerminal {
		job.Progress = r.showProgress
	}
}

func (r *Reporter) showProgress(p infer.Progress) {
	if p.Share == 1 {
		return // the summary follows
	}
	// The display counts whole steps, so the share that is done is given in thousandths.
	const steps = 1000
	total := steps
	if p.Share == 0 {
		total = 0 // the length of the input is not known
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.display.Update(int(p.Share*steps), total, p.Left, "%d lines, %.0f tokens/s", p.Lines, p.TokensPerSecond)
}

// Note shows a line that stays. It is safe for concurrent use.
func (r *Reporter) Note(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.display.Printf("%s", message)
}

// End shows the summary and where the lines to review are, and writes the summary to SummaryPath.
func (r *Reporter) End(job *infer.Job, summary infer.Summary) error {
	if !r.Quiet && !r.onTerminal {
		r.Note(describe(job, summary))
	}
	if !r.Quiet || r.Strict {
		r.showPlaces(summary, "skipped")
	}
	if err := r.writeSummary(job, summary); err != nil {
		return err
	}
	if count := summary.Flagged + summary.Skipped; r.Strict && count > 0 {
		return reviewError(fmt.Sprintf("--strict: all is written, with lines that are flagged or skipped: %d", count))
	}
	return nil
}

// EndCheck is End for a check, whose skipped lines are those that the output lacks.
func (r *Reporter) EndCheck(job *infer.Job, summary infer.Summary) error {
	r.showPlaces(summary, "out of date")
	switch err := r.writeSummary(job, summary); {
	case err != nil:
		return err
	case summary.Skipped > 0:
		return reviewError(fmt.Sprintf("%s is not up to date; texts to translate or remove: %d",
			job.Output, summary.Skipped))
	case summary.Flagged > 0 && r.Strict:
		return reviewError(fmt.Sprintf("--strict: %s has translations to review: %d", job.Output, summary.Flagged))
	case !r.Quiet:
		r.Note(job.Output + " is up to date")
	}
	return nil
}

func (r *Reporter) writeSummary(job *infer.Job, summary infer.Summary) error {
	path := r.summaryFile(job)
	if path == "" {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(summary) })
}

// showPlaces shows the first few flagged or skipped lines, in the form that editors can follow.
func (r *Reporter) showPlaces(s infer.Summary, skipped string) {
	const mostShown = 10
	shown := s.Places[:min(len(s.Places), mostShown)]
	for _, p := range shown {
		verdict := "review"
		if p.Skipped {
			verdict = skipped
		}
		r.Note(fmt.Sprintf("%s:%d: %s: %s", p.File, p.Line, verdict, p.Reason))
	}
	if more := s.Flagged + s.Skipped - int64(len(shown)); more > 0 {
		r.Note(fmt.Sprintf("and %d more; --summary FILE lists up to 1,000", more))
	}
}

// summaryFile returns where the summary goes, or "". Each shard of a job gets a file of its own.
func (r *Reporter) summaryFile(job *infer.Job) string {
	if r.SummaryPath != "" && atomicfile.Replaces(r.SummaryPath) {
		return r.SummaryPath + job.ShardSuffix()
	}
	return r.SummaryPath
}

// Close removes the progress bar, if a job that failed has left one.
func (r *Reporter) Close() { r.display.Close() }

func describe(job *infer.Job, s infer.Summary) string {
	line := fmt.Sprintf("done: %d lines", s.Lines)
	if s.Skipped > 0 {
		line += fmt.Sprintf(" (%d skipped)", s.Skipped)
	}
	if s.Seconds > 0 {
		line += fmt.Sprintf(" in %.1f s, %.0f tokens/s", s.Seconds, s.TokensPerSecond)
	}
	line += fmt.Sprintf("; unknown words: %d in the source, %d in the translations", s.UnknownSource, s.UnknownTarget)
	if len(s.Origins) > 0 {
		line += fmt.Sprintf("; with the help of a memory: %s", s.Origins)
	}
	if s.Flagged > 0 {
		line += fmt.Sprintf("; lines to review: %d (%s)", s.Flagged, s.Flags)
		if !job.JSON && s.Flags["stale"] == 0 {
			line += ", which --format jsonl shows"
		}
	}
	if s.UnmetVerbs > 0 {
		line += fmt.Sprintf("; verbs of --tense that were not found: %d", s.UnmetVerbs)
	}
	if job.Shards > 0 {
		line += fmt.Sprintf("; this was shard %d of %d, and once all are done: nmtx merge --output %s",
			job.Shard, job.Shards, job.Output)
	}
	return line
}
