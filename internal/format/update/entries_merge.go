package update

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/ledger"
)

// mergeTranslation is the Plan's merge.
func (e *entryPlan) mergeTranslation(ctx context.Context, translated []byte) ([]byte, []ledger.Record, error) {
	d, err := e.document.ParseTranslation(ctx, e.Existing.Name, translated, true)
	if err != nil {
		return nil, nil, fmt.Errorf("the translation of %s is faulty: %w", e.source.Name, err)
	}
	result := newIndex(d)
	e.findFailed(result)
	if e.Merges() && !e.bilingual {
		text, err := e.apply(result, e.output)
		if err == nil {
			d, err = e.output.WithText(ctx, text)
		}
		if err != nil {
			return nil, nil, e.cannotTake(err)
		}
		result, translated = newIndex(d), d.Bytes()
	}
	if e.Merges() {
		if err := e.verify(result); err != nil {
			return nil, nil, e.cannotTake(err)
		}
	}
	for i, f := range e.ToReview {
		if it := result.byPath[f.path]; it != nil {
			e.ToReview[i] = result.finding(it, f.Reason)
		}
	}
	return translated, e.recordsOf(result), nil
}

// findFailed marks the records of the messages that have got no translation.
func (e *entryPlan) findFailed(translated *index) {
	from := e.source
	if e.bilingual && e.Merges() {
		from = e.output
	}
	for path, record := range e.next {
		it, now := from.byPath[path], translated.byPath[path]
		if record.State != ledger.ByNmtx || it == nil || now == nil || !it.hasSegments() {
			continue
		}
		if e.bilingual && !now.hasTargets() || !e.bilingual && (!e.Merges() || e.actions[path] != 0) &&
			e.hasFailed(it.first().Start, it.parts[len(it.parts)-1].End) && now.sharesText(it) {
			record.State = ledger.Failed
			e.next[path] = record
		}
	}
}

// verify checks that an updated file has every translation that was to stay, and every new entry. It might not if its
// layout is too unlike the source's.
func (e *entryPlan) verify(result *index) error {
	for _, it := range e.original.items {
		if e.actions[it.path] != 0 || e.cleared[it.path] || !it.isMessage() || e.isBelowAction(it) ||
			e.bilingual && (!it.hasTargets() || it.hasSegments()) {
			continue
		}
		isKept := func(a, b *parse.Entry) bool {
			if e.bilingual {
				return slices.EqualFunc(a.Targets, b.Targets, sameString)
			}
			return slices.Equal(a.Texts, b.Texts)
		}
		if now := result.byPath[it.path]; now == nil || !slices.EqualFunc(now.parts, it.parts, isKept) {
			return fmt.Errorf("the entry on its line %d would change", e.original.finding(it, "").Line)
		}
	}
	for path := range e.next {
		if result.byPath[path] == nil {
			return fmt.Errorf("there is no place for the entry on line %d",
				e.source.finding(e.source.byPath[path], "").Line)
		}
	}
	return nil
}

// recordsOf returns the records of the finished output, in the order of their keys.
func (e *entryPlan) recordsOf(output *index) []ledger.Record {
	records := make([]ledger.Record, 0, len(e.next))
	for _, it := range output.items {
		if record, inSource := e.next[it.path]; inSource {
			record.Output = e.outputSum(it)
			records = append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b ledger.Record) int { return strings.Compare(a.Key, b.Key) })
	return records
}
