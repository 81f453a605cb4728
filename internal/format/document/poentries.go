package document

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file reads and writes the syntax of gettext's PO files.

// A poLiteral is one quoted string, with its quotes in its extent.
type poLiteral struct {
	extent
	value string
}

// A poField is a keyword and the strings after it.
type poField struct {
	keyword  string
	start    int
	literals []poLiteral
}

func (f poField) end() int { return f.literals[len(f.literals)-1].end }

func (f poField) value() string {
	var value strings.Builder
	for _, literal := range f.literals {
		value.WriteString(literal.value)
	}
	return value.String()
}

// A poEntry is a message with its translations. Obsolete entries are comments, and have none.
type poEntry struct {
	context, id, plural poField // the keyword is "" in one that is absent
	translations        []poField
	flags               []string
	flagsAt             int // the offset after the last "#,", or -1
	start               int // where a line of flags would go: before any "#|" and the first keyword
}

func (e *poEntry) isHeader() bool { return e.context.keyword == "" && e.id.value() == "" }

func (e *poEntry) isPlural() bool { return e.plural.keyword != "" }

func (e *poEntry) hasFlag(flag string) bool { return slices.Contains(e.flags, flag) }

func (e *poEntry) isTranslated() bool {
	return slices.ContainsFunc(e.translations, func(f poField) bool { return f.value() != "" })
}

// expected returns the keywords that may come next in the entry.
func (e *poEntry) expected() []string {
	switch {
	case e.id.keyword == "" && e.context.keyword == "":
		return []string{"msgid", "msgctxt", "domain"}
	case e.id.keyword == "":
		return []string{"msgid"}
	case e.isPlural():
		return []string{"msgstr[" + strconv.Itoa(len(e.translations)) + "]"}
	case len(e.translations) == 0:
		return []string{"msgstr", "msgid_plural"}
	}
	return []string{"msgid"}
}

var (
	poKeyword = regexp.MustCompile(`^[a-z_]+(?:\[\d+\])?`)
	poEscape  = regexp.MustCompile(`^\\(?:[abfnrtv"\\'?]|[0-7]{1,3}|x[0-9A-Fa-f]{1,2})`)
)

// A poReader reads the entries of a file.
type poReader struct {
	src *source
	at  int
}

