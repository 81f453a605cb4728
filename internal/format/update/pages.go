package update

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/ledger"
	"nmtx/internal/lines"
)

// A pagePlan updates a page or subtitles.
//
// The records of a page list its blocks as of the last run. Aligning them with the output's blocks shows what people
// have edited, added or deleted since, and aligning them with the source's shows what has changed there.
type pagePlan struct {
	*Plan
	style *style
	// sources holds the source's blocks, sums their checksums, and segments the range of the segments of each.
	sources  []block
	sums     []string
	segments []markup.Span
	// outputs holds the blocks of the existing output, and tail the white space after them.
	outputs  []block
	tail     string
	encoding lines.Encoding
	slots    []slot
}

// A slot is a block of the updated page.
type slot struct {
	ledger.Record
	// source and output are indices of blocks, or -1: a person's own has no source, and a deleted one no output.
	source, output int
	// fresh says that it takes the new translation of its source, and isNew that the output has gained it since the
	// last run.
	fresh, isNew bool
}

func (p *Plan) planPage(s *style) error {
	g := &pagePlan{Plan: p, style: s}
	p.merge = g.mergeTranslation
	g.readSource()
	if !p.Merges() {
		for i := range g.sources {
			g.slots = append(g.slots, g.freshSlot(i))
		}
		return nil
	}
	text, encoding, err := p.document.DecodeTranslation(p.Existing.Name, p.Existing.Data)
	if err != nil {
		return err
	}
	g.encoding = encoding
	g.outputs, g.tail = s.cut(text)
	last, err := g.lastSlots()
	if err != nil {
		return err
	}
	g.followSource(last, newLineFinder(text))
	g.findWanted()
	if !p.changes {
		p.records = g.recordsOf(nil)
	}
	return nil
}

func (g *pagePlan) readSource() {
	d := g.document
	g.sources, _ = g.style.cut(d.Text())
	firstFrom := func(line int) int {
		return sort.Search(len(d.Segments), func(i int) bool { return d.Segments[i].Line >= line })
	}
	for _, b := range g.sources {
		line := d.Line(b.start + len(b.head))
		segments := markup.Span{Start: firstFrom(line), End: firstFrom(d.Line(b.end()-1) + 1)}
		texts := []string{strings.ReplaceAll(b.text, "\r\n", "\n")}
		if segments.Start < segments.End || g.style.hasCues { // a text may be wrapped anew, which code may not
			indent := b.text[:len(b.text)-len(strings.TrimLeft(b.text, " \t"))]
			texts[0] = indent + markup.CollapseSpace(b.text)
		}
		if g.style.hasCues && b.head != "" {
			// The words of a sentence are shared among its cues, so a change to one cue changes them all.
			if segments.Start > 0 && (segments.Start == segments.End || d.Segments[segments.Start].Line > line) {
				segments.Start--
			}
			for _, segment := range d.Segments[segments.Start:segments.End] {
				texts = append(texts, segment.Text.String)
			}
		}
		g.sums, g.segments = append(g.sums, checksum(texts...)), append(g.segments, segments)
	}
}

// outputSum returns the checksum of a translated block, which wrapping it anew does not change.
func outputSum(b block) string { return checksum(markup.CollapseSpace(b.text)) }

// keyOf returns the key of the record for a block of the source. That of a cue holds the checksum of its times.
func keyOf(b block) string {
	if b.head == "" {
		return ledger.BlockKey
	}
	return ledger.BlockKey + checksum(strings.TrimSpace(cueTimes.FindString(b.head)))
}

func (g *pagePlan) freshSlot(source int) slot {
	record := ledger.Record{Key: keyOf(g.sources[source]), Source: g.sums[source], State: ledger.ByNmtx}
	return slot{Record: record, source: source, output: -1, fresh: true}
}

// likeness guesses how well a block could be the translation of another, from 0 to 2.
func likeness(a, b block) float64 {
	if a.shape != b.shape {
		return 0
	}
	return 1 + float64(min(len(a.text), len(b.text))+1)/float64(max(len(a.text), len(b.text))+1)
}

