package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"nmtx/internal/format/markup"
)

// markdownFiller is a space of no width. It stands where Markdown needs text and the translation has none.
const markdownFiller = "\u200b"

func (f *markdownFile) render(translations []markup.Text) (string, []Omission) {
	patches := f.attributePatches(translations)
	var layouts []placedLayout
	var omissions []Omission
	for _, block := range f.blocks {
		if block.isHTML {
			layouts = append(layouts, placeEscaped(block.runs, translations, htmlEscaper.Replace)...)
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(block.runs), func(r *inlineRun) bool {
			return !r.changed(translations)
		})
		if len(changed) == 0 {
			continue
		}
		placed, labels := f.placeBlock(block, changed, translations)
		if placed == nil {
			const reason = "its translation would change the paragraph's emphasis or links"
			omissions = append(omissions, Omission{f.src.line(block.start), reason})
		}
		layouts = append(layouts, placed...)
		patches = append(patches, labels...)
	}
	slices.SortFunc(patches, func(a, b edit) int { return a.start - b.start })
	return patchedText{f.src.text, patches}.write(0, len(f.src.text), layouts), omissions
}

// placeBlock lays out the translations of some runs, and parses the result to see that it has the block's elements.
// If it has not, the marks are set apart with spaces. If even that fails, it returns nil.
func (f *markdownFile) placeBlock(
	block *markdownBlock, runs []*inlineRun, translations []markup.Text,
) ([]placedLayout, []edit) {
	var labels []edit
	for _, label := range block.labels {
		next, _ := slices.BinarySearchFunc(runs, label.linkStart, func(r *inlineRun, at int) int { return r.end - at })
		if next < len(runs) && runs[next].start < label.patch.start {
			labels = append(labels, label.patch)
		}
	}
	for _, apart := range []bool{false, true} {
		var layouts []placedLayout
		for _, run := range runs {
			w := markdownWriter{inlineLayout: run.layOut(translations), source: f.text, block: block, run: run}
			w.mend(apart)
			layouts = append(layouts, placedLayout{run, w.inlineLayout})
		}
		if f.keepsShape(block, patchedText{f.text, labels}.write(block.start, block.end, layouts)) {
			return layouts, labels
		}
	}
	return nil, nil
}

// keepsShape reports whether text is one paragraph with the inline elements of block.
func (f *markdownFile) keepsShape(block *markdownBlock, text string) bool {
	if !block.startsLine {
		text = "a " + text
	}
	root, state := parseMarkdownTree([]byte(text), f.state)
	paragraph := root.FirstChild()
	if state.limit != nil || root.ChildCount() != 1 || paragraph.Kind() != ast.KindParagraph {
		return false
	}
	return slices.Equal(block.shape, markdownShape(markdownMarks(paragraph, text, state)))
}

// A markdownWriter changes the texts of a layout until they read as text, and its marks as marks.
type markdownWriter struct {
	inlineLayout
	source string
	block  *markdownBlock
	run    *inlineRun
}

func (w *markdownWriter) mend(apart bool) {
	w.moveSpacesOutOfEmphasis()
	if apart {
		w.setMarksApart()
	}
	w.trimLines()
	for i := range w.texts {
		w.separate(i)
		if w.needsFiller(i) {
			w.texts[i] = markdownFiller + w.texts[i]
		}
		w.texts[i] = w.escapeText(i)
	}
	for i := range w.marks {
		w.flank(i)
	}
}

// opensEmphasis reports whether marks[i] exists and is an opening delimiter. closesEmphasis is its twin.
func (w *markdownWriter) opensEmphasis(i int) bool {
	return w.hasRole(i, roleEmphasis) && w.marks[i].kind == markup.Opening
}

func (w *markdownWriter) closesEmphasis(i int) bool {
	return w.hasRole(i, roleEmphasis) && w.marks[i].kind == markup.Closing
}

func (w *markdownWriter) hasRole(i int, role inlineRole) bool {
	return 0 <= i && i < len(w.marks) && w.marks[i].node.role == role
}

// before returns the bytes that come just before texts[i], and after those that follow it.
func (w *markdownWriter) before(i int) string {
	if i == 0 {
		return w.source[w.block.start:w.run.start]
	}
	return w.source[w.marks[i-1].start:w.marks[i-1].end]
}

