package gettext

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A keywordField is a keyword and the quoted strings after it.
type keywordField struct {
	markup.Span
	keyword string
	value   string // the strings, unescaped and joined
}

// An entry is a message with its translations. Obsolete entries are comments, and have none.
type entry struct {
	context, id, plural keywordField // an absent field has the keyword ""
	translations        []keywordField
	flags               []string
	flagsAt             int           // the offset after the last "#,", or -1
	start               int           // where a line of flags would go: before any "#|" and the first keyword
	first               int           // the offset of its first comment or keyword
	notes               []markup.Span // the lines of the comments that nmtx wrote for it before
}

func (e *entry) isHeader() bool { return e.context.keyword == "" && e.id.value == "" }

func (e *entry) isPlural() bool { return e.plural.keyword != "" }

func (e *entry) hasFlag(flag string) bool { return slices.Contains(e.flags, flag) }

func (e *entry) isTranslated() bool {
	return slices.ContainsFunc(e.translations, func(f keywordField) bool { return f.value != "" })
}

// expected returns the keywords that may come next in the entry.
func (e *entry) expected() []string {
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
	keywordPattern = regexp.MustCompile(`^[a-z_]+(?:\[\d+\])?`)
	escapePattern  = regexp.MustCompile(`^\\(?:[abfnrtv"\\'?]|[0-7]{1,3}|x[0-9A-Fa-f]{1,2})`)
)

// entryBytes is about the memory that an entry takes.
const entryBytes = 300

// A reader reads the entries of a file.
type reader struct {
	src *parse.Source
	at  int
}

func readEntries(src *parse.Source) ([]*entry, error) {
	r := &reader{src: src}
	var entries []*entry
	for r.skipSpace(); r.at < len(src.Text); r.skipSpace() {
		entry, err := r.entry()
		if err := cmp.Or(err, src.Charge(r.at, entryBytes)); err != nil {
			return nil, err
		}
		if entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (r *reader) rest() string { return r.src.Text[r.at:] }

func (r *reader) skipSpace() {
	r.at = len(r.src.Text) - len(strings.TrimLeft(r.rest(), " \t\r\n\f\v"))
}

// entry reads comments and the entry after them. It returns nil if no entry follows.
func (r *reader) entry() (*entry, error) {
	e := &entry{flagsAt: -1, start: -1, first: -1}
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
func (r *reader) comments(e *entry) error {
	for strings.HasPrefix(r.rest(), "#") {
		line, _, _ := strings.Cut(r.rest(), "\n")
		if e.first < 0 {
			e.first = r.at
		}
		switch {
		case strings.HasPrefix(line, notePrefix):
			e.notes = append(e.notes, markup.Span{Start: r.at, End: r.at + len(line) + 1})
		case strings.Contains(line, "\rmsgid"):
			return r.src.Errorf(r.at, "its lines end in CR alone, as on old Macs; save it with LF or CRLF")
		case strings.HasPrefix(line, "#~"): // the comments so far belong to this obsolete entry
			*e = entry{flagsAt: -1, start: -1, first: -1}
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
	if e.first < 0 {
		e.first = r.at
	}
	return nil
}

// field reads one of the keywords, and its strings.
func (r *reader) field(keywords []string) (keywordField, error) {
	field := keywordField{Span: markup.Span{Start: r.at}, keyword: keywordPattern.FindString(r.rest())}
	if !slices.Contains(keywords, field.keyword) {
		line, _, _ := strings.Cut(r.rest(), "\n")
		return field, r.src.Errorf(r.at, "expected %s, but found %.40q; correct the file", keywords[0], line)
	}
	r.at += len(field.keyword)
	var value strings.Builder
	for r.skipSpace(); strings.HasPrefix(r.rest(), `"`); r.skipSpace() {
		if err := r.literal(&value); err != nil {
			return field, err
		}
		field.End = r.at
	}
	field.value = value.String()
	if field.End == 0 {
		return field, r.src.Errorf(field.Start, "%s has no string; put one in double quotes after it", field.keyword)
	}
	return field, nil
}

// literal reads a quoted string with the escapes of C, and appends what it stands for to value.
func (r *reader) literal(value *strings.Builder) error {
	start := r.at
	r.at++
	for {
		special := strings.IndexAny(r.rest(), "\"\\\n")
		if special < 0 || r.rest()[special] == '\n' {
			return r.src.Errorf(start, "the string does not end on its line; add the closing quote")
		}
		value.WriteString(r.rest()[:special])
		r.at += special
		if r.rest()[0] == '"' {
			r.at++
			return nil
		}
		escape := escapePattern.FindString(r.rest())
		if escape == "" {
			return r.src.Errorf(r.at, `unknown escape %.2s; write a backslash as \\`, r.rest())
		}
		value.WriteByte(escapedByte(escape[1:]))
		r.at += len(escape)
	}
}

// escapedByte returns the byte for what follows the backslash in a match of escapePattern.
func escapedByte(code string) byte {
	if i := strings.Index(`abfnrtv"\'?`, code); i >= 0 {
		return "\a\b\f\n\r\t\v\"\\'?"[i]
	}
	base := 8
	if code[0] == 'x' {
		code, base = code[1:], 16
	}
	value, _ := strconv.ParseUint(code, base, 16) // escapePattern checked the digits
	return byte(value)
}

// columns is the width at which gettext's tools wrap strings.
const columns = 79

var escaper = strings.NewReplacer(
	`\`, `\\`, `"`, `\"`, "\a", `\a`, "\b", `\b`, "\f", `\f`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`)

func quote(value string) string { return `"` + escaper.Replace(value) + `"` }

// fieldLines returns the lines that write a field. A string ends after each \n and, with wrap, before columns.
func fieldLines(keyword, value string, wrap bool) []string {
	single := keyword + " " + quote(value)
	oneLine := !strings.Contains(strings.TrimSuffix(value, "\n"), "\n")
	if oneLine && (!wrap || utf8.RuneCountInString(single) <= columns) {
		return []string{single}
	}
	lines := []string{keyword + ` ""`}
	for line := range strings.Lines(value) {
		start, end := 0, 0
		width := len(`""`)
		for word := range strings.SplitAfterSeq(line, " ") {
			wordWidth := utf8.RuneCountInString(escaper.Replace(word))
			if wrap && end > start && width+wordWidth > columns {
				lines = append(lines, quote(line[start:end]))
				start, width = end, len(`""`)
			}
			end += len(word)
			width += wordWidth
		}
		if start < end {
			lines = append(lines, quote(line[start:]))
		}
	}
	return lines
}
