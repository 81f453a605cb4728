package job

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"nmtx/infer/internal/jobfile"
	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/update"
	"nmtx/internal/lines"
)

// maxPlannedBytes bounds the documents whose plans a job keeps. Others are parsed again in each pass.
const maxPlannedBytes = 8 << 20

// updates reports whether a file's output is brought up to date, if it exists, and not replaced.
func (r *runner) updates(f file) bool {
	return r.resumable && r.writesDocument(f) && update.Supports(f.format) && !r.Overwrite
}

func (r *runner) onlyUpdates() bool {
	return !slices.ContainsFunc(r.files, func(f file) bool { return !r.updates(f) })
}

// isInPlace reports whether a file is its own output.
func (r *runner) isInPlace(f file) bool {
	return r.resumable && atomicfile.Real(f.path) == atomicfile.Real(r.destination.File(f.output))
}

// planFor reads a document, and returns what its output needs. Every pass over the input must find the same.
func (r *runner) planFor(ctx context.Context, f file, source *lines.Reader) (*update.Plan, error) {
	if plan := r.plans[f.output]; plan != nil {
		_, err := source.Bytes(document.MaxBytes + 1) // it fails if the file has changed
		return plan, err
	}
	d, err := document.ReadContext(ctx, source, f.format, document.Options{
		SourceLang: r.model.SourceLang,
		TargetLang: r.langOf(f),
		Encoding:   r.Encoding,
		Keys:       r.Keys,
		LineWidth:  r.LineWidth,
	})
	if err != nil {
		return nil, err
	}
	if !r.resumable || r.JSON {
		return r.newPlan(ctx, d, update.Output{})
	}
	existing, err := r.destination.Existing(f.output, f.format, r.langOf(f), &r.ledgers)
	if err != nil {
		return nil, err
	}
	plan, err := r.newPlan(ctx, d, existing)
	if err != nil {
		return nil, err
	}
	needs := needsOf(plan)
	if !r.surveying && !r.checksOnly {
		if r.needs[f.output] != needs {
			return nil, fmt.Errorf("%s: %w", existing.Name, jobfile.ErrOutputChanged)
		}
		return plan, nil
	}
	r.needs[f.output] = needs
	if size := d.Size() + len(existing.Data); r.plannedBytes+size <= maxPlannedBytes {
		r.plans[f.output], r.plannedBytes = plan, r.plannedBytes+size
	}
	return plan, nil
}

// langOf returns the target language of a file. A check may know it only from the ledger.
func (r *runner) langOf(f file) string {
	if r.targetLang() != "" || !r.checksOnly {
		return r.targetLang()
	}
	lang, _ := r.ledgers.Language(r.destination.File(f.output), false)
	return lang
}

func (r *runner) newPlan(ctx context.Context, d *document.Document, existing update.Output) (*update.Plan, error) {
	plan, err := update.New(ctx, d, existing, r.Retranslate)
	if errors.Is(err, update.ErrCannotMerge) {
		return nil, field.Errorf("%s may hold a person's work, and %w; %w", existing.Name, err, jobfile.ErrEdited)
	}
	return plan, err
}

// needsOf returns a checksum of the segments that an existing output needs, or "" if there is no such output.
func needsOf(plan *update.Plan) string {
	if !plan.Merges() {
		return ""
	}
	sum := sha256.New()
	fmt.Fprintln(sum, plan.IsDone())
	for _, s := range plan.Segments() {
		fmt.Fprintf(sum, "%q %q\n", s.Text.String, s.Context)
	}
	return string(sum.Sum(nil))
}