// lastSlots returns the blocks of the output with the records that belong to them, whose Output is still the old one.
func (g *pagePlan) lastSlots() ([]slot, error) {
	records := slices.DeleteFunc(slices.Clone(g.Existing.Records), func(r ledger.Record) bool {
		return !strings.HasPrefix(r.Key, ledger.BlockKey)
	})
	if len(records) == 0 {
		return g.adopt()
	}
	var recorded, found []string
	for _, b := range g.outputs {
		found = append(found, outputSum(b))
	}
	restoreOrder(records, placesOf(g.sums, 0, len(g.sums)), placesOf(found, 0, len(found)))
	for _, record := range records {
		recorded = append(recorded, record.Output)
	}
	sourceOf := map[string]block{}
	for i, sum := range g.sums {
		sourceOf[sum] = g.sources[i]
	}
	var slots []slot
	for _, m := range align(recorded, found, func(i, j int) float64 {
		if source, known := sourceOf[records[i].Source]; known {
			return cmp.Or(likeness(source, g.outputs[j]), 0.1) // a person may make a heading of a paragraph
		}
		return 1
	}) {
		record := ledger.Record{Key: ledger.BlockKey, State: ledger.ByPerson}
		if m.i >= 0 {
			record = records[m.i]
		}
		if m.j >= 0 || record.Source != "" {
			slots = append(slots, slot{Record: record, source: -1, output: m.j, isNew: m.i < 0})
		}
	}
	return slots, nil
}

// restoreOrder sorts the records whose source and output both still stand, if the two pages agree on their order.
// A merge that keeps the lines of both branches may have shuffled them.
func restoreOrder(records []ledger.Record, inSource, inOutput map[string]int) {
	var places []int
	var standing []ledger.Record
	for i, r := range records {
		source, hasSource := inSource[r.Source]
		output, hasOutput := inOutput[r.Output]
		if hasSource && hasOutput && source >= 0 && output >= 0 {
			places, standing = append(places, i), append(standing, r)
		}
	}
	slices.SortStableFunc(standing, func(a, b ledger.Record) int { return inSource[a.Source] - inSource[b.Source] })
	if slices.IsSortedFunc(standing, func(a, b ledger.Record) int { return inOutput[a.Output] - inOutput[b.Output] }) {
		for i, place := range places {
			records[place] = standing[i]
		}
	}
}

// adopt takes a page that has no records for a person's translation, if it has a block for each of the source's.
func (g *pagePlan) adopt() ([]slot, error) {
	if !slices.EqualFunc(g.sources, g.outputs, func(a, b block) bool { return a.shape == b.shape }) {
		return nil, ErrCannotMerge
	}
	slots := make([]slot, len(g.sources))
	for i, b := range g.sources {
		record := ledger.Record{Key: keyOf(b), Source: g.sums[i], State: ledger.ByPerson}
		slots[i] = slot{Record: record, source: -1, output: i}
	}
	return slots, nil
}

func (g *pagePlan) isUntouched(s slot) bool {
	return s.output >= 0 && s.State.IsNmtx() && s.Output == outputSum(g.outputs[s.output])
}

