package markdown

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"nmtx/internal/format/document/html"
	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// filler is a zero-width space. It stands where Markdown needs text and the translation has none.
const filler = "\u200b"

// mayStayBare holds the characters that need no escape in a translation if its source has them with none.
// In the source they may be the syntax of a plugin, which an escape would break.
const mayStayBare = "[]*_~|<@#${}=^"

func (f *file) write(translations []parse.Translation) (string, []parse.Omission) {
	if !f.result.AnyChanged(translations) {
		return f.Src.Text, nil
	}
	patches := append(f.AttributePatches(translations), f.front.Edits(translations)...)
	var layouts []inline.Placed
	var omissions []parse.Omission
	for _, block := range f.blocks {
		if block.isHTML {
			layouts = append(layouts, inline.PlaceEscaped(block.runs, translations, html.Escaper.Replace)...)
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(block.runs), func(r *inline.Run) bool {
			return !r.Changed(translations)
		})
		if len(changed) == 0 {
			continue
		}
		placed, labels := f.placeBlock(block, changed, translations)
		if placed == nil {
			const reason = "its translation would change the paragraph's emphasis or links"
			omissions = append(omissions, f.Src.Omit(block.start, reason))
		}
		layouts = append(layouts, placed...)
		patches = append(patches, labels...)
		if anchor := block.anchor; placed != nil && anchor.Text != "" && anchor.Start >= changed[len(changed)-1].End {
			run := &inline.Run{Start: anchor.Start, End: anchor.End}
			layouts = append(layouts, inline.Placed{Run: run, Layout: inline.Layout{Texts: []string{anchor.Text}}})
		}
	}
	return inline.NewPatched(f.Src.Text, patches).Write(0, len(f.Src.Text), layouts), omissions
}

// placeBlock lays out the translations of some runs, and parses the result to see that it has the block's elements.
// It first tries the fewest escapes, then all of them, and then also spaces around the marks. If even that fails,
// it returns nil.
func (f *file) placeBlock(
	block *leafBlock, runs []*inline.Run, translations []parse.Translation,
) ([]inline.Placed, []parse.Edit) {
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune(block.escaped, r) {
			return -1
		}
		return r
	}, block.bare)
	for _, apart := range []bool{false, false, true} {
		var layouts []inline.Placed
		for _, run := range runs {
			w := writer{Layout: run.LayOut(translations), block: block, run: run, bare: bare}
			w.source, w.unmasked = f.Text, f.Src.Text
			w.escapeAll(apart)
			layouts = append(layouts, inline.Placed{Run: run, Layout: w.Layout})
		}
		labels := f.neededLabels(block, layouts)
		// The source's own tags are masked, so any tag in this text is new.
		text := inline.Patched{Text: f.Text, Patches: labels}.Write(block.start, block.end, layouts)
		makesTags := bare != "" && len(findTags(f.sourceOf(text), withoutCode([]byte(text)), f.JSX)) > 0
		if !makesTags && f.keepsShape(block, text) {
			return layouts, labels
		}
		bare = ""
	}
	return nil, nil
}

// neededLabels returns the patches of the links whose text the layouts change.
func (f *file) neededLabels(block *leafBlock, layouts []inline.Placed) []parse.Edit {
	var patches []parse.Edit
	for _, label := range block.labels {
		next, _ := slices.BinarySearchFunc(layouts, label.linkStart, func(p inline.Placed, at int) int {
			return p.Run.End - at
		})
		if next == len(layouts) || layouts[next].Run.Start >= label.patch.Start {
			continue
		}
		l := layouts[next].Layout
		i := slices.IndexFunc(l.Marks, func(m inline.Mark) bool { return m.Start == label.patch.Start })
		if i < 1 || l.Marks[i-1].Start != label.linkStart || l.Texts[i] != f.Text[l.Marks[i-1].End:label.patch.Start] {
			patches = append(patches, label.patch)
		}
	}
	return patches
}

