// Package inline handles text with inline elements, as HTML, Markdown and XLIFF have it. A parser feeds its text and
// tags to a [Collector], which cuts them into [Run]s, each the source of one segment. A run's translation comes back
// as a [Layout], in which the tags nest as they did in the source.
package inline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A Role says how a mark affects the text around it.
type Role int

// The roles.
const (
	Word      Role = iota // part of the sentence, as inline code is
	Silent                // not shown to a reader, like a comment; a segment never starts or ends with it
	Break                 // a line break
	Link                  // a link or label; several with no words between them are a menu, not a sentence
	Emphasis              // Markdown emphasis, whose delimiters depend on the characters next to them
	Address               // a bare URL or e-mail address, which would absorb adjacent characters
	Unmovable             // a mark that forces all the marks of its segment to keep their order
)

// A Node is plain text, a standalone mark, or (with the kind Opening) a pair and its content.
type Node struct {
	Kind                 markup.Kind
	Role                 Role
	Start, end           int    // the node's bytes in the source
	InnerStart, innerEnd int    // a pair's content
	text                 string // plain text, with its escapes decoded
	children             []*Node
}

// hasLetters reports whether the node has anything to translate. A pair always has, since Close turns any other pair
// into a standalone mark.
func (n *Node) hasLetters() bool {
	return n.Kind == markup.Opening || strings.ContainsFunc(n.text, unicode.IsLetter)
}

func (n *Node) isSpace() bool { return n.Kind == markup.Plain && n.text == " " }

// isPadding reports whether the node is a space, a line break or a Silent mark, which is left out of a segment if it
// lies at either end.
func (n *Node) isPadding() bool {
	return n.isSpace() || n.Kind == markup.Standalone && (n.Role == Silent || n.Role == Break)
}

// A Collector gathers nodes from left to right, and cuts them into runs. A tag that has no well-nested partner ends a
// run, so it stays where it is in the file. The zero value is ready.
type Collector struct {
	// Source is the text that the offsets are into, if all of it is known from the start. Each run then gets its
	// segment at once, and its nodes of plain text are freed.
	Source string

	nodes    []*Node // the nodes since the last cut
	unclosed []int   // the indices in nodes of the pairs that are still open
	runs     []*Run
}

// AddPlain adds the source bytes [start, end), which decode to text.
func (c *Collector) AddPlain(start, end int, text string) {
	if start < end {
		c.nodes = append(c.nodes, &Node{Start: start, end: end, text: text})
	}
}

// AddWords adds text[start:end], which has no escapes, and in which any white space counts as one space.
func (c *Collector) AddWords(text string, start, end int) {
	first := end - len(strings.TrimLeft(text[start:end], markup.ASCIISpace))
	last := first + len(strings.TrimRight(text[first:end], markup.ASCIISpace))
	c.AddPlain(start, first, " ")
	c.AddPlain(first, last, markup.CollapseSpace(text[first:last]))
	c.AddPlain(last, end, " ")
}

// AddMark adds the source bytes [start, end) as a standalone mark.
func (c *Collector) AddMark(start, end int, role Role) {
	if start < end {
		c.nodes = append(c.nodes, &Node{Kind: markup.Standalone, Role: role, Start: start, end: end})
	}
}

// Open adds the opening tag of a pair, and returns the node that Close takes.
func (c *Collector) Open(start, end int, role Role) *Node {
	pair := &Node{Kind: markup.Opening, Role: role, Start: start, InnerStart: end}
	c.unclosed = append(c.unclosed, len(c.nodes))
	c.nodes = append(c.nodes, pair)
	return pair
}

// Close adds the closing tag of a pair. If the pair is nil or not the innermost open one, it ends the run instead. A
// pair with nothing to translate becomes one standalone mark.
func (c *Collector) Close(pair *Node, start, end int) {
	last := len(c.unclosed) - 1
	if last < 0 || c.nodes[c.unclosed[last]] != pair {
		c.Cut()
		return
	}
	content := c.nodes[c.unclosed[last]+1:]
	c.nodes = c.nodes[:c.unclosed[last]+1]
	c.unclosed = c.unclosed[:last]
	pair.innerEnd, pair.end = start, end
	if slices.ContainsFunc(content, (*Node).hasLetters) {
		pair.children = slices.Clone(content)
		return
	}
	pair.Kind = markup.Standalone
	if slices.ContainsFunc(content, func(n *Node) bool { return n.Role == Unmovable }) {
		pair.Role = Unmovable
	}
	if len(content) == 0 && pair.Role != Unmovable {
		pair.Role = Silent
	}
}

