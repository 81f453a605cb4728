package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// Faults counts the violated constraints in a translation of a sentence of Text: missing ones, repeated stand-ins,
// and syntax that the source lacks. The package comment defines these terms.
func (p *Passage) Faults(sentence token.Span, translation string) int {
	constraints := p.constraintsIn(sentence)
	sites, extra := locate(constraints, translation, nil)
	lacking := 0
	for i, site := range sites {
		if site.Len() == 0 && !p.isUnreadableOperator(constraints[i]) {
			lacking++
		}
	}
	if !p.protector.options.Copies { // such a model writes its unknown token, a gap, in place of a stand-in
		lacking = max(lacking-strings.Count(translation, string(codec.Gap)), 0)
	}
	return lacking + len(extra) + len(p.straySyntax(translation))
}

// straySyntax returns the braces, backslashes, backticks, percent signs and tags that a translation has and its source
// lacks. A program would take them for its own syntax. A percentage is prose, unless the line is a format string.
func (p *Passage) straySyntax(translation string) []token.Span {
	const syntax = "{}\\`%<"
	if p.protector.options.OnlyGiven || !strings.ContainsAny(translation, syntax) {
		return nil
	}
	var spans []token.Span
	for at, r := range translation {
		if !strings.ContainsRune(syntax, r) || strings.ContainsRune(p.Text, r) {
			continue
		}
		span := token.Span{Start: at, End: at + 1}
		before := strings.TrimRightFunc(translation[:at], unicode.IsSpace)
		if r == '<' {
			span.End = at + len(tag.FindString(translation[at:]))
		}
		isPercentage := r == '%' && unicode.IsDigit(token.RuneBefore(before, len(before)))
		if span.Len() > 0 && (!isPercentage || strings.Contains(p.line, "%")) {
			spans = append(spans, span)
		}
	}
	return spans
}

// takesArgument reports whether a mark's text holds a format directive that takes its argument by position.
func takesArgument(bytes string) bool {
	isURL := strings.Contains(bytes, "://") && !strings.HasPrefix(bytes, "<") && !strings.Contains(bytes, "%s")
	return strings.ContainsAny(bytes, "%{") && !isURL && positional.MatchString(strings.ReplaceAll(bytes, "%%", ""))
}

// locate returns the span of each constraint in a translation, which is empty if it is missing, and the spans of any
// extra copies of stand-ins. links may hold, for each byte of the translation, the source offset that the model
// attended to. Each constraint then prefers an occurrence that attended to it.
func locate(constraints []constraint, translation string, links []int) (sites, extra []token.Span) {
	if len(constraints) == 0 {
		return nil, nil
	}
	sites = make([]token.Span, len(constraints))
	taken := make([]bool, len(translation))
	take := func(site token.Span) bool {
		if slices.Contains(taken[site.Start:site.End], true) {
			return false
		}
		for i := site.Start; i < site.End; i++ {
			taken[i] = true
		}
		return true
	}
	// Longer constraints choose first, because the translation of one term may contain that of another.
	order := make([]int, len(constraints))
	found := make([][]token.Span, len(constraints))
	for i, c := range constraints {
		order[i] = i
		found[i] = c.occurrences(translation)
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(constraints[b].wanted) - len(constraints[a].wanted) })
	for _, mustBeLinked := range []bool{true, false} {
		for _, i := range order {
			for _, site := range found[i] {
				fits := !mustBeLinked || links != nil && share(links[site.Start:site.End], constraints[i].Span) > 0
				if sites[i].Len() == 0 && fits && take(site) {
					sites[i] = site
				}
			}
		}
	}
	for i, c := range constraints {
		for _, site := range found[i] {
			if c.isStandIn() && take(site) {
				extra = append(extra, site)
			}
		}
	}
	return sites, extra
}

// share returns the fraction of links that point into a span.
func share(links []int, span token.Span) float64 {
	count := 0
	for _, link := range links {
		if span.Contains(link) {
			count++
		}
	}
	return float64(count) / float64(max(len(links), 1))
}

// occurrences returns the spans at which a translation has the constraint's wanted text, as whole words.
// A term may be inflected.
func (c constraint) occurrences(translation string) []token.Span {
	var found []token.Span
	startsWord := inWord(token.RuneAt(c.wanted, 0))
	endsWord := inWord(token.RuneBefore(c.wanted, len(c.wanted)))
	previous := ' '
	for at, r := range translation {
		if !startsWord || !inWord(previous) {
			end := at + max(c.matchedBytes(translation[at:]), c.term.InflectedBytes(translation[at:]))
			if end > at && (!endsWord || !inWord(token.RuneAt(translation, end))) {
				found = append(found, token.Span{Start: at, End: end})
			}
		}
		previous = r
	}
	return found
}

// matchedBytes returns the length of the prefix of translation that matches the wanted text, or 0 if none does.
func (c constraint) matchedBytes(translation string) int {
	end := 0
	for i, wanted := range c.wanted {
		if i == 1 && c.isStandIn() && c.wanted[0] == 'X' && strings.HasPrefix(translation[end:], " ") { // X 1
			end++
		}
		r, size := utf8.DecodeRuneInString(translation[end:])
		// A gap matches any non-ASCII character, since it may still be filled, but not a whole term of one character.
		mayBe := r == codec.Gap && wanted >= utf8.RuneSelf && utf8.RuneCountInString(c.wanted) > 1
		isDecimalComma := c.isStandIn() && wanted == '.' && (r == ',' || r == '٫')
		if size == 0 || !mayBe && !isDecimalComma && !alike(r, wanted) {
			return 0
		}
		end += size
	}
	return end
}

// alike reports whether two characters differ only in case or in typography.
func alike(a, b rune) bool {
	switch {
	case unicode.ToLower(a) == unicode.ToLower(b):
		return true
	case isAlphanumeric(a):
		return false
	case isApostrophe(a) || isApostrophe(b):
		return isApostrophe(a) && isApostrophe(b)
	}
	return unicode.IsSpace(a) && unicode.IsSpace(b) || isQuote(a) && isQuote(b) ||
		unicode.Is(unicode.Pd, a) && unicode.Is(unicode.Pd, b)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '‘' }

func inWord(r rune) bool { return r == codec.Gap || token.InSpacedWord(r) }

func startsWithCapital(s string) bool { return unicode.IsUpper(token.RuneAt(s, 0)) }
