package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

type tokenKind int

const (
	wordToken        tokenKind = iota
	punctuationToken           // one character of punctuation
	spaceToken                 // a run of white space
	constraintToken
)

// A targetToken is a part of a translation that no tag may split: a word, a punctuation character, a run of spaces, or
// the text of a constraint.
type targetToken struct {
	kind tokenKind
	text string
	// links holds, for each byte that the model wrote, the offset in the passage's Text that it attended to. It is
	// never empty.
	links []int
	// constraint is set for a constraintToken. Its mark, if it has one, is written in place of text.
	constraint *constraint
}

func (t targetToken) isWord() bool { return t.kind == wordToken || t.kind == constraintToken }

func constraintTokenOf(c *constraint) targetToken {
	return targetToken{kind: constraintToken, text: c.wanted, links: []int{c.Start}, constraint: c}
}

// appendTokens tokenizes a span of a draft and appends the result. It drops white space that follows white space.
func appendTokens(tokens []targetToken, d codec.Draft, span token.Span) []targetToken {
	for at := span.Start; at < span.End; {
		rest := d.Text[at:span.End]
		r, size := utf8.DecodeRuneInString(rest)
		kind := punctuationToken
		switch {
		case inWord(r):
			kind = wordToken
			size = len(rest) - len(strings.TrimLeftFunc(rest, inWord))
		case r == '&': // a model that was trained on escaped text writes entities
			size = max(size, len(entity.FindString(rest)))
		case unicode.IsSpace(r):
			kind = spaceToken
			size = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		case unicode.IsLetter(r):
			kind = wordToken
			size = len(rest) - len(strings.TrimLeftFunc(rest[size:], unicode.IsMark))
		}
		if kind != spaceToken || len(tokens) == 0 || tokens[len(tokens)-1].kind != spaceToken {
			tokens = append(tokens, targetToken{kind: kind, text: rest[:size], links: d.Links[at : at+size]})
		}
		at += size
	}
	return tokens
}

// sentenceTokens tokenizes the draft of a sentence so that each of its constraints occurs exactly once. It drops extra
// copies, and forces in those that are missing.
func (p *Passage) sentenceTokens(d codec.Draft, constraints []constraint) ([]targetToken, review.Flags) {
	type site struct {
		token.Span
		constraint *constraint // nil for text that is dropped
	}
	spans, extra := locate(constraints, d.Text, d.Links)
	var sites []site
	for i, span := range spans {
		if span.Len() > 0 {
			sites = append(sites, site{span, &constraints[i]})
		}
	}
	var flags review.Flags
	for _, span := range slices.Concat(extra, p.invented(d.Text, constraints), p.straySyntax(d.Text)) {
		if !inWord(token.RuneAt(d.Text, span.End)) {
			span.Start = len(strings.TrimRight(d.Text[:span.Start], " "))
		}
		sites = append(sites, site{Span: span})
		flags |= review.Placeholder
	}
	slices.SortStableFunc(sites, func(a, b site) int { return a.Start - b.Start })

	tokens := make([]targetToken, 0, 2*strings.Count(d.Text, " ")+8) // words and spaces, and some punctuation
	placed := map[*constraint]bool{}
	at := 0
	for _, s := range sites {
		if s.Start < at {
			continue
		}
		tokens = appendTokens(tokens, d, token.Span{Start: at, End: s.Start})
		at = s.End
		if s.constraint != nil {
			// The source's straight quote replaces a guillemet, so the space inside the guillemet goes too.
			if strings.HasPrefix(s.In(d.Text), "»") && len(tokens) > 0 && tokens[len(tokens)-1].kind == spaceToken {
				tokens = tokens[:len(tokens)-1]
			}
			if strings.HasSuffix(s.In(d.Text), "«") && strings.HasPrefix(d.Text[at:], " ") {
				at++
			}
			tokens = append(tokens, constraintTokenOf(s.constraint))
			tokens[len(tokens)-1].text = s.constraint.spelling(s.In(d.Text))
			placed[s.constraint] = true
		}
	}
	tokens = appendTokens(tokens, d, token.Span{Start: at, End: len(d.Text)})
	for i := range constraints {
		if !placed[&constraints[i]] {
			var flag review.Flags
			tokens, flag = p.force(tokens, &constraints[i])
			flags |= flag
		}
	}
	p.capitalizeTerm(tokens, d)
	return tokens, flags
}

// invented returns the spans at which the model wrote a placeholder's own text, such as %s, although it read only the
// stand-in.
func (p *Passage) invented(translation string, constraints []constraint) []token.Span {
	var spans []token.Span
	for _, c := range constraints {
		text := c.mark.In(p.line)
		isCode := len(text) > 1 && strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
		if c.isStandIn() && isCode && strings.Contains(translation, text) && !strings.Contains(p.Text, text) {
			spans = append(spans, constraint{wanted: text}.occurrences(translation)...)
		}
	}
	return spans
}

