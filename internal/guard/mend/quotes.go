package mend

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// The opening and closing characters of each kind of delimiter. The straight quotes are in both.
const (
	openers      = `"'“‘„‚«‹「『([（`
	closers      = `"'”’“‘»›」』)]）`
	singleQuotes = "'‘’‚"
	brackets     = "()[]（）"
)

// A delimiter is a quotation mark or a bracket in a text.
type delimiter struct {
	token.Span
	r     rune
	opens bool
	// partner is the other delimiter of its pair, or nil.
	partner *delimiter
}

func (d *delimiter) isSingle() bool  { return strings.ContainsRune(singleQuotes, d.r) }
func (d *delimiter) isBracket() bool { return strings.ContainsRune(brackets, d.r) }

// delimiters returns the quotation marks and brackets of a text in order, paired where they can be.
// It leaves out the apostrophes inside words.
func delimiters(text string) []*delimiter {
	var all []*delimiter
	var open [3][]*delimiter // the unclosed double quotes, single quotes and brackets
	for at, r := range text {
		if token.InSpacedWord(r) || r == ' ' || !strings.ContainsRune(openers+closers, r) {
			continue
		}
		d := &delimiter{Span: token.Span{Start: at, End: at + len(string(r))}, r: r}
		before, after := token.RuneBefore(text, at), token.RuneAt(text, d.End)
		stack := &open[0]
		switch {
		case d.isBracket():
			stack = &open[2]
		case d.isSingle() && inWord(before) && (inWord(after) || strings.ContainsRune(openers, after)):
			continue
		case d.isSingle():
			stack = &open[1]
		}
		d.opens = opens(r, before, after, len(*stack) > 0)
		if d.opens {
			*stack = append(*stack, d)
		} else if last := len(*stack) - 1; last >= 0 {
			d.partner, (*stack)[last].partner = (*stack)[last], d
			*stack = (*stack)[:last]
		}
		all = append(all, d)
	}
	return all
}

// opens reports whether a delimiter between two characters opens a pair. Languages use the same quotation marks in
// opposite ways, so the side that touches a word decides where it can.
func opens(r, before, after rune, isInsidePair bool) bool {
	touchesBefore := token.InSpacedWord(before) || strings.ContainsRune(".,;!?…)]", before)
	touchesAfter := token.InSpacedWord(after)
	canOpen, canClose := strings.ContainsRune(openers, r), strings.ContainsRune(closers, r)
	switch {
	case touchesBefore != touchesAfter && !strings.ContainsRune(brackets, r):
		return touchesAfter
	case canOpen && canClose:
		return !isInsidePair
	}
	return canOpen
}

// A balance classifies one sentence's quotes, or its brackets, by whether their partners are in the same sentence.
type balance struct {
	// pairs holds the opening delimiter of each pair that lies within the sentence.
	pairs []*delimiter
	// unclosed and unopened hold the opening and the closing delimiters that have no partner in the sentence.
	unclosed, unopened []*delimiter
}

func balanceOf(all []*delimiter, sentence token.Span, isOfKind func(*delimiter) bool) (b balance) {
	for _, d := range all {
		isPaired := d.partner != nil && sentence.Contains(d.partner.Start)
		switch {
		case !isOfKind(d):
		case isPaired && d.opens:
			b.pairs = append(b.pairs, d)
		case isPaired:
		case d.opens:
			b.unclosed = append(b.unclosed, d)
		default:
			b.unopened = append(b.unopened, d)
		}
	}
	return b
}

// pairDelimiters makes the quotation marks and brackets of each draft pair up as those of its source sentence do.
// A pair may run over several sentences, which the model has translated without seeing each other.
func pairDelimiters(drafts []codec.Draft, source string) {
	rest := slices.DeleteFunc(delimiters(source), func(d *delimiter) bool { return d.isSingle() && d.partner == nil })
	quotes, brackets := pairer{source: source}, pairer{source: source, isForBrackets: true}
	for i := range drafts {
		count := 0
		for count < len(rest) && rest[count].Start < drafts[i].Sentence.End {
			count++
		}
		drafts[i] = brackets.pair(quotes.pair(drafts[i], rest[:count]), rest[:count])
		rest = rest[count:]
	}
}

// A pairer corrects one kind of delimiter in the drafts of a passage, in order.
type pairer struct {
	source        string
	isForBrackets bool
	// closings holds the text that closes each pair that earlier drafts left open, the innermost last.
	closings []string

	draft codec.Draft
	edits []token.Edit
}

