// Package message handles the strings of a program, whatever file holds them. It cuts a message into segments and puts
// their translations back, so that its line breaks, columns and accelerator key stay, and a format string still takes
// the same arguments.
package message

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/reflow"
)

// minWrappedLine is the length from which a line may have been wrapped in the middle of a sentence.
const minWrappedLine = 30

var (
	// cellGap is a colour code, a control character or, as between the columns of a program's help, several spaces.
	cellGap = regexp.MustCompile(`(?: *(?:` + markup.ColourCode + `|[\p{Cc}\x{2028}\x{2029}]))+ *| {2,}`)
	// optionCell is a column of options, such as "-o, --output=FILE".
	optionCell   = regexp.MustCompile(`^--?\w\S*(?:,? (?:-\S+|[A-Z<\[]\S*))*$`)
	shortcutCell = anchored(shortcut + `$`)
	itemStart    = regexp.MustCompile(`^\w+[:)]`)
	// bar matches what Symfony, Laravel and Vue put before each alternative of a plural: a bar, a range, or both.
	bar = regexp.MustCompile(`(?:^|\|) *(?:\{[\d, ]+\}|[\[\]]-?\w+, ?[\w*+]+[\[\]])|\|`)
	// bracketed matches a message such as <none>, and captures the name that it would have as a tag.
	bracketed = regexp.MustCompile(`^<(\pL{2,})(?: \pL+)*>$`)
)

// A Message is one string of a program that needs a translation.
type Message struct {
	raw         string
	syntax      Syntax
	accelerator Accelerator
	text        markup.Text // without escapes and accelerator, and with its directives marked
	// sentences[i] holds the spans of text that were joined to make segments[i].
	sentences [][]markup.Span
	segments  []markup.Text
	first     int // the index in the document of its first segment
	// count is the directive for which the segments have a number, or the zero Part.
	count             markup.Part
	doublesAmpersands bool
}

// New cuts a message into segments. It returns nil if the message is not a valid format string of the syntax.
func New(raw string, syntax Syntax, accelerators Accelerators) *Message {
	label, accelerator := accelerators.Strip(raw)
	doubles := accelerators.escapesAmpersands(label)
	if doubles {
		label = strings.ReplaceAll(label, "&&", "&")
	}
	text, valid := syntax.parse(label)
	if !valid || !utf8.ValidString(raw) || strings.Contains(raw, "\x00") {
		return nil
	}
	m := &Message{raw: raw, syntax: syntax, accelerator: accelerator, text: text}
	m.doublesAmpersands = doubles && accelerator.marker != "&" // else inserting the accelerator does it
	masked := markup.Masked(text)
	if slices.Contains(syntax, template) {
		masked = withoutBars(masked, text.String)
	}
	cells := cellsOf(masked)
	texts := markup.Excerpts(text, cells)
	for len(cells) > 0 {
		count := 1
		for count < len(cells) && isWrapped(masked, cells[count-1:]) {
			count++
		}
		segment := markup.Join(texts[:count], " ")
		isSyntax := optionCell.MatchString(segment.String) || shortcutCell.MatchString(segment.String)
		if segment.HasLetters() && !isSyntax {
			m.sentences = append(m.sentences, cells[:count])
			m.segments = append(m.segments, segment)
		}
		cells, texts = cells[count:], texts[count:]
	}
	return m
}

// AddTo appends the message's segments to a document's.
func (m *Message) AddTo(c *parse.Result, line int) {
	m.first = len(c.Segments)
	for _, text := range m.segments {
		c.Segments = append(c.Segments, parse.Segment{Text: text, Line: line})
	}
}

// withoutBars returns a masked message with tabs over the syntax between its alternatives, so that each is a cell.
func withoutBars(masked, message string) string {
	if !strings.Contains(masked, "|") {
		return masked
	}
	tabbed := []byte(masked)
	for _, match := range bar.FindAllStringIndex(message, -1) {
		isInTag := strings.Contains(masked[max(0, match[0]-maxDirectiveBytes):match[0]], "<")
		if !isInTag && (match[0] == 0 || masked[match[0]] == '|') {
			copy(tabbed[match[0]:], strings.Repeat("\t", match[1]-match[0]))
		}
	}
	return string(tabbed)
}

