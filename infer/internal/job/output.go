package job

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"nmtx/infer/internal/jobfile"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/table"
)

// format returns the output of a window, and adds it to the job's counts.
func (r *runner) format(ctx context.Context, w window) (*jobfile.Window, error) {
	out := &jobfile.Window{Sizes: map[int]int64{}}
	remaining := w.results
	for _, rec := range w.records {
		results := remaining[:len(rec.inputs)]
		remaining = remaining[len(rec.inputs):]
		sizeBefore := len(out.Text)
		var err error
		if r.writesDocument(r.files[rec.file]) {
			out.Text, err = r.appendDocumentPart(ctx, out.Text, rec, results)
		} else {
			out.Text = r.appendRecord(out.Text, rec, results)
		}
		if err != nil {
			return nil, err
		}
		if r.files[rec.file].format == table.Text && bytes.Count(out.Text[sizeBefore:], []byte("\n")) > 1 {
			return nil, fmt.Errorf("%s: the model wrote a line break, which would shift all later lines",
				r.placeOf(rec))
		}
		out.Sizes[rec.file] += int64(len(out.Text) - sizeBefore)
		out.End = rec.end
		r.count(rec, results)
	}
	// A model of subwords can read a text without spaces, but to a model of words each of its clauses is unknown.
	name := nameOf(r.files[w.records[0].file].path)
	if err := r.spacing.Check(name); err != nil && !r.model.HasSubwords() {
		r.warnf("%v", err)
	}
	return out, nil
}

// appendRecord appends the output for a record, given a translation for each of its lines.
func (r *runner) appendRecord(dst []byte, rec record, results []pipeline.Result) []byte {
	if r.JSON {
		// A header or a blank line of a table has no object, nor has the end of a document.
		for i, result := range results {
			dst = r.appendObject(dst, rec, i, result.Translation)
		}
		return dst
	}
	if rec.row != nil {
		return r.appendRow(dst, rec, results)
	}
	t := results[0]
	switch {
	case r.Target == "":
		dst = append(dst, t.Text...)
	case len(t.IDs) == 0:
		dst = append(dst, "-inf"...)
	default:
		dst = append(dst, formatScore(scorePerToken(t.Translation))...)
	}
	return append(dst, '\n')
}

// scorePerToken needs a translation with a token.
func scorePerToken(t pipeline.Translation) float64 { return t.Score / float64(len(t.IDs)) }

func formatScore(score float64) string { return strconv.FormatFloat(score, 'f', 4, 64) }
