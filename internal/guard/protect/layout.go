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

// A layout is the tokenized translation of a passage, with the position of each of its inline tags.
type layout struct {
	*Passage
	tokens []targetToken
	// sentences[i] is the offset in Text at which sentence i starts, and firstTokens[i] is the index of its first
	// target token. firstTokens has an extra element for the end.
	sentences, firstTokens []int
	// wrapped[i] is the range of target tokens that tag i encloses. For a hidden mark it is empty, at the mark's place.
	wrapped []token.Span
	// enclosing[j] is the index of the innermost pair that has been placed around token j, or -1.
	enclosing []int
	flags     review.Flags
}

// layOut places the constraints and the inline tags of a passage in the drafts of its sentences.
func (p *Passage) layOut(drafts []codec.Draft) *layout {
	l := &layout{Passage: p, wrapped: make([]token.Span, len(p.tags))}
	if len(drafts) == 0 {
		drafts = []codec.Draft{{}}
	}
	start, isTagged := 0, p.shortTags()
	for i, d := range drafts {
		// A constraint that lies between two sentences, or across them, belongs to the earlier one.
		end := len(p.Text)
		if i+1 < len(drafts) {
			end = max(start, drafts[i+1].Sentence.Start)
		}
		tokens, flags := p.sentenceTokens(d, p.constraintsIn(token.Span{Start: start, End: end}))
		if len(p.tags) > 0 {
			p.relink(tokens, token.Span{Start: start, End: end}, isTagged)
		}
		if i == 0 && len(tokens) > 0 && tokens[0].kind == spaceToken {
			tokens = tokens[1:]
		}
		l.sentences = append(l.sentences, start)
		l.firstTokens = append(l.firstTokens, len(l.tokens))
		l.tokens = append(l.tokens, tokens...)
		l.flags |= flags
		start = end
	}
	l.firstTokens = append(l.firstTokens, len(l.tokens))
	l.enclosing = slices.Repeat([]int{-1}, len(l.tokens))
	// A pair comes before the tags that it encloses, so each tag's parent has been placed already.
	for i, n := range p.tags {
		if n.last.Len() > 0 {
			l.placePair(i)
		}
	}
	lastHidden := map[int]int{} // the position of each parent's last hidden mark, since those keep their order
	for i, n := range p.tags {
		if l.wrapped[i].Len() == 0 {
			index := l.clamp(max(l.anchor(n), lastHidden[n.parent]), n.parent)
			l.wrapped[i] = token.Span{Start: index, End: index}
			lastHidden[n.parent] = index
		}
	}
	return l
}

// within returns the range of target tokens that a pair encloses, or all the tokens for -1.
func (l *layout) within(pair int) token.Span {
	if pair < 0 {
		return token.Span{End: len(l.tokens)}
	}
	return l.wrapped[pair]
}

// window returns the range of target tokens of the sentences that a span of Text overlaps.
func (l *layout) window(span token.Span) token.Span {
	first := sort.SearchInts(l.sentences, span.Start+1) - 1
	last := sort.SearchInts(l.sentences, max(span.End, span.Start+1)) - 1
	return token.Span{Start: l.firstTokens[first], End: l.firstTokens[last+1]}
}

// placePair chooses the tokens that pair i encloses, among those of its parent that no sibling has taken. If there are
// none, the pair stays empty and the translation is flagged.
func (l *layout) placePair(i int) {
	n := l.tags[i]
	enclosed := l.wholeWords(n.Span)
	window := l.window(enclosed)
	tokens := l.tokens[window.Start:window.End]
	isFree := func(index int) bool { return l.enclosing[window.Start+index] == n.parent }
	aligned, found := l.alignedRange(tokens, enclosed, isFree)
	if !found {
		aligned, found = nearestWord(tokens, boundary(tokens, enclosed.Start), isShort(enclosed.In(l.Text)), isFree)
	}
	if !found {
		l.flags |= review.Placeholder
		return
	}
	aligned = l.widened(tokens, aligned, enclosed, isFree)
	l.wrapped[i] = token.Span{Start: window.Start + aligned.Start, End: window.Start + aligned.End}
	for index := l.wrapped[i].Start; index < l.wrapped[i].End; index++ {
		l.enclosing[index] = i
	}
}

