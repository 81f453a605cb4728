// Package job translates files, folders and streams of any length. It is a caller of the pipeline like any other.
//
// A job lists its files (files.go, formats.go) and reads them as records, each a line, a row or a segment of
// a document (records.go). It translates the records a window at a time (windows.go), and formats the results
// in order (output.go). With an output file it saves each window through package jobfile, so that it can be resumed.
// Of a document whose output exists, it reads only the segments that the output needs (updates.go).
package job

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/tense/label"
)

// Job says what Run reads and writes.
type Job struct {
	// Inputs are files and folders. "-" is Stdin, and so is none.
	Inputs []string
	// Output is a file or, for several inputs, a folder. Empty: Stdout.
	Output string
	Stdin  io.Reader
	Stdout io.Writer
	// Encoding is that of all that is read. Empty: UTF-8.
	Encoding string

	// InputFormat is "text", a table's ("tsv", "csv" or "jsonl") or a document's, such as "po" or "html".
	// Empty: as each file's name ends, and a file of a kind that nmtx cannot read is refused.
	InputFormat string
	// Paragraphs joins the wrapped lines of each paragraph, in plain text and in cells. Each paragraph gives one line.
	Paragraphs bool
	// TargetLang is what documents are told that their language is, such as pt-BR. Empty: that of the model.
	TargetLang string
	// Keys chooses the values of a JSON document, by keys or dotted paths in which * matches anything.
	// A pattern that starts with ! excludes. Empty: all values that read like text.
	Keys []string
	// LineWidth is the most characters in a line of subtitles. 0: 42. Negative: lines are not wrapped.
	LineWidth int

	// Column is the title, the number from 1, or the JSON field of what is translated in a table.
	Column string
	// AddColumn is the title or the field of a new column for the translations. Empty: they replace Column.
	AddColumn string
	// MoreColumns are translated too. With AddColumn, MoreAddColumns has a title for each of them.
	MoreColumns, MoreAddColumns []string
	// Delimiter is the character between the cells of CSV, or "tab". Empty: a comma.
	Delimiter string
	// Header says whether the first row holds titles. nil: if it reads like that.
	Header *bool

	// Factors, by name, and Reference are files with a line for each line of one text, as pipeline.Line describes.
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
	// Overwrite replaces an output whatever it holds. Without it, a document that is text is updated, and any other
	// file that is not as nmtx wrote it is a reason to refuse the job.
	Overwrite bool
	// Retranslate makes an update translate again all that nmtx wrote and nobody has edited.
	Retranslate bool
	// OtherOutputs holds files that the caller will write, such as a summary, by what errors call each.
	// Run refuses to start if one of them cannot be written, or would replace an input or an output.
	OtherOutputs map[string]string
	// Note is told what the user should know, and Progress how far the job is. Either may be nil.
	Note     func(message string)
	Progress func(Progress)
	// Spell spells the fields that notes name. nil: as in Go.
	Spell field.Speller
}

// Progress describes a job under way.
type Progress struct {
	Summary
	// Share is the part that is done, from 0 to 1, and Left an estimate of the time to the end.
	// Both are 0 if the length of the input is not known.
	Share float64
	Left  time.Duration
}

// Summary counts what a job has done, in this call and in any that it resumed.
type Summary struct {
	jobfile.Counts
	// Resumed is the number of lines that were done before this call, which Seconds and TokensPerSecond leave out.
	Resumed         int64   `json:"resumed_lines"`
	Seconds         float64 `json:"seconds"`
	TokensPerSecond float64 `json:"tokens_per_s"`
	// UnmetVerbs counts the keys of Options.VerbTenses that named no verb in the lines of this call.
	UnmetVerbs int64 `json:"unmet_verbs,omitzero"`
}

// Translator is what a job calls. Its methods are those of pipeline.Pipeline.
type Translator interface {
	Translate(context.Context, []pipeline.Input) ([]pipeline.Result, error)
	Score(context.Context, []pipeline.Input) ([]pipeline.Result, error)
	CanScore() error
	Remembers(in pipeline.Input) bool
	CheckFactors(given map[string]string) error
	CheckLabels(pipeline.Line) error
	HasSubwords() bool
	Parallelism() int
	Idle() bool
}

// Model is a Translator with what a job must know of it.
type Model struct {
	Translator
	Options                pipeline.Options
	SourceLang, TargetLang string
	// Identity tells the model from others, and Settings holds the options that can change its translations.
	Identity string
	Settings jobfile.Settings
	// The number of weights, the beam and the threads tell how fast it may be.
	Weights, Beam, Threads int
	// Files are those that it was loaded from, which no output may replace.
	Files []string
	// MemoryFiles may be updated, but not replaced.
	MemoryFiles []string
	// Load returns the whole Model, of which this one has only the options, the languages and the files.
	// It is nil if the model is loaded.
	Load func() (Model, error)
}

// unloaded is the Translator of a job that has nothing to translate.
type unloaded struct{ Translator }

func (unloaded) Translate(context.Context, []pipeline.Input) ([]pipeline.Result, error) {
	return nil, nil
}
func (unloaded) HasSubwords() bool { return true }
func (unloaded) Parallelism() int  { return 1 }
func (unloaded) Idle() bool        { return false }

