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
	// Text has the marks that the source was given with. The marks that Split found are plain text in it.
	Text markup.Text
	// Origins[i] is the offset in the source that byte i of Text was copied from or attended to.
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
		parts := layout.outputParts()
		w.flags |= layout.flags
		if keepArguments(parts, p.line) || keepsPossessiveOrder(parts, p.line) {
			w.flags |= review.Placeholder
		}
		w.addParts(p, parts)
	}
	w.copy(token.Span{Start: at, End: len(l.source.String)})
	return Result{Text: w.builder.Text(), Origins: w.origins, Flags: w.flags}
}

// keepArguments puts positional directives such as %s and %d back in their source order, since a program would
// otherwise give each the other's argument. It reports whether it changed anything. If one of them is inside a tag, all
// the marks go back in source order, so that the tags stay well nested.
func keepArguments(parts []outputPart, line string) bool {
	var all, ordered []int
	inTag := false
	for i, p := range parts {
		if p.mark.Len() == 0 {
			continue
		}
		all = append(all, i)
		if !p.mark.given && takesArgument(p.mark.In(line)) {
			ordered = append(ordered, i)
			inTag = inTag || strings.Contains(p.mark.In(line), "<")
		}
	}
	if slices.IsSortedFunc(ordered, func(a, b int) int { return parts[a].mark.Start - parts[b].mark.Start }) {
		return false
	}
	if inTag {
		ordered = all
	}
	marks := make([]mark, len(ordered))
	for i, index := range ordered {
		marks[i] = parts[index].mark
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.Start - b.Start })
	for i, index := range ordered {
		parts[index].mark = marks[i]
	}
	return true
}

// keepsPossessiveOrder reports whether a translation has the two placeholders of "{}'s {} file" in the same order.
// Most languages put the owner last, and a model cannot tell from stand-ins which is which.
func keepsPossessiveOrder(parts []outputPart, line string) bool {
	ownedStart := -1
	for _, part := range parts {
		if part.mark.Len() == 0 || part.mark.role != placeholder {
			continue
		}
		if part.mark.Start == ownedStart {
			return true
		}
		if size := len(possessive.FindString(line[part.mark.End:])); size > 0 {
			ownedStart = part.mark.End + size
		}
	}
	return false
}

// writer builds a Result.
type writer struct {
	source  markup.Text
	builder markup.Builder
	origins []int
	flags   review.Flags
}

// copy appends a span of the source line, which must not split a given mark.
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

func (w *writer) addParts(p *Passage, parts []outputPart) {
	var upper cases.Caser
	if p.capitals {
		upper = cases.Upper(language.Make(p.protector.options.TargetLang))
	}
	w.origins = slices.Grow(w.origins, len(p.Text)*3/2)
	for i, part := range parts {
		if part.mark.Len() > 0 {
			w.copy(part.mark.Span)
			continue
		}
		s := part.text
		if p.capitals {
			s = upper.String(s)
		}
		if s == "'" && i > 0 && inWord(token.RuneAt(parts[i-1].text, 0)) && p.startsWithICUSyntax(parts[i+1:]) {
			s = "’"
		}
		if strings.ContainsRune(s, codec.Gap) {
			s = codec.ShowGaps(s)
			w.flags |= review.Unknown
		}
		w.builder.Plain(s)
		for range len(s) {
			w.origins = append(w.origins, p.Origin(part.link))
		}
	}
}

// startsWithICUSyntax reports whether a straight apostrophe before the remaining parts of a passage would start
// a quotation in an ICU message, as those of d'{name} and l'<b> do.
func (p *Passage) startsWithICUSyntax(rest []outputPart) bool {
	next := p.line[p.span.End:]
	if len(rest) > 0 {
		next = rest[0].text + rest[0].mark.In(p.line)
	}
	return strings.ContainsRune("{}<>#|", token.RuneAt(next, 0))
}
