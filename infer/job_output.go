package infer

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"nmtx/internal/format/table"
)

// windowOutput is what a window adds to the output.
type windowOutput struct {
	text []byte
	// sizes holds how many bytes of it belong to each file.
	sizes map[int]int64
	// end is the position in the input after the window's last record.
	end int64
}

// format spells the output of a window, and adds it to the job's counts.
func (r *runner) format(w window) (*windowOutput, error) {
	out := &windowOutput{sizes: map[int]int64{}}
	remaining := w.translations
	for _, rec := range w.records {
		translations := remaining[:len(rec.lines)]
		remaining = remaining[len(rec.lines):]
		sizeBefore := len(out.text)
		var err error
		if r.writesDocument(r.files[rec.file]) {
			out.text, err = r.appendDocumentPart(out.text, rec)
		} else {
			out.text = r.appendRecord(out.text, rec, translations)
		}
		if err != nil {
			return nil, err
		}
		if r.files[rec.file].format == table.Text && bytes.Count(out.text[sizeBefore:], []byte("\n")) > 1 {
			return nil, fmt.Errorf("%s:%d: the model wrote a line break, which would shift all later lines",
				nameOf(r.files[rec.file].path), rec.number)
		}
		out.sizes[rec.file] += int64(len(out.text) - sizeBefore)
		out.end = rec.end
		r.count(rec, translations)
	}
	// Subwords can cut a text without spaces, but a model of words knows none of its clauses.
	name := nameOf(r.files[w.records[0].file].path)
	if err := r.spacing.Check(name); err != nil && !r.translator.codec.HasSubwords() {
		r.warn(err.Error())
	}
	return out, nil
}

// appendRecord appends the output for a record, given a translation for each of its lines.
func (r *runner) appendRecord(dst []byte, rec record, translations []Translation) []byte {
	if r.JSON {
		if len(translations) == 0 {
			return dst // a header or a blank line of a table has no object, nor has the end of a document
		}
		return r.appendObject(dst, rec, translations[0])
	}
	if rec.row != nil {
		lines := make([]string, len(translations))
		for i, t := range translations {
			lines[i] = t.Text
		}
		return rec.row.Write(dst, strings.Join(lines, "\n"))
	}
	t := translations[0]
	switch {
	case r.Target == "":
		dst = append(dst, t.Text...)
	case len(t.IDs) == 0:
		dst = append(dst, "-inf"...)
	default:
		dst = append(dst, formatScore(t.scorePerToken())...)
	}
	return append(dst, '\n')
}

// scorePerToken needs a translation with a token.
func (t *Translation) scorePerToken() float64 { return t.Score / float64(len(t.IDs)) }

func formatScore(score float64) string { return strconv.FormatFloat(score, 'f', 4, 64) }

// count adds a record to the summary, unless it has nothing to translate.
func (r *runner) count(rec record, translations []Translation) {
	if len(translations) == 0 {
		return
	}
	counts := &r.summary.Counts
	counts.Lines++
	r.countFlags(rec, translations)
	lacksColumn := rec.row != nil && rec.row.Missing
	if lacksColumn || math.IsInf(translations[0].Score, -1) {
		counts.Skipped++
	}
	for _, t := range translations {
		counts.Tokens += int64(len(t.IDs))
		counts.UnknownSource += int64(t.UnknownSource)
		counts.UnknownTarget += int64(countUnknown(t.IDs))
		r.spacing.Add(t.Source)
	}
}