// sourceOf returns a source for one translated block, with a memory limit of its own.
func (f *file) sourceOf(block string) *parse.Source {
	return parse.NewSource(context.Background(), f.Src.Name, block, parse.Options{})
}

// keepsShape reports whether text is one paragraph with the inline elements of block.
func (f *file) keepsShape(block *leafBlock, text string) bool {
	if !block.startsLine {
		text = "a " + text
	}
	state := &parseState{src: f.sourceOf(text), definitions: f.state.definitions, assumed: f.state.assumed, mdx: f.JSX}
	root, err := state.parse([]byte(text))
	if err != nil || root.ChildCount() != 1 || root.FirstChild().Kind() != ast.KindParagraph {
		return false
	}
	return slices.Equal(block.shape, shapeOf(marksOf(root.FirstChild(), text, state)))
}

// A writer escapes and pads the texts of a layout, so that a Markdown parser reads them as text and its marks as
// syntax.
type writer struct {
	inline.Layout
	source, unmasked string
	block            *leafBlock
	run              *inline.Run
	bare             string // the characters to leave unescaped
}

func (w *writer) escapeAll(apart bool) {
	w.moveSpacesOutOfEmphasis()
	if apart {
		w.setMarksApart()
	}
	w.TrimLines()
	for i := range w.Texts {
		w.separate(i)
		if w.needsFiller(i) {
			w.Texts[i] = filler + w.Texts[i]
		}
		w.Texts[i] = w.escapeText(i)
	}
	for i := range w.Marks {
		w.flank(i)
	}
}

// opensEmphasis reports whether Marks[i] exists and is an opening delimiter. closesEmphasis is its twin.
func (w *writer) opensEmphasis(i int) bool {
	return w.hasRole(i, inline.Emphasis) && w.Marks[i].Kind == markup.Opening
}

func (w *writer) closesEmphasis(i int) bool {
	return w.hasRole(i, inline.Emphasis) && w.Marks[i].Kind == markup.Closing
}

func (w *writer) hasRole(i int, role inline.Role) bool {
	return 0 <= i && i < len(w.Marks) && w.Marks[i].Node.Role == role
}

// before returns the source bytes that come just before Texts[i]. The method after returns the bytes that follow it.
func (w *writer) before(i int) string {
	if i == 0 {
		return w.source[w.block.start:w.run.Start]
	}
	return w.source[w.Marks[i-1].Start:w.Marks[i-1].End]
}

func (w *writer) after(i int) string {
	if i == len(w.Marks) {
		return w.source[w.run.End:w.block.end]
	}
	return w.source[w.Marks[i].Start:w.Marks[i].End]
}

func (w *writer) startsLine(i int) bool {
	before := strings.TrimRight(w.before(i), " \t")
	return strings.HasSuffix(before, "\n") || i == 0 && before == "" && w.block.startsLine
}

// moveSpacesOutOfEmphasis turns "a* b *c" into "a *b* c", since a delimiter must touch what it holds.
func (w *writer) moveSpacesOutOfEmphasis() {
	for i := range w.Marks {
		trimmed := strings.TrimRightFunc(w.Texts[i], unicode.IsSpace)
		if w.closesEmphasis(i) && trimmed != w.Texts[i] {
			w.Texts[i] = trimmed
			w.Texts[i+1] = " " + strings.TrimLeft(w.Texts[i+1], " ")
		}
	}
	for i := range slices.Backward(w.Marks) {
		trimmed := strings.TrimLeftFunc(w.Texts[i+1], unicode.IsSpace)
		if w.opensEmphasis(i) && trimmed != w.Texts[i+1] {
			w.Texts[i+1] = trimmed
			w.Texts[i] = strings.TrimRight(w.Texts[i], " ") + " "
		}
	}
	// The run may itself be the content of an emphasis.
	last := len(w.Marks)
	w.Texts[0] = strings.TrimLeftFunc(w.Texts[0], unicode.IsSpace)
	w.Texts[last] = strings.TrimRightFunc(w.Texts[last], unicode.IsSpace)
}

