package document

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A draft is what a job keeps of a document until all of it is translated: a line of JSON for the translation of
// each segment that needs one, and a last one for the document itself. It only grows at its end, so a job can save it
// as it goes and cut it into shards as it does lines of text, and the shards can be merged without the input.
//
//	{"v":3,"segment":582237444,"parts":["Cliquez sur ",0,"Enregistrer",1,"."]}
//	{"document":{"name":"YS5odG1s","format":"html","src_lang":"en","tgt_lang":"fr","encoding":"","data":"PHA+..."}}

// ErrForeignDraft is the error for a draft whose translations do not fit its document's segments.
var ErrForeignDraft = field.Errorf("the saved translations do not fit the document, which another version of nmtx "+
	"may have segmented differently; run the job, or each of its shards, with %s", field.Name("Restart"))

// maxOmissionWarnings is the most omissions of one document that get a warning each.
const maxOmissionWarnings = 20

const draftVersion = 3

// A draftLine has either the fields of a translation or a Document.
type draftLine struct {
	// Version is draftVersion, or 0 in the lines that a job of version 2 wrote.
	Version int `json:"v,omitempty"`
	// Segment is the CRC-32 of the source segment's text.
	Segment uint32 `json:"segment,omitempty"`
	// Parts holds a string for plain text, and for a mark its index among the segment's marks.
	Parts    []any          `json:"parts,omitempty"`
	Note     string         `json:"note,omitempty"`
	Withheld bool           `json:"withheld,omitempty"`
	Whole    string         `json:"whole,omitempty"`
	Document *draftDocument `json:"document,omitempty"`
}

// A draftDocument holds the arguments of ParseContext.
type draftDocument struct {
	Name       []byte          `json:"name"` // a JSON string could hold only UTF-8
	Format     string          `json:"format"`
	SourceLang string          `json:"src_lang"`
	TargetLang string          `json:"tgt_lang"`
	Encoding   string          `json:"encoding"`
	Keys       []string        `json:"keys,omitempty"`
	LineWidth  int             `json:"line_width,omitempty"`
	Generator  parse.Generator `json:"generator,omitempty"`
	Data       []byte          `json:"data"`
}

func (l draftLine) appendTo(draft []byte) []byte {
	line, _ := json.Marshal(l) // Marshal cannot fail on strings and numbers
	return append(append(draft, line...), '\n')
}

func checksum(s Segment) uint32 { return crc32.ChecksumIEEE([]byte(s.Text.String)) }

// AppendSegment appends the translation of a document's next segment to a draft.
// It fails unless the translation has the segment's marks.
func AppendSegment(draft []byte, segment Segment, translation Translation) ([]byte, error) {
	if translation.Withheld {
		translation.Text = segment.Text
	}
	if err := markup.Check(segment.Text, translation.Text); err != nil {
		return nil, fmt.Errorf("the translation is faulty: %w", err)
	}
	places := map[markup.Part]int{}
	for place, mark := range segment.Text.MarkParts() {
		places[mark] = place
	}
	line := draftLine{
		Version: draftVersion, Segment: checksum(segment), Note: translation.Note, Withheld: translation.Withheld,
		Whole: translation.Whole,
	}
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
		Keys:       options.Keys,
		LineWidth:  options.LineWidth,
		Generator:  options.Generator,
		Data:       d.data,
	}}.appendTo(draft)
}

// An Output is a translated file.
type Output struct {
	Name      string          // the name of the input file
	Generator parse.Generator `json:"generator,omitempty"`
	Data      []byte
	Omissions []Omission
}

// Warnings describes the first few omissions, and counts the rest.
func (o Output) Warnings() []string {
	var warnings []string
	for _, omission := range o.Omissions[:min(len(o.Omissions), maxOmissionWarnings)] {
		verdict := "left untranslated"
		if omission.Written {
			verdict = "check the translation"
		}
		warnings = append(warnings, fmt.Sprintf("%s:%d: %s: %s", o.Name, omission.Line, verdict, omission.Reason))
	}
	if more := len(o.Omissions) - maxOmissionWarnings; more > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: %d more texts are left untranslated", o.Name, more))
	}
	return warnings
}

