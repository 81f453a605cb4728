package memory

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// maxCandidates is how many pairs with one source, or with one pattern, are examined: the last that were added.
const maxCandidates = 32

// maxSlots is the most marks, placeholders and numbers that are moved into a translation. Each is compared with all.
const maxSlots = 100

// A Query is a text to find.
type Query struct {
	// Text may be a whole message of a program, with its accelerator and line breaks.
	Text markup.Text
	// Marked says that Text is a segment of a document. A translation then has exactly its marks and placeholders.
	Marked bool
	// Context and Category are as in a Pair.
	Context, Category string
	// Refuses, if it is set, tells the translations that must be passed over.
	Refuses func(translation markup.Text) bool
}

// A Match is an approved translation of a query.
type Match struct {
	Text markup.Text
	// Fitted says that the pair's source is not quite the query, so that Text may differ from its translation.
	Fitted bool
	// Place is that of the pair.
	Place string
}

// A Stack is several memories, the most trusted first. It may hold nil.
type Stack []*Memory

// Over returns the memories of s and then those of lower, without the empty ones.
func (s Stack) Over(lower Stack) Stack {
	return slices.DeleteFunc(slices.Concat(s, lower), func(m *Memory) bool { return m.Len() == 0 })
}

// Checksum identifies the pairs and their order. It is empty if there are none.
func (s Stack) Checksum() string {
	var sums []string
	for _, m := range s.Over(nil) {
		sums = append(sums, fmt.Sprintf("%016x", m.checksum))
	}
	return strings.Join(sums, " ")
}

// Find returns the approved translation of a query. It prefers an exact match with the query's context, then any exact
// match, and then a fitted one; and among equals, the earlier memory. Of one memory's translations it takes the
// commonest, and of those the last.
func (s Stack) Find(q Query) (Match, bool) {
	for _, find := range [...]func(*Memory, Query) (Match, bool){
		(*Memory).findInContext, (*Memory).findExact, (*Memory).findFitted,
	} {
		for _, m := range s {
			if m.Len() == 0 {
				continue
			}
			if match, found := find(m, q); found {
				return match, true
			}
		}
	}
	return Match{}, false
}

func (m *Memory) findInContext(q Query) (Match, bool) {
	if q.Context == "" {
		return Match{}, false
	}
	number := m.byContext[contextHash(q.Text.String, q.Context, q.Category)]
	if number == 0 {
		return Match{}, false
	}
	return choose(q, []Pair{m.pair(number)}, q.exact)
}

func (m *Memory) findExact(q Query) (Match, bool) {
	last := m.bySource[maphash.String(seed, q.Text.String)]
	return choose(q, m.chain(last, func(e *entry) int32 { return e.sameSource }), q.exact)
}

func (m *Memory) findFitted(q Query) (Match, bool) {
	wanted := labelOf(q.Text)
	pattern := wanted.appendPattern(make([]byte, 0, 256))
	last := m.byPattern[maphash.Bytes(seed, pattern)]
	if last == 0 || !wanted.hasWords() || len(wanted.slots) > maxSlots {
		return Match{}, false
	}
	fit := func(p Pair) (markup.Text, bool) {
		old := labelOf(plain(p.Source))
		if !slices.Equal(old.appendPattern(nil), pattern) {
			return markup.Text{}, false
		}
		return m.grammar.fit(p.Target, old, wanted, q.Marked)
	}
	match, found := choose(q, m.chain(last, func(e *entry) int32 { return e.samePattern }), fit)
	match.Fitted = found
	return match, found
}

// chain returns the pairs of a list that is linked by previous, from the one with the number last backwards.
func (m *Memory) chain(last int32, previous func(*entry) int32) []Pair {
	var pairs []Pair
	for ; last != 0 && len(pairs) < maxCandidates; last = previous(&m.entries[last-1]) {
		pairs = append(pairs, m.pair(last))
	}
	return pairs
}

// choose returns the best of the translations that translate makes of some pairs: that of the query's context, then
// of its plural category, then the commonest, and then the first.
func choose(q Query, pairs []Pair, translate func(Pair) (markup.Text, bool)) (best Match, found bool) {
	var usable []Pair
	var texts []markup.Text
	for _, p := range pairs {
		if !canServe(p.Category, q.Category) {
			continue
		}
		if text, ok := translate(p); ok && (q.Refuses == nil || !q.Refuses(text)) {
			usable, texts = append(usable, p), append(texts, text)
		}
	}
	chosen, highest := 0, 0
	for i, p := range usable {
		rank := 0
		for _, other := range texts {
			if other.String == texts[i].String {
				rank++
			}
		}
		if p.Category == q.Category {
			rank += maxCandidates
		}
		if p.Context == q.Context && q.Context != "" {
			rank += 2 * maxCandidates
		}
		if rank > highest {
			chosen, highest = i, rank
		}
	}
	if highest == 0 {
		return Match{}, false
	}
	return Match{Text: texts[chosen], Place: usable[chosen].Place()}, true
}

// canServe reports whether a translation in one plural category may be given for another. A text that is no plural form
// counts as a singular or a general plural, and never as a form such as Russian's for 2 to 4.
func canServe(offered, wanted string) bool {
	both := offered + wanted
	return offered == wanted || both == "one" || both == "other"
}

// exact returns the translation of a pair whose source is the query's text, with the query's marks on it.
func (q Query) exact(p Pair) (markup.Text, bool) {
	if p.Source != q.Text.String {
		return markup.Text{}, false
	}
	if !q.Marked && len(q.Text.Marks) == 0 {
		return plain(p.Target), true
	}
	target, ok := withMarks(p.Target, q.Text)
	return target, ok && sameCodes(q.Text, target)
}

// withMarks finds each mark of a source in its translation. Marks with equal bytes are taken in order.
func withMarks(translation string, source markup.Text) (markup.Text, bool) {
	if len(source.Marks) > maxSlots {
		return markup.Text{}, false
	}
	parts := source.MarkParts()
	// The longest go first, so that %1 is not found in %10.
	slices.SortStableFunc(parts, func(a, b markup.Part) int { return len(b.String) - len(a.String) })
	marked, rest := plain(translation), translation
	for _, part := range parts {
		before, after, found := strings.Cut(rest, part.String)
		if !found {
			return markup.Text{}, false
		}
		end := len(rest) - len(after)
		marked.Marks = append(marked.Marks, markup.Mark{Start: len(before), End: end, Kind: part.Kind, ID: part.ID})
		rest = before + strings.Repeat("\x00", len(part.String)) + after
	}
	slices.SortFunc(marked.Marks, func(a, b markup.Mark) int { return a.Start - b.Start })
	// A further copy of a mark would be written as plain text.
	isLeft := func(part markup.Part) bool { return strings.Contains(rest, part.String) }
	return marked, marked.Validate() == nil && !slices.ContainsFunc(parts, isLeft)
}

// sameCodes reports whether two texts have the same placeholders and tags, in any order.
func sameCodes(a, b markup.Text) bool {
	codes := func(t markup.Text) (all []string) {
		for _, s := range slotsOf(t) {
			if s.kind != number {
				all = append(all, s.String)
			}
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(codes(a), codes(b))
}

func plain(s string) markup.Text { return markup.Text{String: s} }
