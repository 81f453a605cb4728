package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	ucli "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"nmtx/cli/internal/progress"
	"nmtx/infer"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/jobfile"
)

// reporter shows the messages, the progress and the summary of a translation job.
type reporter struct {
	quiet bool
	path  string // of the summary as JSON

	showing sync.Mutex
	display *progress.Display
}

func (r *reporter) flags(category string) []ucli.Flag {
	return []ucli.Flag{
		textFlag(category, "summary", &r.path, "write the closing summary to `FILE` as JSON"),
		boolFlag(category, "quiet", &r.quiet, "show neither progress nor the summary"),
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// check refuses a summary that would replace one of the job's files.
func (r *reporter) check(j *infer.Job, others ...string) error {
	summary, _ := filepath.Abs(r.path)
	if output, _ := filepath.Abs(j.Output); r.path != "" && summary == output && atomicfile.Replaces(r.path) {
		return errors.New("--summary would replace --output; name another")
	}
	inputs := slices.Concat(j.Inputs, slices.Collect(maps.Values(j.Factors)), []string{j.Reference, j.Target}, others)
	return atomicfile.Spare("--summary", r.path, inputs...)
}

func (r *reporter) begin(c *ucli.Context, j *infer.Job) {
	r.display, j.Note = progress.New(c.App.ErrWriter), r.note
	if r.quiet = r.quiet || j.Output == "" && isTerminal(j.Stdout); r.quiet { // they would get between the translations
		return
	}
	j.Progress = func(p infer.Progress) {
		r.showing.Lock()
		defer r.showing.Unlock()
		const steps = 1000
		total := steps
		if p.Share == 0 {
			total = 0
		}
		r.display.Update(int(p.Share*steps), total, p.Left, "%d lines, %.0f tokens/s", p.Lines, p.TokensPerSecond)
	}
}

func (r *reporter) note(message string) {
	r.showing.Lock()
	defer r.showing.Unlock()
	r.display.Printf("%s", message)
}

func (r *reporter) end(j *infer.Job, s infer.Summary) error {
	line, path := fmt.Sprintf("done: %d lines", s.Lines), r.path
	if s.Skipped > 0 {
		line += fmt.Sprintf(" (%d skipped)", s.Skipped)
	}
	if s.Seconds > 0 {
		line += fmt.Sprintf(" in %.1f s, %.0f tokens/s", s.Seconds, s.TokensPerSecond)
	}
	line += fmt.Sprintf("; unknown words: %d in the source, %d in the translations", s.UnknownSource, s.UnknownTarget)
	if j.Shards > 0 {
		line += fmt.Sprintf("; this was shard %d of %d, and once all are done: nmtx merge --output %s", j.Shard, j.Shards, j.Output)
		if atomicfile.Replaces(path) {
			path += jobfile.ShardSuffix(j.Shard, j.Shards)
		}
	}
	if !r.quiet {
		r.note(line)
	}
	if r.path == "" {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}