// setMarksApart puts a space on the outer side of each element, where no neighbour can change its meaning.
func (w *writer) setMarksApart() {
	for i, mark := range w.Marks {
		if mark.Kind != markup.Closing {
			w.Texts[i] = strings.TrimRight(w.Texts[i], " ") + " "
		}
		if mark.Kind != markup.Opening {
			w.Texts[i+1] = " " + strings.TrimLeft(w.Texts[i+1], " ")
		}
	}
	for i, text := range w.Texts {
		if text == " " && (i == 0 || w.opensEmphasis(i-1)) {
			w.Texts[i] = filler + text
		} else if text == " " && (i == len(w.Marks) || w.closesEmphasis(i)) {
			w.Texts[i] = text + filler
		}
	}
	// A delimiter just outside the run may be valid only because the run starts or ends with punctuation. The filler
	// is written as an entity, whose & and ; take that punctuation's place.
	source, last := w.source[w.run.Start:w.run.End], len(w.Marks)
	if before := w.before(0); strings.TrimRight(before, "*_~") != before && strings.IndexFunc(source, isWordLike) > 0 {
		w.Texts[0] = filler + w.Texts[0]
	}
	final, _ := utf8.DecodeLastRuneInString(source)
	if after := w.after(last); strings.TrimLeft(after, "*_~") != after && !isWordLike(final) {
		w.Texts[last] += filler
	}
}

// separate puts a space where a mark would otherwise absorb Texts[i], or the next mark.
func (w *writer) separate(i int) {
	if w.hasRole(i-1, inline.Address) {
		harmless := ".,:!?"
		if next, _ := utf8.DecodeRuneInString(w.source[w.Marks[i-1].End:]); strings.ContainsRune(`)"';`, next) {
			harmless += string(next)
		}
		rest := strings.TrimLeft(w.Texts[i], harmless)
		ends := rest == "" && (i == len(w.Marks) || w.Marks[i].Kind == markup.Closing)
		if !ends && !strings.HasPrefix(rest, " ") {
			w.Texts[i] = " " + w.Texts[i]
		}
	}
	text := w.Texts[i]
	if w.hasRole(i, inline.Address) {
		last, _ := utf8.DecodeLastRuneInString(text)
		former, _ := utf8.DecodeLastRuneInString(w.source[:w.Marks[i].Start])
		starts := text == "" && (i == 0 || w.Marks[i-1].Kind == markup.Opening || w.startsLine(i))
		if !starts && last != ' ' && last != '(' && last != former {
			w.Texts[i] += " "
		}
	}
	// [a] and [b] would be the one link [a][b].
	touches := text == "" && strings.HasSuffix(w.before(i), "]") && strings.HasPrefix(w.after(i), "[")
	if touches && w.hasRole(i-1, inline.Link) {
		w.Texts[i] = " "
	}
}

// needsFiller reports whether Texts[i] is empty in a place where something must stand.
func (w *writer) needsFiller(i int) bool {
	if w.Texts[i] != "" {
		return false
	}
	atStart := i == 0 || w.opensEmphasis(i-1) || w.hasRole(i-1, inline.Break)
	atEnd := i == len(w.Marks) || w.closesEmphasis(i) || w.hasRole(i, inline.Break)
	// At the start of a line, a comment would start a block of HTML, and in MkDocs #123 would start a heading.
	isComment := strings.HasPrefix(w.after(i), "<!") || strings.HasPrefix(w.after(i), "<?")
	movesHash := i < len(w.Marks) && w.unmasked[w.Marks[i].Start] == '#' && w.Marks[i].Start != w.run.Start
	return atStart && atEnd || (isComment || movesHash) && w.startsLine(i)
}

