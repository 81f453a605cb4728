package protect

import (
	"regexp"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// This file finds the syntax of message formats, templates and markup languages that encloses text to translate.

const (
	icuName     = `[\pL\d_.]+`
	icuSelector = `(?:=-?[\d.]+|[\pL\d_-]+)`
	choiceLimit = `\s*-?[\d.∞]+\s*[#<≤]`
)

var (
	// icuStart matches an ICU plural, select or choice up to the text of its first branch, and captures the type of
	// the first two. icuNext and choiceNext match what lies between two branches, and icuEnd what follows the last.
	icuStart = anchored(
		`\{\s*`+icuName+`\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?\s*`+icuSelector+`\s*\{`,
		`\{\s*`+icuName+`\s*,\s*choice\s*,`+choiceLimit,
	)
	icuNext    = anchored(`\}\s*` + icuSelector + `\s*\{`)
	choiceNext = anchored(`\|` + choiceLimit)
	icuEnd     = anchored(`\}\s*\}`)
)

// An icuArgument is a plural, select or choice whose branches are being scanned.
type icuArgument struct {
	isChoice bool
	// hasCount says that # stands for the argument's number, as it does in a plural and in any argument nested in one.
	hasCount bool
}

// icu finds the syntax of ICU's plurals, selects and choices, whose branches are translated one by one.
func (s *scanner) icu(at int) (mark, bool) {
	var inner icuArgument
	depth := len(s.arguments)
	if depth > 0 {
		inner = s.arguments[depth-1]
	}
	one := token.Span{Start: at, End: at + 1}
	switch c := s.line[at]; {
	case c == '{':
		m, found := s.match(icuStart, at, barrier)
		if found {
			kind := icuStart.FindStringSubmatch(m.In(s.line))[1]
			isPlural := kind == "plural" || kind == "selectordinal"
			s.arguments = append(s.arguments, icuArgument{isChoice: kind == "", hasCount: isPlural || inner.hasCount})
		}
		return m, found
	case c == '|' && inner.isChoice:
		return s.match(choiceNext, at, barrier)
	case c == '}' && inner.isChoice:
		s.arguments = s.arguments[:depth-1]
		return mark{Span: one, role: barrier}, true
	case c == '}' && depth > 0:
		if m, found := s.match(icuNext, at, barrier); found {
			return m, true
		}
		s.arguments = s.arguments[:depth-1]
		return s.match(icuEnd, at, barrier)
	case c == '#':
		return mark{Span: one}, inner.hasCount
	}
	return mark{}, false
}

// templateLogic matches the start of a template's tag that opens, divides or closes a block. Any other tag writes
// a value, and is a placeholder.
var templateLogic = anchored(
	// Jinja, Django, Twig and Liquid
	`\{%[-+~]?\s*(?:end\w*|if\w*|el(?:se|s?e?if)|unless|for|empty|case|when|with|block\w*|plural\w*|capture|filter|`+
		`raw|verbatim|trans\s*[-+]?%|trans\s+\w+\s*=)(?:\b|\})`,
	`\{\{[-~]?\s*(?:[#^/]|(?:else|end|if|range|with)\b[^.])`, // Handlebars, Mustache and Go
	`<%[^=@#-]`, `<%-\s*(?:if|els|end|unless|for|\})`, // ERB and EJS
	`<\?(?:php)?\s*(?:\}|(?:end\w+|if|else(?:if)?|for(?:each)?|while)\b)`,
)

// withTemplateRole makes a barrier of a placeholder that is template logic, so that each branch stays in its place.
func withTemplateRole(line string, m mark) mark {
	if m.role == placeholder && strings.IndexByte("{<", line[m.Start]) >= 0 && templateLogic.MatchString(m.In(line)) {
		m.role = barrier
	}
	return m
}

// restLink matches a link of reStructuredText that has a title, and captures the title:
// :doc:`the guide <guide/index>` or `the guide <https://example.org>`_.
var restLink = regexp.MustCompile("^(?:(?::[\\w+.-]+)+:)?`([^`<>\\s](?:[^`<>]*[^`<>\\s])?)\\s+<[^`<>]+>`(?:__?)?")

// restructuredText finds the two sides of a link's title, and the :: that introduces a literal block.
func (s *scanner) restructuredText(at int) (mark, bool) {
	rest := s.line[at:min(at+maxMarkBytes, s.end)]
	switch {
	case s.linkEnd.Len() > 0 && at >= s.linkEnd.Start:
		m := mark{Span: s.linkEnd, role: closing, name: "`"}
		s.linkEnd = token.Span{}
		return m, m.Start >= s.done
	case strings.HasPrefix(rest, "::") && strings.TrimSpace(s.line[at+2:min(at+maxMarkBytes, len(s.line))]) == "":
		return mark{Span: token.Span{Start: at, End: at + 2}, role: barrier}, true
	case rest[0] != ':' && rest[0] != '`':
		return mark{}, false
	}
	match := restLink.FindStringSubmatchIndex(rest)
	if match == nil || rest[0] == '`' && rest[match[1]-1] != '_' {
		return mark{}, false
	}
	s.linkEnd = token.Span{Start: at + match[3], End: at + match[1]}
	return mark{Span: token.Span{Start: at, End: at + match[2]}, role: opening, name: "`"}, true
}

// fileFilter matches the syntax of a file dialog's filters in Qt: Images (*.png *.jpg);;All files (*).
var fileFilter = anchored(`\(\*[\w.*?~-]*(?:[ ;,] ?[\w.*?~-]*\*[\w.*?~-]*)*\)(?:;;)?`, `;;`)

func (s *scanner) fileFilter(at int) (mark, bool) {
	if c := s.line[at]; c != '(' && c != ';' {
		return mark{}, false
	}
	m, found := s.match(fileFilter, at, barrier)
	if !strings.HasSuffix(m.In(s.line), ";;") && m.End < len(s.line) {
		m.role = hidden // the patterns are inside a sentence
	}
	return m, found
}

var (
	// shortcode matches a tag of WordPress or BBCode. It captures the slash of a closing tag, the name,
	// and the attributes.
	shortcode = anchored(`\[(/?)([A-Za-z][\w-]*)((?:=|\s+[\w-]+=)(?:"[^"]*"|[^\[\]"])*|\s*/)?\]`)
	wikiLink  = anchored(`\[\[[^\[\]]+\]\]`)
)

// shortcode finds a shortcode or a wiki's link. A bare word in brackets is prose, unless a closing tag has its name.
func (s *scanner) shortcode(at int) (mark, bool) {
	if s.line[at] != '[' {
		return mark{}, false
	}
	rest := s.line[at:min(at+maxMarkBytes, s.end)]
	code := shortcode.FindStringSubmatch(rest)
	if code == nil {
		return s.match(wikiLink, at, placeholder)
	}
	m := mark{Span: token.Span{Start: at, End: at + len(code[0])}, name: "[" + code[2]}
	switch {
	case code[1] != "":
		m.role = closing
	case strings.Contains(s.line[m.End:min(m.End+maxMarkBytes, len(s.line))], "[/"+code[2]+"]"):
		m.role = opening
	case code[3] == "" && !strings.ContainsAny(code[2], "-_"):
		return m, false
	}
	return m, true
}

var (
	// headingMarker matches the marker of a Markdown heading, and itemNumber the number of a heading or a list item.
	headingMarker = anchored(`\s*#{1,6} +`)
	itemNumber    = anchored(`\s*(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,5}|[ivx]{1,5})[.)] +`)
	// dottedOrdinals holds the languages that write an ordinal number with a period: 3. Oktober.
	dottedOrdinals = token.WordSet(`bs cs da de et eu fi fo hr hu is lv nb nn no pl sk sl sr tr`)
)

// lineNumber finds the marker and the number that start a heading or an item, which models tend to drop.
func (s *scanner) lineNumber() (mark, bool) {
	marker, isHeading := s.match(headingMarker, 0, hidden)
	m, found := s.match(itemNumber, marker.End, hidden)
	isOrdinal := !isHeading && dottedOrdinals[s.options.SourceLang] && strings.Count(m.In(s.line), ".") == 1
	if !found || isOrdinal {
		return marker, isHeading
	}
	m.Start = 0
	return m, true
}

// numberForm finds the fractions, superscripts and subscripts that SentencePiece would flatten, turning 10⁶ into 106.
// group later adds the digits or the unit that they are attached to.
func (s *scanner) numberForm(at int) (mark, bool) {
	isForm := func(r rune) bool { return unicode.Is(unicode.No, r) || r == '⁺' || r == '⁻' }
	m := mark{Span: token.Span{Start: at, End: s.end - len(strings.TrimLeftFunc(s.line[at:s.end], isForm))}}
	if m.Len() == 0 {
		return m, false
	}
	if whole, isSpaced := strings.CutSuffix(s.line[s.done:at], " "); isSpaced { // 1 ½
		if start := len(strings.TrimRightFunc(whole, unicode.IsDigit)); start < len(whole) {
			m.Start = s.done + start
		}
	}
	return m, true
}

const (
	dateField     = `(?:yy(?:yy)?|YY(?:YY)?|MM{1,3}|dd{1,3}|DD|EEEE?|HH|hh|mm|ss|SSS)`
	anyDateField  = `(?:` + dateField + `|[MdDHhms])`
	dateSeparator = `(?:[-/.:]|,? |'T'|T)`
)

// datePattern matches a pattern that formats dates or times, such as yyyy-MM-dd, MMM d, yyyy or h:mm a.
var datePattern = regexp.MustCompile(`\b(?:(?:[MdD][-/. ]){0,2}` + dateField + `(?:` + dateSeparator + anyDateField +
	`)*` + dateSeparator + dateField + `|[Hh]:mm(?::ss)?|[MdD][-/.][MdD][-/.]` + dateField + `|MMMM? [dD]|[dD] MMMM?)` +
	`(?: (?:a|AP|tt)$|\b)`)

// mayHaveDatePattern is a quick test that most prose fails.
func mayHaveDatePattern(s string) bool {
	for _, sign := range [...]string{"yy", "YY", "MM", ":mm", "mm:", "/mm", "mm/"} {
		if strings.Contains(s, sign) {
			return true
		}
	}
	return false
}

// isIdentifier reports whether a text is one word with a capital after a lower-case letter, such as GiB or macOS.
func isIdentifier(text string) bool {
	lower := strings.IndexFunc(text, unicode.IsLower)
	return lower >= 0 && strings.ContainsFunc(text[lower:], unicode.IsUpper) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !token.InSpacedWord(r) })
}
