// Package xliff translates XLIFF 1.2 and 2.0. Each unit or segment without a translation gets a <target> that is
// marked for review, with the inline codes of its <source>. Existing translations stay.
package xliff

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// A file gathers the changes that translate a file of XLIFF 1.2 or 2.0.
type file struct {
	parse.Result
	src     *parse.Source
	edits   []parse.Edit // the edits that do not depend on a translation
	targets []newTarget
	// current is the unit that is being read.
	current *xmltree.Node
	// translated says that the current <file> or <xliff> already holds a translation.
	translated bool
	// forms are the plural forms of the current <file>.
	forms plurals.Forms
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
	f := &file{src: src}
	f.Write = f.write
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
	return &f.Result, err
}

func (f *file) write(translations []parse.Translation) (string, []parse.Omission) {
	edits := slices.Clone(f.edits)
	var omissions []parse.Omission
	var noteEdits []parse.Edit
	var notes []string // the notes of the current unit's targets
	for i, t := range f.targets {
		own, withheld := parse.Review(translations[t.text.firstSegment:][:len(t.text.runs)])
		content, misplaced := t.text.translated(translations)
		if misplaced {
			own = append(own, string(message.Misplaced))
			omissions = append(omissions, parse.Omission{
				Line: f.src.Line(t.start), Reason: string(message.Misplaced), Written: true,
			})
		}
		if !withheld || t.required {
			edits = append(append(edits, t.state...), parse.Replace(t.start, t.end, t.before+content+t.after))
		}
		notes = append(notes, own...)
		if i+1 == len(f.targets) || f.targets[i+1].unit != t.unit {
			noteEdits = append(noteEdits, f.noteEdits(t.unit, slices.Compact(notes))...)
			notes = nil
		}
	}
	return f.src.Apply(append(edits, noteEdits...)), omissions
}

// withAttributes returns the edit that changes an element's start tag. It takes names and values alternately.
func (f *file) withAttributes(element *xmltree.Node, namesAndValues ...string) parse.Edit {
	tag := f.src.Text[element.Start:element.InnerStart]
	for pair := range slices.Chunk(namesAndValues, 2) {
		tag = xmltree.WithAttribute(tag, pair[0], pair[1])
	}
	return parse.Replace(element.Start, element.InnerStart, tag)
}

func sameBaseLanguage(a, b string) bool { return language.Primary(a) == language.Primary(b) }

// replacesLanguage reports whether the file is translated into another language than the one that it declares.
func (f *file) replacesLanguage(declared string) bool {
	target := f.src.Options.TargetTag()
	return declared != "" && target != "" && !f.src.Options.PairsOnly && !sameBaseLanguage(declared, target)
}

// setLanguage records the target language in an attribute, unless it is there, perhaps with a region.
func (f *file) setLanguage(element *xmltree.Node, attribute string) error {
	declared, target := element.Get(attribute), f.src.Options.TargetTag()
	if target == "" || f.src.Options.PairsOnly || sameBaseLanguage(declared, target) {
		return nil
	}
	if declared != "" && f.translated {
		return f.src.Errorf(element.Start, "the file has translations into %q, not %q; use a file without them",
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
		case n.Is("trans-unit"), n.Is("unit"), n.Is("group") && n.Get("restype") == "x-gettext-plurals":
			f.current = n
			err = read(n)
		case n.Is("body"), n.Is("group"), n.Is("file"), n.Is("bin-unit"):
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
		return nil, f.src.Errorf(unit.Start, "<%s> has no <source>; add one or remove the element", unit.Name.Local)
	}
	return source, nil
}

// targetAfter returns a <target> that replaces the unit's own, or else follows the element last. Its start tag gets
// the attributes, given as alternating names and values.
func (f *file) targetAfter(last *xmltree.Node, text sourceText, attributes ...string) newTarget {
	name := strings.TrimSuffix(last.WrittenName(f.src.Text), last.Name.Local) + "target"
	t := newTarget{start: last.End, end: last.End, text: text, unit: f.current}
	indentation, tag := last.Indentation(f.src.Text), "<"+name+">"
	if old := last.Parent.Child("target"); old != nil {
		t.start, t.end = old.Start, old.End
		indentation, tag = "", old.StartTag(f.src.Text)
		name = old.WrittenName(f.src.Text)
		if f.replacesLanguage(old.Get("xml:lang")) {
			tag = xmltree.WithAttribute(tag, "xml:lang", f.src.Options.TargetTag())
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
	f.translated = f.translated || wordsOf(source) != wordsOf(target)
	if !reviewed || wordsOf(source) == "" || wordsOf(target) == "" {
		return
	}
	f.Pairs = append(f.Pairs, parse.Pair{
		Source:     sentenceOf(source),
		Target:     sentenceOf(target),
		Line:       f.src.Line(source.Start),
		SourceLang: cmp.Or(source.Inherited("source-language"), source.Inherited("srcLang")),
		TargetLang: cmp.Or(target.Inherited("target-language"), target.Inherited("trgLang"), target.Get("xml:lang")),
	})
}

// isLocked reports whether a translator's tool has locked a unit or segment. memoQ says so with an attribute mq:locked,
// and Trados with one on the <sdl:seg> that describes a <mrk>.
func isLocked(n *xmltree.Node) bool {
	mid := strings.ReplaceAll(n.Get("mid"), "_x0020_", " ")
	for ; n != nil; n = n.Parent {
		locks := func(a xml.Attr) bool {
			return a.Name.Local == "locked" && !slices.Contains([]string{"false", "no", "0", ""}, a.Value)
		}
		if slices.ContainsFunc(n.Attributes, locks) {
			return true
		}
		if mid == "" || !n.Is("trans-unit") {
			continue
		}
		for _, definitions := range n.Children {
			for _, d := range definitions.Children {
				if d.Name.Local == "seg" && d.Get("id") == mid && slices.ContainsFunc(d.Attributes, locks) {
					return true
				}
			}
		}
	}
	return false
}
