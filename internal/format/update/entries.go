package update

import (
	"bytes"
	"context"
	"fmt"

	"nmtx/internal/format/document"
	"nmtx/internal/ledger"
)

// An entryPlan updates a file of keys.
//
// A monolingual output gets its new entries from a translation of the source, after that is made. A bilingual output
// gets them from the source itself, and is then translated in place, by its own plural rules.
type entryPlan struct {
	*Plan
	// original is the existing output. output is that too until a bilingual one gets the source's new entries.
	source, original, output *index
	bilingual                bool
	old                      map[string][]ledger.Record // by their keys
	// next holds the new record of each message of the source, by its path. Its Output is filled in last.
	next map[string]ledger.Record
	// cleared holds the paths of the messages of a bilingual output whose translations are made again.
	cleared map[string]bool
	anchors map[string]bool // nil until findAnchors
	splice
}

func (p *Plan) planEntries(ctx context.Context) error {
	e := &entryPlan{
		Plan: p, source: newIndex(p.document), bilingual: document.Bilingual(p.document.Format()),
		old: make(map[string][]ledger.Record, len(p.Existing.Records)), next: map[string]ledger.Record{},
		cleared: map[string]bool{}, splice: splice{actions: map[string]action{}},
	}
	p.merge = e.mergeTranslation
	if !p.Merges() {
		e.planNewOutput()
		return nil
	}
	for _, record := range p.Existing.Records {
		e.old[record.Key] = append(e.old[record.Key], record)
	}
	if err := e.readOutput(ctx); err != nil {
		return err
	}
	e.original = e.output
	for _, it := range e.source.items {
		e.compare(it)
	}
	e.findUnwanted()
	p.changes = len(e.actions) > 0 || len(e.edits) > 0
	translated := e.source
	if e.bilingual {
		if err := e.prepareBilingual(ctx); err != nil {
			return err
		}
		translated = e.output
	}
	e.findWanted(translated)
	if !p.changes {
		p.records = e.recordsOf(e.output)
	}
	return nil
}

func (e *entryPlan) planNewOutput() {
	for _, it := range e.source.items {
		if it.isMessage() && !it.first().Retired {
			e.next[it.path] = e.newRecord(it)
		}
	}
	if e.bilingual {
		e.Approved = e.Source
	}
}

// newRecord returns the record of an item of the source that goes into the output anew.
func (e *entryPlan) newRecord(it *item) ledger.Record {
	record := ledger.Record{Key: it.recordKey(e.bilingual), Source: it.textSum(), State: ledger.ByNmtx}
	switch {
	case it.hasSegments():
	case it.hasTargets():
		record.State = ledger.ByPerson
	default:
		record.State = ledger.Copied
	}
	return record
}

func (e *entryPlan) readOutput(ctx context.Context) error {
	if e.bilingual && bytes.Equal(e.Existing.Data, e.document.Bytes()) {
		e.output = e.source
		return nil
	}
	d, err := e.document.ParseTranslation(ctx, e.Existing.Name, e.Existing.Data, !e.bilingual)
	if err != nil {
		return err
	}
	if d.Entries == nil {
		return ErrCannotMerge
	}
	e.output = newIndex(d)
	return nil
}

// outputSum returns the checksum of the translation that an item of an output holds.
func (e *entryPlan) outputSum(it *item) string {
	if e.bilingual {
		return it.targetSum()
	}
	return it.textSum()
}

// lastRecord returns the record of an item of the output. After a merge of two branches there may be several.
func (e *entryPlan) lastRecord(it *item, source string) (best ledger.Record, found bool) {
	records := e.old[it.recordKey(e.bilingual)]
	if len(records) == 0 {
		return best, false
	}
	best = records[0]
	for _, record := range records[1:] {
		if output := e.outputSum(it); record.Output == output && best.Output != output ||
			(record.Output == output) == (best.Output == output) && record.Source == source {
			best = record
		}
	}
	return best, true
}

// isUntouched reports whether an item of the output is as nmtx wrote it.
func (e *entryPlan) isUntouched(it *item) bool {
	record, _ := e.lastRecord(it, "")
	return record.State.IsNmtx() && record.Output == e.outputSum(it)
}

// prepareBilingual makes the translated document the output with the source's entries.
func (e *entryPlan) prepareBilingual(ctx context.Context) error {
	e.document = e.output.Document
	if !e.changes {
		return nil
	}
	text, err := e.apply(e.source, e.output)
	if err == nil {
		e.document, err = e.document.WithText(ctx, text)
	}
	if err != nil {
		return e.cannotTake(err)
	}
	e.output = newIndex(e.document)
	return nil
}

func (e *entryPlan) cannotTake(err error) error {
	return fmt.Errorf("%s cannot take the entries of %s, so it is left as it is: %w",
		e.Existing.Name, e.source.Name, err)
}

// findWanted lists the segments to translate, which are in translated, and the translations that people have approved.
func (e *entryPlan) findWanted(translated *index) {
	approved := map[string]bool{}
	var wanted []*item
	for _, it := range translated.items {
		record, inSource := e.next[it.path]
		switch {
		case !inSource:
		case !e.bilingual && e.actions[it.path] != 0:
			wanted = append(wanted, it)
		case e.bilingual && it.hasSegments():
			wanted = append(wanted, it)
			// An entry that the model has failed at is tried again only when there is other work.
			reason := untranslated
			if record.State == ledger.Failed && e.actions[it.path] == 0 && !e.renews {
				reason = needsAPerson
			}
			if e.changes = e.changes || reason == untranslated; e.actions[it.path] == 0 && !e.cleared[it.path] {
				e.Missing = append(e.Missing, translated.finding(it, reason))
			}
		default:
			approved[it.path] = record.State == ledger.ByPerson && !it.isData
		}
	}
	if !e.changes {
		return
	}
	for _, it := range wanted {
		if record := e.next[it.path]; it.hasSegments() {
			record.State = ledger.ByNmtx
			e.next[it.path] = record
		}
		for _, part := range it.parts {
			e.want(part.FirstSegment, part.EndSegment)
			e.markWritten(part.Start, part.End)
		}
	}
	e.Approved = e.output.only(approved)
}
