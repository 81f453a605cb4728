package update

import (
	"slices"
	"strings"

	"nmtx/internal/format/document"
	"nmtx/internal/format/parse"
	"nmtx/internal/ledger"
)

// compare decides what becomes of the translation of an item of the source.
func (e *entryPlan) compare(it *item) {
	own := e.output.byPath[it.path]
	if it.first().Retired || it.parent != nil && e.actions[it.parent.path] == blocked {
		if it.isGroup() {
			e.actions[it.path] = blocked
		}
		return
	}
	if own != nil && own.isGroup() != it.isGroup() {
		if !own.isNull && !e.isAllUntouched(own) {
			e.ToReview = append(e.ToReview, e.output.finding(own, otherShape))
			e.actions[it.path] = blocked
			return
		}
		e.actions[it.path] = reinserted
	}
	if !it.isMessage() {
		return
	}
	record := e.newRecord(it)
	switch {
	case own == nil && it.isBlank(): // people's tools leave such a message out
		return
	case own == nil && it.isData && e.lacksAnchor(it):
		return
	case own == nil:
		e.insert(it)
		e.Missing = append(e.Missing, e.source.finding(it, untranslated))
	case own.isGroup():
		e.Missing = append(e.Missing, e.source.finding(it, outdated))
	case e.bilingual:
		record = e.compareBilingual(it, own, record)
	default:
		record = e.compareMonolingual(it, own, record)
	}
	e.next[it.path] = record
}

// isAllUntouched reports whether all the messages in and below an item of the output are as nmtx wrote them.
func (e *entryPlan) isAllUntouched(it *item) bool {
	if !it.isGroup() {
		return e.isUntouched(it)
	}
	for _, part := range it.parts {
		for keys := range part.Group.Messages() {
			below := e.output.byPath[it.path+strings.Join(keys, keyEnd)+keyEnd]
			if below.isMessage() && !e.isUntouched(below) {
				return false
			}
		}
	}
	return true
}

// compareMonolingual returns the next record of a message that the output has. renewed is that of a new translation.
func (e *entryPlan) compareMonolingual(it, own *item, renewed ledger.Record) ledger.Record {
	record := ledger.Record{Key: renewed.Key, Source: renewed.Source, State: ledger.ByPerson}
	if old, found := e.lastRecord(own, renewed.Source); found {
		record = judge(old, renewed.Source, own.textSum())
	}
	reason := outdated
	switch {
	case it.hasSegments() && (own.isNull || own.isBlank() && e.document.Format() == "json"):
		// Extractors leave new keys so.
		reason = untranslated
	case record.State == ledger.Stale:
		e.ToReview = append(e.ToReview, e.output.finding(own, stale))
		return record
	case record.State == ledger.Copied && it.hasSegments(): // other keys are chosen now
		reason = untranslated
	case !e.isOutdated(record, renewed.Source):
		if record.State == ledger.Failed && it.hasSegments() {
			e.Missing = append(e.Missing, e.source.finding(it, needsAPerson))
		}
		return record
	}
	e.actions[it.path] = replaced
	e.Missing = append(e.Missing, e.source.finding(it, reason))
	return renewed
}