// pair corrects a draft, given the delimiters of its source sentence.
func (p *pairer) pair(d codec.Draft, inSource []*delimiter) codec.Draft {
	hasSingle := slices.ContainsFunc(inSource, (*delimiter).isSingle)
	isOfKind := func(d *delimiter) bool {
		return d.isBracket() == p.isForBrackets && (!d.isSingle() || d.partner != nil || hasSingle)
	}
	if slices.ContainsFunc(inSource, func(d *delimiter) bool { return isOfKind(d) && d.partner == nil }) {
		return d // the source does not pair up itself, as in 27" or a)
	}
	want := balanceOf(inSource, d.Sentence, isOfKind)
	got := balanceOf(delimiters(d.Text), token.Span{End: len(d.Text)}, isOfKind)
	p.draft, p.edits = d, nil
	if !p.isForBrackets && len(want.pairs)+len(want.unclosed)+len(want.unopened) == 0 &&
		len(got.pairs) > 0 && !token.HasToken(d.Text[:got.pairs[0].Start]) {
		p.remove(got.pairs[0]) // the model has quoted the sentence
		p.remove(got.pairs[0].partner)
		got.pairs = got.pairs[1:]
	}
	if last := len(got.pairs) - 1; p.isForBrackets && last >= len(want.pairs) && p.removeAside(got.pairs[last]) {
		got.pairs = got.pairs[:last]
	}
	// The model completes a pair whose other half lies in another sentence.
	for len(got.pairs) > len(want.pairs) && len(got.unopened) < len(want.unopened) {
		p.remove(got.pairs[0])
		got.unopened, got.pairs = append(got.unopened, got.pairs[0].partner), got.pairs[1:]
	}
	for last := len(got.pairs) - 1; last >= len(want.pairs) && len(got.unclosed) < len(want.unclosed); last-- {
		p.remove(got.pairs[last].partner)
		got.unclosed, got.pairs = append(got.unclosed, got.pairs[last]), got.pairs[:last]
	}
	for _, opening := range got.pairs {
		p.close(opening.partner, p.closingFor(opening))
	}
	p.completeOrRemove(slices.Concat(
		got.unopened[min(len(want.unopened), len(got.unopened)):],
		got.unclosed[:max(len(got.unclosed)-len(want.unclosed), 0)],
	), want.pairs, len(want.pairs)-len(got.pairs))
	p.carryOver(want, got)
	slices.SortStableFunc(p.edits, func(a, b token.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for i := 1; i < len(p.edits); i++ { // two edits may both take the space between them
		p.edits[i].Start = max(p.edits[i].Start, p.edits[i-1].End)
		p.edits[i].End = max(p.edits[i].End, p.edits[i].Start)
	}
	return d.Apply(p.edits)
}

// removeAside removes a remark in brackets that translates nothing, and reports whether it did. Models that learned
// from the web add such remarks as "(in English)". They attend only to words that are translated outside the brackets.
func (p *pairer) removeAside(opening *delimiter) bool {
	d := p.draft
	aside := token.Span{Start: len(strings.TrimRight(d.Text[:opening.Start], " ")), End: opening.partner.End}
	if aside.Start == opening.Start || aside.Start == 0 { // ami(e)
		return false
	}
	for _, w := range words(p.source, d.Sentence) {
		isOutside := linked(d.Links[:aside.Start], w) || linked(d.Links[aside.End:], w)
		if inWord(token.RuneAt(w.text, 0)) && linked(d.Links[aside.Start:aside.End], w) && !isOutside {
			return false
		}
	}
	p.edits = append(p.edits, token.Edit{Span: aside})
	return true
}

// completeOrRemove handles the draft's delimiters that have no partner. missing is how many pairs the draft has fewer
// than its source. That many lone delimiters get a partner, at the place that corresponds to the nearest source pair's.
// The other lone delimiters are removed.
func (p *pairer) completeOrRemove(lone, sourcePairs []*delimiter, missing int) {
	for i, d := range lone {
		if i >= missing {
			p.remove(d)
			continue
		}
		distance := func(opening *delimiter) int {
			link := p.draft.Links[d.Start]
			return max(opening.Start-link, link-opening.partner.Start, 0)
		}
		opening := slices.MinFunc(sourcePairs, func(a, b *delimiter) int { return distance(a) - distance(b) })
		if d.opens {
			p.insert(opening.partner, token.Span{Start: d.End, End: len(p.draft.Text)}, p.closingFor(d))
		} else {
			p.insert(opening, token.Span{End: d.Start}, p.openingFor(d))
		}
	}
}

// carryOver closes the pairs that earlier sentences opened, and opens those that later sentences close.
func (p *pairer) carryOver(want, got balance) {
	whole := token.Span{End: len(p.draft.Text)}
	for i, inSource := range want.unopened {
		last := len(p.closings) - 1
		switch {
		case last < 0:
			continue
		case i < len(got.unopened):
			p.close(got.unopened[i], p.closings[last])
		default:
			p.insert(inSource, whole, p.closings[last])
		}
		p.closings = p.closings[:last]
	}
	for i, inSource := range want.unclosed {
		if at := len(got.unclosed) - len(want.unclosed) + i; at >= 0 {
			p.closings = append(p.closings, p.closingFor(got.unclosed[at]))
		} else {
			p.insert(inSource, whole, inSource.In(p.source))
			p.closings = append(p.closings, inSource.partner.In(p.source))
		}
	}
}

// withSpace returns the span of a delimiter of the draft, with any space on its inner side.
func (p *pairer) withSpace(d *delimiter) token.Span {
	text := p.draft.Text
	if d.opens {
		return token.Span{Start: d.Start, End: len(text) - len(strings.TrimLeftFunc(text[d.End:], unicode.IsSpace))}
	}
	return token.Span{Start: len(strings.TrimRightFunc(text[:d.Start], unicode.IsSpace)), End: d.End}
}

// counterpart finds r in the list from, and returns the character at the same index in the list to. It returns r itself
// if r is not in from.
func counterpart(r rune, from, to string) string {
	if i := slices.Index([]rune(from), r); i >= 0 {
		return string([]rune(to)[i])
	}
	return string(r)
}

// closingFor returns the text that closes an opening delimiter of the draft, with the same space inside.
func (p *pairer) closingFor(d *delimiter) string {
	return p.draft.Text[d.End:p.withSpace(d).End] + counterpart(d.r, openers+"»›", closers+"«‹")
}

// openingFor returns the text that opens a closing delimiter of the draft, with the same space inside.
func (p *pairer) openingFor(d *delimiter) string {
	return counterpart(d.r, closers+"«‹", openers+"»›") + p.draft.Text[p.withSpace(d).Start:d.Start]
}

func (p *pairer) remove(d *delimiter) { p.edits = append(p.edits, token.Edit{Span: p.withSpace(d)}) }

// close replaces the draft's closing quote d by the text closing if they differ in shape, as » and " do.
func (p *pairer) close(d *delimiter, closing string) {
	shape := func(s string) [2]bool {
		return [2]bool{strings.ContainsAny(s, "«»‹›"), strings.ContainsAny(s, singleQuotes)}
	}
	if shape(string(d.r)) != shape(closing) {
		p.edits = append(p.edits, token.Edit{Span: p.withSpace(d), Text: closing})
	}
}

// insert adds text for a delimiter of the source, within a span of the draft.
func (p *pairer) insert(inSource *delimiter, within token.Span, text string) {
	at := p.alignedOffset(inSource, within)
	p.edits = append(p.edits, token.NewEdit(at, at, text))
}

// alignedOffset returns the edge of a word, within a span of the draft, that corresponds to a delimiter of the source.
// It best separates the bytes that attended before the delimiter from those that attended after it.
func (p *pairer) alignedOffset(inSource *delimiter, within token.Span) int {
	d := p.draft
	isText := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	before := p.source[min(d.Sentence.Start, inSource.Start):inSource.Start]
	after := p.source[inSource.End:max(d.Sentence.End, inSource.End)]
	switch {
	case inSource.opens && !strings.ContainsFunc(before, isText):
		return within.End - len(strings.TrimLeft(within.In(d.Text), " "))
	case !inSource.opens && !token.HasToken(after):
		return within.End
	case !inSource.opens && !strings.ContainsFunc(after, isText):
		return within.Start + len(strings.TrimRight(within.In(d.Text), " .!?,;:"))
	}
	best, bestScore, score := within.End, -len(d.Text)-1, 0
	for _, w := range words(d.Text, within) {
		edge, scoreAtEdge := w.Start, score
		for _, link := range d.Links[w.Start:w.End] {
			score += cmp.Compare(inSource.Start, link)
		}
		if !inSource.opens {
			edge, scoreAtEdge = w.End, score
		}
		if scoreAtEdge > bestScore && strings.ContainsFunc(w.text, isText) {
			best, bestScore = edge, scoreAtEdge
		}
	}
	return best
}
