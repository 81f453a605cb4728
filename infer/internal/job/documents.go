package job

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/lines"
)

// readDocument yields a record for each segment of a document, and then one for the document.
func (r *runner) readDocument(ctx context.Context, file *lines.Reader, format string, yield func(record) error) error {
	options := document.Options{SourceLang: r.model.SourceLang, TargetLang: r.model.TargetLang, Encoding: r.Encoding}
	d, err := document.ReadContext(ctx, file, format, options)
	if err != nil {
		return err
	}
	if len(d.Segments) == 0 && len(r.files) == 1 {
		r.warnf("%s has no text that needs a translation", d.Name)
	}
	for i, s := range d.Segments {
		in := pipeline.Input{Line: pipeline.Line{Text: s.Text.String}, Marked: true, Marks: s.Text.Marks}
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
func (r *runner) appendDocumentPart(dst []byte, rec record, results []pipeline.Result) ([]byte, error) {
	if r.resumable {
		return r.appendToDraft(dst, rec, results)
	}
	var err error
	r.draft, err = r.appendToDraft(r.draft, rec, results)
	if err != nil || rec.document == nil {
		return dst, err
	}
	out := bytes.NewBuffer(dst)
	err = r.render(out, bytes.NewReader(r.draft))
	r.draft = nil
	return out.Bytes(), err
}

func (r *runner) appendToDraft(draft []byte, rec record, results []pipeline.Result) ([]byte, error) {
	if rec.document != nil {
		return rec.document.EndDraft(draft), nil
	}
	translation := markup.Text{String: results[0].Text, Marks: results[0].Marks}
	draft, err := document.AppendTranslation(draft, *rec.segment, translation)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.placeOf(rec), err)
	}
	return draft, nil
}

// render writes the document that a complete draft describes, and counts the texts that stay untranslated.
func (r *runner) render(out io.Writer, draft io.Reader) error {
	omitted, err := document.WriteDraft(out, draft, r.warn)
	r.summary.Skipped += int64(omitted)
	return err
}