// compareBilingual is compareMonolingual for a file that holds its own copy of the source, and can mark a translation.
func (e *entryPlan) compareBilingual(it, own *item, renewed ledger.Record) ledger.Record {
	record := ledger.Record{Key: renewed.Key, Source: renewed.Source, State: ledger.ByPerson}
	if own.first().Retired {
		if e.edit(own, parse.Restore) {
			e.Missing = append(e.Missing, e.output.finding(own, sourceIsBack))
		} else if !document.Multilingual(e.document.Format()) {
			e.insert(it)
			e.Missing = append(e.Missing, e.source.finding(it, untranslated))
			return renewed
		}
		record.Source = own.textSum() // a change is left to the next run, since both edits would fall on the same bytes
		return record
	}
	old, found := e.lastRecord(own, renewed.Source)
	if !found {
		old = ledger.Record{Source: own.textSum(), State: ledger.ByPerson}
	}
	isUntouched := old.State.IsNmtx() && old.Output == own.targetSum()
	isFree := isUntouched || !own.hasTargets()
	multilingual := document.Multilingual(e.Source.Format())
	if isFree && !multilingual && renewed.State == ledger.ByPerson && it.targetSum() != own.targetSum() {
		e.actions[it.path] = reinserted // a person has translated it in the source
		e.Missing = append(e.Missing, e.source.finding(it, untranslated))
		return renewed
	}
	// A person's translation keeps its old source if it has other plural forms than the new one needs.
	differs := own.textSum() != renewed.Source
	copiesSource := differs && own.isPlural() == it.isPlural() && len(own.parts) == len(it.parts) && hasValues(it, own)
	isRedone := isUntouched && e.renews && own.hasTargets()
	if old.Source == renewed.Source && !copiesSource && !isRedone {
		if isUntouched {
			return old
		}
		if differs && !isFree {
			e.ToReview = append(e.ToReview, e.output.finding(own, stale))
		}
		return record
	}
	edited := len(e.edits)
	switch {
	case isFree && differs && !copiesSource && !multilingual:
		e.actions[it.path] = reinserted
		e.Missing = append(e.Missing, e.source.finding(it, outdated))
		return renewed
	case !isFree:
		if !own.first().Unreviewed {
			e.edit(own, parse.MarkForReview)
		}
		e.ToReview = append(e.ToReview, e.output.finding(own, stale))
	case own.hasTargets():
		e.cleared[it.path] = e.edit(own, parse.Clear)
	}
	if copiesSource {
		for i, part := range own.parts {
			value := it.parts[i].Value
			e.edits = append(e.edits, parse.Replace(part.Value.Start, part.Value.End,
				withLineEnds(e.source.Text()[value.Start:value.End], e.output.LineEnd())))
		}
	}
	if len(e.edits) > edited {
		e.Missing = append(e.Missing, e.source.finding(it, outdated))
	}
	return record
}

func hasValues(items ...*item) bool {
	lacksValue := func(e *parse.Entry) bool { return e.Value.End == 0 }
	return !slices.ContainsFunc(items, func(it *item) bool { return slices.ContainsFunc(it.parts, lacksValue) })
}

// edit makes a change to an item of a bilingual output, and reports whether its format can.
func (e *entryPlan) edit(it *item, change parse.Change) bool {
	before := len(e.edits)
	for _, part := range it.parts {
		if part.Edit != nil {
			e.edits = append(e.edits, part.Edit(change)...)
		}
	}
	return len(e.edits) > before
}

// findUnwanted settles the messages of the output that the source lacks. Those that it never had are people's own.
func (e *entryPlan) findUnwanted() {
	multilingual := document.Multilingual(e.document.Format())
	left := map[*item]int{} // how many messages of each group stay, for the groups that lose one
	for _, it := range e.output.items {
		if !it.isMessage() || it.first().Retired || e.source.live(it.path) != nil || e.isBelowAction(it) {
			continue
		}
		if _, hadSource := e.lastRecord(it, ""); !hadSource {
			if len(e.old) == 0 { // its source may have changed before nmtx knew the files
				e.ToReview = append(e.ToReview, e.output.finding(it, onlyInOutput))
			}
			continue
		}
		switch {
		case !multilingual && (e.isUntouched(it) || e.bilingual && !it.hasTargets()):
			e.actions[it.path] = removed
			for group := it.parent; group != nil; group = group.parent {
				left[group] = 0
			}
		case !e.edit(it, parse.Retire):
			e.ToReview = append(e.ToReview, e.output.finding(it, keptUnwanted))
			continue
		}
		e.Missing = append(e.Missing, e.output.finding(it, unwanted))
	}
	for _, it := range e.output.items {
		for group := it.parent; group != nil && it.isMessage() && e.actions[it.path] != removed; group = group.parent {
			if _, loses := left[group]; loses {
				left[group]++
			}
		}
	}
	// A bilingual group may hold retired messages that are no entries, so it stays.
	for group, count := range left {
		if count == 0 && !e.bilingual && e.source.byPath[group.path] == nil {
			e.actions[group.path] = removed
		}
	}
	for path, a := range e.actions {
		if a == blocked {
			delete(e.actions, path)
		}
	}
}

// isBelowAction reports whether an item lies in a group whose fate is settled.
func (e *entryPlan) isBelowAction(it *item) bool {
	for group := it.parent; group != nil; group = group.parent {
		if a := e.actions[group.path]; a == blocked || a == reinserted {
			return true
		}
	}
	return false
}
