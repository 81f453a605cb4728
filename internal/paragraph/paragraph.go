// Package paragraph joins the lines of text that was wrapped at a fixed width, such as an e-mail.
package paragraph

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	// A line was full if the next word would have taken it past fullColumns. Mail is wrapped at 65 to 80.
	fullColumns = 60
	// A line of fewer than shortColumns may be a greeting, a title or a signature, which ends without punctuation.
	shortColumns = 35
)

var (
	// quotePrefix matches the indentation and the marks of a quotation in an e-mail.
	quotePrefix = regexp.MustCompile(`^[ \t>]*`)
	// blockStart matches the start of a list's item, a heading or a header field of an e-mail.
	blockStart = regexp.MustCompile(`^(?:(?:[-*+•–]|#+|\(?(?:\d{1,3}|[a-z])[.)])\s|[A-Z][A-Za-z-]*: |[-=_*]{2,}\s*$)`)
)

// split returns the depth of a line's quotation, and its text.
func split(line string) (depth int, text string) {
	prefix := quotePrefix.FindString(line)
	return strings.Count(prefix, ">"), strings.TrimSpace(line[len(prefix):])
}

// Continues reports whether next goes on with the paragraph of the line before it. Blank lines, the items of a list,
// and short lines such as a greeting or a signature stay apart.
func Continues(previous, next string) bool {
	previousDepth, previous := split(previous)
	depth, next := split(next)
	if previous == "" || next == "" || depth != previousDepth || blockStart.MatchString(next) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(previous)
	word, _, _ := strings.Cut(next, " ")
	if isWide(first) {
		word = string(first) // such text has no spaces, and is wrapped between any two characters
	}
	midSentence := unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune(",、，", last)
	return columns(previous+" "+word) > fullColumns ||
		midSentence && columns(previous) >= shortColumns ||
		unicode.IsLower(first) && !strings.ContainsRune(".!?:", last)
}

// Continuation returns what to append to a line to join the next one to it.
func Continuation(previous, next string) string {
	next = next[len(quotePrefix.FindString(next)):]
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(previous)
	beforeLast, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(previous, "-"))
	isHyphenated := last == '-' && unicode.IsLetter(beforeLast)
	if unicode.IsSpace(last) || isHyphenated || isWide(last) && isWide(first) && !unicode.Is(unicode.Hangul, first) {
		return next
	}
	return " " + next
}

// Join returns the paragraphs of some lines.
func Join(lines []string) (paragraphs []string) {
	for start := 0; start < len(lines); {
		parts := []string{lines[start]}
		for start++; start < len(lines) && Continues(lines[start-1], lines[start]); start++ {
			parts = append(parts, Continuation(lines[start-1], lines[start]))
		}
		paragraphs = append(paragraphs, strings.Join(parts, ""))
	}
	return paragraphs
}

// A Detector tells wrapped prose from a text with a sentence or a label on each line. The zero value is ready for use.
type Detector struct {
	previous      string
	lines, blanks int
	// continued counts the lines that start in lower case after one that stops in mid-sentence,
	// and finished those of them that end a sentence.
	continued, finished int
}

// Add takes the next line.
func (d *Detector) Add(line string) {
	_, line = split(line)
	first, _ := utf8.DecodeRuneInString(line)
	last, _ := utf8.DecodeLastRuneInString(d.previous)
	if unicode.IsLower(first) && (unicode.IsLetter(last) || last == ',') && strings.Count(d.previous, " ") >= 3 {
		d.continued++
		if strings.Contains(line, ". ") || strings.ContainsAny(line[len(line)-1:], ".!?") {
			d.finished++
		}
	}
	if line == "" {
		d.blanks++
	}
	d.lines++
	d.previous = line
}

// LooksWrapped reports whether a tenth of the lines go on with the sentence of the line before. Messages and chat
// also have lines in lower case without a stop, so such a line counts only if it ends a sentence, or the text is
// divided into paragraphs.
func (d *Detector) LooksWrapped() bool {
	hasParagraphs := d.blanks > 1 && d.blanks*20 > d.lines
	return d.finished*10 > d.lines || hasParagraphs && d.continued*10 > d.lines
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// columns returns the width of a text in a terminal.
func columns(text string) (n int) {
	for _, r := range text {
		n++
		if isWide(r) {
			n++
		}
	}
	return n
}
