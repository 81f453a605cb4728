package document

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"

	"nmtx/internal/field"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A draft is what a job keeps of a document until all of it is translated: a line of JSON for the translation of
// each segment, and a last one for the document itself. It only grows at its end, so a job can save it as it goes
// and cut it into shards as it does lines of text, and the shards can be merged without the input.
//
//	{"segment":582237444,"parts":["Cliquez sur ",0,"Enregistrer",1,"."]}
//	{"document":{"name":"YS5odG1s","format":"html","src_lang":"en","tgt_lang":"fr","encoding":"","data":"PHA+..."}}

// ErrForeignDraft is the error for a draft whose translations do not fit its document's segments.
var ErrForeignDraft = field.Errorf("the saved translations do not fit the document, which another version of nmtx "+
	"may have segmented differently; run the job, or each of its shards, with %s", field.Name("Restart"))

// maxOmissionWarnings is the most omissions of one document that get a warning each.
const maxOmissionWarnings = 20

// A draftLine has either the fields of a translation or a Document.
type draftLine struct {
	// Segment is the CRC-32 of the source segment's text.
	Segment uint32 `json:"segment,omitempty"`
	// Parts holds a string for plain text, and for a mark its index among the segment's marks.
	Parts    []any          `json:"parts,omitempty"`
	Document *draftDocument `json:"document,omitempty"`
}

// A draftDocument holds the arguments of ParseContext.
type draftDocument struct {
	Name       []byte `json:"name"` // a JSON string could hold only UTF-8
	Format     string `json:"format"`
	SourceLang string `json:"src_lang"`
	TargetLang string `json:"tgt_lang"`
	Encoding   string `json:"encoding"`
	Data       []byte `json:"data"`
}

func (l draftLine) appendTo(draft []byte) []byte {
	line, _ := json.Marshal(l) // it holds only strings and integers
	return append(append(draft, line...), '\n')
}

func checksum(s parse.Segment) uint32 { return crc32.ChecksumIEEE([]byte(s.Text.String)) }

// AppendTranslation appends the translation of a document's next segment to a draft.
// It fails unless the translation has the segment's marks.
func AppendTranslation(draft []byte, segment parse.Segment, translation markup.Text) ([]byte, error) {
	if err := markup.Check(segment.Text, translation); err != nil {
		return nil, fmt.Errorf("the translation is faulty: %w", err)
	}
	places := map[markup.Part]int{}
	for place, mark := range segment.Text.MarkParts() {
		places[mark] = place
	}
	line := draftLine{Segment: checksum(segment)}
	for part := range translation.Parts() {
		if part.Kind == markup.Plain {
			line.Parts = append(line.Parts, part.String)
		} else {
			line.Parts = append(line.Parts, places[part])
		}
	}
	return line.appendTo(draft), nil
}

// EndDraft appends the document to a draft that has the translations of all its segments.
func (d *Document) EndDraft(draft []byte) []byte {
	options := d.source.Options
	return draftLine{Document: &draftDocument{
		Name:       []byte(d.Name),
		Format:     d.format.name,
		SourceLang: options.SourceLang,
		TargetLang: options.TargetLang,
		Encoding:   options.Encoding,
		Data:       d.data,
	}}.appendTo(draft)
}

// WriteDraft writes the translated file that a complete draft describes.
// It returns the number of omissions, and warns of them.
func WriteDraft(out io.Writer, draft io.Reader, warn func(string)) (omitted int, err error) {
	d, translations, err := readDraft(draft)
	if err != nil {
		return 0, err
	}
	data, omissions, err := d.Render(translations)
	if err != nil {
		return 0, err
	}
	for _, omission := range omissions[:min(len(omissions), maxOmissionWarnings)] {
		warn(fmt.Sprintf("%s:%d: left untranslated: %s", d.Name, omission.Line, omission.Reason))
	}
	if more := len(omissions) - maxOmissionWarnings; more > 0 {
		warn(fmt.Sprintf("%s: %d more texts are left untranslated", d.Name, more))
	}
	_, err = out.Write(data)
	return len(omissions), err
}

// readDraft parses a draft's document again, and returns it with its translations.
func readDraft(draft io.Reader) (*Document, []markup.Text, error) {
	decoder := json.NewDecoder(draft)
	var lines []draftLine
	var stored *draftDocument
	for stored == nil {
		var line draftLine
		if decoder.Decode(&line) != nil {
			return nil, nil, ErrForeignDraft
		}
		lines = append(lines, line)
		stored = line.Document
	}
	options := parse.Options{SourceLang: stored.SourceLang, TargetLang: stored.TargetLang, Encoding: stored.Encoding}
	d, err := ParseContext(context.Background(), string(stored.Name), stored.Format, stored.Data, options)
	if err != nil {
		return nil, nil, err
	}
	if decoder.More() || len(lines)-1 != len(d.Segments) {
		return nil, nil, fmt.Errorf("%s: %w", d.Name, ErrForeignDraft)
	}
	translations := make([]markup.Text, len(d.Segments))
	for i, segment := range d.Segments {
		var fits bool
		translations[i], fits = lines[i].translationOf(segment)
		if !fits {
			return nil, nil, fmt.Errorf("%s:%d: %w", d.Name, segment.Line, ErrForeignDraft)
		}
	}
	return d, translations, nil
}

// translationOf returns the line's text, and whether it is one for the segment.
func (l draftLine) translationOf(segment parse.Segment) (markup.Text, bool) {
	marks := segment.Text.MarkParts()
	var b markup.Builder
	for _, part := range l.Parts {
		plain, isPlain := part.(string)
		place, isMark := part.(float64)
		switch {
		case isPlain:
			b.Plain(plain)
		case isMark && 0 <= place && place < float64(len(marks)):
			b.Add(marks[int(place)])
		default:
			return markup.Text{}, false
		}
	}
	translation := b.Text()
	return translation, l.Segment == checksum(segment) && markup.Check(segment.Text, translation) == nil
}