// capitalizeTerm capitalizes a term that starts a sentence, if the source sentence starts with a capital.
func (p *Passage) capitalizeTerm(tokens []targetToken, d codec.Draft) {
	first := slices.IndexFunc(tokens, targetToken.isWord)
	source := strings.TrimLeftFunc(d.Sentence.In(p.Text), func(r rune) bool { return !isAlphanumeric(r) })
	if first >= 0 && tokens[first].kind == constraintToken && startsWithCapital(source) {
		tokens[first].text = token.Capitalize(tokens[first].text)
	}
}

// force inserts a constraint that the model did not write into the tokens of its sentence, where the attention puts it.
// It replaces whatever the model wrote for that part of the source.
func (p *Passage) force(tokens []targetToken, c *constraint) ([]targetToken, review.Flags) {
	flag := review.Placeholder
	if c.isTerm() {
		flag = review.Term
	} else if p.isUnreadableOperator(*c) {
		flag = 0
	}
	aligned, found := p.writtenFor(tokens, c)
	if found {
		if tokens[aligned.Start].text == string(codec.Gap) && aligned.Len() == 1 && !c.isTerm() {
			flag = 0 // the model wrote <unk> in the right place, so nothing is in doubt
		}
		tokens = slices.Replace(tokens, aligned.Start, aligned.End, constraintTokenOf(c))
	} else {
		aligned.Start = boundary(tokens, c.Start)
		tokens = slices.Insert(tokens, aligned.Start, constraintTokenOf(c))
	}
	index := aligned.Start
	space := targetToken{kind: spaceToken, text: " ", links: []int{c.Start}}
	before, after := token.RuneBefore(p.Text, c.Start), token.RuneAt(p.Text, c.End)
	spaced := c.isTerm() && inWord(token.RuneAt(c.wanted, 0)) || c.isStandIn()
	needsSpace := func(neighbour targetToken, inSource rune) bool {
		if neighbour.kind == spaceToken || token.WithoutSpaces(token.RuneAt(neighbour.text, 0)) {
			return false
		}
		return neighbour.isWord() && (spaced || unicode.IsSpace(inSource))
	}
	if index+1 < len(tokens) && needsSpace(tokens[index+1], after) {
		tokens = slices.Insert(tokens, index+1, space)
	}
	if index > 0 {
		followsMark := !found && tokens[index-1].kind == punctuationToken && unicode.IsSpace(before)
		if followsMark || needsSpace(tokens[index-1], before) {
			tokens = slices.Insert(tokens, index, space)
			index++
		}
	}
	if c.isTerm() && p.protector.options.TargetLang == "fr" {
		fitFrenchArticle(tokens, index)
	}
	return tokens, flag
}

// writtenFor returns the range of tokens that the model wrote for a constraint instead of its wanted text.
func (p *Passage) writtenFor(tokens []targetToken, c *constraint) (token.Span, bool) {
	find := func(fits func(targetToken) bool) (token.Span, bool) {
		i := slices.IndexFunc(tokens, func(t targetToken) bool {
			return t.kind != constraintToken && t.kind != spaceToken && fits(t)
		})
		return token.Span{Start: i, End: i + 1}, i >= 0
	}
	isLinked := func(t targetToken) bool { return share(t.links, c.Span) > 0 }
	isFree := func(i int) bool { return tokens[i].kind != constraintToken }
	copies := p.protector.options.Copies
	if !c.isTerm() {
		isGap := func(t targetToken) bool { return t.text == string(codec.Gap) && isLinked(t) }
		if aligned, found := find(isGap); found {
			return aligned, true
		}
	}
	switch {
	case c.isTerm() || c.isStandIn() && !copies:
		return p.alignedRange(tokens, c.Span, isFree)
	case c.isStandIn(): // a garbled copy, such as X or X1s
		return find(func(t targetToken) bool {
			if c.wanted[0] != 'X' { // the stand-in is a number, which the model may have changed or spelled out
				isChanged := review.HasDigit(t.text) && !strings.Contains(p.Text, t.text)
				return isLinked(t) && (isChanged || c.wanted == "1" && isShort(t.text))
			}
			return strings.Contains(t.text, c.wanted) || isLinked(t) && (t.text[0] == 'X' || t.text == c.wanted[1:])
		})
	}
	return find(func(t targetToken) bool {
		isAnd := c.wanted == "&" && len(t.text) <= len("and")
		return isLinked(t) && (isAnd || t.kind == punctuationToken && !strings.Contains(p.Text, t.text))
	})
}
