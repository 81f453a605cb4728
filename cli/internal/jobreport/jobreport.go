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

// ErrToReview is wrapped by the error of a strict job that has flagged or skipped lines.
var ErrToReview = errors.New("flagged or skipped")

// Reporter reports on one job. Call Begin before the job, and End once it has succeeded.
type Reporter struct {
	// Quiet shows neither progress nor the summary. Notes are still shown.
	Quiet bool
	// SummaryPath is a file for the summary as JSON. Empty: none.
	SummaryPath string

	mu      sync.Mutex // guards display, which the job's goroutines share
	display *progress.Display
}

// Begin sets the job's Note and Progress, so that they are shown on stderr, and lists the summary
// among its OtherOutputs.
func (r *Reporter) Begin(stderr io.Writer, job *infer.Job) {
	r.display = progress.New(stderr)
	job.Note = r.Note
	job.OtherOutputs = map[string]string{"--summary": r.summaryFile(job)}
	if job.Output == "" && progress.IsTerminal(job.Stdout) {
		r.Quiet = true // progress would get between the translations
	}
	if !r.Quiet {
		job.Progress = r.showProgress
	}
}

func (r *Reporter) showProgress(p infer.Progress) {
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

// End shows the summary, and writes it to SummaryPath.
func (r *Reporter) End(job *infer.Job, summary infer.Summary) error {
	if !r.Quiet {
		r.Note(describe(job, summary))
	}
	path := r.summaryFile(job)
	if path == "" {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(summary) })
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
	if s.Flagged > 0 {
		line += fmt.Sprintf("; lines to review: %d (%s)", s.Flagged, s.Flags)
		if !job.JSON {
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
