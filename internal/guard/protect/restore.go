package protect

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// A Result is the translation of a line.
type Result struct {
	// Text has the marks that the line was given with. Those that were found in it are plain text again.
	Text markup.Text
	// Origins holds, for each byte of Text, the offset in the line that it was copied from or attended to.
	Origins []int
	Flags   review.Flags
}

// Restore returns the translation of a line, given the drafts of the sentences of each passage.
func (l Line) Restore(drafts [][]codec.Draft) Result {
	w := writer{source: l.source}
	at := 0
	for i, p := range l.Passages {
		w.copy(token.Span{Start: at, End: p.span.Start})
		at = p.span.End
		layout := p.layOut(drafts[i])
		pieces := layout.pieces()
		w.flags |= layout.flags
		if keepArguments(pieces, p.line) {
			w.flags |= review.Placeholder
		}
		w.addPieces(p, pieces)
	}
	w.copy(token.Span{Start: at, End: len(l.source.String)})
	return Result{Text: w.builder.Text(), Origins: w.origins, Flags: w.flags}
}

// keepArguments puts directives such as %s and %d back in their order, since a program would give each the other's
// argument, and reports whether it had to. If one is inside a tag, all the marks go back in order.
func keepArguments(pieces []piece, line string) bool {
	var all, ordered []int
	inTag := false
	for i, p := range pieces {
		if p.mark.Len() == 0 {
			continue
		}
		all = append(all, i)
		if !p.mark.given && takesArgument(p.mark.In(line)) {
			ordered = append(ordered, i)
			inTag = inTag || strings.Contains(p.mark.In(line), "<")
		}
	}
	if slices.IsSortedFunc(ordered, func(a, b int) int { return pieces[a].mark.Start - pieces[b].mark.Start }) {
		return false
	}
	if inTag {
		ordered = all
	}
	marks := make([]mark, len(ordered))
	for i, place := range ordered {
		marks[i] = pieces[place].mark
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.Start - b.Start })
	for i, place := range ordered {
		pieces[place].mark = marks[i]
	}
	return true
}

// writer builds a Result.
type writer struct {
	source  markup.Text
	builder markup.Builder
	origins []int
	flags   review.Flags
}

// copy writes a span of the line, which cuts none of its given marks.
func (w *writer) copy(span token.Span) {
	marks := w.source.Marks
	first, _ := slices.BinarySearchFunc(marks, span.Start, func(m markup.Mark, at int) int { return m.Start - at })
	at := span.Start
	for _, m := range marks[first:] {
		if m.Start >= span.End {
			break
		}
		w.builder.Plain(w.source.String[at:m.Start])
		w.builder.Add(markup.Part{String: w.source.String[m.Start:m.End], Kind: m.Kind, ID: m.ID})
		at = m.End
	}
	w.builder.Plain(w.source.String[at:span.End])
	for offset := span.Start; offset < span.End; offset++ {
		w.origins = append(w.origins, offset)
	}
}

func (w *writer) addPieces(p *Passage, pieces []piece) {
	var upper cases.Caser
	if p.capitals {
		upper = cases.Upper(language.Make(p.protector.options.TargetLang))
	}
	for i, piece := range pieces {
		if piece.mark.Len() > 0 {
			w.copy(piece.mark.Span)
			continue
		}
		s := piece.text
		if p.capitals {
			s = upper.String(s)
		}
		// In ICU's messages and Java's, the apostrophe of d'{name} would quote the brace.
		beforeBrace := i+1 < len(pieces) && strings.HasPrefix(pieces[i+1].mark.In(p.line), "{")
		if s == "'" && beforeBrace && i > 0 && inWord(token.RuneAt(pieces[i-1].text, 0)) {
			s = "’"
		}
		if strings.ContainsRune(s, codec.Gap) {
			s = codec.ShowGaps(s)
			w.flags |= review.Unknown
		}
		w.builder.Plain(s)
		for range len(s) {
			w.origins = append(w.origins, p.Origin(piece.link))
		}
	}
}
