// Package xliff translates XLIFF 1.2 and 2.0. Each unit or segment without a translation gets a <target> that is
// marked for review, with the inline codes of its <source>. Existing translations stay.
package xliff

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// A file gathers the changes that translate a file of XLIFF 1.2 or 2.0.
type file struct {
	*message.Catalog
	edits   []parse.Edit // the edits that do not depend on a translation
	targets []newTarget
	// current is the unit that is being read.
	current *xmltree.Node
	// translated says that the current <file> or <xliff> already holds a translation.
	translated bool
	// forms and categories are the plural forms of the current <file>, in gettext and in CLDR.
	forms      plurals.Forms
	categories []plurals.Form
	// form is set while a unit of a group of plural forms is read.
	form *gettextForm

	segmentsOf   map[*xmltree.Node]markup.Span // the indices of each unit's segments
	isReviewed   map[*xmltree.Node]bool        // the units that have a reviewed translation
	hasNewTarget map[*xmltree.Node]bool        // the units and segments whose whole target is replaced
}

// A newTarget replaces the bytes [start, end) with the translation of text, between before and after.
type newTarget struct {
	start, end    int
	before, after string
	text          sourceText
	unit          *xmltree.Node
	// state holds the edits that mark the target for review. Like the target, they are left out if it is withheld.
	state []parse.Edit
	// required says that the target is written even if it is withheld, since it is part of a new <trans-unit>.
	required bool
}

// Parse reads an XLIFF file.
func Parse(src *parse.Source) (*parse.Result, error) {
	root, err := xmltree.Parse(src)
	if err != nil {
		return nil, err
	}
	f := &file{Catalog: message.NewCatalog(src, message.XMLCodes)}
	f.segmentsOf, f.hasNewTarget = map[*xmltree.Node]markup.Span{}, map[*xmltree.Node]bool{}
	f.isReviewed = map[*xmltree.Node]bool{}
	f.Plan(f.write)
	switch version := root.Get("version"); {
	case root.Name.Local != "xliff":
		err = src.Errorf(root.Start, "the root element is <%s>, not <xliff>; export the file as XLIFF", root.Name.Local)
	case strings.HasPrefix(version, "1."):
		err = f.readVersion1(root)
	case strings.HasPrefix(version, "2."):
		err = f.readVersion2(root)
	default:
		err = src.Errorf(root.Start, "XLIFF version %q is unknown; export the file as XLIFF 1.2 or 2.0", version)
	}
	if err != nil {
		return nil, err
	}
	for i := range f.Segments {
		f.Segments[i].Message = nil // a memory's text has no inline codes
	}
	f.Entries = f.groupOf(root)
	return f.Finish()
}

func (f *file) write(w *message.Writer) {
	edits := slices.Clone(f.edits)
	var noteEdits []parse.Edit
	var notes []string // the notes of the current unit's targets
	for i, t := range f.targets {
		o := t.text.translated(w, t.start)
		if !o.Failed || t.required {
			edits = append(append(edits, t.state...), parse.Replace(t.start, t.end, t.before+o.Text+t.after))
		}
		notes = append(notes, o.Notes...)
		if i+1 == len(f.targets) || f.targets[i+1].unit != t.unit {
			noteEdits = append(noteEdits, f.noteEdits(t.unit, slices.Compact(notes))...)
			notes = nil
		}
	}
	w.Apply(append(edits, noteEdits...)...)
}

// withAttributes returns the edit that changes an element's start tag. It takes names and values alternately.
func (f *file) withAttributes(element *xmltree.Node, namesAndValues ...string) parse.Edit {
	tag := f.Source.Text[element.Start:element.InnerStart]
	for pair := range slices.Chunk(namesAndValues, 2) {
		tag = xmltree.WithAttribute(tag, pair[0], pair[1])
	}
	return parse.Replace(element.Start, element.InnerStart, tag)
}

func sameBaseLanguage(a, b string) bool { return language.Primary(a) == language.Primary(b) }

// replacesLanguage reports whether the file is translated into another language than the one that it declares.
func (f *file) replacesLanguage(declared string) bool {
	target := f.Source.Options.TargetTag()
	return declared != "" && target != "" && !f.Source.Options.PairsOnly && !sameBaseLanguage(declared, target)
}

// setLanguage records the target language in an attribute, unless it is there, perhaps with a region.
func (f *file) setLanguage(element *xmltree.Node, attribute string) error {
	declared, target := element.Get(attribute), f.Source.Options.TargetTag()
	if target == "" || f.Source.Options.PairsOnly || sameBaseLanguage(declared, target) {
		return nil
	}
	if declared != "" && f.translated {
		return f.Source.Errorf(element.Start, "the file has translations into %q, not %q; use a file without them",
			declared, target)
	}
	f.edits = append(f.edits, f.withAttributes(element, attribute, target))
	return nil
}

