// Package office translates the formats that are ZIP archives of XML: Office Open XML (DOCX, PPTX and XLSX),
// OpenDocument (ODT, ODP and ODS) and EPUB.
//
// One table, [rules], says what each element is. A paragraph is flattened into atoms (atoms.go), spelled as a line of
// HTML-like text for package inline to cut into segments (spell.go), and written again as runs around the words of its
// translation (write.go).
//
// No tree is kept between parsing and writing. Both are the same walk over the parts: the first collects the distinct
// segments, and the second looks up their translations. So equal texts get equal translations, as the two copies of a
// text box must, or a chart's labels and the cells that they come from.
package office

import (
	"context"
	"fmt"
	"strconv"

	"nmtx/internal/format/document/archive"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// A document is an archive, with what is known of it before its text is read.
type document struct {
	*archive.Archive
	src *parse.Source
	// parts lists the parts that may hold text, in reading order, after those that define styles.
	parts []string
	// chapters holds the names of those parts that are HTML.
	chapters map[string]bool
	// inputs holds the texts that a spreadsheet computes with, by inputKey.
	inputs   map[string]bool
	headings headings

	result   parse.Result
	segments map[string]int // the index of each segment in the result, by segmentKey
}

// parseArchive opens an archive, lets survey check it and list its parts, and collects their segments.
func parseArchive(src *parse.Source, survey func(*document) error) (*parse.Result, error) {
	opened, err := archive.Open(src)
	if err != nil {
		return nil, err
	}
	d := &document{
		Archive: opened, src: src, chapters: map[string]bool{}, inputs: map[string]bool{}, segments: map[string]int{},
	}
	if err := survey(d); err != nil {
		return nil, err
	}
	reading := d.newPass(src.Context, nil)
	if err := reading.run(); err != nil {
		return nil, err
	}
	d.result.Omissions, d.result.Write = reading.omissions, d.write
	return &d.result, nil
}

// write returns the archive with the translations in it.
func (d *document) write(translations []parse.Translation) (string, []parse.Omission) {
	if !d.result.AnyChanged(translations) {
		return d.src.Text, nil
	}
	writing := d.newPass(context.WithoutCancel(d.src.Context), translations)
	writing.faultyHeadings = writing.findFaultyHeadings()
	var written string
	err := writing.run()
	if err == nil {
		written, err = d.Write(writing.replacements)
	}
	if err != nil { // the first pass has read the same bytes, so this is not expected
		return d.src.Text, []parse.Omission{{Line: 1, Reason: "the whole file: " + err.Error()}}
	}
	return written, writing.omissions
}

// scan calls visit with the root element of a part.
func (d *document) scan(name string, visit func(root *xmltree.Element)) error {
	part, err := d.Read(d.src.Context, name, xmltree.DeclaredEncoding)
	if err != nil {
		return err
	}
	if err := xmltree.Stream(part.Source, prefixes, visit); err != nil {
		return d.Damaged(err)
	}
	return nil
}

// scanAll calls visit with each element of a part.
func (d *document) scanAll(name string, visit func(*xmltree.Element)) error {
	return d.scan(name, func(root *xmltree.Element) { descend(root, visit) })
}

// descend calls visit with an element and with all elements in it.
func descend(e *xmltree.Element, visit func(*xmltree.Element)) {
	visit(e)
	for child := range e.Children() {
		descend(child, visit)
	}
}

// A pass is one walk over the parts of a document.
type pass struct {
	*document
	ctx          context.Context
	translations []parse.Translation // nil in the pass that collects the segments
	target       target
	styles       map[string]style
	paragraphs   int             // how many paragraphs with letters have been read; it stands for a line's number
	reported     map[string]bool // the inputs that have an omission
	omissions    []parse.Omission
	replacements []archive.Replacement
	err          error

	faultyHeadings map[string]bool // by inputKey
}

func (d *document) newPass(ctx context.Context, translations []parse.Translation) *pass {
	return &pass{
		document: d, ctx: ctx, translations: translations, target: newTarget(d.src.Options),
		styles: map[string]style{}, reported: map[string]bool{},
	}
}

func (p *pass) isWriting() bool { return p.translations != nil }

func (p *pass) run() error {
	for _, name := range p.parts {
		translate := p.translateXML
		if p.chapters[name] {
			translate = p.translateChapter
		}
		if err := translate(name); err != nil {
			return err
		}
		if p.err != nil {
			return p.err
		}
	}
	return nil
}

// replace notes the new text of a part.
func (p *pass) replace(part *archive.Part, text string) error {
	if text == part.Text {
		return nil
	}
	replacement, err := part.Replace(text)
	p.replacements = append(p.replacements, replacement)
	return err
}

// segmentKey tells segments apart, even if the plain text of one reads like the marks of another.
func segmentKey(t markup.Text) string {
	if len(t.Marks) == 0 {
		return t.String
	}
	key := []byte(t.String)
	for _, m := range t.Marks {
		key = strconv.AppendInt(append(key, 0, byte(m.Kind)), int64(m.Start), 36)
		key = strconv.AppendInt(append(key, 0), int64(m.End), 36)
	}
	return string(key)
}

// segmentBytes is about the memory that a segment takes besides its text, and markBytes that of each of its marks.
const segmentBytes, markBytes = 100, 50

// translate returns the translation of a text. The first pass adds the text to the segments, and gets it back as it is.
func (p *pass) translate(text markup.Text) markup.Text {
	key := segmentKey(text)
	index, isKnown := p.segments[key]
	switch {
	case p.isWriting() && isKnown:
		return p.translations[index].Text
	case !p.isWriting() && !isKnown && p.err == nil:
		p.segments[key] = len(p.result.Segments)
		p.result.Segments = append(p.result.Segments, parse.Segment{Text: text, Line: p.paragraphs})
		p.err = p.src.Charge(0, segmentBytes+len(key)+markBytes*len(text.Marks))
	}
	return text
}

// omit reports a text that stays. A paragraph's number is of little help in finding it, so the reason quotes it.
func (p *pass) omit(text, reason string) {
	quoted := fmt.Sprintf("%.40q: %s", markup.CollapseSpace(text), reason)
	p.omissions = append(p.omissions, parse.Omission{Line: max(p.paragraphs, 1), Reason: quoted})
}