// followSource fills in slots: the last ones, without those whose source is gone and with the source's new blocks.
func (g *pagePlan) followSource(last []slot, lineOf func(offset int) int) {
	recorded := make([]string, len(last))
	for i, s := range last {
		recorded[i] = s.Source
	}
	matches, moved := g.alignWithSource(last, recorded)
	inOutput := func(s slot, reason string) Finding {
		return Finding{File: g.Existing.Name, Line: lineOf(g.outputs[s.output].start), Reason: reason, block: s.output}
	}
	lacks := func(source int, reason string) {
		g.changes = true
		line := g.document.Line(g.sources[source].start)
		g.Missing = append(g.Missing, Finding{File: g.document.Name, Line: line, Reason: reason})
	}
	for _, m := range matches {
		if m.i < 0 {
			if n := len(g.slots); n > 0 && g.slots[n-1].isNew {
				g.ToReview = append(g.ToReview, inOutput(g.slots[n-1], besideNew))
			}
			lacks(m.j, untranslated)
			g.slots = append(g.slots, g.freshSlot(m.j))
			continue
		}
		s, output := last[m.i], ""
		if s.output >= 0 {
			output = outputSum(g.outputs[s.output])
		}
		switch {
		case m.j < 0 && g.isUntouched(s):
			g.Missing, g.changes = append(g.Missing, inOutput(s, unwanted)), true
			continue
		case m.j < 0 && s.output < 0:
			continue
		case m.j < 0:
			if s.Source != "" {
				g.ToReview = append(g.ToReview, inOutput(s, keptUnwanted))
			}
			s.Record = ledger.Record{Key: ledger.BlockKey, Output: output, State: ledger.ByPerson}
		case g.isUntouched(s) && g.isOutdated(s.Record, g.sums[m.j]), s.output < 0 && s.Source != g.sums[m.j]:
			lacks(m.j, outdated)
			fresh := g.freshSlot(m.j)
			s.Source, s.State, s.source, s.fresh = fresh.Source, fresh.State, m.j, true
		default:
			s.Record, s.source = judge(s.Record, g.sums[m.j], output), m.j
			if s.State == ledger.Stale {
				g.ToReview = append(g.ToReview, inOutput(s, stale))
			}
			if s.State == ledger.Failed {
				g.Missing = append(g.Missing, inOutput(s, needsAPerson))
			}
			if s.output >= 0 && (moved[m.j] || s.Key != keyOf(g.sources[m.j])) {
				lacks(m.j, otherPosition)
			}
		}
		g.slots = append(g.slots, s)
	}
}

// alignWithSource pairs slots with the source's blocks. moved marks the blocks that have only changed their place.
func (g *pagePlan) alignWithSource(last []slot, recorded []string) (matches []match, moved map[int]bool) {
	lost := map[string][]int{} // the slots that are left without a block at first, by the checksums of their sources
	exact := align(recorded, g.sums, func(int, int) float64 { return 0 })
	for _, m := range exact {
		if m.j < 0 {
			lost[recorded[m.i]] = append(lost[recorded[m.i]], m.i)
		}
	}
	moved = map[int]bool{}
	slotOf, hasMoved := map[int]int{}, map[int]bool{}
	for _, m := range exact {
		if m.i < 0 && len(lost[g.sums[m.j]]) > 0 {
			slots := lost[g.sums[m.j]]
			moved[m.j], slotOf[m.j], hasMoved[slots[0]], lost[g.sums[m.j]] = true, slots[0], true, slots[1:]
		}
	}
	for _, m := range align(recorded, g.sums, func(i, j int) float64 {
		switch s := last[i]; {
		case s.Source == "" || hasMoved[i] || moved[j]:
			return 0
		case s.output < 0:
			return 0.5
		case s.Key != ledger.BlockKey && s.Key == keyOf(g.sources[j]): // a cue with the same times
			return 3
		default:
			return likeness(g.outputs[s.output], g.sources[j])
		}
	}) {
		switch {
		case m.j >= 0 && moved[m.j]:
			if m.i >= 0 && !hasMoved[m.i] {
				matches = append(matches, match{m.i, -1})
			}
			matches = append(matches, match{slotOf[m.j], m.j})
		case m.i < 0 || !hasMoved[m.i]:
			matches = append(matches, m)
		case m.j >= 0:
			matches = append(matches, match{-1, m.j})
		}
	}
	return matches, moved
}

func (g *pagePlan) findWanted() {
	renews := false
	covered := 0 // the blocks of one long line all have its segments
	for _, s := range g.slots {
		if !s.fresh {
			continue
		}
		segments, b := g.segments[s.source], g.sources[s.source]
		g.want(max(segments.Start, covered), segments.End)
		covered, renews = max(covered, segments.End), true
		g.markWritten(b.start, b.end())
	}
	// A page names its new language only if something in it is translated.
	if renews && len(g.wanted) == 0 && g.document.SourceLang != "" {
		g.want(0, min(1, len(g.document.Segments)))
	}
}

