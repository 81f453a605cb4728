package document

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// This file cuts one message of a catalogue into segments, and keeps its layout.

// minWrappedLine is the length from which a line may have been wrapped in the middle of a sentence.
const minWrappedLine = 30

// colourCode is the pattern of the codes that colour a terminal's text.
const colourCode = `\x1b\[[\d;]*[A-Za-z]`

var (
	// cellGap is a colour code, a control character or, as between the columns of a program's help, several spaces.
	cellGap = regexp.MustCompile(`(?: *(?:` + colourCode + `|[\p{Cc}\x{2028}\x{2029}]))+ *| {2,}`)
	// optionCell is a column of options, such as "-o, --output=FILE".
	optionCell = regexp.MustCompile(`^--?\w\S*(?:,? (?:-\S+|[A-Z<\[]\S*))*$`)
	itemStart  = regexp.MustCompile(`^\w+[:)]`)
)

// A poMessage is a msgid or a msgid_plural that needs a translation.
type poMessage struct {
	raw         string
	syntax      formatSyntax
	accelerator accelerator
	text        markup.Text // without escapes and accelerator, and with its directives marked
	// sentences holds, for each segment, the stretches of text that it was joined from.
	sentences [][]extent
	segments  []markup.Text
	first     int // the index in the document of its first segment
}

// markMask stands for each byte of a mark, in a string that is searched for plain text only.
const markMask = "%"

func withMarksMasked(t markup.Text) string {
	masked := []byte(t.String)
	for _, m := range t.Marks {
		copy(masked[m.Start:], strings.Repeat(markMask, m.End-m.Start))
	}
	return string(masked)
}

// newPOMessage returns nil if the message is not a valid format string.
func newPOMessage(raw string, syntax formatSyntax, labels labels) *poMessage {
	label, accelerator := labels.strip(raw)
	text, valid := syntax.parse(label)
	if !valid || !utf8.ValidString(raw) || strings.Contains(raw, "\x00") {
		return nil
	}
	m := &poMessage{raw: raw, syntax: syntax, accelerator: accelerator, text: text}
	masked := withMarksMasked(text)
	cells := messageCells(masked)
	texts := excerpts(text, cells)
	for len(cells) > 0 {
		count := 1
		for count < len(cells) && isWrapped(masked, cells[count-1:]) {
			count++
		}
		segment := joinTexts(texts[:count], " ")
		if hasLetters(segment) && !optionCell.MatchString(segment.String) {
			m.sentences = append(m.sentences, cells[:count])
			m.segments = append(m.segments, segment)
		}
		cells, texts = cells[count:], texts[count:]
	}
	return m
}

// messageCells cuts a message into lines, and those into columns. Two spaces after a sentence cut it too.
func messageCells(message string) []extent {
	var cells []extent
	start := 0
	for _, gap := range append(cellGap.FindAllStringIndex(message, -1), []int{len(message), len(message)}) {
		if cell := (extent{start, gap[0]}).trimmed(message); cell.start < cell.end {
			cells = append(cells, cell)
		}
		start = gap[1]
	}
	return cells
}

// isWrapped reports whether the second of the cells goes on with the sentence of the first, on the next line.
func isWrapped(message string, cells []extent) bool {
	cell, next := message[cells[0].start:cells[0].end], message[cells[1].start:cells[1].end]
	if strings.Trim(message[cells[0].end:cells[1].start], " \t") != "\n" {
		return false
	}
	// Only the end of the line is searched, since its length matters no further.
	lineEnd := message[max(0, cells[0].end-minWrappedLine):cells[0].end]
	long := len(lineEnd) == minWrappedLine && !strings.Contains(lineEnd, "\n")
	startsRow := len(cells) > 2 && !strings.Contains(message[cells[1].end:cells[2].start], "\n") &&
		!sentenceEnd.MatchString(next)
	ended := sentenceEnd.MatchString(cell) || strings.HasSuffix(cell, ":") || optionCell.MatchString(cell)
	if !long || startsRow || ended || itemStart.MatchString(next) {
		return false
	}
	// A capital or a directive goes on with a line that is plain prose and ends in a small word or a comma.
	return startsLower(next) || openEnded.MatchString(cell) && !strings.ContainsAny(next[:1], "-*")
}

var openEnded = regexp.MustCompile(`(?:,| (?:a|an|the|of|to|in|on|for|by|with|from|and|or|that|is|are))$`)

// translate returns the message with the document's translations in place of its segments.
// If that would not be a valid format string, it returns the source and false.
func (m *poMessage) translate(translations []markup.Text) (string, bool) {
	var kept []extent        // the stretches of the source between the translations
	var shares []markup.Text // the translation that follows each of those
	at := 0
	for i, cells := range m.sentences {
		translation := translations[m.first+i]
		if translation.Equal(m.segments[i]) {
			continue
		}
		var weights []int
		for _, cell := range cells {
			weights = append(weights, cell.end-cell.start)
		}
		for j, share := range excerpts(translation, extentsOf(shareWords(lineWords(translation), weights))) {
			kept = append(kept, extent{at, cells[j].start})
			shares = append(shares, share)
			at = cells[j].end
		}
		at = cells[len(cells)-1].end // lines that got no word are dropped
	}
	if len(shares) == 0 {
		return m.raw, true
	}
	var pieces []markup.Text
	for i, piece := range excerpts(m.text, append(kept, extent{at, len(m.text.String)})) {
		pieces = append(pieces, piece)
		if i < len(shares) {
			pieces = append(pieces, shares[i])
		}
	}
	formatted, valid := m.syntax.format(m.accelerator.insert(joinTexts(pieces, "")))
	if !valid {
		return m.raw, false
	}
	return formatted, true
}
