package protect

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// A layout is the translation of a passage, with a place for each of its nodes.
type layout struct {
	*Passage
	units []unit
	// sentences holds where each sentence starts in Text, and firstUnits where it starts among the units.
	sentences, firstUnits []int
	// runs holds the units that each node goes around. That of a silent mark is empty.
	runs []token.Span
	// owners holds, for each unit, the innermost pair around it so far, or -1.
	owners []int
	flags  review.Flags
}

// layOut places the slots and the nodes of a passage in the drafts of its sentences.
func (p *Passage) layOut(drafts []codec.Draft) *layout {
	l := &layout{Passage: p, runs: make([]token.Span, len(p.nodes))}
	if len(drafts) == 0 {
		drafts = []codec.Draft{{}}
	}
	start := 0
	for i, d := range drafts {
		// A slot between two sentences, or one that is cut in two, goes with the earlier.
		end := len(p.Text)
		if i+1 < len(drafts) {
			end = max(start, drafts[i+1].Sentence.Start)
		}
		units, flags := p.sentenceUnits(d, p.slotsIn(token.Span{Start: start, End: end}))
		if i == 0 && len(units) > 0 && units[0].kind == spaceUnit {
			units = units[1:]
		}
		l.sentences = append(l.sentences, start)
		l.firstUnits = append(l.firstUnits, len(l.units))
		l.units = append(l.units, units...)
		l.flags |= flags
		start = end
	}
	l.firstUnits = append(l.firstUnits, len(l.units))
	l.owners = slices.Repeat([]int{-1}, len(l.units))
	// A node comes after the pair that holds it, so that has its place already.
	for i, n := range p.nodes {
		if n.last.Len() > 0 {
			l.placePair(i)
		}
	}
	lastSilent := map[int]int{} // by parent, the place of the last silent mark, since they keep their order
	for i, n := range p.nodes {
		if l.runs[i].Len() == 0 {
			place := l.clamp(max(l.anchor(n), lastSilent[n.parent]), n.parent)
			l.runs[i] = token.Span{Start: place, End: place}
			lastSilent[n.parent] = place
		}
	}
	return l
}

// within returns the units of a pair, or all of them for -1.
func (l *layout) within(pair int) token.Span {
	if pair < 0 {
		return token.Span{End: len(l.units)}
	}
	return l.runs[pair]
}

// window returns the units of the sentences that a span of Text touches.
func (l *layout) window(span token.Span) token.Span {
	first := sort.SearchInts(l.sentences, span.Start+1) - 1
	last := sort.SearchInts(l.sentences, max(span.End, span.Start+1)) - 1
	return token.Span{Start: l.firstUnits[first], End: l.firstUnits[last+1]}
}

// placePair finds the run of a pair, among the units of its parent that no sibling has. It may find none.
func (l *layout) placePair(i int) {
	n := l.nodes[i]
	held := l.wholeWords(n.Span)
	window := l.window(held)
	units := l.units[window.Start:window.End]
	isFree := func(place int) bool { return l.owners[window.Start+place] == n.parent }
	run, found := l.bestRun(units, held, isFree)
	if !found {
		run, found = nearestWord(units, boundary(units, held.Start), isShort(held.In(l.Text)), isFree)
	}
	if !found {
		l.flags |= review.Placeholder
		return
	}
	run = l.widened(units, run, held, isFree)
	l.runs[i] = token.Span{Start: window.Start + run.Start, End: window.Start + run.End}
	for place := l.runs[i].Start; place < l.runs[i].End; place++ {
		l.owners[place] = i
	}
}

// nearestWord returns the free word after a place, or else the one before it. With short set,
// it prefers one that is short.
func nearestWord(units []unit, place int, short bool, isFree func(int) bool) (token.Span, bool) {
	before, best := -1, -1
	for i, u := range units {
		if u.isWord() && isFree(i) && best < place {
			before = best
			best = i
		}
	}
	if short && best >= place && before >= 0 && isShort(units[before].text) && !isShort(units[best].text) {
		best = before
	}
	return token.Span{Start: best, End: best + 1}, best >= 0
}

