package protect

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/token"
)

// A role says how a mark is hidden and put back. The package's comment describes each.
type role int

const (
	placeholder role = iota
	symbol
	hidden
	barrier
	opening
	closing
)

// A mark is a span of the source line that is copied to the translation.
type mark struct {
	token.Span
	role role
	// reading is the character that the model reads for a symbol.
	reading string
	// name is the element name of a tag that the scanner found. id is the markup.Mark's ID of a given mark.
	name string
	id   int
	// given says that a document's parser made the mark. That parser then handles the order of format arguments.
	given bool
}

// maxMarkBytes bounds the search for the end of a placeholder. Tags and URLs may be longer.
const maxMarkBytes = 1000

// scanner finds the marks of a line, from left to right.
type scanner struct {
	*Protector
	line  string
	marks []mark
	// done is the end of the last mark, and end is the end of the unmarked text that is being scanned.
	done, end int
	// tried is the end of the last word that the method address has examined, so that no word is examined twice.
	tried int
	// arguments holds the ICU arguments that are open, the innermost last.
	arguments []icuArgument
	// linkEnd is the closing mark of the reStructuredText link whose title is being scanned, or is empty.
	linkEnd token.Span
}

// find returns the marks of a text in order. Opening and closing tags have not been paired yet.
func (p *Protector) find(t markup.Text) []mark {
	s := scanner{Protector: p, line: t.String}
	for i, given := range t.Marks {
		if given.Start < s.done {
			continue
		}
		if around := s.tagAround(t.Marks[i:]); around.Len() > 0 {
			s.scanUpTo(around.Start)
			s.end = around.End
			m, _ := s.tag(around.Start) // tagAround has matched it
			s.add(m)
			continue
		}
		s.scanUpTo(given.Start)
		s.add(withTemplateRole(t.String, givenMark(t.String, given)))
	}
	s.scanUpTo(len(t.String))
	return s.marks
}

// tagAround returns the tag that has the first of the given marks in an attribute, as <a href="%s"> has, or else an
// empty span.
func (s *scanner) tagAround(given []markup.Mark) token.Span {
	offset := strings.LastIndexByte(s.line[s.done:given[0].Start], '<')
	start := s.done + offset
	if offset < 0 || s.options.OnlyGiven || !strings.Contains(s.line[start:given[0].Start], "=") {
		return token.Span{}
	}
	end := start + len(tag.FindString(s.line[start:min(start+maxMarkBytes, len(s.line))]))
	for i, m := range given {
		if i > 0 && m.Start >= end {
			break
		}
		if m.End >= end || m.Kind != markup.Standalone {
			return token.Span{}
		}
	}
	return token.Span{Start: start, End: end}
}

// givenMark infers the role of a document's mark from its kind and its text.
func givenMark(line string, given markup.Mark) mark {
	m := mark{Span: token.Span{Start: given.Start, End: given.End}, id: given.ID, given: true}
	bytes := m.In(line)
	element := tag.FindStringSubmatch(bytes)
	switch {
	case given.Kind == markup.Opening:
		m.role = opening
	case given.Kind == markup.Closing:
		m.role = closing
	case entity.FindString(bytes) == bytes:
		m.role, m.reading = readEntity(bytes)
	case strings.Trim(bytes, "\\ \t\r\n>") == "" || comment.MatchString(bytes) || emojiBytes(bytes) == len(bytes):
		m.role = hidden
	case element != nil && isEmptyInlineTag(bytes, element):
		m.role = hidden
	}
	return m
}

// isEmptyInlineTag reports whether a mark that starts with a tag is an inline element with no content of its own.
func isEmptyInlineTag(bytes string, element []string) bool {
	name := strings.ToLower(element[2])
	rest := bytes[len(element[0]):]
	isCode := len(name) > 1 && strings.Contains("bpt ept it", name) // XLIFF's elements for a tag's native code
	return element[1] != "" || inlineTags[name] && (rest == "" || strings.HasPrefix(rest, "</") || isCode)
}