// cellsOf cuts a message into cells: its lines, and the columns of each line. Two spaces after a sentence also end a
// cell.
func cellsOf(message string) []markup.Span {
	match := bracketed.FindStringSubmatch(message)
	if match != nil && atom.Lookup([]byte(strings.ToLower(match[1]))) == 0 {
		return []markup.Span{{Start: 1, End: len(message) - 1}}
	}
	var cells []markup.Span
	start := 0
	for _, gap := range append(cellGap.FindAllStringIndex(message, -1), []int{len(message), len(message)}) {
		if cell := (markup.Span{Start: start, End: gap[0]}).Trimmed(message); cell.Start < cell.End {
			cells = append(cells, cell)
		}
		start = gap[1]
	}
	return cells
}

// isWrapped reports whether cells[1] continues the sentence of cells[0] on the next line.
func isWrapped(message string, cells []markup.Span) bool {
	cell, next := message[cells[0].Start:cells[0].End], message[cells[1].Start:cells[1].End]
	if strings.Trim(message[cells[0].End:cells[1].Start], " \t") != "\n" {
		return false
	}
	// Only the last minWrappedLine bytes of the line are searched, which keeps the time linear.
	lineEnd := message[max(0, cells[0].End-minWrappedLine):cells[0].End]
	long := len(lineEnd) == minWrappedLine && !strings.Contains(lineEnd, "\n")
	startsRow := len(cells) > 2 && !strings.Contains(message[cells[1].End:cells[2].Start], "\n") &&
		!markup.SentenceEnd.MatchString(next)
	ended := markup.SentenceEnd.MatchString(cell) || strings.HasSuffix(cell, ":") || optionCell.MatchString(cell)
	if !long || startsRow || ended || itemStart.MatchString(next) {
		return false
	}
	// A capital or a directive continues a line only if that ends in a comma or a function word.
	return markup.StartsLower(next) || openEnded.MatchString(cell) && !strings.ContainsAny(next[:1], "-*")
}

var openEnded = regexp.MustCompile(`(?:,| (?:a|an|the|of|to|in|on|for|by|with|from|and|or|that|is|are))$`)

// A Fault says, in words for the user, what is wrong with the translation of a format string.
type Fault string

// The faults.
const (
	Invalid   Fault = "its translation would take other arguments as a format string"
	Misplaced Fault = "its arguments need another order, which this kind of format string cannot express"
)

// Review returns what parse.Review does for the message's segments.
func (m *Message) Review(translations []parse.Translation) (notes []string, withheld bool) {
	return parse.Review(translations[m.first:][:len(m.segments)])
}

// Translate returns the message with the document's translations in place of its segments.
// If that would not be a valid format string, it returns the source and Invalid.
func (m *Message) Translate(translations []parse.Translation) (text string, fault Fault) {
	var kept []markup.Span   // the spans of the source between the translations
	var pieces []markup.Text // pieces[i] is the piece of translation that follows kept[i]
	at := 0
	for i, cells := range m.sentences {
		translation := translations[m.first+i].Text
		if translation.Equal(m.segments[i]) {
			continue
		}
		translation = withMark(translation, m.count)
		var weights []int
		for _, cell := range cells {
			weights = append(weights, cell.End-cell.Start)
		}
		for j, piece := range reflow.Split(translation, weights) {
			kept = append(kept, markup.Span{Start: at, End: cells[j].Start})
			pieces = append(pieces, piece)
			at = cells[j].End
		}
		at = cells[len(cells)-1].End // lines that got no word are dropped
	}
	if len(pieces) == 0 {
		return m.raw, ""
	}
	var all []markup.Text
	for i, piece := range markup.Excerpts(m.text, append(kept, markup.Span{Start: at, End: len(m.text.String)})) {
		all = append(all, piece)
		if i < len(pieces) {
			all = append(all, pieces[i])
		}
	}
	whole := markup.Join(all, "")
	if m.doublesAmpersands {
		whole = whole.MapPlain(func(s string) string { return strings.ReplaceAll(s, "&", "&&") })
	}
	whole, misplaced := m.syntax.keepArguments(m.accelerator.insert(whole))
	formatted, valid := m.syntax.format(whole)
	if !valid {
		return m.raw, Invalid
	}
	if misplaced {
		return formatted, Misplaced
	}
	return formatted, ""
}