// renderOutput is a jobfile.Render. It compares the document with its output as that is now.
func (r *runner) renderOutput(
	ctx context.Context, name string, saved io.Reader, readExisting func(string) (update.Output, error),
) (*update.Plan, update.Output, error) {
	draft, err := document.ReadDraft(saved)
	if err != nil {
		return nil, update.Output{}, err
	}
	plan, err := r.latestPlan(ctx, r.plans[name], draft, readExisting)
	if err != nil {
		return nil, update.Output{}, err
	}
	var translations []document.Translation
	if segments := plan.Segments(); len(segments) > 0 {
		translations, err = draft.Translations(segments)
	}
	if err != nil && (plan.Merges() || r.needs[name] != "") {
		err = jobfile.ErrOutputChanged
	}
	if err != nil {
		return nil, update.Output{}, err
	}
	out, omissions, err := plan.Finish(ctx, translations)
	r.countOmissions(document.Output{Name: plan.TranslatedName(), Omissions: omissions})
	r.countFindings(plan.ToReview, false)
	r.hasUpdated = r.hasUpdated || plan.Merges()
	return plan, out, err
}

// latestPlan returns the plan for a draft's document. earlier may be nil, and serves if the output is still the same.
func (r *runner) latestPlan(
	ctx context.Context, earlier *update.Plan, draft document.Draft, readExisting func(string) (update.Output, error),
) (*update.Plan, error) {
	var source *document.Document
	var err error
	if earlier != nil {
		source = earlier.Source
	} else if source, err = draft.Document(ctx); err != nil {
		return nil, err
	}
	existing, err := readExisting(source.Format())
	switch {
	case err != nil:
		return nil, err
	case earlier != nil && bytes.Equal(existing.Data, earlier.Existing.Data):
		return earlier, nil
	case earlier != nil && bytes.Equal(source.Bytes(), earlier.Existing.Data):
		return nil, jobfile.ErrOutputChanged // the source may be the same file, and so is out of date itself
	}
	return r.newPlan(ctx, source, existing)
}

// countFindings adds what is missing from an output, or else what a person must look at, to the summary.
func (r *runner) countFindings(findings []update.Finding, areMissing bool) {
	for _, f := range findings {
		r.summary.Review(jobfile.Place{File: f.File, Line: f.Line, Reason: f.Reason, Skipped: areMissing}, "stale")
	}
}

// Check compares the job's outputs with its inputs, and changes nothing. The summary lists as Skipped what a run would
// translate or remove, and as flagged the translations of people whose source has changed. Of an output that can
// only be replaced, it checks only that it exists. The languages are the model's, and either may be empty.
func (j Job) Check(ctx context.Context, sourceLang, targetLang string) (Summary, error) {
	r := newRunner(Model{SourceLang: sourceLang, TargetLang: targetLang}, j)
	r.checksOnly = true
	if !r.resumable || r.Overwrite || r.JSON || r.Shards > 0 {
		return Summary{}, field.Errorf("a check needs the %s of a translation, and takes no %s, %s or %s",
			outputField, field.Name("Overwrite"), field.Name("Shard"), jsonField)
	}
	if err := cmp.Or(r.check(), r.findFiles()); err != nil {
		return Summary{}, err
	}
	var faults []error
	var whole []file
	for _, f := range r.files {
		output := r.destination.File(f.output)
		_, err := os.Stat(output)
		isCompared := false
		if r.updates(f) {
			var fault error
			isCompared, fault = r.checkDocument(ctx, f)
			faults = append(faults, fault)
		}
		switch {
		case isCompared:
		case err != nil || isEmpty(output) && !isEmpty(f.path):
			reason := "it has no translation in " + nameOf(output)
			r.countFindings([]update.Finding{{File: nameOf(f.path), Line: 1, Reason: reason}}, true)
		default:
			whole = append(whole, f)
		}
	}
	if err := joinFaults(faults); err != nil {
		return Summary{}, err
	}
	if len(whole) > 0 {
		r.warnf("only checked that there is a translation of %s", describeFiles(whole))
	}
	return r.sortedSummary(), nil
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == 0
}

// checkDocument counts the findings of a document's update. It reports whether there is an output to compare it with.
func (r *runner) checkDocument(ctx context.Context, f file) (bool, error) {
	in := &opener{stdin: r.Stdin}
	defer in.closeFiles()
	source, err := in.open(f.path, r.Encoding)
	if err != nil {
		return false, err
	}
	plan, err := r.planFor(ctx, f, source)
	if err != nil {
		return false, err
	}
	r.countFindings(plan.Missing, true)
	r.countFindings(plan.ToReview, false)
	return plan.Merges(), nil
}