// load loads the model unless that is done, and refuses settings that do not fit it.
func (r *runner) load() (err error) {
	if r.model.Load != nil {
		if r.model, err = r.model.Load(); err != nil {
			return err
		}
		if err := r.check(); err != nil { // the glossary is known only now
			return err
		}
	}
	if r.Target != "" {
		if err := r.model.CanScore(); err != nil {
			return err
		}
	}
	return r.model.CheckFactors(r.Factors)
}

// Run runs a job, as infer.Translator.Run describes.
func Run(ctx context.Context, model Model, j Job) (Summary, error) {
	r := newRunner(model, j)
	if err := r.check(); err != nil {
		return Summary{}, err
	}
	if err := r.findFiles(); err != nil {
		return Summary{}, err
	}
	if err := r.checkOutputs(); err != nil {
		return Summary{}, err
	}
	if model.Load != nil && r.onlyUpdates() {
		r.model.Translator, r.model.Threads = unloaded{}, 1
	} else if err := r.load(); err != nil {
		return Summary{}, err
	}
	run := r.stream
	if r.resumable {
		run = r.resume
	}
	if err := run(ctx); err != nil {
		return r.summary, err
	}
	r.warnOfUnmetVerbs()
	r.warnOfWrapping()
	return r.conclude()
}

// Merge joins the shards of the job into its Output, as infer.Merge describes.
// Of the job's other fields it uses only Overwrite, Retranslate and those for reporting.
func (j Job) Merge(ctx context.Context, shards []string) (Summary, error) {
	r := newRunner(Model{}, j)
	var plan atomicfile.Plan
	r.planOtherOutputs(&plan)
	counts, err := jobfile.Merge(ctx, r.destination, shards, &plan, r.renderOutput)
	if err != nil {
		return Summary{}, err
	}
	counts.Add(r.summary.Counts)
	r.summary.Counts = counts
	return r.conclude()
}

// ShardSuffix returns what ends the name of the file of the job's shard, or "" if the job is not cut.
func (j Job) ShardSuffix() string { return jobfile.ShardSuffix(j.Shard, j.Shards) }

// The fields that several messages name.
const (
	columnField      = field.Name("Column")
	inputFormatField = field.Name("InputFormat")
	outputField      = field.Name("Output")
	targetField      = field.Name("Target")
	referenceField   = field.Name("Reference")
	jsonField        = field.Name("JSON")
)

// errCompanions starts a message about the files that are read in step with the text.
var errCompanions = field.Errorf("%s, %s and %s go line by line", field.Name("Factors"), referenceField, targetField)

// check refuses settings that contradict each other.
func (r *runner) check() error {
	type name = field.Name
	o := &r.model.Options
	formats := append([]string{table.Text, table.TSV, table.CSV, table.JSONL}, document.Formats()...)
	switch {
	case r.InputFormat != "" && !slices.Contains(formats, r.InputFormat):
		return field.Errorf("%s is %q; it must be one of %s",
			inputFormatField, r.InputFormat, strings.Join(formats, ", "))
	case r.Column == "" && (r.AddColumn != "" || r.Delimiter != "" || r.Header != nil || len(r.MoreColumns) > 0):
		return field.Errorf("%s, %s and %s are for tables; say which %s to translate",
			name("AddColumn"), name("Delimiter"), name("Header"), columnField)
	case len(r.addedColumns()) > 0 && len(r.addedColumns()) != 1+len(r.MoreColumns):
		return field.Errorf("give one %s for each %s, or none", name("AddColumn"), columnField)
	case r.Paragraphs && r.hasCompanions():
		return field.Errorf("%w, so %s does not apply", errCompanions, name("Paragraphs"))
	case r.Column != "" && r.hasCompanions():
		return field.Errorf("%w with plain text, not with a %s", errCompanions, columnField)
	case r.JSON && r.AddColumn != "":
		return field.Errorf("%s writes objects of its own, so there is no table for %s", jsonField, name("AddColumn"))
	case r.Target != "" && (r.Reference != "" || o.ReplaceUnknown || o.NBest > 0):
		return field.Errorf("%s scores given translations, so %s, %s and %s do not apply",
			targetField, referenceField, name("ReplaceUnknown"), name("NBest"))
	case r.Target != "" && (len(o.Protect) > 0 || o.Glossary != nil):
		return field.Errorf("%s scores given translations as they stand, so %s and %s do not apply",
			targetField, name("Protect"), name("Glossary"))
	case r.Target == "" && (o.Tense == label.ModeOracle) != (r.Reference != ""):
		return field.Errorf("give both %s oracle and %s, or neither", name("Tense"), referenceField)
	case o.NBest > 0 && !r.JSON:
		return field.Errorf("%s needs %s, so that each line in still gives one line out", name("NBest"), jsonField)
	case r.Shard < min(r.Shards, 1) || r.Shard > r.Shards || r.Shards < 0 || r.Shards > jobfile.MaxShards:
		return field.Errorf("%s is %d/%d; it must be I/N with I from 1 to N, and N at most %d",
			name("Shard"), r.Shard, r.Shards, jobfile.MaxShards)
	case r.Shards > 0 && !r.resumable:
		return field.Errorf("%s needs an %s, which its file is named after", name("Shard"), outputField)
	}
	return nil
}
