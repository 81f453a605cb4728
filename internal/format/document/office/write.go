package office

import (
	"slices"
	"strings"

	"nmtx/internal/format/inline"
)

// A writer turns the spelling of a paragraph, with translations in it, back into XML.
type writer struct {
	*paragraph
	spelling *spelling
	source   inline.Patched
	xml      strings.Builder
	length   int // of the text so far, in UTF-16 units
	// formats holds the format of bare text in each open pair, the innermost last.
	formats []*format
	// text is what has not been written yet, since what follows may belong in the same run.
	text       strings.Builder
	textFormat *format
	afterWord  bool // the XML ends in a character that is not a space
}

func (w *writer) write(layouts []inline.Placed) {
	w.formats = []*format{w.spelling.format}
	at := 0
	for _, placed := range layouts {
		w.writeTokens(at, placed.Run.Start)
		for i, text := range placed.Layout.Texts {
			if w.dialect.codes != nil {
				text = strings.ReplaceAll(text, "&", "&&")
			}
			w.writeText(text, w.formats[len(w.formats)-1])
			if i < len(placed.Layout.Marks) {
				w.writeTokens(placed.Layout.Marks[i].Start, placed.Layout.Marks[i].End)
			}
		}
		at = placed.Run.End
	}
	w.writeTokens(at, w.spelling.line.Len())
	w.flush()
}

// writeTokens writes the atoms that the bytes [start, end) of the spelling stand for.
func (w *writer) writeTokens(start, end int) {
	tokens := w.spelling.tokens
	first, _ := slices.BinarySearchFunc(tokens, start, func(t token, at int) int { return t.start - at })
	for _, t := range tokens[first:] {
		if t.start >= end {
			break
		}
		for _, a := range t.atoms {
			if a.text != "" {
				w.writeText(a.text, a.format)
				continue
			}
			w.flush()
			w.writeRun(a.format, "", w.source.Slice(a.xml.Start, a.xml.End))
			w.afterWord = false
		}
		if t.opens != nil {
			w.formats = append(w.formats, t.opens)
		} else if t.closes {
			w.formats = w.formats[:len(w.formats)-1]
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