func (w *markdownWriter) after(i int) string {
	if i == len(w.marks) {
		return w.source[w.run.end:w.block.end]
	}
	return w.source[w.marks[i].start:w.marks[i].end]
}

func (w *markdownWriter) startsLine(i int) bool {
	before := strings.TrimRight(w.before(i), " \t")
	return strings.HasSuffix(before, "\n") || i == 0 && before == "" && w.block.startsLine
}

// moveSpacesOutOfEmphasis turns "a* b *c" into "a *b* c", since a delimiter must touch what it holds.
func (w *markdownWriter) moveSpacesOutOfEmphasis() {
	for i := range w.marks {
		trimmed := strings.TrimRightFunc(w.texts[i], unicode.IsSpace)
		if w.closesEmphasis(i) && trimmed != w.texts[i] {
			w.texts[i] = trimmed
			w.texts[i+1] = " " + strings.TrimLeft(w.texts[i+1], " ")
		}
	}
	for i := range slices.Backward(w.marks) {
		trimmed := strings.TrimLeftFunc(w.texts[i+1], unicode.IsSpace)
		if w.opensEmphasis(i) && trimmed != w.texts[i+1] {
			w.texts[i+1] = trimmed
			w.texts[i] = strings.TrimRight(w.texts[i], " ") + " "
		}
	}
	// The run may itself be the content of an emphasis.
	last := len(w.marks)
	w.texts[0] = strings.TrimLeftFunc(w.texts[0], unicode.IsSpace)
	w.texts[last] = strings.TrimRightFunc(w.texts[last], unicode.IsSpace)
}

// setMarksApart puts a space on the outer side of each element, where no neighbour can change its meaning.
func (w *markdownWriter) setMarksApart() {
	for i, mark := range w.marks {
		if mark.kind != markup.Closing {
			w.texts[i] = strings.TrimRight(w.texts[i], " ") + " "
		}
		if mark.kind != markup.Opening {
			w.texts[i+1] = " " + strings.TrimLeft(w.texts[i+1], " ")
		}
	}
	for i, text := range w.texts {
		if text == " " && (i == 0 || w.opensEmphasis(i-1)) {
			w.texts[i] = markdownFiller + text
		} else if text == " " && (i == len(w.marks) || w.closesEmphasis(i)) {
			w.texts[i] = text + markdownFiller
		}
	}
	// A delimiter just outside the run may rely on the punctuation at its ends. The filler's entity is such.
	source, last := w.source[w.run.start:w.run.end], len(w.marks)
	if before := w.before(0); strings.TrimRight(before, "*_~") != before && strings.IndexFunc(source, isWordLike) > 0 {
		w.texts[0] = markdownFiller + w.texts[0]
	}
	final, _ := utf8.DecodeLastRuneInString(source)
	if after := w.after(last); strings.TrimLeft(after, "*_~") != after && !isWordLike(final) {
		w.texts[last] += markdownFiller
	}
}

// separate puts a space where a mark would otherwise absorb texts[i], or the next mark.
func (w *markdownWriter) separate(i int) {
	if w.hasRole(i-1, roleAddress) {
		harmless := ".,:!?"
		if next, _ := utf8.DecodeRuneInString(w.source[w.marks[i-1].end:]); strings.ContainsRune(`)"';`, next) {
			harmless += string(next)
		}
		rest := strings.TrimLeft(w.texts[i], harmless)
		ends := rest == "" && (i == len(w.marks) || w.marks[i].kind == markup.Closing)
		if !ends && !strings.HasPrefix(rest, " ") {
			w.texts[i] = " " + w.texts[i]
		}
	}
	text := w.texts[i]
	if w.hasRole(i, roleAddress) {
		last, _ := utf8.DecodeLastRuneInString(text)
		former, _ := utf8.DecodeLastRuneInString(w.source[:w.marks[i].start])
		starts := text == "" && (i == 0 || w.marks[i-1].kind == markup.Opening || w.startsLine(i))
		if !starts && last != ' ' && last != '(' && last != former {
			w.texts[i] += " "
		}
	}
	// [a] and [b] would be the one link [a][b].
	touches := text == "" && strings.HasSuffix(w.before(i), "]") && strings.HasPrefix(w.after(i), "[")
	if touches && w.hasRole(i-1, roleLink) {
		w.texts[i] = " "
	}
}

