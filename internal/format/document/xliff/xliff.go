// Package xliff translates XLIFF 1.2 and 2.0. Each unit or segment without a translation gets a <target> that is
// marked for review, with the inline codes of its <source>. Existing translations stay.
package xliff

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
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

func (f *file) write(translations []markup.Text) (string, []parse.Omission) {
	edits := slices.Clone(f.edits)
	for _, t := range f.targets {
		edits = append(edits, parse.Replace(t.start, t.end, t.before+t.text.translated(translations)+t.after))
	}
	return f.src.Apply(edits), nil
}

// setAttributes changes an element's start tag. It takes names and values alternately.
func (f *file) setAttributes(element *xmltree.Node, namesAndValues ...string) {
	tag := f.src.Text[element.Start:element.InnerStart]
	for pair := range slices.Chunk(namesAndValues, 2) {
		tag = xmltree.WithAttribute(tag, pair[0], pair[1])
	}
	f.edits = append(f.edits, parse.Replace(element.Start, element.InnerStart, tag))
}

// targetLang returns the target language as XML spells it, or "" if none is known.
func (f *file) targetLang() string {
	return strings.ReplaceAll(f.src.Options.TargetLang, "_", "-")
}

func sameBaseLanguage(a, b string) bool { return language.Primary(a) == language.Primary(b) }

// replacesLanguage reports whether the file is translated into another language than the one that it declares.
func (f *file) replacesLanguage(declared string) bool {
	target := f.targetLang()
	return declared != "" && target != "" && !f.src.Options.PairsOnly && !sameBaseLanguage(declared, target)
}

// setLanguage records the target language in an attribute, unless it is there, perhaps with a region.
func (f *file) setLanguage(element *xmltree.Node, attribute string) error {
	declared := element.Get(attribute)
	if f.targetLang() == "" || f.src.Options.PairsOnly || sameBaseLanguage(declared, f.targetLang()) {
		return nil
	}
	if declared != "" && f.translated {
		return f.src.Errorf(element.Start, "the file has translations into %q, not %q; use a file without them",
			declared, f.targetLang())
	}
	f.setAttributes(element, attribute, f.targetLang())
	return nil
}

// units calls read for each unit and each group of plural forms under parent.
func (f *file) units(parent *xmltree.Node, read func(*xmltree.Node) error) error {
	for _, n := range parent.Children {
		var err error
		switch {
		case n.Is("trans-unit"), n.Is("unit"), n.Is("group") && n.Get("restype") == "x-gettext-plurals":
			err = read(n)
		case n.Is("body"), n.Is("group"), n.Is("file"):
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
	t := newTarget{start: last.End, end: last.End, text: text}
	indentation, tag := last.Indentation(f.src.Text), "<"+name+">"
	if old := last.Parent.Child("target"); old != nil {
		t.start, t.end = old.Start, old.End
		indentation, tag = "", old.StartTag(f.src.Text)
		name = old.WrittenName(f.src.Text)
		if old.Get("xml:lang") != "" && f.targetLang() != "" && !sameBaseLanguage(old.Get("xml:lang"), f.targetLang()) {
			tag = xmltree.WithAttribute(tag, "xml:lang", f.targetLang())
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

// subStateNeedsReview marks a new target in XLIFF 2.0, whose own states cannot tell it from a person's translation.
const subStateNeedsReview = "nmtx:needs-review"

func (f *file) readVersion2(root *xmltree.Node) error {
	f.SourceLang, f.TargetLang = root.Get("srcLang"), root.Get("trgLang")
	if err := f.units(root, f.readSegments); err != nil {
		return err
	}
	if len(f.targets) > 0 && f.targetLang() == "" && root.Get("trgLang") == "" && !f.src.Options.PairsOnly {
		return f.src.Errorf(root.Start, "XLIFF 2.0 needs a target language; add trgLang to <xliff>")
	}
	return f.setLanguage(root, "trgLang")
}

func (f *file) readSegments(unit *xmltree.Node) error {
	protected := map[string]bool{}
	for _, segment := range unit.Children {
		if !segment.Is("segment") && !segment.Is("ignorable") {
			continue
		}
		source, err := f.sourceOf(segment)
		if err != nil {
			return err
		}
		target, state := segment.Child("target"), segment.Get("state")
		isOpen := unit.Inherited("translate") != "no" || asksForTranslation(source)
		if segment.Is("segment") && isOpen && f.needsTarget(source, target, state) {
			f.setAttributes(segment, "state", "translated", "subState", subStateNeedsReview)
			f.targets = append(f.targets, f.targetAfter(source, readText(f.src, &f.Result, source, protected)))
			continue
		}
		readText(f.src, &parse.Result{}, source, protected) // a protected span may start or end here
		reviewed := state != "initial" && (state != "translated" || segment.Get("subState") != subStateNeedsReview)
		f.keepTarget(source, target, reviewed && segment.Is("segment"))
	}
	return nil
}

// asksForTranslation reports whether an element holds a <mrk translate="yes">.
func asksForTranslation(element *xmltree.Node) bool {
	return slices.ContainsFunc(element.Children, func(n *xmltree.Node) bool {
		return n.Is("mrk") && n.Get("translate") == "yes" || asksForTranslation(n)
	})
}