// readEntity returns the role of an HTML entity and, if that is symbol, the character that it stands for.
func readEntity(bytes string) (role, string) {
	decoded := html.UnescapeString(bytes)
	r, size := utf8.DecodeRuneInString(decoded)
	switch {
	case size < len(decoded) || token.InSpacedWord(r) || unicode.IsLetter(r):
		return placeholder, ""
	case !token.HasToken(decoded) || isPicture(r) || unicode.Is(unicode.Cf, r):
		return hidden, ""
	}
	return symbol, decoded
}

// letterOf returns the letter that an entity such as &eacute; spells, if the model should read that letter in its
// place. Otherwise it returns "".
func (p *Protector) letterOf(entity string) string {
	decoded := html.UnescapeString(entity)
	r, size := utf8.DecodeRuneInString(decoded)
	if size < len(decoded) || !unicode.IsLetter(r) || p.options.OnlyGiven || !p.CanRead(r) {
		return ""
	}
	return decoded
}

func (s *scanner) add(m mark) {
	s.marks = append(s.marks, m)
	s.done = m.End
}

// scanUpTo appends the marks that lie between the end of the last mark and the offset end.
func (s *scanner) scanUpTo(end int) {
	if s.options.OnlyGiven {
		return
	}
	start, first := s.done, len(s.marks)
	s.end = end
	if start == 0 {
		if m, found := s.lineNumber(); found {
			s.add(m)
		}
	}
	for at := s.done; at < end; {
		c := s.line[at]
		if c < utf8.RuneSelf && !notable[c] {
			at++
			continue
		}
		if m, found := s.markAt(at); found {
			s.add(withTemplateRole(s.line, m))
			at = m.End
			continue
		}
		_, size := utf8.DecodeRuneInString(s.line[at:end])
		at += size
	}
	patterns := s.options.Patterns
	if mayHaveDatePattern(s.line[start:end]) {
		patterns = append(slices.Clip(patterns), datePattern)
	}
	for _, pattern := range patterns {
		s.marks = append(s.marks[:first], withMatches(s.marks[first:], pattern, s.line[:end], start)...)
	}
	if strings.ContainsFunc(s.line[start:end], func(r rune) bool { return !s.CanRead(r) }) {
		s.marks = append(s.marks[:first], s.withUnreadable(s.marks[first:], s.line[:end], start)...)
	}
}

// notable holds the ASCII characters that can start a mark or reveal one, as the @ of an e-mail address does.
var notable = func() (table [utf8.RuneSelf]bool) {
	for _, c := range "%{}$#@`\\-:/~.<&_[(;|*" {
		table[c] = true
	}
	return table
}()

// markAt returns the mark that the character at an offset reveals. The mark may start before that character.
func (s *scanner) markAt(at int) (mark, bool) {
	for _, find := range []func(*scanner, int) (mark, bool){
		(*scanner).restructuredText, (*scanner).emoji, (*scanner).numberForm, (*scanner).icu, (*scanner).address,
		(*scanner).markup, (*scanner).shortcode, (*scanner).fileFilter, (*scanner).variable, (*scanner).escape,
	} {
		if m, found := find(s, at); found {
			return m, true
		}
	}
	return mark{}, false
}

// match returns a mark with a role if a pattern matches at an offset.
func (s *scanner) match(pattern *regexp.Regexp, at int, r role) (mark, bool) {
	size := len(pattern.FindString(s.line[at:min(at+maxMarkBytes, s.end)]))
	return mark{Span: token.Span{Start: at, End: at + size}, role: r}, size > 0
}