// A Draft is a complete draft that has been read.
type Draft struct {
	lines  []draftLine
	stored *draftDocument
}

// ReadDraft reads a complete draft.
func ReadDraft(draft io.Reader) (Draft, error) {
	decoder := json.NewDecoder(draft)
	var d Draft
	for {
		var line draftLine
		if decoder.Decode(&line) != nil || line.Document != nil && decoder.More() {
			return Draft{}, ErrForeignDraft
		}
		if d.stored = line.Document; d.stored != nil {
			return d, nil
		}
		d.lines = append(d.lines, line)
	}
}

// Document parses the draft's document again.
func (d Draft) Document(ctx context.Context) (*Document, error) {
	stored := d.stored
	return ParseContext(ctx, string(stored.Name), stored.Format, stored.Data, Options{
		SourceLang: stored.SourceLang, TargetLang: stored.TargetLang, Encoding: stored.Encoding,
		Keys: stored.Keys, LineWidth: stored.LineWidth, Generator: stored.Generator,
	})
}

// Translations returns the draft's translations. It fails with ErrForeignDraft unless they are those of segments.
func (d Draft) Translations(segments []Segment) ([]Translation, error) {
	lines := upgrade(d.lines, segments)
	if len(lines) != len(segments) {
		return nil, fmt.Errorf("%s: %w", d.stored.Name, ErrForeignDraft)
	}
	translations := make([]Translation, len(segments))
	for i, segment := range segments {
		var fits bool
		translations[i], fits = lines[i].translationOf(segment)
		if !fits {
			return nil, fmt.Errorf("%s:%d: %w", d.stored.Name, segment.Line, ErrForeignDraft)
		}
	}
	return translations, nil
}

// RenderDraft returns the translation that a draft of all of a document's segments describes.
func RenderDraft(ctx context.Context, r io.Reader) (Output, error) {
	draft, err := ReadDraft(r)
	if err != nil {
		return Output{}, err
	}
	d, err := draft.Document(ctx)
	if err != nil {
		return Output{}, err
	}
	translations, err := draft.Translations(d.Segments)
	if err != nil {
		return Output{}, err
	}
	data, omissions, err := d.Render(translations)
	return Output{Name: d.Name, Data: data, Omissions: omissions}, err
}

// upgrade returns a line for each segment if a job of version 2 began the draft. That version cut some documents into
// other segments, so the lines are matched by their checksums, and a segment that has none keeps its source.
func upgrade(lines []draftLine, segments []Segment) []draftLine {
	if !slices.ContainsFunc(lines, func(l draftLine) bool { return l.Version == 0 }) {
		return lines
	}
	saved := map[uint32]draftLine{}
	for _, line := range lines {
		saved[line.Segment] = line
	}
	upgraded := make([]draftLine, len(segments))
	for i, segment := range segments {
		upgraded[i] = saved[checksum(segment)]
		if _, fits := upgraded[i].translationOf(segment); !fits {
			const note = "the version of nmtx that began this job did not translate it"
			upgraded[i] = draftLine{Segment: checksum(segment), Withheld: true, Note: note}
		}
	}
	return upgraded
}

// translationOf returns the translation that the line stores, and whether its checksum and marks fit the segment.
func (l draftLine) translationOf(segment Segment) (Translation, bool) {
	if l.Withheld {
		return Translation{Text: segment.Text, Note: l.Note, Withheld: true}, l.Segment == checksum(segment)
	}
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
			return Translation{}, false
		}
	}
	t := Translation{Text: b.Text(), Note: l.Note, Whole: l.Whole}
	return t, l.Segment == checksum(segment) && markup.Check(segment.Text, t.Text) == nil
}
