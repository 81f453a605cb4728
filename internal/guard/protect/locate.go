package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// Faults counts what is wrong with the slots in a translation of a sentence of Text: those that it lacks,
// stand-ins that it repeats, and arguments that it puts out of order.
func (p *Passage) Faults(sentence token.Span, translation string) int {
	slots := p.slotsIn(sentence)
	sites, extra := locate(slots, translation, nil)
	lacking, disordered, last := 0, 0, 0
	for i, site := range sites {
		switch {
		case site.Len() == 0:
			lacking++
		case takesArgument(slots[i].mark.In(p.line)):
			if site.Start < last {
				disordered = 1
			}
			last = site.Start
		}
	}
	if !p.protector.options.Copies {
		lacking = max(lacking-strings.Count(translation, string(codec.Gap)), 0)
	}
	return lacking + len(extra) + disordered
}

// takesArgument reports whether a mark's bytes hold a directive that takes its argument by its order.
func takesArgument(bytes string) bool {
	isURL := strings.Contains(bytes, "://") && !strings.HasPrefix(bytes, "<") && !strings.Contains(bytes, "%s")
	return strings.ContainsAny(bytes, "%{") && !isURL && positional.MatchString(strings.ReplaceAll(bytes, "%%", ""))
}

// locate returns where a translation has each slot, or an empty span, and the further copies of stand-ins.
// Given links, each slot prefers a place that attended to it.
func locate(slots []slot, translation string, links []int) (sites, extra []token.Span) {
	if len(slots) == 0 {
		return nil, nil
	}
	sites = make([]token.Span, len(slots))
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
	// The translation of a term may hold that of a shorter one.
	order := make([]int, len(slots))
	found := make([][]token.Span, len(slots))
	for i, s := range slots {
		order[i] = i
		found[i] = s.occurrences(translation)
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(slots[b].wanted) - len(slots[a].wanted) })
	for _, mustBeLinked := range []bool{true, false} {
		for _, i := range order {
			for _, site := range found[i] {
				fits := !mustBeLinked || links != nil && share(links[site.Start:site.End], slots[i].Span) > 0
				if sites[i].Len() == 0 && fits && take(site) {
					sites[i] = site
				}
			}
		}
	}
	for i, s := range slots {
		for _, site := range found[i] {
			if s.isStandIn() && take(site) {
				extra = append(extra, site)
			}
		}
	}
	return sites, extra
}

// share returns the part of some links that lead into a span.
func share(links []int, span token.Span) float64 {
	count := 0
	for _, link := range links {
		if span.Start <= link && link < span.End {
			count++
		}
	}
	return float64(count) / float64(max(len(links), 1))
}

// occurrences returns the places where a translation has what a slot wants, as whole words.
func (s slot) occurrences(translation string) []token.Span {
	var found []token.Span
	startsWord := inWord(token.RuneAt(s.wanted, 0))
	endsWord := inWord(token.RuneBefore(s.wanted, len(s.wanted)))
	previous := ' '
	for at, r := range translation {
		if !startsWord || !inWord(previous) {
			end := at + s.matchedBytes(translation[at:])
			if end > at && (!endsWord || !inWord(token.RuneAt(translation, end))) {
				found = append(found, token.Span{Start: at, End: end})
			}
		}
		previous = r
	}
	return found
}

// matchedBytes returns the length of the start of a text that reads as what the slot wants, or 0.
func (s slot) matchedBytes(translation string) int {
	end := 0
	for i, wanted := range s.wanted {
		if i == 1 && s.isStandIn() && s.wanted[0] == 'X' && strings.HasPrefix(translation[end:], " ") { // X 1
			end++
		}
		r, size := utf8.DecodeRuneInString(translation[end:])
		// A gap may yet be mended, but a term is not found in a gap alone.
		mayBe := r == codec.Gap && wanted >= utf8.RuneSelf && utf8.RuneCountInString(s.wanted) > 1
		if size == 0 || !mayBe && !alike(r, wanted) {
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