var (
	// blockStart matches up to the character that would start a block, or underline a heading.
	blockStart = regexp.MustCompile(`^(?:[#>+=-]|:(?:[ :-]|$)|[0-9]{1,9}[.)](?:[ \t]|$))`)
	endsInWWW  = regexp.MustCompile(`(?i)www$`)
)

// escapeText returns Texts[i] with an escape for each character that could be syntax there.
func (w *writer) escapeText(i int) string {
	text := w.Texts[i]
	forced := -1 // the offset of a character that is syntax only in this place
	switch {
	case text == "":
	case w.startsLine(i) && blockStart.MatchString(text):
		forced = len(strings.TrimRight(blockStart.FindString(text), " \t")) - 1
	case w.startsLine(i) && w.block.afterDefinition && strings.Contains(`"'(`, text[:1]),
		strings.HasSuffix(w.before(i), "]") && (text[0] == '(' || text[0] == ':' && w.Texts[0] == ""),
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
		case at == forced, isSyntax(head, r, tail) && !strings.ContainsRune(w.bare, r),
			r == '!' && tail == "" && strings.HasPrefix(w.after(i), "["):
			out.WriteString(escape(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escape spells a character as text. Only some take a backslash in every dialect; MkDocs would print it before others.
func escape(r rune) string {
	switch {
	case strings.ContainsRune("\\`*_{}[]()>#+-.!|", r):
		return `\` + string(r)
	case r == '<' || r == '&':
		return html.Escaper.Replace(string(r))
	}
	return fmt.Sprintf("&#%d;", r)
}

// isSyntax reports whether r, between head and tail, could be inline syntax or make a link of its word.
func isSyntax(head string, r rune, tail string) bool {
	previous, _ := utf8.DecodeLastRuneInString(head)
	next, _ := utf8.DecodeRuneInString(tail)
	switch r {
	case '\\', '`', '*', '[', ']', '<', '~', '|', '{', '}':
		return true
	case '_':
		return !markup.IsAlphanumeric(previous) || !markup.IsAlphanumeric(next)
	case '&', '$':
		return next != ' '
	case '=', '^':
		return next == r || previous == r || head == "" || tail == ""
	case '#':
		return !markup.IsAlphanumeric(previous) && !markup.IsAlphanumeric(next)
	case ':':
		return strings.HasPrefix(tail, "//")
	case '.':
		return endsInWWW.MatchString(head[max(0, len(head)-3):])
	case '@':
		return head != "" && previous != ' ' && previous != '('
	}
	return false
}

// flank makes Marks[i] a valid delimiter of emphasis by CommonMark's flanking rules. A delimiter that has punctuation
// inside, or is made of underscores, needs a space or punctuation outside. A letter there is written as an entity,
// whose & or ; counts as punctuation.
func (w *writer) flank(i int) {
	if !w.hasRole(i, inline.Emphasis) {
		return
	}
	mark := w.Marks[i]
	always := mark.Kind == markup.Standalone || w.source[mark.Start] == '_'
	left, leftSize := utf8.DecodeLastRuneInString(w.Texts[i])
	right, rightSize := utf8.DecodeRuneInString(w.Texts[i+1])
	if mark.Kind != markup.Closing && leftSize > 0 && isWordLike(left) && (always || !markup.IsAlphanumeric(right)) {
		w.Texts[i] = fmt.Sprintf("%s&#%d;", w.Texts[i][:len(w.Texts[i])-leftSize], left)
	}
	if mark.Kind != markup.Opening && rightSize > 0 && isWordLike(right) && (always || !markup.IsAlphanumeric(left)) {
		w.Texts[i+1] = fmt.Sprintf("&#%d;%s", right, w.Texts[i+1][rightSize:])
	}
}

// isWordLike reports whether any version of CommonMark takes r for neither a space nor punctuation.
func isWordLike(r rune) bool {
	return markup.IsAlphanumeric(r) || r > unicode.MaxASCII && !unicode.In(r, unicode.P, unicode.Z)
}
