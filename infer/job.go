package infer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/infer/internal/job"
	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/modelfile"
	"nmtx/models"
)

// Job says what Run reads and writes: Inputs or Stdin, Output or Stdout, and the formats, columns and shard.
// See [job.Job] for all its fields.
type Job = job.Job

// Summary counts what a job has done, in this call and in any that it resumed.
type Summary = job.Summary

// Counts is the part of a Summary that is saved with a job.
type Counts = jobfile.Counts

// Place is the File and the Line of a flagged or Skipped text, with the Reason.
type Place = jobfile.Place

// Progress describes a job under way.
type Progress = job.Progress

// Run writes exactly one line or row for each that it reads, in order, in memory that does not grow with the input.
// A document is held in memory, and written again with its text translated.
//
// A document that is text and whose Output exists is updated: only what is new or has changed is translated, and
// people's work stays. Any other Output that is not as nmtx wrote it is replaced only with Overwrite.
// An Output appears once it is complete. Until then the work is kept beside it, and the same job goes on from
// there after any error or kill. To Stdout, lines are answered as they come, and those before a faulty one are
// still written. After an error, a goroutine may go on waiting for Stdin until that is closed.
func (t *Translator) Run(ctx context.Context, j Job) (Summary, error) {
	return job.Run(ctx, t.forJobs(), j)
}

func (t *Translator) forJobs() job.Model {
	model := job.Model{
		MemoryFiles: t.options.Memory,
		Translator:  t.engine,
		Options:     t.options.translation(t.terms),
		Settings:    t.settings(),
		Files:       []string{t.options.Glossary},
		Beam:        t.engine.Beam(),
		Threads:     t.options.Threads,
	}
	model.SourceLang, model.TargetLang = t.Languages()
	for _, m := range t.models {
		model.Identity = strings.TrimSpace(model.Identity + " " + m.identity)
		model.Weights += m.Model.Weights
		model.Files = append(model.Files, m.Model.Name)
	}
	return model
}

// Deferred is a model, or a chain of two, that is loaded only for a job which has something to translate.
type Deferred struct {
	paths          []string
	options        Options
	source, target string
	hasFormality   bool
}

// Defer is OpenChain for jobs that mostly find their outputs up to date. It reads only the models' metadata.
func Defer(paths []string, o Options) (*Deferred, error) {
	d := &Deferred{paths: slices.Clone(paths), options: o}
	for i, path := range paths {
		info, err := modelfile.ReadInfo(path)
		if err != nil {
			return nil, err
		}
		if d.target = info.Text.TargetLang; i == 0 {
			d.source = info.Text.SourceLang
		}
		if i == len(paths)-1 {
			d.hasFormality = models.HasFactor(info.Factors, models.FormalityFactor)
			if err := pipeline.CheckFormality(o.Formality, path, info); err != nil {
				return nil, err
			}
		}
	}
	return d, d.options.complete()
}

// Languages is [Translator.Languages].
func (d *Deferred) Languages() (source, target string) { return d.source, d.target }

// HasFormality is [Translator.HasFormality].
func (d *Deferred) HasFormality() bool { return d.hasFormality }

// Run is [Translator.Run]. A model that it loads is closed when it returns.
func (d *Deferred) Run(ctx context.Context, j Job) (Summary, error) {
	var t *Translator
	defer func() {
		if t != nil {
			_ = t.Close()
		}
	}()
	return job.Run(ctx, job.Model{
		Options: d.options.translation(nil), SourceLang: d.source, TargetLang: d.target,
		Files: append([]string{d.options.Glossary}, d.paths...), MemoryFiles: d.options.Memory,
		Load: func() (_ job.Model, err error) {
			if t, err = OpenChain(d.paths, d.options); err != nil {
				return job.Model{}, err
			}
			return t.forJobs(), nil
		},
	}, j)
}

// Merge joins the shards of a job into what the whole job writes to output. With no shards named it takes those
// that were made with that Output. It refuses a missing, repeated, damaged or foreign one.
// The method Merge of a Job does the same, and also reports to the job's Note.
func Merge(ctx context.Context, output string, shards []string) (Summary, error) {
	return Job{Output: output}.Merge(ctx, shards)
}

// settings returns the options that can change a job's output. Saved work is resumed only with the same.
func (t *Translator) settings() jobfile.Settings {
	o := &t.options
	tenses := []string{o.Tense}
	for _, verb := range slices.Sorted(maps.Keys(o.VerbTenses)) {
		tenses = append(tenses, verb+"="+o.VerbTenses[verb])
	}
	settings := jobfile.Settings{}.With(map[string]any{
		"Beam":           t.engine.Beam(),
		"Margin":         o.Margin,
		"NBest":          o.NBest,
		"LengthPenalty":  fmt.Sprint(*o.LengthPenalty), // as text, since 0 is not off
		"BanUnknown":     o.BanUnknown,
		"ReplaceUnknown": o.ReplaceUnknown,
		"NoSplit":        o.NoSplit,
		"NoProtect":      o.NoProtect,
		"Protect":        strings.Join(o.Protect, jobfile.ValueSeparator),
		"Tense":          strings.TrimSpace(strings.Join(tenses, " ")),
		"Formality":      o.Formality,
		"Provider":       o.Provider,
		"NoNearMatches":  o.NoNearMatches,
		"TF32":           o.TF32,
	})
	if t.terms != nil {
		settings["Glossary"] = "with the checksum " + t.terms.Checksum()
	}
	if sum := o.memories.Checksum(); sum != "" {
		settings["Memory"] = "with the checksum " + sum
	}
	return settings
}
