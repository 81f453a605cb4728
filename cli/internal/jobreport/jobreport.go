package jobreport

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

	"golang.org/x/term"

	"nmtx/cli/internal/progress"
	"nmtx/infer"
	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/jobfile"
)

// Reporter shows the messages, the progress and the summary of a translation job.
type Reporter struct {
	Quiet bool
	Path  string // of the summary as JSON

	showing sync.Mutex
	Display *progress.Display
}

func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// check refuses a summary that would replace one of the job's files.
func (r *Reporter) Check(j *infer.Job, others ...string) error {
	summary, _ := filepath.Abs(r.Path)
	if output, _ := filepath.Abs(j.Output); r.Path != "" && summary == output && atomicfile.Replaces(r.Path) {
		return errors.New("--summary would replace --output; name another")
	}
	inputs := slices.Concat(j.Inputs, slices.Collect(maps.Values(j.Factors)), []string{j.Reference, j.Target}, others)
	return atomicfile.Spare("--summary", r.Path, inputs...)
}

func (r *Reporter) Begin(stderr io.Writer, j *infer.Job) {
	r.Display, j.Note = progress.New(stderr), r.Note
	if r.Quiet = r.Quiet || j.Output == "" && IsTerminal(j.Stdout); r.Quiet { // they would get between the translations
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
		r.Display.Update(int(p.Share*steps), total, p.Left, "%d lines, %.0f tokens/s", p.Lines, p.TokensPerSecond)
	}
}

func (r *Reporter) Note(message string) {
	r.showing.Lock()
	defer r.showing.Unlock()
	r.Display.Printf("%s", message)
}

func (r *Reporter) End(j *infer.Job, s infer.Summary) error {
	line, path := fmt.Sprintf("done: %d lines", s.Lines), r.Path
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
	if !r.Quiet {
		r.Note(line)
	}
	if r.Path == "" {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}
