package server

import (
	"iter"
	"net/http"
	"strings"
	"unicode/utf8"
)

// maxLines is the most lines in the texts of one request.
const maxLines = 100_000

// line is a line of a text, and the LF, CRLF or CR that ends it. The last one has no end.
type line struct {
	text, end string
	// start is its position in the text, in characters.
	start int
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