// nearestWord returns the first free word at or after an index, or else the last one before it. If short is set, it
// prefers the one before when only that one is short.
func nearestWord(tokens []targetToken, index int, short bool, isFree func(int) bool) (token.Span, bool) {
	before, best := -1, -1
	for i, t := range tokens {
		if t.isWord() && isFree(i) && best < index {
			before = best
			best = i
		}
	}
	if short && best >= index && before >= 0 && isShort(tokens[before].text) && !isShort(tokens[best].text) {
		best = before
	}
	return token.Span{Start: best, End: best + 1}, best >= 0
}

// widened extends a range of tokens over what attention aligns badly: the rest of a hyphenated word or of a number, and
// the punctuation with which the enclosed source text starts or ends. A pair that encloses whole sentences gets all
// their tokens.
func (l *layout) widened(tokens []targetToken, aligned, enclosed token.Span, isFree func(int) bool) token.Span {
	source := enclosed.In(l.Text)
	first := sort.SearchInts(l.sentences, enclosed.Start+1) - 1
	next := sort.SearchInts(l.sentences, enclosed.End)
	end := len(l.Text)
	if next < len(l.sentences) {
		end = l.sentences[next]
	}
	whole := isBlank(l.Text[l.sentences[first]:enclosed.Start]) && isBlank(l.Text[enclosed.End:end])
	grow := func(edge, step int, outermost rune) int {
		for reach := edge + step; reach >= 0 && reach < len(tokens) && isFree(reach); reach += step {
			t := tokens[reach]
			beyond := reach + step
			switch {
			case t.kind == spaceToken:
			case whole:
				edge = reach
			case t.kind == punctuationToken && !isAlphanumeric(outermost) && alike(token.RuneAt(t.text, 0), outermost):
				return reach
			case reach == edge+1 && isApostrophe(token.RuneAt(t.text, 0)) && beyond < len(tokens) &&
				tokens[beyond].isWord() && isShort(tokens[edge].text): // l'
				return reach
			case reach == edge+step && beyond >= 0 && beyond < len(tokens) && isFree(beyond) &&
				joins(tokens[edge], t, tokens[beyond]) && !l.isPartOfWord(enclosed):
				edge = beyond
				reach = beyond
			default:
				return edge
			}
		}
		return edge
	}
	start, last := 'a', 'a' // any letter: a range that already ends in punctuation takes in no more
	if tokens[aligned.Start].isWord() {
		start = token.RuneAt(source, 0)
	}
	if tokens[aligned.End-1].isWord() {
		last = token.RuneBefore(source, len(source))
	}
	return token.Span{Start: grow(aligned.Start, -1, start), End: grow(aligned.End-1, 1, last) + 1}
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

// joins reports whether punctuation makes one number of the tokens beside it, or one word such as moi-même.
func joins(a, mark, b targetToken) bool {
	if a.kind != wordToken || mark.kind != punctuationToken || b.kind != wordToken {
		return false
	}
	isNumber := unicode.IsDigit(token.RuneAt(a.text, 0)) && unicode.IsDigit(token.RuneAt(b.text, 0))
	return isNumber && strings.Contains(".,:", mark.text) || mark.text == "-" && a.links[0] == b.links[0]
}

// isPartOfWord reports whether a hyphen touches a span of Text.
func (p *Passage) isPartOfWord(span token.Span) bool {
	return token.RuneBefore(p.Text, span.Start) == '-' || token.RuneAt(p.Text, span.End) == '-'
}

// spacing reports whether the source line has white space before and after a tag.
func (p *Passage) spacing(n inlineTag) (before, after bool) {
	return unicode.IsSpace(token.RuneBefore(p.line, n.first.Start)),
		unicode.IsSpace(token.RuneAt(p.line, max(n.first.End, n.last.End)))
}

// anchor returns the index of the target token before which a tag goes that encloses nothing. A tag that is attached to
// a source word stays attached to that word's translation.
func (l *layout) anchor(n inlineTag) int {
	before, after := token.RuneBefore(l.line, n.first.Start), token.RuneAt(l.line, n.first.End)
	// The tag belongs to the sentence of the character before it, unless it is attached to the next word.
	leads := inWord(after) && (unicode.IsSpace(before) || strings.ContainsRune(`(["'`, before))
	neighbour := token.Span{Start: max(n.Start-1, 0), End: n.Start}
	if leads {
		neighbour = token.Span{Start: n.Start, End: min(n.Start+1, len(l.Text))}
	}
	window := l.window(neighbour)
	tokens := l.tokens[window.Start:window.End]
	if leads || inWord(before) && !inWord(after) {
		aligned, found := l.alignedRange(tokens, l.wholeWords(neighbour), func(int) bool { return true })
		switch {
		case found && leads:
			return window.Start + aligned.Start
		case found:
			return window.Start + aligned.End
		}
	}
	next := sort.SearchInts(l.sentences, n.Start)
	if !leads && next < len(l.sentences) && isBlank(l.Text[n.Start:l.sentences[next]]) {
		return window.End // it lies between two sentences
	}
	return window.Start + boundary(tokens, n.Start)
}

// clamp moves a token index into the range of the pair parent, and out of the pairs inside that one.
func (l *layout) clamp(index, parent int) int {
	room := l.within(parent)
	index = min(max(index, room.Start), room.End)
	if index == room.End {
		return index
	}
	inner := l.enclosing[index]
	for inner != parent && l.tags[inner].parent != parent {
		inner = l.tags[inner].parent
	}
	if inner != parent && index > l.wrapped[inner].Start {
		return l.wrapped[inner].End
	}
	return index
}

// An outputPart is a part of a passage's final text: either what the model wrote, or a mark to copy from the source.
type outputPart struct {
	text string
	// link is the offset in the passage's Text that the text attended to.
	link int
	mark mark
}

// outputParts returns the tokens and the tags of the layout in their final order.
func (l *layout) outputParts() []outputPart {
	children := make([][]int, len(l.tags)+1) // children[i+1] lists the tags whose parent is i
	for i, n := range l.tags {
		children[n.parent+1] = append(children[n.parent+1], i)
	}
	out := make([]outputPart, 0, len(l.tokens)+2*len(l.tags))
	next := 0 // the first token that has not been written
	writeUpTo := func(end int) {
		for ; next < end; next++ {
			t := l.tokens[next]
			if t.constraint != nil && !t.constraint.isTerm() {
				out = append(out, outputPart{mark: t.constraint.mark})
			} else if t.text != "" {
				out = append(out, outputPart{text: t.text, link: t.links[0]})
			}
		}
	}
	var write func(parent int)
	write = func(parent int) {
		inside := children[parent+1]
		slices.SortStableFunc(inside, func(a, b int) int {
			return cmp.Or(l.wrapped[a].Start-l.wrapped[b].Start, l.wrapped[a].End-l.wrapped[b].End)
		})
		for _, i := range inside {
			n := l.tags[i]
			writeUpTo(l.wrapped[i].Start)
			if n.last.Len() == 0 {
				out = l.appendHidden(out, n, next)
				continue
			}
			out = append(out, outputPart{mark: n.first})
			write(i)
			out = append(out, outputPart{mark: n.last})
		}
		writeUpTo(l.within(parent).End)
	}
	write(-1)
	return out
}

// appendHidden appends a hidden mark that goes before the token at an index, spaced as it is in the source.
func (l *layout) appendHidden(out []outputPart, n inlineTag, index int) []outputPart {
	spaceBefore, spaceAfter := l.spacing(n)
	space := outputPart{text: " ", link: n.Start}
	spaceFollows := index < len(l.tokens) && l.tokens[index].kind == spaceToken
	last := len(out) - 1
	if spaceBefore && last >= 0 && (out[last].mark.Len() > 0 || !isBlank(out[last].text)) {
		out = append(out, space)
	}
	out = append(out, outputPart{mark: n.first})
	switch {
	case spaceFollows && !spaceAfter && (spaceBefore || inWord(token.RuneAt(l.line, n.first.End))):
		l.tokens[index].text = "" // the mark separates the words by itself, or has taken the space before it
	case spaceAfter && index < len(l.tokens) && l.tokens[index].isWord():
		out = append(out, space)
	}
	return out
}