// Cut ends the current run.
func (c *Collector) Cut() {
	from := 0
	for _, at := range append(c.unclosed, len(c.nodes)) {
		c.addLines(c.nodes[from:at])
		from = at + 1
	}
	c.nodes, c.unclosed = nil, nil
}

// addLines makes runs of nodes. A line break ends a run, unless a lowercase letter shows that the sentence goes on.
func (c *Collector) addLines(nodes []*Node) {
	from := 0
	for i, n := range nodes {
		if n.Role == Break && !startsLower(nodes[i+1:]) {
			c.addRun(nodes[from:i])
			from = i + 1
		}
	}
	c.addRun(nodes[from:])
}

func startsLower(nodes []*Node) bool {
	for _, n := range nodes {
		switch {
		case n.Kind == markup.Opening:
			return startsLower(n.children)
		case !n.isSpace():
			return markup.StartsLower(n.text)
		}
	}
	return false
}

// addRun makes a run of nodes, without the padding at its ends and without the pairs that enclose all its text.
func (c *Collector) addRun(nodes []*Node) {
	for len(nodes) > 0 && nodes[0].isPadding() {
		nodes = nodes[1:]
	}
	for len(nodes) > 0 && nodes[len(nodes)-1].isPadding() {
		nodes = nodes[:len(nodes)-1]
	}
	// The links of a menu, which have no words between them, are no sentence.
	isProse := func(n *Node) bool { return n.hasLetters() && n.Role != Link }
	isWrapper := len(nodes) == 1 && nodes[0].Kind == markup.Opening
	if !isWrapper && slices.ContainsFunc(nodes, isProse) {
		run := &Run{nodes: nodes, Start: nodes[0].Start, End: nodes[len(nodes)-1].end}
		if c.Source != "" {
			run.build(c.Source)
		}
		c.runs = append(c.runs, run)
		return
	}
	for _, n := range nodes {
		c.addLines(n.children)
	}
}

// TakeRuns ends the current run, and returns those made since the last call.
func (c *Collector) TakeRuns() []*Run {
	c.Cut()
	runs := c.runs
	c.runs = nil
	return runs
}

// A Run is the source of one segment.
type Run struct {
	nodes      []*Node
	Start, End int

	index   int         // the index of its segment in the document
	text    markup.Text // the text of its segment
	marks   []*Node     // marks[id] is the node of a mark; the ID 0 stands for the run itself
	parents []int       // parents[id] is the ID of the pair that encloses a mark
}

// root stands for the run itself among its marks.
var root = &Node{}

// AddTo appends the run's segment to a result. The run's offsets are into text.
func (r *Run) AddTo(c *parse.Result, text string, line int) {
	r.index = len(c.Segments)
	c.Segments = append(c.Segments, parse.Segment{Text: r.Text(text), Line: line})
}

// Text returns the text of the run's segment. The run's offsets are into source.
func (r *Run) Text(source string) markup.Text {
	if r.nodes != nil {
		r.build(source)
	}
	return r.text
}

// build turns the run's nodes into the text of its segment, and frees all nodes but the marks.
func (r *Run) build(text string) {
	var b markup.Builder
	afterSpace := false
	plain := func(s string) {
		if s != " " || !afterSpace {
			b.Plain(s)
		}
		afterSpace = s == " "
	}
	r.marks, r.parents = []*Node{root}, []int{0}
	var add func(nodes []*Node, parent int)
	add = func(nodes []*Node, parent int) {
		for _, n := range nodes {
			if n.Kind == markup.Plain {
				plain(n.text)
				continue
			}
			if n.Role == Break {
				plain(" ") // otherwise the model would read the words on either side as one
			}
			r.marks = append(r.marks, n)
			r.parents = append(r.parents, parent)
			afterSpace = false
			if n.Kind == markup.Standalone {
				b.Standalone(text[n.Start:n.end])
				continue
			}
			add(n.children, b.Open(text[n.Start:n.InnerStart]))
			b.Close(text[n.innerEnd:n.end])
			n.children = nil
			afterSpace = false
		}
	}
	add(r.nodes, 0)
	r.text, r.nodes = b.Text(), nil
}

// AddSegments appends the segments of runs to a result, in the file's order.
func AddSegments(c *parse.Result, src *parse.Source, runs []*Run) {
	slices.SortFunc(runs, func(a, b *Run) int { return cmp.Compare(a.Start, b.Start) })
	for _, run := range runs {
		run.AddTo(c, src.Text, src.Line(run.Start))
	}
}

// Changed reports whether the run's translation differs from its source.
func (r *Run) Changed(translations []parse.Translation) bool {
	return !translations[r.index].Equal(r.text)
}