func (s *scanner) emoji(at int) (mark, bool) {
	r := token.RuneAt(s.line[:s.end], at)
	if r < utf8.RuneSelf {
		return mark{}, false
	}
	if (r == emojiStyle || r == keycap) && at > s.done {
		_, size := utf8.DecodeLastRuneInString(s.line[s.done:at])
		at -= size
	}
	m := mark{Span: token.Span{Start: at, End: at + emojiBytes(s.line[at:s.end])}, role: hidden}
	// An emoji in the middle of a sentence may stand for a word, as in "I ❤️ you".
	before, spaceBefore := strings.CutSuffix(s.line[:at], " ")
	after, spaceAfter := strings.CutPrefix(s.line[m.End:], " ")
	inSentence := unicode.IsLetter(token.RuneBefore(before, len(before))) && unicode.IsLower(token.RuneAt(after, 0))
	if spaceBefore && spaceAfter && inSentence {
		m.role = placeholder
	}
	return m, m.Len() > 0
}

// address finds a URL, e-mail address, file name or identifier, from a punctuation character inside it.
func (s *scanner) address(at int) (mark, bool) {
	if at < s.tried || strings.IndexByte(".:/@_\\", s.line[at]) < 0 || at+1 == s.end || s.line[at+1] == ' ' {
		return mark{}, false
	}
	inName := func(r rune) bool { return token.InSpacedWord(r) || strings.ContainsRune("._+-", r) }
	from := max(s.done, s.tried)
	before := s.line[from:at]
	before = strings.TrimLeft(before[len(strings.TrimRightFunc(before, inName)):], "._+-")
	start := at - len(before)
	if start == at {
		return mark{}, false
	}
	s.tried = s.end - len(strings.TrimLeftFunc(s.line[at:s.end], inName))
	if m, found := s.match(url, start, placeholder); found {
		m.End = start + urlBytes(s.line[start:s.end])
		return m, m.End > at
	}
	m, found := s.match(name, start, placeholder)
	return m, found && m.End > at
}

// urlBytes returns the length of the URL with which s starts. The punctuation after it is no part of it.
func urlBytes(s string) int {
	depth := 0 // how many brackets the URL has open
	end := strings.IndexFunc(s, func(r rune) bool {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		isWide := r >= utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
		return depth < 0 || r <= ' ' || isWide || strings.ContainsRune("<>\"`\\", r)
	})
	if end >= 0 {
		s = s[:end]
	}
	return len(strings.TrimRight(s, ".,;:!?'*"))
}

// markup finds an entity, a tag or a comment.
func (s *scanner) markup(at int) (mark, bool) {
	switch s.line[at] {
	case '&':
		m, found := s.match(entity, at, placeholder)
		if !found {
			return m, false
		}
		m.role, m.reading = readEntity(m.In(s.line))
		isText := m.role == symbol && s.options.KnowsEntity != nil && s.options.KnowsEntity(m.In(s.line))
		return m, !isText && s.letterOf(m.In(s.line)) == ""
	case '<', '{':
		if m, found := s.match(comment, at, hidden); found {
			return m, true
		}
		return s.tag(at)
	}
	return mark{}, false
}

func (s *scanner) tag(at int) (mark, bool) {
	element := tag.FindStringSubmatch(s.line[at:s.end])
	if element == nil {
		return mark{}, false
	}
	m := mark{Span: token.Span{Start: at, End: at + len(element[0])}, name: strings.ToLower(element[2])}
	switch {
	case phraseInBrackets.MatchString(element[0]) && !takesBareAttributes[m.name]:
		return m, false
	case blockTags[m.name]:
		m.role = barrier
	case m.name == "br":
		m.role = s.lineBreak(m.End)
	case element[1] != "":
		m.role = closing
	case element[3] != "":
		m.role = loneRole(m)
	default:
		m.role = opening
		content := s.line[m.End:min(m.End+maxMarkBytes, s.end)]
		end := "</" + element[2] + ">"
		if codeTags[m.name] && strings.Contains(content, end) {
			m.role = placeholder
			m.End += strings.Index(content, end) + len(end)
		}
	}
	return m, true
}

