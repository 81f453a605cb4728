package document

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// An xliffFile gathers the changes that translate a file of XLIFF 1.2 or 2.0.
type xliffFile struct {
	content
	src     *source
	edits   []edit // those that need no translation
	targets []xliffTarget
	// translated says that the current <file> or <xliff> already holds a translation.
	translated bool
	// forms are the plural forms of the current <file>.
	forms pluralForms
}

// An xliffTarget replaces the bytes [start, end) with the translation of text, between before and after.
type xliffTarget struct {
	start, end    int
	before, after string
	text          xliffText
}

func parseXLIFF(src *source) (*content, error) {
	root, err := parseXML(src)
	if err != nil {
		return nil, err
	}
	f := &xliffFile{src: src}
	f.render = f.write
	switch version := root.get("version"); {
	case root.name.Local != "xliff":
		err = src.errorf(root.start, "the root element is <%s>, not <xliff>; export the file as XLIFF", root.name.Local)
	case strings.HasPrefix(version, "1."):
		err = f.readVersion1(root)
	case strings.HasPrefix(version, "2."):
		err = f.readVersion2(root)
	default:
		err = src.errorf(root.start, "XLIFF version %q is unknown; export the file as XLIFF 1.2 or 2.0", version)
	}
	return &f.content, err
}

func (f *xliffFile) write(translations []markup.Text) (string, []Omission) {
	edits := slices.Clone(f.edits)
	for _, t := range f.targets {
		edits = append(edits, edit{t.start, t.end, t.before + t.text.translated(translations) + t.after})
	}
	return f.src.apply(edits), nil
}

// setAttributes changes an element's start tag. It takes names and values by turns.
func (f *xliffFile) setAttributes(element *xmlNode, namesAndValues ...string) {
	tag := f.src.text[element.start:element.innerStart]
	for pair := range slices.Chunk(namesAndValues, 2) {
		tag = withAttribute(tag, pair[0], pair[1])
	}
	f.edits = append(f.edits, edit{element.start, element.innerStart, tag})
}

// language returns the target language as XML spells it, or "" if none is known.
func (f *xliffFile) language() string { return strings.ReplaceAll(f.src.options.TargetLang, "_", "-") }

func sameBaseLanguage(a, b string) bool { return languageOfLocale(a) == languageOfLocale(b) }

// replacesLanguage reports whether the file is translated into another language than the one that it declares.
func (f *xliffFile) replacesLanguage(declared string) bool {
	return declared != "" && f.language() != "" && !f.src.options.PairsOnly && !sameBaseLanguage(declared, f.language())
}

// setLanguage records the target language in an attribute, unless it is there, perhaps with a region.
func (f *xliffFile) setLanguage(element *xmlNode, attribute string) error {
	declared := element.get(attribute)
	if f.language() == "" || f.src.options.PairsOnly || sameBaseLanguage(declared, f.language()) {
		return nil
	}
	if declared != "" && f.translated {
		return f.src.errorf(element.start, "the file has translations into %q, not %q; use a file without them",
			declared, f.language())
	}
	f.setAttributes(element, attribute, f.language())
	return nil
}

