package job

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/guard/review"
	"nmtx/internal/guard/typography"
	"nmtx/internal/lines"
)

// readDocument yields a record for each segment of a document, and then one for the document.
func (r *runner) readDocument(ctx context.Context, file *lines.Reader, format string, yield func(record) error) error {
	d, err := document.ReadContext(ctx, file, format, document.Options{
		SourceLang: r.model.SourceLang,
		TargetLang: r.targetLang(),
		Encoding:   r.Encoding,
		Keys:       r.Keys,
		LineWidth:  r.LineWidth,
	})
	if err != nil {
		return err
	}
	if len(d.Segments) == 0 && len(r.files) == 1 {
		r.warnf("%s has no text that needs a translation", d.Name)
	}
	// New translations follow the typography of those that the document already has.
	var survey typography.Survey
	for _, pair := range d.Pairs {
		survey.Add(pair.Target)
	}
	style := survey.Style()
	for i, s := range d.Segments {
		in := textInput(s.Text.String)
		in.Marked, in.Marks, in.Typography = true, s.Text.Marks, style
		if err := yield(record{number: s.Line, inputs: []pipeline.Input{in}, segment: &d.Segments[i]}); err != nil {
			return err
		}
	}
	return yield(record{document: d})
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
	out := bytes.NewBuffer(dst)
	err = r.render(ctx, out, bytes.NewReader(r.draft))
	r.draft = nil
	return out.Bytes(), err
}

func (r *runner) appendToDraft(draft []byte, rec record, results []pipeline.Result) ([]byte, error) {
	if rec.document != nil {
		return rec.document.EndDraft(draft), nil
	}
	draft, err := document.AppendSegment(draft, *rec.segment, document.Translation{
		Text:     markup.Text{String: results[0].Text, Marks: results[0].Marks},
		Note:     review.Reason(results[0].Flags...),
		Withheld: r.withholds(rec, results[0]),
	})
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

// render writes the document that a complete draft describes, and counts the texts that it could not take as they were.
func (r *runner) render(ctx context.Context, out io.Writer, draft io.Reader) error {
	output, err := document.RenderDraft(ctx, draft)
	if err != nil {
		return err
	}
	for _, warning := range output.Warnings() {
		r.warn(warning)
	}
	for _, o := range output.Omissions {
		place := jobfile.Place{File: output.Name, Line: o.Line, Reason: o.Reason, Skipped: !o.Written}
		r.summary.Review(place, "format")
	}
	_, err = out.Write(output.Data)
	return err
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
