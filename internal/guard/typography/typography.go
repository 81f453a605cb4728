// Package typography learns from existing translations which no-break spaces and which apostrophe they use, so that
// new translations can match them. A model cannot learn that itself: tokenizing turns every space into a plain one.
package typography

import (
	"iter"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// A Style lists conventions, separated by commas. Each is an apostrophe, or a punctuation mark after the no-break space
// that goes with it: before the mark, or after an opening guillemet. The empty Style changes nothing.
// A model's file stores it in this form.
type Style string

const (
	// spacedMarks are the marks that some languages set off with a space.
	spacedMarks   = ":;!?«»"
	noBreakSpaces = "\u00a0\u202f"
	apostrophes   = "'’"
	// minEvidence is how often a form must occur to become a convention.
	minEvidence = 2
)

// A site is a place in a text where conventions differ.
type site struct {
	// Span covers an apostrophe, or the space beside a mark. It is empty if the mark has no space.
	token.Span
	// mark is one of spacedMarks, or ' for either apostrophe.
	mark rune
}

// sites yields the apostrophes inside words, and the marks that end a clause or enclose a quotation.
func sites(text string) iter.Seq[site] {
	return func(yield func(site) bool) {
		for at, r := range text {
			if !strings.ContainsRune(spacedMarks+apostrophes, r) {
				continue
			}
			end := at + len(string(r))
			s := site{token.Span{Start: len(strings.TrimRightFunc(text[:at], unicode.IsSpace)), End: at}, r}
			before, after := token.RuneBefore(text, s.Start), token.RuneAt(text, end)
			var found bool
			switch r {
			case '\'', '’':
				s = site{token.Span{Start: at, End: end}, '\''}
				found = unicode.IsLetter(token.RuneBefore(text, at)) && unicode.IsLetter(after)
			case '«':
				s.Span = token.Span{Start: end, End: len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))}
				found = token.InSpacedWord(token.RuneAt(text, s.End))
			case '»':
				found = s.Start > 0 && before != '«' && !token.InSpacedWord(after)
			default:
				endsClause := end == len(text) || unicode.IsSpace(after) || strings.ContainsRune(`!?"”»`, after)
				followsWord := token.InSpacedWord(before) || strings.ContainsRune(`)]}"”»`, before)
				found = endsClause && followsWord && !endsEntity(text[:at], r)
			}
			if found && !yield(s) {
				return
			}
		}
	}
}

// endsEntity reports whether a mark after a text is the semicolon of an entity such as &amp;.
func endsEntity(text string, mark rune) bool {
	return mark == ';' && strings.ContainsRune("&#", lastRune(strings.TrimRightFunc(text, token.InSpacedWord)))
}

func lastRune(s string) rune { return token.RuneBefore(s, len(s)) }

// A Survey counts the conventions of texts. The zero value is ready to use.
type Survey struct {
	// counts holds how often each mark had each form. The mark 0 sums those of spacedMarks.
	counts map[rune]map[string]int
}

// Add counts the conventions of a translation.
func (s *Survey) Add(text string) {
	for site := range sites(text) {
		if site.Len() > len("\u202f") { // several spaces align columns, and are no convention
			continue
		}
		form := strings.Clone(site.In(text))
		s.count(site.mark, form)
		if site.mark != '\'' {
			s.count(0, form)
		}
	}
}

func (s *Survey) count(mark rune, form string) {
	if s.counts == nil {
		s.counts = map[rune]map[string]int{}
	}
	if s.counts[mark] == nil {
		s.counts[mark] = map[string]int{}
	}
	s.counts[mark][form]++
}

// majority returns the form that a mark had more than half of the time, if there is enough evidence for it.
func (s *Survey) majority(mark rune) (string, bool) {
	total := 0
	for _, count := range s.counts[mark] {
		total += count
	}
	for form, count := range s.counts[mark] {
		if count >= minEvidence && 2*count > total {
			return form, true
		}
	}
	return "", false
}

// Style returns the conventions that most of the texts follow. A mark that is too rare to tell follows the others.
func (s *Survey) Style() Style {
	var conventions []string
	if apostrophe, found := s.majority('\''); found {
		conventions = append(conventions, apostrophe)
	}
	for _, mark := range spacedMarks {
		space, found := s.majority(mark)
		if !found {
			space, _ = s.majority(0)
		}
		if space != "" && strings.Contains(noBreakSpaces, space) {
			conventions = append(conventions, space+string(mark))
		}
	}
	return Style(strings.Join(conventions, ","))
}

// form returns what the style has at the sites of a mark, or "" if it has no convention for that mark.
func (s Style) form(mark rune) string {
	for convention := range strings.SplitSeq(string(s), ",") {
		space, isForMark := strings.CutSuffix(convention, string(mark))
		switch {
		case mark == '\'' && (convention == "'" || convention == "’"):
			return convention
		case mark != '\'' && isForMark && (space == "\u00a0" || space == "\u202f"):
			return space
		}
	}
	return ""
}

// Edits returns the changes, in order, that make a text follow the style.
func (s Style) Edits(text string) []token.Edit {
	if s == "" {
		return nil
	}
	var edits []token.Edit
	for site := range sites(text) {
		if form := s.form(site.mark); form != "" && form != site.In(text) {
			edits = append(edits, token.Edit{Span: site.Span, Text: form})
		}
	}
	return edits
}