func readPOEntries(src *source) ([]*poEntry, error) {
	r := &poReader{src: src}
	var entries []*poEntry
	for r.skipSpace(); r.at < len(src.text); r.skipSpace() {
		entry, err := r.entry()
		if err != nil {
			return nil, err
		}
		if entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (r *poReader) rest() string { return r.src.text[r.at:] }

func (r *poReader) skipSpace() {
	r.at = len(r.src.text) - len(strings.TrimLeft(r.rest(), " \t\r\n\f\v"))
}

// entry reads comments and the entry after them. It returns nil if no entry follows.
func (r *poReader) entry() (*poEntry, error) {
	e := &poEntry{flagsAt: -1, start: -1}
	if err := r.comments(e); err != nil || r.rest() == "" {
		return nil, err
	}
	for len(e.translations) == 0 || strings.HasPrefix(r.rest(), "msgstr") {
		field, err := r.field(e.expected())
		if err != nil {
			return nil, err
		}
		switch field.keyword {
		case "domain":
			return nil, nil
		case "msgctxt":
			e.context = field
		case "msgid":
			e.id = field
		case "msgid_plural":
			e.plural = field
		default:
			e.translations = append(e.translations, field)
		}
	}
	return e, nil
}

// comments reads the comments before an entry.
func (r *poReader) comments(e *poEntry) error {
	for strings.HasPrefix(r.rest(), "#") {
		line, _, _ := strings.Cut(r.rest(), "\n")
		switch {
		case strings.Contains(line, "\rmsgid"):
			return r.src.errorf(r.at, "its lines end in CR alone, as on old Macs; save it with LF or CRLF")
		case strings.HasPrefix(line, "#~"): // the comments so far belong to this obsolete entry
			*e = poEntry{flagsAt: -1, start: -1}
		case strings.HasPrefix(line, "#,"):
			e.flags = append(e.flags, strings.Fields(strings.ReplaceAll(line[2:], ",", " "))...)
			e.flagsAt = r.at + len("#,")
		case strings.HasPrefix(line, "#|") && e.start < 0:
			e.start = r.at
		}
		r.at += len(line)
		r.skipSpace()
	}
	if e.start < 0 {
		e.start = r.at
	}
	return nil
}

// field reads one of the keywords, and its strings.
func (r *poReader) field(keywords []string) (poField, error) {
	field := poField{keyword: poKeyword.FindString(r.rest()), start: r.at}
	if !slices.Contains(keywords, field.keyword) {
		line, _, _ := strings.Cut(r.rest(), "\n")
		return field, r.src.errorf(r.at, "expected %s, but found %.40q; correct the file", keywords[0], line)
	}
	r.at += len(field.keyword)
	for r.skipSpace(); strings.HasPrefix(r.rest(), `"`); r.skipSpace() {
		literal, err := r.literal()
		if err != nil {
			return field, err
		}
		field.literals = append(field.literals, literal)
	}
	if len(field.literals) == 0 {
		return field, r.src.errorf(field.start, "%s has no string; put one in double quotes after it", field.keyword)
	}
	return field, nil
}

// literal reads a quoted string with the escapes of C.
func (r *poReader) literal() (poLiteral, error) {
	start := r.at
	r.at++
	var value []byte
	for {
		special := strings.IndexAny(r.rest(), "\"\\\n")
		if special < 0 || r.rest()[special] == '\n' {
			return poLiteral{}, r.src.errorf(start, "the string does not end on its line; add the closing quote")
		}
		value = append(value, r.rest()[:special]...)
		r.at += special
		if r.rest()[0] == '"' {
			r.at++
			return poLiteral{extent{start, r.at}, string(value)}, nil
		}
		escape := poEscape.FindString(r.rest())
		if escape == "" {
			return poLiteral{}, r.src.errorf(r.at, `unknown escape %.2s; write a backslash as \\`, r.rest())
		}
		value = append(value, poEscapedByte(escape[1:]))
		r.at += len(escape)
	}
}

// poEscapedByte returns the byte for what follows the backslash in a match of poEscape.
func poEscapedByte(code string) byte {
	if i := strings.Index(`abfnrtv"\'?`, code); i >= 0 {
		return "\a\b\f\n\r\t\v\"\\'?"[i]
	}
	base := 8
	if code[0] == 'x' {
		code, base = code[1:], 16
	}
	value, _ := strconv.ParseUint(code, base, 16) // poEscape checked the digits
	return byte(value)
}

// poColumns is the width at which gettext's tools wrap strings.
const poColumns = 79

var poEscaper = strings.NewReplacer(
	`\`, `\\`, `"`, `\"`, "\a", `\a`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`)

func poQuote(value string) string { return `"` + poEscaper.Replace(value) + `"` }

// poFieldLines returns the lines that write a field. A string ends after each \n and, with wrap, before poColumns.
func poFieldLines(keyword, value string, wrap bool) []string {
	single := keyword + " " + poQuote(value)
	oneLine := !strings.Contains(strings.TrimSuffix(value, "\n"), "\n")
	if oneLine && (!wrap || utf8.RuneCountInString(single) <= poColumns) {
		return []string{single}
	}
	lines := []string{keyword + ` ""`}
	for line := range strings.Lines(value) {
		start, end := 0, 0
		width := len(`""`)
		for word := range strings.SplitAfterSeq(line, " ") {
			wordWidth := utf8.RuneCountInString(poEscaper.Replace(word))
			if wrap && end > start && width+wordWidth > poColumns {
				lines = append(lines, poQuote(line[start:end]))
				start, width = end, len(`""`)
			}
			end += len(word)
			width += wordWidth
		}
		if start < end {
			lines = append(lines, poQuote(line[start:]))
		}
	}
	return lines
}
