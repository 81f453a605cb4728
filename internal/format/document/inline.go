package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// HTML, Markdown and XLIFF all hold text with inline elements. This file turns such text into
// segments, and their translations into trees with the source's elements.

// An inlineRole says what a mark means to the text around it.
type inlineRole int

const (
	roleWord      inlineRole = iota // it takes part in the sentence, as inline code does
	roleSilent                      // it is not read, like a comment, so a segment never starts or ends with it
	roleBreak                       // it ends a line
	roleLink                        // it may be an entry of a menu
	roleEmphasis                    // its Markdown delimiters depend on their neighbours
	roleAddress                     // it is a bare URL or e-mail address, which would absorb its neighbours
	roleUnmovable                   // the marks of its segment must keep their order
)

// An inlineNode is plain text, a standalone mark, or (with the kind Opening) a pair and its content.
type inlineNode struct {
	kind                 markup.Kind
	role                 inlineRole
	start, end           int    // all its bytes
	innerStart, innerEnd int    // a pair's content
	text                 string // plain text, with its escapes decoded
	children             []*inlineNode
}

// hasLetters reports whether the node has anything to translate. Every closed pair has.
func (n *inlineNode) hasLetters() bool {
	return n.kind == markup.Opening || strings.ContainsFunc(n.text, unicode.IsLetter)
}

func (n *inlineNode) isSpace() bool { return n.kind == markup.Plain && n.text == " " }

// isPadding reports whether a segment would read the same without the node at its start or end.
func (n *inlineNode) isPadding() bool {
	return n.isSpace() || n.kind == markup.Standalone && (n.role == roleSilent || n.role == roleBreak)
}

// An inlineCollector gathers nodes from left to right, and cuts them into runs.
// A tag that has no well-nested partner ends a run, so it stays where it is.
type inlineCollector struct {
	nodes    []*inlineNode // those since the last cut
	unclosed []int         // the indices in nodes of the pairs that are still open
	runs     []*inlineRun
}

const asciiSpace = " \t\n\f\r"

// addPlain adds the bytes [start, end), which stand for text.
func (c *inlineCollector) addPlain(start, end int, text string) {
	if start < end {
		c.nodes = append(c.nodes, &inlineNode{start: start, end: end, text: text})
	}
}

// addWords adds text[start:end], which has no escapes, and in which any white space counts as one space.
func (c *inlineCollector) addWords(text string, start, end int) {
	first := end - len(strings.TrimLeft(text[start:end], asciiSpace))
	last := first + len(strings.TrimRight(text[first:end], asciiSpace))
	c.addPlain(start, first, " ")
	c.addPlain(first, last, collapseSpace(text[first:last]))
	c.addPlain(last, end, " ")
}

func collapseSpace(s string) string {
	isSpace := func(r rune) bool { return r == ' ' || r == '\t' || isLineBreak(r) }
	return strings.Join(strings.FieldsFunc(s, isSpace), " ")
}

func (c *inlineCollector) addMark(start, end int, role inlineRole) {
	if start < end {
		c.nodes = append(c.nodes, &inlineNode{kind: markup.Standalone, role: role, start: start, end: end})
	}
}

// open starts a pair, and returns what close needs to end it.
func (c *inlineCollector) open(start, end int, role inlineRole) *inlineNode {
	pair := &inlineNode{kind: markup.Opening, role: role, start: start, innerStart: end}
	c.unclosed = append(c.unclosed, len(c.nodes))
	c.nodes = append(c.nodes, pair)
	return pair
}

// close ends a pair, or the run if that pair is not the innermost open one.
// A pair with nothing to translate becomes one standalone mark.
func (c *inlineCollector) close(pair *inlineNode, start, end int) {
	last := len(c.unclosed) - 1
	if last < 0 || c.nodes[c.unclosed[last]] != pair {
		c.cut()
		return
	}
	content := c.nodes[c.unclosed[last]+1:]
	c.nodes = c.nodes[:c.unclosed[last]+1]
	c.unclosed = c.unclosed[:last]
	pair.innerEnd, pair.end = start, end
	if slices.ContainsFunc(content, (*inlineNode).hasLetters) {
		pair.children = slices.Clone(content)
		return
	}
	pair.kind = markup.Standalone
	if slices.ContainsFunc(content, func(n *inlineNode) bool { return n.role == roleUnmovable }) {
		pair.role = roleUnmovable
	}
	if len(content) == 0 && pair.role != roleUnmovable {
		pair.role = roleSilent
	}
}

