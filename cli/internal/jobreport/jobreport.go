// Package jobreport shows the messages, the progress and the closing summary of a translation job,
// for nmtx infer and nmtx merge.
package jobreport

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"nmtx/cli/internal/progress"
	"nmtx/infer"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/jobfile"
)

// Reporter reports on one job. Call Check and Begin before the job, and End once it has succeeded.
type Reporter struct {
	// Quiet shows neither progress nor the summary. Notes are still shown.
	Quiet bool
	// SummaryPath is a file for the summary as JSON. Empty: none.
	SummaryPath string

	mu      sync.Mutex // guards display, which the job's goroutines share
	display *progress.Display
}

// Check refuses a summary that would replace the job's output, one of its inputs, or one of otherInputs.
func (r *Reporter) Check(job *infer.Job, otherInputs ...string) error {
	if r.SummaryPath == "" {
		return nil
	}
	// The output may not exist yet, so it is compared by name.
	summary, _ := filepath.Abs(r.SummaryPath)
	output, _ := filepath.Abs(job.Output)
	if summary == output && atomicfile.Replaces(r.SummaryPath) {
		return errors.New("--summary would replace --output; name another")
	}
	factors := slices.Collect(maps.Values(job.Factors))
	inputs := slices.Concat(job.Inputs, factors, []string{job.Reference, job.Target}, otherInputs)
	return atomicfile.Spare("--summary", r.SummaryPath, inputs...)
}

// Begin sets the job's Note and Progress, so that they are shown on stderr.
func (r *Reporter) Begin(stderr io.Writer, job *infer.Job) {
	r.display = progress.New(stderr)
	job.Note = r.Note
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

// End shows the summary, and writes it to SummaryPath. Each shard of a job gets a file of its own.
func (r *Reporter) End(job *infer.Job, summary infer.Summary) error {
	if !r.Quiet {
		r.Note(describe(job, summary))
	}
	path := r.SummaryPath
	if path == "" {
		return nil
	}
	if job.Shards > 0 && atomicfile.Replaces(path) {
		path += jobfile.ShardSuffix(job.Shard, job.Shards)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(summary) })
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
	if job.Shards > 0 {
		line += fmt.Sprintf("; this was shard %d of %d, and once all are done: nmtx merge --output %s",
			job.Shard, job.Shards, job.Output)
	}
	return line
}