// loneRole returns the role of a tag that has no partner.
func loneRole(m mark) role {
	if m.given || m.role == closing || inlineTags[m.name] {
		return hidden
	}
	return placeholder
}

// lineBreak returns the role of a line break that ends at an offset: hidden if a lower-case letter follows, which shows
// that the sentence goes on, and otherwise barrier.
func (s *scanner) lineBreak(end int) role {
	if unicode.IsLower(token.RuneAt(strings.TrimLeft(s.line[end:], " "), 0)) {
		return hidden
	}
	return barrier
}

// variable finds a format directive, a template variable, a path or the like, by the patterns for its first byte.
func (s *scanner) variable(at int) (mark, bool) {
	c := s.line[at]
	if at+1 == s.end || s.line[at+1] == ' ' && c != '{' {
		return mark{}, false
	}
	before := token.RuneBefore(s.line, at)
	glued := at > s.done && (token.InSpacedWord(before) || c == '/' && strings.ContainsRune(")/<", before))
	glued = glued || c == '#' && before == '&' // an entity for a letter
	if placeholders[c] == nil || glued && strings.IndexByte(startsWord, c) >= 0 {
		return mark{}, false
	}
	m, found := s.match(placeholders[c], at, placeholder)
	if !found {
		return m, false
	}
	after := token.RuneAt(s.line, m.End)
	switch c {
	case '%': // not "50%off", nor "5%-owned"
		isPercent := glued && unicode.IsDigit(before) && m.Len() <= len("%-o") && unicode.IsLetter(after)
		return m, !isPercent
	case '$': // not "A$AP", nor the "$a=$" of "$a=$5"
		endsInMoney := s.line[m.End-1] == '$' && unicode.IsDigit(after)
		return m, !endsInMoney && (!glued || !token.InSpacedWord(rune(s.line[at+1])))
	case ':': // not the "error" of "%s:error"
		return m, at == 0 || unicode.IsSpace(before) || isQuote(before) || strings.ContainsRune("([{>/-#$@", before) ||
			s.line[m.End-1] == ':'
	case '`': // not the middle of "`a' or `b'"
		return m, !strings.Contains(m.In(s.line), "' ") || !token.InSpacedWord(after)
	case '/': // not "/été"
		return m, !token.InSpacedWord(after)
	}
	return m, true
}

// escape finds the escapes \n, \r and \t of a program's string literals.
func (s *scanner) escape(at int) (mark, bool) {
	end := at
	for end+1 < s.end && s.line[end] == '\\' && strings.IndexByte("nrt", s.line[end+1]) >= 0 {
		end += 2
	}
	if end == at {
		return mark{}, false
	}
	return mark{Span: token.Span{Start: at, End: end}, role: s.lineBreak(end)}, true
}

func isQuote(r rune) bool {
	return strings.ContainsRune(`"'„‚`, r) || unicode.In(r, unicode.Pi, unicode.Pf)
}

// withMatches adds a placeholder to marks for each match of a pattern in line[start:]. A match absorbs the marks that
// it overlaps, and is ignored if it lies inside one.
func withMatches(marks []mark, pattern *regexp.Regexp, line string, start int) []mark {
	var merged []mark
	for _, match := range pattern.FindAllStringIndex(line[start:], -1) {
		m := mark{Span: token.Span{Start: start + match[0], End: start + match[1]}}
		if m.Len() == 0 {
			continue
		}
		for len(marks) > 0 && marks[0].Start < m.End {
			merged = append(merged, marks[0])
			marks = marks[1:]
		}
		if n := len(merged); n > 0 && merged[n-1].Start <= m.Start && m.End <= merged[n-1].End {
			continue
		}
		for len(merged) > 0 && merged[len(merged)-1].End > m.Start {
			last := merged[len(merged)-1]
			merged = merged[:len(merged)-1]
			m.Span = token.Span{Start: min(m.Start, last.Start), End: max(m.End, last.End)}
		}
		merged = append(merged, m)
	}
	return append(merged, marks...)
}