// units calls read for each unit and each group of plural forms under parent.
func (f *file) units(parent *xmltree.Node, read func(*xmltree.Node) error) error {
	for _, n := range parent.Children {
		var err error
		switch {
		case isUnit(n):
			f.current = n
			first := len(f.Segments)
			err = read(n)
			f.segmentsOf[n] = markup.Span{Start: first, End: len(f.Segments)}
		case isContainer(n):
			err = f.units(n, read)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sourceOf returns the <source> of a unit or segment.
func (f *file) sourceOf(unit *xmltree.Node) (*xmltree.Node, error) {
	source := unit.Child("source")
	if source == nil {
		return nil, f.Source.Errorf(unit.Start, "<%s> has no <source>; add one or remove the element", unit.Name.Local)
	}
	return source, nil
}

// targetAfter returns a <target> that replaces the unit's own, or else follows the element last. Its start tag gets
// the attributes, given as alternating names and values.
func (f *file) targetAfter(last *xmltree.Node, text sourceText, attributes ...string) newTarget {
	name := strings.TrimSuffix(last.WrittenName(f.Source.Text), last.Name.Local) + "target"
	t := newTarget{start: last.End, end: last.End, text: text, unit: f.current}
	indentation, tag := last.Indentation(f.Source.Text), "<"+name+">"
	if old := last.Parent.Child("target"); old != nil {
		t.start, t.end = old.Start, old.End
		f.hasNewTarget[last.Parent] = true
		indentation, tag = "", old.StartTag(f.Source.Text)
		name = old.WrittenName(f.Source.Text)
		if f.replacesLanguage(old.Get("xml:lang")) {
			tag = xmltree.WithAttribute(tag, "xml:lang", f.Source.Options.TargetTag())
		}
	}
	// The copied codes may need the prefixes that the source declares.
	for _, a := range last.Attributes {
		switch {
		case a.Name.Space == "xmlns":
			tag = xmltree.WithAttribute(tag, "xmlns:"+a.Name.Local, a.Value)
		case a.Name.Space == "" && a.Name.Local == "xmlns":
			tag = xmltree.WithAttribute(tag, "xmlns", a.Value)
		}
	}
	if space := last.Get("xml:space"); space != "" {
		tag = xmltree.WithAttribute(tag, "xml:space", space)
	}
	for pair := range slices.Chunk(attributes, 2) {
		tag = xmltree.WithAttribute(tag, pair[0], pair[1])
	}
	t.before, t.after = indentation+tag, "</"+name+">"
	return t
}

// needsTarget reports whether a target is missing, or is only an untranslated copy of the source. A copy counts as
// untranslated if its state says so, or if the file is for another language, as the English-to-English files of Xcode
// and Symfony are.
func (f *file) needsTarget(source, target *xmltree.Node, state string) bool {
	if isBlankElement(source) {
		return false
	}
	declared := cmp.Or(source.Inherited("target-language"), source.Inherited("trgLang"))
	otherLanguage := f.replacesLanguage(declared)
	if !otherLanguage && slices.Contains([]string{"final", "signed-off", "reviewed"}, state) {
		return false
	}
	untranslated := otherLanguage || state == "new" || state == "needs-translation" || state == "initial"
	return isBlankElement(target) || untranslated && wordsOf(target) == wordsOf(source)
}

// keepTarget notes a translation that the file has, which is a pair for training if it was reviewed.
func (f *file) keepTarget(source, target *xmltree.Node, reviewed bool) {
	if isBlankElement(target) || source.Inherited("translate") == "no" {
		return
	}
	f.isReviewed[f.current] = f.isReviewed[f.current] || reviewed
	f.translated = f.translated || wordsOf(source) != wordsOf(target)
	if !reviewed || wordsOf(source) == "" || wordsOf(target) == "" {
		return
	}
	f.Pairs = append(f.Pairs, parse.Pair{
		Source:     sentenceOf(source),
		Target:     sentenceOf(target),
		Line:       f.Source.Line(source.Start),
		Context:    contextOf(f.current),
		SourceLang: cmp.Or(source.Inherited("source-language"), source.Inherited("srcLang")),
		TargetLang: cmp.Or(target.Inherited("target-language"), target.Inherited("trgLang"), target.Get("xml:lang")),
	})
}
