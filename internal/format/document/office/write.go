package office

import (
	"slices"
	"strings"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
)

// A writer turns the tokens of a translated paragraph back into XML.
type writer struct {
	*paragraph
	source inline.Patched
	xml    strings.Builder
	length int // of the text so far, in UTF-16 units
	// text is what has not been written yet, since what follows may belong in the same run.
	text       strings.Builder
	textFormat *format
	afterWord  bool // the XML ends in a character that is not a space
	// unstarted holds the ranges whose starts are still to be written, by their IDs, with any ends that came too early.
	unstarted map[string][]atom
}

func (w *writer) write(tokens []token, main *format) {
	w.unstarted = map[string][]atom{}
	for _, a := range w.atoms {
		if a.kind == rangeStart && a.rank == bookmarkRank {
			w.unstarted[a.id] = nil
		}
	}
	formats := []*format{main} // that of bare text in each open pair, the innermost last
	for _, t := range tokens {
		if w.dialect.codes != nil {
			t.translation = strings.ReplaceAll(t.translation, "&", "&&")
		}
		w.writeText(t.translation, formats[len(formats)-1])
		for _, a := range t.atoms {
			w.writeAtom(a)
		}
		if t.opens != nil {
			formats = append(formats, t.opens)
		} else if t.closes {
			formats = formats[:len(formats)-1]
		}
	}
	w.flush()
}

// translated returns the tokens of a spelling, with translations in place of their runs.
func (s *spelling) translated(layouts []inline.Placed) []token {
	var tokens []token
	at := 0
	for _, placed := range layouts {
		tokens = append(tokens, s.tokensIn(at, placed.Run.Start)...)
		for i, text := range placed.Layout.Texts {
			words := markup.Span{End: len(text)}.Trimmed(text)
			for _, piece := range []string{text[:words.Start], text[words.Start:words.End], text[words.End:]} {
				if piece != "" {
					tokens = append(tokens, token{translation: piece})
				}
			}
			if marks := placed.Layout.Marks; i < len(marks) {
				tokens = append(tokens, s.tokensIn(marks[i].Start, marks[i].End)...)
			}
		}
		at = placed.Run.End
	}
	tokens = append(tokens, s.tokensIn(at, s.line.Len())...)
	restoreSpaces(tokens)
	return tokens
}

// restoreSpaces gives a space back to the mark that had one on that side. So the space keeps its font, and rejecting
// a tracked insertion leaves no double space.
func restoreSpaces(tokens []token) {
	for i := 1; i < len(tokens); i++ {
		a, b := tokens[i-1], tokens[i]
		isPair := false
		switch {
		case len(a.spaceAfter) > 0 && b.isSpace():
			b, a.spaceAfter, isPair = b.orSpaces(a.spaceAfter), nil, a.closes
		case len(b.spaceBefore) > 0 && a.isSpace():
			a, b.spaceBefore, isPair = a.orSpaces(b.spaceBefore), nil, b.opens != nil
		}
		if isPair {
			a, b = b, a
		}
		tokens[i-1], tokens[i] = a, b
	}
}

// orSpaces returns the source's spaces in place of a space of the translation, and any other token as it is.
func (t token) orSpaces(spaces []atom) token {
	if t.translation == "" {
		return t
	}
	return token{atoms: spaces}
}

// tokensIn returns the tokens of the bytes [start, end) of the line.
func (s *spelling) tokensIn(start, end int) []token {
	index := func(at int) int {
		i, _ := slices.BinarySearchFunc(s.tokens, at, func(t token, at int) int { return t.start - at })
		return i
	}
	return s.tokens[index(start):index(end)]
}

// writeAtom writes an atom of the source. The ends of a range that overlaps another are no pair to the translator, so
// an end that has moved before its start waits for it.
func (w *writer) writeAtom(a atom) {
	early, isUnstarted := w.unstarted[a.id]
	switch {
	case a.text != "":
		w.writeText(a.text, a.format)
	case isUnstarted && a.kind == rangeEnd:
		w.unstarted[a.id] = append(early, a)
	default:
		w.flush()
		w.writeRun(a.format, "", w.source.Slice(a.xml.Start, a.xml.End))
		w.afterWord = false
		delete(w.unstarted, a.id)
		for _, end := range early {
			w.writeAtom(end)
		}
	}
}

func (w *writer) writeText(text string, f *format) {
	if text == "" {
		return
	}
	if w.text.Len() == 0 || w.textFormat.look != f.look {
		w.flush()
		w.textFormat = f
	}
	w.text.WriteString(text)
}

// flush writes the text that has been gathered as one run.
func (w *writer) flush() {
	text, d := w.text.String(), w.dialect
	if text == "" {
		return
	}
	w.text.Reset()
	w.length += lengthOf(text)
	content := text
	if d.encode != nil {
		content = d.encode(content)
	}
	content = w.escaper.Replace(content)
	if d.collapsesSpace {
		content = w.keepSpaces(content)
	}
	if name, _, _ := strings.Cut(d.textTag, " "); name != "" {
		content = "<" + w.prefix + d.textTag + ">" + content + "</" + w.prefix + name + ">"
	}
	w.writeRun(w.textFormat, text, content)
}

// keepSpaces replaces each space that a reader of OpenDocument would drop by an element.
func (w *writer) keepSpaces(text string) string {
	var kept strings.Builder
	for _, r := range strings.ReplaceAll(text, "\t", " ") {
		if r == ' ' && !w.afterWord {
			kept.WriteString("<" + w.prefix + "s/>")
		} else {
			kept.WriteRune(r)
		}
		w.afterWord = r != ' '
	}
	return kept.String()
}

// writeRun writes content inside the runs or spans of a format. text is what a reader sees of it, if it is text.
func (w *writer) writeRun(f *format, text, content string) {
	for ; f != nil; f = f.outer {
		opening := w.source.Slice(f.opening.Start, f.opening.End)
		if w.dialect == wordText && w.target.isRightToLeft && strings.ContainsFunc(text, isRightToLeft) {
			opening = rightToLeftRun(opening, w.prefix)
		}
		content = opening + content + f.closing
	}
	w.xml.WriteString(content)
}
