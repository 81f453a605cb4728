package server

import (
	"iter"
	"net/http"
	"strings"
	"unicode/utf8"

	"nmtx/internal/paragraph"
)

// maxLines is the most lines in the texts of one request.
const maxLines = 100_000

// line is a line of a text, and the LF, CRLF or CR that ends it. The last one has no end.
type line struct {
	text, end string
	// start is its position in the text, in characters.
	start int
	// joins says where the lines of a wrapped paragraph were joined into this one, in order.
	joins []join
}

// join says that from a byte offset in a line on, positions in the whole text are greater by shift characters.
type join struct{ offset, shift int }

// linesOf yields the lines that a call's text is translated in. If the call asks for that, a wrapped paragraph is one
// line. A line of over maxPartBytes comes in pieces, each with the space after it as its end.
func (o *call) linesOf(text string) iter.Seq[line] {
	lines := linesOf(text)
	if o.paragraphs {
		lines = paragraphsOf(text)
	}
	return func(yield func(line) bool) {
		for rest := range lines {
			for len(rest.text) > maxPartBytes {
				if !yield(rest.cutPiece()) {
					return
				}
			}
			if !yield(rest) {
				return
			}
		}
	}
}

// cutPiece removes the first piece from a line that has over maxPartBytes and no joins, and returns it. The piece ends
// with a sentence if one ends in the second half of that size, and else at a space or, failing that, a character.
func (l *line) cutPiece() line {
	const from = maxPartBytes / 2
	end := maxPartBytes
	for !utf8.RuneStart(l.text[end]) {
		end--
	}
	for _, mark := range []string{". ", "。", " "} {
		if at := strings.LastIndex(l.text[from:end], mark); at >= 0 {
			end = from + at + len(mark)
			break
		}
	}
	piece := line{text: strings.TrimSuffix(l.text[:end], " "), start: l.start}
	piece.end = l.text[len(piece.text):end]
	l.text, l.start = l.text[end:], l.start+utf8.RuneCountInString(l.text[:end])
	return piece
}

// paragraphsOf is linesOf with the lines of each wrapped paragraph joined, up to maxPartBytes.
func paragraphsOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var whole, previous line
		var joined strings.Builder
		for l := range linesOf(text) {
			if l.start > 0 && joined.Len()+len(l.text) < maxPartBytes && paragraph.Continues(previous.text, l.text) {
				more := paragraph.Continuation(previous.text, l.text)
				dropped := utf8.RuneCountInString(l.text) - utf8.RuneCountInString(more)
				whole.joins = append(whole.joins, join{joined.Len(), len(previous.end) + dropped})
				joined.WriteString(more)
			} else {
				if l.start > 0 && !yield(whole) {
					return
				}
				whole = l
				joined.Reset()
				joined.WriteString(l.text)
			}
			whole.text, whole.end, previous = joined.String(), l.end, l
		}
		yield(whole)
	}
}

// linesOf yields at least one line. Together they are the whole text.
func linesOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		rest, start := text, 0
		for {
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				yield(line{text: rest, start: start})
				return
			}
			l := line{text: rest[:length], end: rest[length : length+1], start: start}
			if strings.HasPrefix(rest[length:], "\r\n") {
				l.end = "\r\n"
			}
			if !yield(l) {
				return
			}
			rest = rest[length+len(l.end):]
			start += utf8.RuneCountInString(l.text) + len(l.end)
		}
	}
}

// checkLines refuses texts that have too many lines.
func checkLines(texts []string) error {
	count := 0
	for _, text := range texts {
		for range linesOf(text) {
			count++
			if count > maxLines {
				return refusef(http.StatusRequestEntityTooLarge,
					"The request has over %d lines; send it in parts", maxLines)
			}
		}
	}
	return nil
}