// units calls read for each unit and each group of plural forms under parent.
func (f *xliffFile) units(parent *xmlNode, read func(*xmlNode) error) error {
	for _, n := range parent.children {
		var err error
		switch {
		case n.is("trans-unit"), n.is("unit"), n.is("group") && n.get("restype") == "x-gettext-plurals":
			err = read(n)
		case n.is("body"), n.is("group"), n.is("file"):
			err = f.units(n, read)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sourceOf returns the <source> of a unit or segment.
func (f *xliffFile) sourceOf(unit *xmlNode) (*xmlNode, error) {
	source := unit.child("source")
	if source == nil {
		return nil, f.src.errorf(unit.start, "<%s> has no <source>; add one or remove the element", unit.name.Local)
	}
	return source, nil
}

// newTarget returns a <target> in place of the unit's own, or else after the element last.
// Its start tag gets the attributes, which are names and values by turns.
func (f *xliffFile) newTarget(last *xmlNode, text xliffText, attributes ...string) xliffTarget {
	name := strings.TrimSuffix(last.writtenName(f.src.text), last.name.Local) + "target"
	t := xliffTarget{start: last.end, end: last.end, text: text}
	indentation, tag := last.indentation(f.src.text), "<"+name+">"
	if old := last.parent.child("target"); old != nil {
		t.start, t.end = old.start, old.end
		indentation, tag = "", old.startTag(f.src.text)
		name = old.writtenName(f.src.text)
		if old.get("xml:lang") != "" && f.language() != "" && !sameBaseLanguage(old.get("xml:lang"), f.language()) {
			tag = withAttribute(tag, "xml:lang", f.language())
		}
	}
	// The copied codes may need the prefixes that the source declares.
	for _, a := range last.attributes {
		switch {
		case a.Name.Space == "xmlns":
			tag = withAttribute(tag, "xmlns:"+a.Name.Local, a.Value)
		case a.Name.Space == "" && a.Name.Local == "xmlns":
			tag = withAttribute(tag, "xmlns", a.Value)
		}
	}
	if space := last.get("xml:space"); space != "" {
		tag = withAttribute(tag, "xml:space", space)
	}
	for pair := range slices.Chunk(attributes, 2) {
		tag = withAttribute(tag, pair[0], pair[1])
	}
	t.before, t.after = indentation+tag, "</"+name+">"
	return t
}

// needsTarget reports whether a target is missing, or only a copy of the source that is no translation.
// Its state may say so, or the file's target language, as in the English-to-English files of Xcode and Symfony.
func (f *xliffFile) needsTarget(source, target *xmlNode, state string) bool {
	if isBlankElement(source) {
		return false
	}
	declared := cmp.Or(source.inherited("target-language"), source.inherited("trgLang"))
	otherLanguage := f.replacesLanguage(declared)
	if !otherLanguage && slices.Contains([]string{"final", "signed-off", "reviewed"}, state) {
		return false
	}
	untranslated := otherLanguage || state == "new" || state == "needs-translation" || state == "initial"
	return isBlankElement(target) || untranslated && xliffWords(target) == xliffWords(source)
}

// keepTarget notes a translation that the file has, which is a pair for training if it was reviewed.
func (f *xliffFile) keepTarget(source, target *xmlNode, reviewed bool) {
	if isBlankElement(target) || source.inherited("translate") == "no" {
		return
	}
	f.translated = f.translated || xliffWords(source) != xliffWords(target)
	if !reviewed || xliffWords(source) == "" || xliffWords(target) == "" {
		return
	}
	f.pairs = append(f.pairs, Pair{
		Source:     xliffSentence(source),
		Target:     xliffSentence(target),
		Line:       f.src.line(source.start),
		SourceLang: cmp.Or(source.inherited("source-language"), source.inherited("srcLang")),
		TargetLang: cmp.Or(target.inherited("target-language"), target.inherited("trgLang"), target.get("xml:lang")),
	})
}

// xliffNeedsReview is the state of a new target in XLIFF 1.2.
const xliffNeedsReview = "needs-review-translation"

func (f *xliffFile) readVersion1(root *xmlNode) error {
	for _, file := range root.all("file") {
		f.translated = false
		f.forms, _ = parsePluralForms(pluralHeaderOf(f.localeOf(file))) // an unknown language has no forms
		err := f.units(file, func(unit *xmlNode) error {
			if unit.is("group") {
				return f.readPlurals(unit)
			}
			return f.readTransUnit(unit, unit)
		})
		if err != nil {
			return err
		}
		if err := f.setLanguage(file, "target-language"); err != nil {
			return err
		}
	}
	return nil
}

// segmentedSource returns the element whose content a <trans-unit>'s target follows.
func segmentedSource(unit *xmlNode) *xmlNode {
	return cmp.Or(unit.child("seg-source"), unit.child("source"))
}

// readTransUnit gives unit a target if it needs one, which translates the source of the unit from.
func (f *xliffFile) readTransUnit(unit, from *xmlNode) error {
	source, err := f.sourceOf(unit)
	if err != nil {
		return err
	}
	if isGettextHeader(unit) {
		f.readGettextHeader(unit)
		return nil
	}
	target := unit.child("target")
	state := target.get("state")
	isOpen := unit.inherited("translate") != "no" && unit.get("approved") != "yes"
	if isOpen && f.needsTarget(source, target, state) {
		text := readXLIFFText(f.src, &f.content, segmentedSource(from), map[string]bool{})
		f.targets = append(f.targets, f.newTarget(segmentedSource(unit), text, "state", xliffNeedsReview))
		return nil
	}
	finished := slices.Contains([]string{"", "translated", "final", "signed-off"}, state)
	isPartial := isOpen && f.fillSegments(unit, target)
	reviewed := unit.get("approved") == "yes" || finished && unit.inherited("approved") != "no"
	f.keepTarget(from.child("source"), target, reviewed && !isPartial)
	return nil
}

// fillSegments translates the empty segments of a target that has some done, and reports whether there were any.
func (f *xliffFile) fillSegments(unit, target *xmlNode) bool {
	segmented := unit.child("seg-source")
	if target == nil || segmented == nil {
		return false
	}
	sources := map[string]*xmlNode{}
	for _, mark := range segmentMarks(segmented, nil) {
		sources[mark.get("mid")] = mark
	}
	filled := false
	for _, mark := range segmentMarks(target, nil) {
		source := sources[mark.get("mid")]
		if !f.needsTarget(source, mark, target.get("state")) {
			continue
		}
		delete(sources, mark.get("mid"))
		f.targets = append(f.targets, xliffTarget{
			start: mark.start, end: mark.end,
			before: mark.startTag(f.src.text), after: "</" + mark.writtenName(f.src.text) + ">",
			text: readXLIFFText(f.src, &f.content, source, map[string]bool{}),
		})
		filled = true
	}
	if filled {
		f.setAttributes(target, "state", xliffNeedsReview)
	}
	return filled
}

// segmentMarks appends the <mrk mtype="seg"> elements under parent.
func segmentMarks(parent *xmlNode, marks []*xmlNode) []*xmlNode {
	for _, n := range parent.children {
		if n.is("mrk") && n.get("mtype") == "seg" {
			marks = append(marks, n)
		} else {
			marks = segmentMarks(n, marks)
		}
	}
	return marks
}

// xliffSubState marks a new target in XLIFF 2.0, whose own states cannot tell it from a person's translation.
const xliffSubState = "nmtx:needs-review"

func (f *xliffFile) readVersion2(root *xmlNode) error {
	if err := f.units(root, f.readSegments); err != nil {
		return err
	}
	if len(f.targets) > 0 && f.language() == "" && root.get("trgLang") == "" && !f.src.options.PairsOnly {
		return f.src.errorf(root.start, "XLIFF 2.0 needs a target language; add trgLang to <xliff>")
	}
	return f.setLanguage(root, "trgLang")
}

func (f *xliffFile) readSegments(unit *xmlNode) error {
	protected := map[string]bool{}
	for _, segment := range unit.children {
		if !segment.is("segment") && !segment.is("ignorable") {
			continue
		}
		source, err := f.sourceOf(segment)
		if err != nil {
			return err
		}
		target, state := segment.child("target"), segment.get("state")
		isOpen := unit.inherited("translate") != "no" || asksForTranslation(source)
		if segment.is("segment") && isOpen && f.needsTarget(source, target, state) {
			f.setAttributes(segment, "state", "translated", "subState", xliffSubState)
			f.targets = append(f.targets, f.newTarget(source, readXLIFFText(f.src, &f.content, source, protected)))
			continue
		}
		readXLIFFText(f.src, &content{}, source, protected) // a protected span may start or end here
		reviewed := state != "initial" && (state != "translated" || segment.get("subState") != xliffSubState)
		f.keepTarget(source, target, reviewed && segment.is("segment"))
	}
	return nil
}

// asksForTranslation reports whether an element holds a <mrk translate="yes">.
func asksForTranslation(element *xmlNode) bool {
	return slices.ContainsFunc(element.children, func(n *xmlNode) bool {
		return n.is("mrk") && n.get("translate") == "yes" || asksForTranslation(n)
	})
}
