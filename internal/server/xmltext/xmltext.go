// Package xmltext prepares fragments of any XML for translation, as DeepL's tag_handling=xml describes it. It writes
// their text as the units of an XLIFF document, with their inline elements as its codes, and puts the translated units
// back between the tags. Every tag keeps its bytes.
package xmltext

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// Options says which elements do what, by their names as written.
type Options struct {
	// Ignored elements stay as they are, with their content. Splitting ones end a sentence, and Inline ones never do.
	Ignored, Splitting, Inline []string
	// NoOutline makes all other elements inline. Without it, those whose parent has no text of its own are splitting.
	NoOutline bool
	// JoinsLines says that a line end counts as a space. Without it, line ends stay.
	JoinsLines bool
	// Revise, unless it is nil, may change the translation of each unit. Both of its texts are XML.
	Revise func(source, translation string) string
}

// Fragments holds the fragments that have been added.
type Fragments struct {
	options Options
	// fragments holds the pieces of each fragment, and units the XLIFF of all the pieces that are units.
	fragments [][]piece
	units     strings.Builder
	unitCount int
	// codes holds the element that each inline code stands for, by the code's id.
	codes []code
}

// piece is a stretch of a fragment. If it is a unit, a translation takes the place of its source.
type piece struct {
	source string
	isUnit bool
}

// code is the start tag and the end tag of an element. If its content is not translated, start has all of it.
type code struct{ start, end string }

// New returns an empty set of fragments.
func New(options Options) *Fragments { return &Fragments{options: options} }

// Add reads a fragment, which may have any number of elements and text around them. Errors start with its name.
func (f *Fragments) Add(ctx context.Context, name, fragment string) error {
	text := "<fragment>" + fragment + "</fragment>"
	root, err := xmltree.Parse(parse.NewSource(ctx, name, text, parse.Options{}))
	if err != nil {
		return err
	}
	r := reader{Fragments: f, text: text, splits: map[*xmltree.Node]bool{}}
	r.findSplitting(root, !f.options.NoOutline)
	r.readBlock(root)
	f.fragments = append(f.fragments, r.pieces)
	return nil
}

// reader cuts one fragment into pieces.
type reader struct {
	*Fragments
	text   string
	splits map[*xmltree.Node]bool
	pieces []piece
}

func (r *reader) isAmong(names []string, n *xmltree.Node) bool {
	return n.Name.Local != "" && slices.Contains(names, n.WrittenName(r.text))
}

// isOpaque reports whether a node is a comment, or an element that is empty or ignored.
func (r *reader) isOpaque(n *xmltree.Node) bool {
	return n.Text == "" && (len(n.Children) == 0 || r.isAmong(r.options.Ignored, n))
}

func hasText(n *xmltree.Node) bool { return strings.TrimSpace(n.Text) != "" }

// findSplitting marks the elements below parent that end a sentence, and reports whether there are any.
// An element that holds one ends a sentence too. Inside an inline element there is no outline to detect.
func (r *reader) findSplitting(parent *xmltree.Node, detects bool) (found bool) {
	isOutline := detects && !slices.ContainsFunc(parent.Children, hasText)
	for _, n := range parent.Children {
		splits := r.isAmong(r.options.Splitting, n)
		if n.Name.Local != "" && !r.isOpaque(n) {
			splits = splits || isOutline && !r.isAmong(r.options.Inline, n)
			splits = r.findSplitting(n, splits && !r.options.NoOutline) || splits
		}
		if splits {
			r.splits[n], found = true, true
		}
	}
	return found
}

// readBlock adds the content of a splitting element.
func (r *reader) readBlock(parent *xmltree.Node) {
	first := 0
	for i, n := range parent.Children {
		if !r.splits[n] {
			continue
		}
		r.addUnit(parent.Children[first:i])
		first = i + 1
		if r.isOpaque(n) {
			r.keep(n.Start, n.End)
			continue
		}
		r.keep(n.Start, n.InnerStart)
		r.readBlock(n)
		r.keep(n.InnerEnd, n.End)
	}
	r.addUnit(parent.Children[first:])
}

func (r *reader) keep(start, end int) { r.pieces = append(r.pieces, piece{source: r.text[start:end]}) }

func (r *reader) addUnit(nodes []*xmltree.Node) {
	if len(nodes) == 0 {
		return
	}
	r.keep(nodes[0].Start, nodes[len(nodes)-1].End)
	if !slices.ContainsFunc(nodes, func(n *xmltree.Node) bool { return hasText(n) || n.Text == "" && !r.isOpaque(n) }) {
		return
	}
	r.pieces[len(r.pieces)-1].isUnit = true
	space := "preserve"
	if r.options.JoinsLines {
		space = "default"
	}
	fmt.Fprintf(&r.units, `<trans-unit id="%d" xml:space="%s"><source>`, r.unitCount, space)
	r.writeInline(nodes)
	r.units.WriteString("</source></trans-unit>")
	r.unitCount++
}

func (r *reader) writeInline(nodes []*xmltree.Node) {
	for _, n := range nodes {
		switch {
		case n.Text != "":
			r.units.WriteString(xmltree.Escaper.Replace(n.Text))
		case r.isOpaque(n):
			fmt.Fprintf(&r.units, `<x id="%d"/>`, len(r.codes))
			r.codes = append(r.codes, code{start: r.text[n.Start:n.End]})
		default:
			fmt.Fprintf(&r.units, `<g id="%d">`, len(r.codes))
			r.codes = append(r.codes, code{r.text[n.Start:n.InnerStart], r.text[n.InnerEnd:n.End]})
			r.writeInline(n.Children)
			r.units.WriteString("</g>")
		}
	}
}

// XLIFF returns the document to translate.
func (f *Fragments) XLIFF(source, target string) string {
	file := xmltree.WithAttribute(`<file original="text" datatype="xml">`, "source-language", source)
	return `<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">` +
		xmltree.WithAttribute(file, "target-language", target) + "<body>" + f.units.String() + "</body></file></xliff>"
}

// Merge returns each fragment with the targets of the translated document. A unit without one keeps its source.
func (f *Fragments) Merge(ctx context.Context, translated string) (fragments []string, err error) {
	root, err := xmltree.Parse(parse.NewSource(ctx, "XLIFF", translated, parse.Options{}))
	if err != nil {
		return nil, err
	}
	units := root.Child("file").Child("body").All("trans-unit")
	if len(units) != f.unitCount {
		return nil, errors.New("the translated document has other units than its source")
	}
	for _, pieces := range f.fragments {
		var whole strings.Builder
		for _, p := range pieces {
			text := p.source
			if p.isUnit {
				text, units = f.translationOf(p, units[0].Child("target")), units[1:]
			}
			whole.WriteString(text)
		}
		fragments = append(fragments, whole.String())
	}
	return fragments, nil
}

func (f *Fragments) translationOf(p piece, target *xmltree.Node) string {
	if target == nil || len(target.Children) == 0 {
		return p.source
	}
	var text strings.Builder
	f.restore(&text, target)
	if f.options.Revise != nil {
		return f.options.Revise(p.source, text.String())
	}
	return text.String()
}

// restore writes the content of an element of a target, with the original tags in place of its codes.
func (f *Fragments) restore(out *strings.Builder, parent *xmltree.Node) {
	for _, n := range parent.Children {
		out.WriteString(xmltree.Escaper.Replace(n.Text))
		if id, err := strconv.Atoi(n.Get("id")); err == nil {
			out.WriteString(f.codes[id].start)
			f.restore(out, n)
			out.WriteString(f.codes[id].end)
		}
	}
}
