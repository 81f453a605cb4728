package document

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// A source is what a format's parser gets.
type source struct {
	name     string
	text     string // UTF-8, with its own line ends and without a byte-order mark
	options  Options
	newlines []int // the offset of each LF
}

// A content is what a format's parser returns.
type content struct {
	segments []Segment
	pairs    []Pair
	// render returns the whole text of the file, and what it had to leave untranslated. It gets a translation for
	// each segment, with that segment's marks, and never changes the parser's state. A translation that differs
	// from its segment is not blank, and its plain parts have no line break and no control character but tabs.
	render func(translations []markup.Text) (string, []Omission)
}

func newSource(name, text string, options Options) *source {
	s := &source{name: name, text: text, options: options}
	for i := range len(text) {
		if text[i] == '\n' {
			s.newlines = append(s.newlines, i)
		}
	}
	return s
}

// line returns the number of the line that holds the byte at offset, counting from 1.
func (s *source) line(offset int) int {
	before, _ := slices.BinarySearch(s.newlines, offset)
	return before + 1
}

// lineEnd returns the line end for new lines, which is that of the first line.
func (s *source) lineEnd() string {
	if len(s.newlines) > 0 && strings.HasSuffix(s.text[:s.newlines[0]], "\r") {
		return "\r\n"
	}
	return "\n"
}

// errorf returns an error that names the file and the line of offset.
func (s *source) errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.name, s.line(offset), fmt.Errorf(format, args...))
}

// tooDeep returns the error for nesting past MaxDepth.
func (s *source) tooDeep(offset int) error {
	return s.errorf(offset, "nested more than %d levels deep; flatten the file", MaxDepth)
}

// An edit replaces the bytes [start, end) of a source.
type edit struct {
	start, end int
	text       string
}

// apply returns the text with the edits made. They may come in any order, but must not overlap.
func (s *source) apply(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	at := 0
	for _, e := range edits {
		out.WriteString(s.text[at:e.start])
		out.WriteString(e.text)
		at = e.end
	}
	out.WriteString(s.text[at:])
	return out.String()
}
