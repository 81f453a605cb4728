package infer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"nmtx/internal/atomicfile"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/jobfile"
)

// Job says what Run reads and writes. Errors name a field by its flag in nmtx infer.
type Job struct {
	// Inputs are files and folders. "-" is Stdin, and so is none.
	Inputs []string
	// Output is a file or, for several inputs, a folder. Empty: Stdout.
	Output string
	Stdin  io.Reader
	Stdout io.Writer
	// Encoding is that of all that is read. Empty: UTF-8.
	Encoding string

	// InputFormat is "text", a table's ("tsv", "csv" or "jsonl") or a document's ("srt", "vtt", "po", "json",
	// "html", "markdown" or "xliff"). Empty: as each file's name ends.
	InputFormat string
	// Column is the title, the number from 1, or the JSON field of what is translated in a table.
	Column string
	// AddColumn is the title or the field of a new column for the translations. Empty: they replace Column.
	AddColumn string
	// Delimiter is the character between the cells of CSV, or "tab". Empty: a comma.
	Delimiter string
	// Header says whether the first row holds titles. nil: if it reads like that.
	Header *bool

	// Factors, by name, and Reference are files with a line for each line of one text, as Line describes.
	Factors   map[string]string
	Reference string
	// Target is such a file of translations, which are scored in place of translating.
	Target string
	// JSON writes an object for each line, row or segment of a document, with scores and word links.
	JSON bool

	// Shard, from 1, is the one of Shards parts to do; Merge joins them. 0: the whole.
	Shard, Shards int
	// Restart drops what an earlier job has saved for Output.
	Restart bool
	// OtherOutputs holds, by flag, files that the caller will write, such as a summary. Run refuses to start
	// if one of them cannot be written, or would replace an input or an output.
	OtherOutputs map[string]string
	// Note is told what the user should know, and Progress how far the job is. Either may be nil.
	Note     func(message string)
	Progress func(Progress)
}

// Progress describes a job under way.
type Progress struct {
	Summary
	// Share is the part that is done, from 0 to 1, and Left an estimate of the time to the end.
	// Both are 0 if the length of the input is not known.
	Share float64
	Left  time.Duration
}

// Counts has the int64 fields Lines, Skipped, Tokens, UnknownSource, UnknownTarget and Flagged, and Flags
// with one for each name in Translation.Flags; docs/jobs.md says what they count.
type Counts = jobfile.Counts

// Summary counts what a job has done, in this call and in any that it resumed.
type Summary struct {
	Counts
	// Resumed is the number of lines that were done before this call, which Seconds and TokensPerSecond leave out.
	Resumed         int64   `json:"resumed_lines"`
	Seconds         float64 `json:"seconds"`
	TokensPerSecond float64 `json:"tokens_per_s"`
	// UnmetVerbs counts the keys of Options.VerbTenses that named no verb in the lines of this call.
	UnmetVerbs int64 `json:"unmet_verbs,omitzero"`
}

// Run writes exactly one line or row for each that it reads, in order, in memory that does not grow with the input.
// A document is held in memory, and written again with its text translated.
//
// An Output appears once it is complete. Until then the work is kept beside it, and the same job goes on from
// there after any error or kill. To Stdout, lines are answered as they come, and those before a faulty one are
// still written. After an error, a goroutine may go on waiting for Stdin until that is closed.
func (t *Translator) Run(ctx context.Context, j Job) (Summary, error) {
	r := &runner{Job: j, translator: t, destination: jobfile.NewTarget(j.Output), noted: map[string]bool{}}
	r.resumable = j.Output != "" && (r.destination.Folder || atomicfile.Replaces(j.Output))
	if err := r.check(); err != nil {
		return Summary{}, err
	}
	if err := r.findFiles(); err != nil {
		return Summary{}, err
	}
	if err := r.checkOutputs(); err != nil {
		return Summary{}, err
	}
	run := r.stream
	if r.resumable {
		run = r.resume
	}
	r.metVerbs = map[string]bool{}
	err := run(ctx)
	if err == nil {
		r.warnOfUnmetVerbs()
	}
	return r.summary, err
}

// Merge joins the shards of a job into what the whole job writes to output. With no shards named it takes those
// that were made with that Output. It refuses a missing, repeated, damaged or foreign one.
func Merge(ctx context.Context, output string, shards []string) (Summary, error) {
	counts, err := jobfile.Merge(ctx, output, shards, nil, func(string) {})
	return Summary{Counts: counts}, err
}

// check refuses settings that contradict each other or the model.
func (r *runner) check() error {
	o := &r.translator.options
	formats := append([]string{table.Text, table.TSV, table.CSV, table.JSONL}, document.Formats()...)
	switch {
	case r.InputFormat != "" && !slices.Contains(formats, r.InputFormat):
		return fmt.Errorf("--input-format is %q; it must be one of %s", r.InputFormat, strings.Join(formats, ", "))
	case r.Column == "" && (r.AddColumn != "" || r.Delimiter != "" || r.Header != nil):
		return errors.New("--add-column, --delimiter and --header are for tables; say which --column to translate")
	case r.Column != "" && r.hasCompanions():
		return errors.New("--factor, --ref and --target go line by line with plain text, not with a --column")
	case r.JSON && r.AddColumn != "":
		return errors.New("--format jsonl writes objects of its own, so there is no table for --add-column")
	case r.Target != "" && (r.Reference != "" || o.ReplaceUnknown || o.NBest > 0):
		return errors.New("--target scores given translations, so --ref, --replace-unk and --n-best do not apply")
	case r.Target != "" && (len(o.Protect) > 0 || o.Glossary != ""):
		return errors.New("--target scores given translations as they stand, so --protect and --glossary do not apply")
	case r.Target == "" && (o.Tense == TenseOracle) != (r.Reference != ""):
		return errors.New("give both --tense oracle and --ref, or neither")
	case o.NBest > 0 && !r.JSON:
		return errors.New("--n-best needs --format jsonl, so that each line in still gives one line out")
	case r.Shard < min(r.Shards, 1) || r.Shard > r.Shards || r.Shards < 0 || r.Shards > jobfile.MaxShards:
		return fmt.Errorf("--shard is %d/%d; it must be I/N with I from 1 to N, and N at most %d",
			r.Shard, r.Shards, jobfile.MaxShards)
	case r.Shards > 0 && !r.resumable:
		return errors.New("--shard needs an --output, which its file is named after")
	case r.Target != "":
		if err := r.translator.canScore(); err != nil {
			return err
		}
	}
	return r.translator.checkFactors(r.Factors)
}
