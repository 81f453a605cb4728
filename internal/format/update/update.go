// Package update brings a translated document up to date with its source, and leaves people's work as it is.
//
// A [Plan] compares the source, the existing output and the output's records in the ledger, and says which segments
// need a translation. Given those, [Plan.Finish] returns the new output with its records. Files of keys are compared
// entry by entry (entries*.go, splice.go), and pages and subtitles block by block (blocks.go, pages.go).
package update

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"nmtx/internal/format/document"
	"nmtx/internal/ledger"
)

// ErrCannotMerge is the error for an output whose parts cannot be matched with those of its source.
var ErrCannotMerge = errors.New("its parts cannot be matched with those of its source")

// An Output is a translated file with its records. Data is empty if there is no such file yet.
type Output struct {
	Name    string
	Data    []byte
	Records []ledger.Record
}

// Supports reports whether the translations of a format's documents can be updated.
func Supports(format string) bool { return document.Keyed(format) || styles[format] != nil }

// A Finding is something that the user should know of a line of a file.
type Finding struct {
	File   string
	Line   int
	Reason string
	// path is that of its entry, and block the index of its block, to find it again in the updated output.
	path  string
	block int
}

// A Plan is what an update will do.
type Plan struct {
	Source   *document.Document
	Existing Output
	// Missing lists what the output lacks or must lose, and ToReview the translations that a person must look at.
	// Finish moves the lines of ToReview to the updated output.
	Missing, ToReview []Finding
	// Approved holds just the entries of the output that people have translated from today's source.
	// It is nil if the files have no keys, or nothing needs a translation.
	Approved *document.Document

	// document is what is translated: the source or, if a bilingual output exists, that with the source's new entries.
	document *document.Document
	// wanted lists the indices of its segments that need a translation, in order.
	wanted []int
	// renews says that what nmtx wrote is translated again, even if its source is the same.
	renews bool
	// changes says that the output's bytes will change. Otherwise records holds its new records.
	changes bool
	records []ledger.Record
	// written holds the lines of document that go into an existing output, and failed those with a text that has stayed
	// in the source language.
	written, failed map[int]bool
	// merge makes the output from the translation of document.
	merge func(ctx context.Context, translated []byte) ([]byte, []ledger.Record, error)
}

// What findings say.
const (
	untranslated  = "it has no translation"
	outdated      = "its source has changed"
	stale         = "its source has changed since a person translated it"
	unwanted      = "its source is gone"
	keptUnwanted  = "its source is gone, and it stays as a person's work"
	otherShape    = "it is a group in one file and a message in the other"
	needsAPerson  = "it has no translation, and nmtx could not make one"
	sourceIsBack  = "its source has come back"
	otherPosition = "its source has moved"
	onlyInOutput  = "the source has no such entry, and it stays as a person's work"
	besideNew     = "a person added it where the source has a new block, which is translated too"
)

// New plans the update of an output. It fails with ErrCannotMerge if that exists and can only be replaced.
// With renew, the texts that nmtx wrote and nobody has edited are translated again.
func New(ctx context.Context, source *document.Document, existing Output, renew bool) (*Plan, error) {
	p := &Plan{Source: source, Existing: existing, document: source, renews: renew, written: map[int]bool{}}
	p.changes = !p.Merges()
	var err error
	switch style := styles[source.Format()]; {
	case source.Entries != nil:
		err = p.planEntries(ctx)
	case style != nil:
		err = p.planPage(style)
	case p.Merges():
		err = ErrCannotMerge
	default:
		p.merge = func(_ context.Context, translated []byte) ([]byte, []ledger.Record, error) {
			return translated, nil, nil
		}
	}
	if !p.Merges() {
		p.want(0, len(source.Segments))
	}
	slices.Sort(p.wanted)
	p.wanted = slices.Compact(p.wanted)
	return p, err
}

// Merges reports whether there is an output to update.
func (p *Plan) Merges() bool { return len(bytes.TrimSpace(p.Existing.Data)) > 0 }

// IsDone reports whether neither the output nor its records will change.
func (p *Plan) IsDone() bool {
	return !p.changes && slices.Equal(p.records, p.Existing.Records)
}

func (p *Plan) want(first, end int) {
	for i := first; i < end; i++ {
		p.wanted = append(p.wanted, i)
	}
}

// markWritten records that the bytes [start, end) of the translated document go into the output.
func (p *Plan) markWritten(start, end int) {
	for line, last := p.document.Line(start), p.document.Line(end); line <= last; line++ {
		p.written[line] = true
	}
}

// hasFailed reports whether a text on the lines of the bytes [start, end) of the document has stayed untranslated.
func (p *Plan) hasFailed(start, end int) bool {
	for line := p.document.Line(start); len(p.failed) > 0 && line <= p.document.Line(end); line++ {
		if p.failed[line] {
			return true
		}
	}
	return false
}

// isOutdated reports whether a record stands for a text of nmtx's that is to be translated again from today's source.
func (p *Plan) isOutdated(record ledger.Record, source string) bool {
	return record.State.IsNmtx() && (record.Source != source || p.renews)
}

// TranslatedName returns the name of the file whose lines the segments and the omissions give.
func (p *Plan) TranslatedName() string { return p.document.Name }

// Segments returns the segments that need a translation.
func (p *Plan) Segments() []document.Segment {
	segments := make([]document.Segment, len(p.wanted))
	for i, index := range p.wanted {
		segments[i] = p.document.Segments[index]
	}
	return segments
}

// Finish returns the updated output, given a translation for each of Segments, and the texts that it could
// not take as they were. The Records are nil for an output that can only ever be replaced whole.
func (p *Plan) Finish(ctx context.Context, translations []document.Translation) (Output, []document.Omission, error) {
	out := Output{Name: p.Existing.Name, Data: p.Existing.Data, Records: p.records}
	if !p.changes {
		return out, nil, nil
	}
	all := make([]document.Translation, len(p.document.Segments))
	for i, segment := range p.document.Segments {
		all[i] = document.Translation{Text: segment.Text, Withheld: true}
	}
	for i, index := range p.wanted {
		all[index] = translations[i]
	}
	translated, omissions, err := p.document.Render(all)
	if err != nil {
		return Output{}, nil, err
	}
	if p.Merges() {
		omissions = slices.DeleteFunc(omissions, func(o document.Omission) bool {
			return o.Reason == "" || !p.written[o.Line]
		})
	}
	p.failed = map[int]bool{}
	for _, o := range omissions {
		p.failed[o.Line] = p.failed[o.Line] || !o.Written
	}
	out.Data, out.Records, err = p.merge(ctx, translated)
	return out, omissions, err
}

// checksum returns 40 bits of the SHA-256 of some texts. Two are only ever compared within one file.
func checksum(texts ...string) string {
	joined := make([]byte, 0, 256)
	for _, text := range texts {
		joined = append(append(joined, text...), 0)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:5])
}

// judge returns the record of a translation, given the one from the last run and today's checksums.
func judge(old ledger.Record, source, output string) ledger.Record {
	record := ledger.Record{Key: old.Key, Source: source, Output: output, State: ledger.ByPerson}
	switch {
	case old.State.IsNmtx() && old.Output == output:
		return old
	case old.Source == source, old.State == ledger.Checked,
		old.State == ledger.Stale && old.Output != output: // a person has revised it
		return record
	}
	// The record keeps the old source, so that the translation is current again if that comes back.
	record.Source, record.State = old.Source, ledger.Stale
	return record
}