// widened takes into a run what attention tells badly: the rest of a word with a hyphen or of a number, and
// the punctuation with which the pair's source starts or ends. A pair around whole sentences gets all their units.
func (l *layout) widened(units []unit, run, held token.Span, isFree func(int) bool) token.Span {
	source := held.In(l.Text)
	first := sort.SearchInts(l.sentences, held.Start+1) - 1
	next := sort.SearchInts(l.sentences, held.End)
	end := len(l.Text)
	if next < len(l.sentences) {
		end = l.sentences[next]
	}
	whole := isBlank(l.Text[l.sentences[first]:held.Start]) && isBlank(l.Text[held.End:end])
	grow := func(edge, step int, outermost rune) int {
		for reach := edge + step; reach >= 0 && reach < len(units) && isFree(reach); reach += step {
			u := units[reach]
			beyond := reach + step
			switch {
			case u.kind == spaceUnit:
			case whole:
				edge = reach
			case u.kind == markUnit && !isAlphanumeric(outermost) && alike(token.RuneAt(u.text, 0), outermost):
				return reach
			case reach == edge+1 && isApostrophe(token.RuneAt(u.text, 0)) && beyond < len(units) &&
				units[beyond].isWord() && isShort(units[edge].text): // l'
				return reach
			case reach == edge+step && beyond >= 0 && beyond < len(units) && isFree(beyond) &&
				joins(units[edge], u, units[beyond]) && !l.isPartOfWord(held):
				edge = beyond
				reach = beyond
			default:
				return edge
			}
		}
		return edge
	}
	start, last := 'a', 'a' // a run that ends in punctuation takes in no more
	if units[run.Start].isWord() {
		start = token.RuneAt(source, 0)
	}
	if units[run.End-1].isWord() {
		last = token.RuneBefore(source, len(source))
	}
	return token.Span{Start: grow(run.Start, -1, start), End: grow(run.End-1, 1, last) + 1}
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// joins reports whether a mark makes one number of its neighbours, or one word such as moi-même.
func joins(a, mark, b unit) bool {
	if a.kind != wordUnit || mark.kind != markUnit || b.kind != wordUnit {
		return false
	}
	isNumber := unicode.IsDigit(token.RuneAt(a.text, 0)) && unicode.IsDigit(token.RuneAt(b.text, 0))
	return isNumber && strings.Contains(".,:", mark.text) || mark.text == "-" && a.links[0] == b.links[0]
}

// isPartOfWord reports whether a hyphen touches a span of Text.
func (p *Passage) isPartOfWord(span token.Span) bool {
	return token.RuneBefore(p.Text, span.Start) == '-' || token.RuneAt(p.Text, span.End) == '-'
}

// spacing tells whether the line has white space before and after a node.
func (p *Passage) spacing(n node) (before, after bool) {
	return unicode.IsSpace(token.RuneBefore(p.line, n.first.Start)),
		unicode.IsSpace(token.RuneAt(p.line, max(n.first.End, n.last.End)))
}

// anchor returns the place among the units for a node that goes around none. One that is written onto a word
// stays with that word's translation.
func (l *layout) anchor(n node) int {
	before, after := token.RuneBefore(l.line, n.first.Start), token.RuneAt(l.line, n.first.End)
	// The character before the node tells its sentence, unless it is written onto the next.
	leads := inWord(after) && (unicode.IsSpace(before) || strings.ContainsRune(`(["'`, before))
	neighbour := token.Span{Start: max(n.Start-1, 0), End: n.Start}
	if leads {
		neighbour = token.Span{Start: n.Start, End: min(n.Start+1, len(l.Text))}
	}
	window := l.window(neighbour)
	units := l.units[window.Start:window.End]
	if leads || inWord(before) && !inWord(after) {
		run, found := l.bestRun(units, l.wholeWords(neighbour), func(int) bool { return true })
		switch {
		case found && leads:
			return window.Start + run.Start
		case found:
			return window.Start + run.End
		}
	}
	next := sort.SearchInts(l.sentences, n.Start)
	if !leads && next < len(l.sentences) && isBlank(l.Text[n.Start:l.sentences[next]]) {
		return window.End // it lies between two sentences
	}
	return window.Start + boundary(units, n.Start)
}

// clamp moves a place into a pair, and out of the pairs inside that one.
func (l *layout) clamp(place, parent int) int {
	room := l.within(parent)
	place = min(max(place, room.Start), room.End)
	if place == room.End {
		return place
	}
	inner := l.owners[place]
	for inner != parent && l.nodes[inner].parent != parent {
		inner = l.nodes[inner].parent
	}
	if inner != parent && place > l.runs[inner].Start {
		return l.runs[inner].End
	}
	return place
}

// A piece is a part of a passage's result: the model's text, or else a mark to copy.
type piece struct {
	text string
	// link is the offset in the passage's Text that the text attended to.
	link int
	mark mark
}

// pieces writes the layout out.
func (l *layout) pieces() []piece {
	children := make([][]int, len(l.nodes)+1) // by parent, plus 1
	for i, n := range l.nodes {
		children[n.parent+1] = append(children[n.parent+1], i)
	}
	var out []piece
	next := 0 // the first unit that is not written
	writeUpTo := func(end int) {
		for ; next < end; next++ {
			u := l.units[next]
			if u.slot != nil && !u.slot.isTerm() {
				out = append(out, piece{mark: u.slot.mark})
			} else if u.text != "" {
				out = append(out, piece{text: u.text, link: u.links[0]})
			}
		}
	}
	var write func(parent int)
	write = func(parent int) {
		inside := children[parent+1]
		slices.SortStableFunc(inside, func(a, b int) int {
			return cmp.Or(l.runs[a].Start-l.runs[b].Start, l.runs[a].End-l.runs[b].End)
		})
		for _, i := range inside {
			n := l.nodes[i]
			writeUpTo(l.runs[i].Start)
			if n.last.Len() == 0 {
				out = l.appendSilent(out, n, next)
				continue
			}
			out = append(out, piece{mark: n.first})
			write(i)
			out = append(out, piece{mark: n.last})
		}
		writeUpTo(l.within(parent).End)
	}
	write(-1)
	return out
}

// appendSilent writes a silent mark before the unit at a place, with the spaces that the line has around it.
func (l *layout) appendSilent(out []piece, n node, place int) []piece {
	spaceBefore, spaceAfter := l.spacing(n)
	space := piece{text: " ", link: n.Start}
	spaceFollows := place < len(l.units) && l.units[place].kind == spaceUnit
	last := len(out) - 1
	if spaceBefore && last >= 0 && (out[last].mark.Len() > 0 || !isBlank(out[last].text)) {
		out = append(out, space)
	}
	out = append(out, piece{mark: n.first})
	switch {
	case spaceFollows && !spaceAfter && (spaceBefore || inWord(token.RuneAt(l.line, n.first.End))):
		l.units[place].text = "" // the mark is what parts the words, or it has taken the space before it
	case spaceAfter && place < len(l.units) && l.units[place].isWord():
		out = append(out, space)
	}
	return out
}
