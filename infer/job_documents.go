package infer

import (
	"bytes"
	"context"
	"fmt"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/lines"
)

// segment is a piece of a document, which gets its translation when its window is translated.
type segment struct {
	document.Segment
	translation markup.Text
}

// readDocument yields a record for each segment of a document, and then one for the document.
func (r *runner) readDocument(file *lines.Reader, format string, yield func(record) error) error {
	languages := r.translator.info.Text
	d, err := document.Read(file, format, document.Options{
		SourceLang: languages.SourceLang,
		TargetLang: languages.TargetLang,
		Encoding:   r.Encoding,
	})
	if err != nil {
		return err
	}
	if len(d.Segments) == 0 && len(r.files) == 1 {
		r.warn(d.Name + " has no text that needs a translation")
	}
	for _, s := range d.Segments {
		line := input{Line: Line{Text: s.Text.String}}
		if err := yield(record{number: s.Line, lines: []input{line}, segment: &segment{Segment: s}}); err != nil {
			return err
		}
	}
	return yield(record{document: d})
}

// translateSegments gives each segment its translation, and returns what a job counts of them.
func (r *runner) translateSegments(ctx context.Context, segments []*segment) ([]Translation, error) {
	texts := make([]markup.Text, len(segments))
	for i, s := range segments {
		texts[i] = s.Text
	}
	marked, translations, err := r.translator.translateMarked(ctx, texts)
	if err != nil {
		return nil, err
	}
	for i, s := range segments {
		s.translation = marked[i]
	}
	return translations, nil
}

// interleave puts the translations of segments and those of other lines in the order of their records.
func interleave(records []record, ofLines, ofSegments []Translation) []Translation {
	var all []Translation
	for _, rec := range records {
		rest := &ofLines
		if rec.segment != nil {
			rest = &ofSegments
		}
		all = append(all, (*rest)[:len(rec.lines)]...)
		*rest = (*rest)[len(rec.lines):]
	}
	return all
}

// writesDocument reports whether a file's output is a document, and not lines or rows.
func (r *runner) writesDocument(f file) bool { return f.isDocument() && !r.JSON }

// drafts lists the places of the files whose output is a document.
func (r *runner) drafts() []int {
	var places []int
	for i, f := range r.files {
		if r.writesDocument(f) {
			places = append(places, i)
		}
	}
	return places
}

// appendDocumentPart appends the output for a record of a document. Saved work gets the document's draft,
// line by line. A stream gets nothing until the last record, and then the whole translated file.
func (r *runner) appendDocumentPart(dst []byte, rec record) ([]byte, error) {
	if r.resumable {
		return r.appendToDraft(dst, rec)
	}
	var err error
	r.draft, err = r.appendToDraft(r.draft, rec)
	if err != nil || rec.document == nil {
		return dst, err
	}
	out := bytes.NewBuffer(dst)
	omitted, err := document.WriteDraft(out, bytes.NewReader(r.draft), r.warn)
	r.summary.Skipped += int64(omitted)
	r.draft = nil
	return out.Bytes(), err
}

func (r *runner) appendToDraft(draft []byte, rec record) ([]byte, error) {
	if rec.document != nil {
		return rec.document.EndDraft(draft), nil
	}
	draft, err := document.AppendTranslation(draft, rec.segment.Segment, rec.segment.translation)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", nameOf(r.files[rec.file].path), rec.number, err)
	}
	return draft, nil
}