// needsFiller reports whether texts[i] is empty in a place where something must stand.
func (w *markdownWriter) needsFiller(i int) bool {
	if w.texts[i] != "" {
		return false
	}
	atStart := i == 0 || w.opensEmphasis(i-1) || w.hasRole(i-1, roleBreak)
	atEnd := i == len(w.marks) || w.closesEmphasis(i) || w.hasRole(i, roleBreak)
	// At the start of a line, a comment would start a block of HTML.
	isComment := strings.HasPrefix(w.after(i), "<!") || strings.HasPrefix(w.after(i), "<?")
	return atStart && atEnd || isComment && w.startsLine(i)
}

var (
	// markdownBlockStart matches up to the character that would start a block, or underline a heading.
	markdownBlockStart = regexp.MustCompile(`^(?:[#>+=:-]|[0-9]{1,9}[.)](?:[ \t]|$))`)
	markdownWWW        = regexp.MustCompile(`(?i)www$`)
)

// escapeText returns texts[i] with a backslash before each character that could be syntax there.
func (w *markdownWriter) escapeText(i int) string {
	text := w.texts[i]
	forced := -1 // the offset of a character that is syntax only in this place
	switch {
	case text == "":
	case w.startsLine(i) && markdownBlockStart.MatchString(text):
		forced = len(strings.TrimRight(markdownBlockStart.FindString(text), " \t")) - 1
	case w.startsLine(i) && w.block.afterDefinition && strings.Contains(`"'(`, text[:1]),
		strings.HasSuffix(w.before(i), "]") && strings.Contains("(:", text[:1]),
		strings.HasSuffix(w.before(i), "[") && strings.Contains("^!", text[:1]):
		forced = 0
	}
	var out strings.Builder
	for at, r := range text {
		head, tail := text[:at], text[at+utf8.RuneLen(r):]
		switch {
		case r == '\u200b', r == '|' && w.block.underlined, tail == "" && (r == '\\' || r == '~'):
			// Readers disagree on "\\" before a cell's bar or a line's end, and on "\~" before a tilde.
			fmt.Fprintf(&out, "&#%d;", r)
		case at == forced, isMarkdownSyntax(head, r, tail),
			r == '!' && tail == "" && strings.HasPrefix(w.after(i), "["):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isMarkdownSyntax reports whether r, between head and tail, could be inline syntax or make a link of its word.
func isMarkdownSyntax(head string, r rune, tail string) bool {
	previous, _ := utf8.DecodeLastRuneInString(head)
	next, _ := utf8.DecodeRuneInString(tail)
	switch r {
	case '\\', '`', '*', '[', ']', '<', '~', '|':
		return true
	case '_':
		return !isAlphanumeric(previous) || !isAlphanumeric(next)
	case '&':
		return next != ' '
	case '#':
		return !isAlphanumeric(previous) && !isAlphanumeric(next)
	case ':':
		return strings.HasPrefix(tail, "//")
	case '.':
		return markdownWWW.MatchString(head[max(0, len(head)-3):])
	case '@':
		return head != "" && previous != ' ' && previous != '('
	}
	return false
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// flank lets marks[i] work as a delimiter of emphasis. One that has punctuation inside, or is made of
// underscores, needs a space or punctuation outside. A letter there is written as an entity, which counts as such.
func (w *markdownWriter) flank(i int) {
	if !w.hasRole(i, roleEmphasis) {
		return
	}
	mark := w.marks[i]
	always := mark.kind == markup.Standalone || w.source[mark.start] == '_'
	left, leftSize := utf8.DecodeLastRuneInString(w.texts[i])
	right, rightSize := utf8.DecodeRuneInString(w.texts[i+1])
	if mark.kind != markup.Closing && leftSize > 0 && isWordLike(left) && (always || !isAlphanumeric(right)) {
		w.texts[i] = fmt.Sprintf("%s&#%d;", w.texts[i][:len(w.texts[i])-leftSize], left)
	}
	if mark.kind != markup.Opening && rightSize > 0 && isWordLike(right) && (always || !isAlphanumeric(left)) {
		w.texts[i+1] = fmt.Sprintf("&#%d;%s", right, w.texts[i+1][rightSize:])
	}
}

// isWordLike reports whether any version of CommonMark takes r for neither a space nor punctuation.
func isWordLike(r rune) bool {
	return isAlphanumeric(r) || r > unicode.MaxASCII && !unicode.In(r, unicode.P, unicode.Z)
}
