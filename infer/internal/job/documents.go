package job

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/pairs"
	"nmtx/internal/format/update"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/review"
	"nmtx/internal/guard/typography"
	"nmtx/internal/lines"
)

// readDocument yields a record for each segment of a document that needs a translation, and then one for the document.
// It yields none if the output is up to date.
func (r *runner) readDocument(ctx context.Context, f file, source *lines.Reader, yield func(record) error) error {
	plan, err := r.planFor(ctx, f, source)
	if err != nil || plan.IsDone() && len(plan.ToReview) == 0 {
		return err
	}
	if len(plan.Source.Segments) == 0 && len(r.files) == 1 && !plan.Merges() {
		r.warnf("%s has no text that needs a translation", plan.Source.Name)
	}
	segments := plan.Segments()
	common, err := r.inputLike(plan)
	if err != nil {
		return err
	}
	recalledEnd := 0 // the segments before this one belong to a message that a memory has whole
	for i, s := range segments {
		rec := record{name: plan.TranslatedName(), number: s.Line, segment: &segments[i]}
		in := common
		in.Text, in.Marks, in.Marked, in.Context, in.Category = s.Text.String, s.Text.Marks, true, s.Context, s.Category
		if s.Message != nil && !r.surveying {
			whole := in
			whole.Text, whole.Marks, whole.Marked, whole.Message = s.Message.Text, nil, false, true
			if r.model.Remembers(whole) {
				rec.inputs, recalledEnd = []pipeline.Input{whole}, i+s.Message.Segments
			}
		}
		if i >= recalledEnd {
			rec.inputs = []pipeline.Input{in}
		}
		if err := yield(rec); err != nil {
			return err
		}
	}
	return yield(record{document: plan.Source})
}

// inputLike returns what all the inputs of a document share. New translations follow those that people have made.
func (r *runner) inputLike(plan *update.Plan) (in pipeline.Input, err error) {
	if r.surveying || r.model.Options.NoProtect || r.model.Load != nil || plan.Approved == nil {
		return in, nil
	}
	var sources []*document.Document
	if !document.Bilingual(plan.Source.Format()) {
		sources = append(sources, plan.Source)
	}
	approved := pairs.Messages(plan.Approved, sources...)
	var survey typography.Survey
	for _, pair := range approved {
		survey.Add(pair.Target)
	}
	in.Typography = survey.Style()
	in.Memory, err = memory.FromPairs(r.targetLang(), approved)
	return in, err
}

// writesDocument reports whether a file's output is a document, and not lines or rows.
func (r *runner) writesDocument(f file) bool { return f.isDocument() && !r.JSON }

// appendDocumentPart appends the output for a record of a document. Saved work gets the document's draft,
// line by line. A stream gets nothing until the last record, and then the whole translated file.
func (r *runner) appendDocumentPart(
	ctx context.Context, dst []byte, rec record, results []pipeline.Result,
) ([]byte, error) {
	if r.resumable {
		return r.appendToDraft(dst, rec, results)
	}
	var err error
	r.draft, err = r.appendToDraft(r.draft, rec, results)
	if err != nil || rec.document == nil {
		return dst, err
	}
	output, err := document.RenderDraft(ctx, bytes.NewReader(r.draft))
	r.draft = nil
	r.countOmissions(output)
	return append(dst, output.Data...), err
}

func (r *runner) appendToDraft(draft []byte, rec record, results []pipeline.Result) ([]byte, error) {
	if rec.document != nil {
		return rec.document.EndDraft(draft), nil
	}
	translation := document.Translation{Text: rec.segment.Text}
	switch {
	case len(results) == 0:
	case rec.inputs[0].Message:
		translation.Whole = results[0].Text
	default:
		translation.Text = markup.Text{String: results[0].Text, Marks: results[0].Marks}
		translation.Note, translation.Withheld = review.Reason(results[0].Flags...), r.withholds(rec, results[0])
	}
	draft, err := document.AppendSegment(draft, *rec.segment, translation)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.placeOf(rec), err)
	}
	return draft, nil
}

// withholds reports whether a document gets no translation for a segment. Where the model only invents, the pipeline
// leaves that sentence in the source language. A paragraph may have such a sentence, but an entry of PO or XLIFF
// is better left empty.
func (r *runner) withholds(rec record, result pipeline.Result) bool {
	f := r.files[rec.file]
	return r.writesDocument(f) && slices.Contains(result.Flags, "invented") &&
		(document.Bilingual(f.format) || result.Text == rec.segment.Text.String)
}

// countOmissions reports the texts that a document could not take as they were.
func (r *runner) countOmissions(output document.Output) {
	for _, warning := range output.Warnings() {
		r.warn(warning)
	}
	for _, o := range output.Omissions {
		place := jobfile.Place{File: output.Name, Line: o.Line, Reason: o.Reason, Skipped: !o.Written}
		r.summary.Review(place, "format")
	}
}

// Languages returns the languages that are declared by the first of the job's documents to declare its source.
// Both are empty if none does, and the target is empty unless that document has one, as PO and XLIFF may.
// It reads Stdin if that is a document.
func (j Job) Languages(ctx context.Context) (source, target string, err error) {
	j.Note = nil
	r := newRunner(Model{}, j)
	if err := r.findFiles(); err != nil {
		return "", "", err
	}
	for _, f := range r.files {
		if !f.isDocument() || f.path != stdinPath && readsOnce(f.path) {
			continue
		}
		in := &opener{stdin: j.Stdin}
		file, err := in.open(f.path, j.Encoding)
		var d *document.Document
		if err == nil {
			d, err = document.ReadContext(ctx, file, f.format, document.Options{Encoding: j.Encoding, PairsOnly: true})
		}
		in.closeFiles()
		if err != nil {
			return "", "", err
		}
		if d.SourceLang != "" {
			return d.SourceLang, d.TargetLang, nil
		}
	}
	return "", "", nil
}