// cut ends the current run.
func (c *inlineCollector) cut() {
	from := 0
	for _, at := range append(c.unclosed, len(c.nodes)) {
		c.addLines(c.nodes[from:at])
		from = at + 1
	}
	c.nodes, c.unclosed = nil, nil
}

// addLines makes runs of nodes. A line break ends a run, unless a small letter shows that the sentence goes on.
func (c *inlineCollector) addLines(nodes []*inlineNode) {
	from := 0
	for i, n := range nodes {
		if n.role == roleBreak && !startsWithSmallLetter(nodes[i+1:]) {
			c.addRun(nodes[from:i])
			from = i + 1
		}
	}
	c.addRun(nodes[from:])
}

func startsWithSmallLetter(nodes []*inlineNode) bool {
	for _, n := range nodes {
		switch {
		case n.kind == markup.Opening:
			return startsWithSmallLetter(n.children)
		case !n.isSpace():
			first, _ := utf8.DecodeRuneInString(n.text)
			return unicode.IsLower(first)
		}
	}
	return false
}

// addRun makes a run of nodes, without the padding and the pairs that surround all its text.
func (c *inlineCollector) addRun(nodes []*inlineNode) {
	for len(nodes) > 0 && nodes[0].isPadding() {
		nodes = nodes[1:]
	}
	for len(nodes) > 0 && nodes[len(nodes)-1].isPadding() {
		nodes = nodes[:len(nodes)-1]
	}
	// The links of a menu, which have no words between them, are no sentence.
	isProse := func(n *inlineNode) bool { return n.hasLetters() && n.role != roleLink }
	isWrapper := len(nodes) == 1 && nodes[0].kind == markup.Opening
	if !isWrapper && slices.ContainsFunc(nodes, isProse) {
		c.runs = append(c.runs, &inlineRun{nodes: nodes, start: nodes[0].start, end: nodes[len(nodes)-1].end})
		return
	}
	for _, n := range nodes {
		c.addLines(n.children)
	}
}

// takeRuns ends the current run, and returns those made since the last call.
func (c *inlineCollector) takeRuns() []*inlineRun {
	c.cut()
	runs := c.runs
	c.runs = nil
	return runs
}

// An inlineRun is the source of one segment.
type inlineRun struct {
	nodes      []*inlineNode
	start, end int

	index   int           // of its segment
	text    markup.Text   // its segment's
	marks   []*inlineNode // by ID; the ID 0 stands for the run itself
	parents []int         // by ID, the ID of the pair that holds a mark
}

// addSegment makes a run, whose offsets are into text, the next segment.
func (c *content) addSegment(run *inlineRun, text string, line int) {
	var b markup.Builder
	afterSpace := false
	plain := func(s string) {
		if s != " " || !afterSpace {
			b.Plain(s)
		}
		afterSpace = s == " "
	}
	run.marks, run.parents = []*inlineNode{{}}, []int{0}
	var add func(nodes []*inlineNode, parent int)
	add = func(nodes []*inlineNode, parent int) {
		for _, n := range nodes {
			if n.kind == markup.Plain {
				plain(n.text)
				continue
			}
			if n.role == roleBreak {
				plain(" ") // or the words on either side would read as one
			}
			run.marks = append(run.marks, n)
			run.parents = append(run.parents, parent)
			afterSpace = false
			if n.kind == markup.Standalone {
				b.Standalone(text[n.start:n.end])
				continue
			}
			add(n.children, b.Open(text[n.start:n.innerStart]))
			b.Close(text[n.innerEnd:n.end])
			afterSpace = false
		}
	}
	add(run.nodes, 0)
	run.index = len(c.segments)
	run.text = b.Text()
	c.segments = append(c.segments, Segment{Text: run.text, Line: line})
}

// addSegments makes segments of runs of src, in the file's order.
func (c *content) addSegments(src *source, runs []*inlineRun) {
	slices.SortFunc(runs, func(a, b *inlineRun) int { return cmp.Compare(a.start, b.start) })
	for _, run := range runs {
		c.addSegment(run, src.text, src.line(run.start))
	}
}

func (r *inlineRun) changed(translations []markup.Text) bool {
	return !translations[r.index].Equal(r.text)
}

// An inlineMark is one mark of a translation: its bytes in the source, and the node that they belong to.
type inlineMark struct {
	kind       markup.Kind
	start, end int
	node       *inlineNode
}

// An inlineLayout is a translation as texts and marks by turns: texts[i] comes just before marks[i],
// and one more text ends it. Any text may be empty.
type inlineLayout struct {
	texts []string
	marks []inlineMark
}