// mergeTranslation is the Plan's merge.
func (g *pagePlan) mergeTranslation(_ context.Context, translated []byte) ([]byte, []ledger.Record, error) {
	text, _, err := g.document.DecodeTranslation(g.Existing.Name, translated)
	if err != nil {
		return nil, nil, err
	}
	fresh, _ := g.style.cut(text)
	switch {
	case len(fresh) != len(g.sources) && !g.Merges():
		return translated, nil, nil
	case len(fresh) != len(g.sources):
		return nil, nil, fmt.Errorf("%s: %w", g.Existing.Name, ErrCannotMerge)
	case g.Merges():
		g.dropRepeats(fresh)
		translated, err = g.document.EncodeTranslation(g.join(fresh), g.encoding)
	}
	return translated, g.recordsOf(fresh), err
}

// dropRepeats takes a block that has no record for nmtx's own, if the new translation beside it says the same. That is
// so when a job was killed before it wrote the ledger.
func (g *pagePlan) dropRepeats(fresh []block) {
	var slots []slot
	unrecorded := map[string]int{} // places in slots, by the checksums of the blocks, since the last block that stays
	for _, s := range g.slots {
		switch {
		case s.isNew:
			unrecorded[s.Output] = len(slots)
		case !s.fresh:
			clear(unrecorded)
		case s.output < 0:
			sum := outputSum(fresh[s.source])
			if i, found := unrecorded[sum]; found {
				s.output, slots[i].output = slots[i].output, -1
				delete(unrecorded, sum)
			}
		}
		slots = append(slots, s)
	}
	g.slots = slices.DeleteFunc(slots, func(s slot) bool { return s.isNew && s.output < 0 })
}

var cueNumber = regexp.MustCompile(`^\d+`)

// join returns the text of the updated page.
func (g *pagePlan) join(fresh []block) string {
	lineEnd := "\n"
	if slices.ContainsFunc(g.outputs, func(b block) bool { return strings.Contains(b.gap, "\r\n") }) ||
		strings.Contains(g.tail, "\r\n") {
		lineEnd = "\r\n"
	}
	var page strings.Builder
	starts := map[int]int{}  // the new offsets of the output's blocks
	previous, count := -1, 0 // the last block of the output that was written, if the last one written was such
	for _, s := range g.slots {
		if !s.fresh && s.output < 0 {
			continue
		}
		var b, renewed block
		if s.source >= 0 {
			renewed = fresh[s.source]
			for _, text := range []*string{&renewed.gap, &renewed.head, &renewed.text} {
				*text = withLineEnds(*text, lineEnd)
			}
		}
		if b = renewed; s.output >= 0 {
			b = g.outputs[s.output]
		}
		if s.fresh {
			b.text = renewed.text
		}
		if s.source >= 0 && s.Key != keyOf(g.sources[s.source]) {
			b.head = renewed.head
		}
		switch followsAsBefore := s.output == previous+1 && s.output >= 0 && (previous >= 0 || count == 0); {
		case followsAsBefore:
		case count == 0:
			b.gap = ""
		case s.source > 0:
			b.gap = renewed.gap
		case s.output <= 0:
			b.gap = lineEnd + lineEnd
		}
		previous, count = s.output, count+1
		if g.document.Format() == "srt" && !strings.HasPrefix(b.head, cueTimes.FindString(b.head)) {
			b.head = cueNumber.ReplaceAllString(b.head, strconv.Itoa(count))
		}
		starts[s.output] = page.Len() + len(b.gap)
		page.WriteString(b.gap + b.head + b.text)
	}
	lineOf := newLineFinder(page.String())
	for i, f := range g.ToReview {
		g.ToReview[i].Line = lineOf(starts[f.block])
	}
	return page.String() + g.tail
}

// recordsOf returns the records of the updated page, given the blocks of the new translation.
func (g *pagePlan) recordsOf(fresh []block) []ledger.Record {
	records := make([]ledger.Record, len(g.slots))
	for i, s := range g.slots {
		if s.source >= 0 {
			s.Key = keyOf(g.sources[s.source])
		}
		if s.fresh {
			s.Output = outputSum(fresh[s.source])
			if b := g.sources[s.source]; g.hasFailed(b.start, b.end()) && s.Output == outputSum(b) {
				s.State = ledger.Failed
			}
		}
		records[i] = s.Record
	}
	return records
}

// newLineFinder returns a function that gives the line of an offset in a text.
func newLineFinder(text string) func(offset int) int {
	return parse.NewSource(context.Background(), "", text, document.Options{}).Line
}
