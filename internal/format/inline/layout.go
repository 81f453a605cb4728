package inline

import (
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
)

// A Mark is one mark of a translation: its bytes in the source, and the node that they belong to.
type Mark struct {
	Kind       markup.Kind
	Start, End int
	Node       *Node
}

// A Layout is a translation as alternating texts and marks: Texts[i] comes just before Marks[i], and one more text
// ends it. Any text may be empty.
type Layout struct {
	Texts []string
	Marks []Mark
}

// LayOut returns the run's translation with each mark inside the same pair as in the source.
// A translator may nest pairs otherwise, but a link inside a link would be another document.
func (r *Run) LayOut(translations []parse.Translation) Layout {
	return r.LayOutText(translations[r.index].Text)
}

// LayOutText is like LayOut, for a run whose segment the caller has added to the result itself.
func (r *Run) LayOutText(translation markup.Text) Layout {
	contents := r.nest(translation)
	var layout Layout
	var text strings.Builder
	endText := func() {
		layout.Texts = append(layout.Texts, text.String())
		text.Reset()
	}
	mark := func(kind markup.Kind, start, end int, n *Node) {
		endText()
		layout.Marks = append(layout.Marks, Mark{kind, start, end, n})
	}
	var add func(id int)
	add = func(id int) {
		for _, part := range contents[id] {
			n := r.marks[part.ID]
			switch part.Kind {
			case markup.Plain:
				text.WriteString(part.String)
			case markup.Standalone:
				mark(markup.Standalone, n.Start, n.end, n)
			default:
				mark(markup.Opening, n.Start, n.InnerStart, n)
				add(part.ID)
				mark(markup.Closing, n.innerEnd, n.end, n)
			}
		}
	}
	add(0)
	endText()
	layout.TrimLines()
	return layout
}

// nest returns, for each pair's ID, the plain parts and marks that go directly inside that pair. A mark that the
// translator moved into another pair goes back to its own.
func (r *Run) nest(translation markup.Text) [][]markup.Part {
	parts := slices.Collect(translation.Parts())
	if slices.ContainsFunc(r.marks, func(n *Node) bool { return n.Role == Unmovable }) {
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

// TrimLines removes the spaces at the ends of the layout, and around its line breaks.
func (l Layout) TrimLines() {
	for i := range l.Texts {
		if i == 0 || l.Marks[i-1].Node.Role == Break {
			l.Texts[i] = strings.TrimLeft(l.Texts[i], markup.ASCIISpace)
		}
		if i == len(l.Marks) || l.Marks[i].Node.Role == Break {
			l.Texts[i] = strings.TrimRight(l.Texts[i], markup.ASCIISpace)
		}
	}
}

// Escape passes each text through change.
func (l Layout) Escape(change func(string) string) Layout {
	for i, text := range l.Texts {
		l.Texts[i] = change(text)
	}
	return l
}

// A Patched is a source text with edits inside its tags, such as translated attributes, which follow a tag wherever it
// moves.
type Patched struct {
	Text    string
	Patches []parse.Edit // in order
}

// NewPatched sorts the patches of a text.
func NewPatched(text string, patches []parse.Edit) Patched {
	slices.SortStableFunc(patches, func(a, b parse.Edit) int { return a.Start - b.Start })
	return Patched{text, patches}
}

// Slice returns text[start:end] with its patches made.
func (p Patched) Slice(start, end int) string {
	var out strings.Builder
	first, _ := slices.BinarySearchFunc(p.Patches, start, func(e parse.Edit, at int) int { return e.Start - at })
	for _, patch := range p.Patches[first:] {
		if patch.End > end {
			break
		}
		if patch.Start < start {
			continue // it lies inside the last patch, as a shortcode's caption may lie in an attribute
		}
		out.WriteString(p.Text[start:patch.Start])
		out.WriteString(patch.Text)
		start = patch.End
	}
	out.WriteString(p.Text[start:end])
	return out.String()
}

// A Placed is an escaped translation, and the run that it replaces.
type Placed struct {
	Run    *Run
	Layout Layout
}

// Write returns text[start:end] with the layouts, which are in order, in place of their runs.
func (p Patched) Write(start, end int, layouts []Placed) string {
	var out strings.Builder
	for _, placed := range layouts {
		out.WriteString(p.Slice(start, placed.Run.Start))
		for i, mark := range placed.Layout.Marks {
			out.WriteString(placed.Layout.Texts[i])
			out.WriteString(p.Slice(mark.Start, mark.End))
		}
		out.WriteString(placed.Layout.Texts[len(placed.Layout.Marks)])
		start = placed.Run.End
	}
	out.WriteString(p.Slice(start, end))
	return out.String()
}

// PlaceEscaped lays out the runs whose translations differ from their sources, for a format that can escape text
// without knowing its context.
func PlaceEscaped(runs []*Run, translations []parse.Translation, escape func(string) string) []Placed {
	var layouts []Placed
	for _, run := range runs {
		if run.Changed(translations) {
			layouts = append(layouts, Placed{run, run.LayOut(translations).Escape(escape)})
		}
	}
	return layouts
}