// layOut returns the run's translation with each mark inside the same pair as in the source.
// A translator may nest pairs otherwise, but a link inside a link would be another document.
func (r *inlineRun) layOut(translations []markup.Text) inlineLayout {
	contents := r.nest(translations[r.index])
	var layout inlineLayout
	var text strings.Builder
	endText := func() {
		layout.texts = append(layout.texts, text.String())
		text.Reset()
	}
	mark := func(kind markup.Kind, start, end int, n *inlineNode) {
		endText()
		layout.marks = append(layout.marks, inlineMark{kind, start, end, n})
	}
	var add func(id int)
	add = func(id int) {
		for _, part := range contents[id] {
			n := r.marks[part.ID]
			switch part.Kind {
			case markup.Plain:
				text.WriteString(part.String)
			case markup.Standalone:
				mark(markup.Standalone, n.start, n.end, n)
			default:
				mark(markup.Opening, n.start, n.innerStart, n)
				add(part.ID)
				mark(markup.Closing, n.innerEnd, n.end, n)
			}
		}
	}
	add(0)
	endText()
	layout.trimLines()
	return layout
}

// nest returns, by ID, the plain parts and marks directly inside each pair of a translation.
func (r *inlineRun) nest(translation markup.Text) [][]markup.Part {
	parts := slices.Collect(translation.Parts())
	if slices.ContainsFunc(r.marks, func(n *inlineNode) bool { return n.role == roleUnmovable }) {
		next := r.text.Marks
		for i, part := range parts {
			if part.Kind != markup.Plain {
				parts[i] = markup.Part{Kind: next[0].Kind, ID: next[0].ID}
				next = next[1:]
			}
		}
	}
	contents := make([][]markup.Part, len(r.marks))
	open := []int{0}
	space := markup.Part{String: " "}
	for _, part := range parts {
		inside, parent := open[len(open)-1], r.parents[part.ID]
		switch {
		case part.Kind == markup.Closing:
			open = open[:len(open)-1]
		case part.Kind == markup.Plain || parent == inside:
			contents[inside] = append(contents[inside], part)
		case len(contents[parent]) == 0:
			contents[parent] = append(contents[parent], part, space)
		default:
			contents[parent] = append(contents[parent], space, part)
		}
		if part.Kind == markup.Opening {
			open = append(open, part.ID)
		}
	}
	return contents
}

// trimLines removes the spaces at the ends of the layout, and around its line breaks.
func (l inlineLayout) trimLines() {
	for i := range l.texts {
		if i == 0 || l.marks[i-1].node.role == roleBreak {
			l.texts[i] = strings.TrimLeft(l.texts[i], asciiSpace)
		}
		if i == len(l.marks) || l.marks[i].node.role == roleBreak {
			l.texts[i] = strings.TrimRight(l.texts[i], asciiSpace)
		}
	}
}

// escape passes each text through change.
func (l inlineLayout) escape(change func(string) string) inlineLayout {
	for i, text := range l.texts {
		l.texts[i] = change(text)
	}
	return l
}

// A patchedText is a text with edits inside its tags, which go along wherever a tag moves.
type patchedText struct {
	text    string
	patches []edit // in order
}

// slice returns text[start:end] with its patches made.
func (p patchedText) slice(start, end int) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(p.patches, start, func(e edit, at int) int { return e.start - at })
	for _, patch := range p.patches[first:] {
		if patch.end > end {
			break
		}
		out.WriteString(p.text[start:patch.start])
		out.WriteString(patch.text)
		start = patch.end
	}
	out.WriteString(p.text[start:end])
	return out.String()
}

// A placedLayout is an escaped translation, and the run that it replaces.
type placedLayout struct {
	run    *inlineRun
	layout inlineLayout
}

// write returns text[start:end] with the layouts, which are in order, in place of their runs.
func (p patchedText) write(start, end int, layouts []placedLayout) string {
	var out strings.Builder
	for _, placed := range layouts {
		out.WriteString(p.slice(start, placed.run.start))
		for i, mark := range placed.layout.marks {
			out.WriteString(placed.layout.texts[i])
			out.WriteString(p.slice(mark.start, mark.end))
		}
		out.WriteString(placed.layout.texts[len(placed.layout.marks)])
		start = placed.run.end
	}
	out.WriteString(p.slice(start, end))
	return out.String()
}

// placeEscaped lays out those of the runs that changed, for a format that can escape text without its context.
func placeEscaped(runs []*inlineRun, translations []markup.Text, escape func(string) string) []placedLayout {
	var layouts []placedLayout
	for _, run := range runs {
		if run.changed(translations) {
			layouts = append(layouts, placedLayout{run, run.layOut(translations).escape(escape)})
		}
	}
	return layouts
}
