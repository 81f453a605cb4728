package update

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/document"
	"nmtx/internal/format/parse"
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

var yamlAlias = regexp.MustCompile(`[:,\[-]\s*\*([\w-]+)`)

// lacksAnchor reports whether an item of the source refers to an anchor of YAML that the output will not have.
func (e *entryPlan) lacksAnchor(it *item) bool {
	aliases := yamlAlias.FindAllStringSubmatch(it.first().Texts[0].String, -1)
	return slices.ContainsFunc(aliases, func(alias []string) bool {
		if e.anchors == nil {
			e.findAnchors()
		}
		return !e.anchors[alias[1]]
	})
}

var yamlAnchor = regexp.MustCompile(`\s&([\w-]+)`)

// findAnchors lists the anchors of the output, and those of the source's entries that it lacks.
func (e *entryPlan) findAnchors() {
	texts := []string{e.output.Text()}
	for _, it := range e.source.items {
		if e.output.byPath[it.path] == nil && (it.parent == nil || e.output.byPath[it.parent.path] != nil) {
			texts = append(texts, e.source.Text()[it.first().Start:it.first().End])
		}
	}
	e.anchors = map[string]bool{}
	for _, anchor := range yamlAnchor.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		e.anchors[anchor[1]] = true
	}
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
