package xliff

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
)

// needsReview is the state of a new target in XLIFF 1.2.
const needsReview = "needs-review-translation"

func (f *file) readVersion1(root *xmltree.Node) error {
	for _, file := range root.All("file") {
		f.translated = false
		f.SourceLang = cmp.Or(f.SourceLang, file.Get("source-language"))
		f.TargetLang = cmp.Or(f.TargetLang, file.Get("target-language"))
		locale := file.Get("target-language")
		if err := f.Source.CheckLanguages(file.Start, file.Get("source-language"), locale); err != nil {
			return err
		}
		if locale == "" || f.replacesLanguage(locale) {
			locale = f.Source.Options.TargetLang
		}
		f.forms, _ = plurals.Parse(plurals.HeaderOf(locale)) // an unknown language has no forms
		f.categories = plurals.Of(locale)
		err := f.units(file, func(unit *xmltree.Node) error {
			if unit.Is("group") {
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
func segmentedSource(unit *xmltree.Node) *xmltree.Node {
	return cmp.Or(unit.Child("seg-source"), unit.Child("source"))
}

// readTransUnit gives unit a target if it needs one. The target translates the <source> of sourceUnit, which is unit
// itself except in a group of plural forms.
func (f *file) readTransUnit(unit, sourceUnit *xmltree.Node) error {
	source, err := f.sourceOf(unit)
	if err != nil {
		return err
	}
	if unit.Get("restype") == "x-gettext-domain-header" {
		forms, err := plurals.Parse(wordsOf(cmp.Or(unit.Child("target"), source)))
		if err == nil && !f.replacesLanguage(unit.Inherited("target-language")) {
			f.forms = forms
		}
		return nil
	}
	f.current = unit
	target := unit.Child("target")
	state := f.stateOf(unit)
	isOpen := unit.Inherited("translate") != "no" && unit.Get("approved") != "yes" && !isLocked(unit)
	// A locked segment keeps its target, or has its source copied if the unit has no target yet.
	segments := segmentMarks(segmentedSource(unit), nil)
	locked := len(slices.DeleteFunc(slices.Clone(segments), func(n *xmltree.Node) bool { return !isLocked(n) }))
	isSegmented := target != nil && segmentMarks(target, nil) != nil
	if isSegmented && definitionsOf(unit) != nil {
		f.readTradosUnit(unit, isOpen)
		return nil
	}
	keepsTarget := locked > 0 && (locked == len(segments) || isSegmented)
	if isOpen && !keepsTarget && f.needsTarget(source, target, state) {
		text := f.readSource(segmentedSource(sourceUnit), map[string]bool{})
		t := f.targetAfter(segmentedSource(unit), text, "state", needsReview)
		t.state = f.machineStatus(unit, segments...)
		f.targets = append(f.targets, t)
		return nil
	}
	finished := slices.Contains([]string{"", "translated", "final", "signed-off"}, state)
	isPartial := isOpen && f.fillSegments(unit, target)
	reviewed := unit.Get("approved") == "yes" || finished && unit.Inherited("approved") != "no"
	f.keepTarget(sourceUnit.Child("source"), target, reviewed && !isPartial)
	return nil
}

// segmentPairs yields each <mrk> of a unit's <seg-source> with the one of its target.
func segmentPairs(unit *xmltree.Node) iter.Seq2[*xmltree.Node, *xmltree.Node] {
	return func(yield func(source, target *xmltree.Node) bool) {
		if unit.Child("seg-source") == nil || unit.Child("target") == nil {
			return
		}
		sources := map[string]*xmltree.Node{}
		for _, mark := range segmentMarks(unit.Child("seg-source"), nil) {
			sources[mark.Get("mid")] = mark
		}
		for _, mark := range segmentMarks(unit.Child("target"), nil) {
			source := sources[mark.Get("mid")]
			delete(sources, mark.Get("mid"))
			if source != nil && !yield(source, mark) {
				return
			}
		}
	}
}

// fillSegment translates a <mrk> of a unit's target if it needs that, and reports whether it does.
func (f *file) fillSegment(unit, source, mark *xmltree.Node, state string) bool {
	if !f.needsTarget(source, mark, state) || isLocked(source) || isLocked(mark) {
		return false
	}
	t := newTarget{
		start: mark.Start, end: mark.End, unit: unit,
		before: mark.StartTag(f.Source.Text), after: "</" + mark.WrittenName(f.Source.Text) + ">",
		text: readText(f.Source, &f.Result, source, map[string]bool{}),
	}
	if definitionsOf(unit) != nil && f.memoQStatus(unit).Name == "" {
		t.state = f.machineStatus(unit, mark)
	}
	f.targets = append(f.targets, t)
	return true
}

// fillSegments translates the empty segments of a target that has some done, and reports whether there were any.
func (f *file) fillSegments(unit, target *xmltree.Node) bool {
	filled := false
	for source, mark := range segmentPairs(unit) {
		filled = f.fillSegment(unit, source, mark, f.stateOf(unit)) || filled
	}
	if filled {
		f.edits = append(append(f.edits, f.withAttributes(target, "state", needsReview)), f.machineStatus(unit)...)
	}
	return filled
}

// readTradosUnit reads a unit whose segments each have a status of their own.
func (f *file) readTradosUnit(unit *xmltree.Node, isOpen bool) {
	definitions, before := definitionsOf(unit), len(f.targets)
	for source, mark := range segmentPairs(unit) {
		state := tradosState(definitions[mark.Get("mid")])
		if !isOpen || !f.fillSegment(unit, source, mark, state) {
			f.keepTarget(source, mark, state == "final")
		}
	}
	if len(f.targets) > before {
		f.edits = append(f.edits, f.withAttributes(unit.Child("target"), "state", needsReview))
	}
}

// segmentMarks appends the <mrk mtype="seg"> elements under parent.
func segmentMarks(parent *xmltree.Node, marks []*xmltree.Node) []*xmltree.Node {
	for _, n := range parent.Children {
		if n.Is("mrk") && n.Get("mtype") == "seg" {
			marks = append(marks, n)
		} else {
			marks = segmentMarks(n, marks)
		}
	}
	return marks
}

// readPlurals reads a group with a unit for each plural form. The first unit's source is the singular, and the
// second's the plural. Units are added, or marked translate="no", until there is one for each form of the language.
func (f *file) readPlurals(group *xmltree.Node) error {
	units := group.All("trans-unit")
	for _, unit := range units {
		if _, err := f.sourceOf(unit); err != nil {
			return err
		}
	}
	if len(units) < 2 || f.forms.Count == 0 {
		return f.units(group, func(unit *xmltree.Node) error { return f.readTransUnit(unit, unit) })
	}
	singular, plural := units[0], units[1]
	// Where 21 takes the same plural form as 1, as in Russian, "One file" cannot stand for "%d files".
	placeholders := func(unit *xmltree.Node) int {
		source := unit.Child("source")
		content := f.Source.Text[source.InnerStart:source.InnerEnd]
		return strings.Count(content, "%") + strings.Count(content, "{") + strings.Count(content, "<")
	}
	if f.forms.Count == 1 || !f.forms.OnlyOne && placeholders(singular) < placeholders(plural) {
		singular = plural
	}
	targetsBefore := len(f.targets)
	sources, forms := f.gettextSources(singular, plural), f.forms.List(f.Source.Options.TargetLang)
	defer func() { f.form = nil }()
	for form := range max(len(units), f.forms.Count) {
		sourceUnit := plural
		if form == f.forms.One {
			sourceUnit = singular
		}
		if sources != nil && form < len(forms) {
			f.form = &gettextForm{forms[form], sources}
		}
		translating := len(f.targets) > targetsBefore
		switch {
		case form < min(len(units), f.forms.Count):
			if err := f.readTransUnit(units[form], sourceUnit); err != nil {
				return err
			}
		case translating && form >= len(units):
			f.addPluralUnit(units[len(units)-1], sourceUnit, form)
		case translating && isBlankElement(units[form].Child("target")):
			f.edits = append(f.edits, f.withAttributes(units[form], "translate", "no"))
		}
	}
	return nil
}

// addPluralUnit adds a unit like last after it, whose target translates the <source> of sourceUnit.
func (f *file) addPluralUnit(last, sourceUnit *xmltree.Node, form int) {
	text := f.Source.Text
	source := last.Child("source")
	stem, _, _ := strings.Cut(last.Get("id"), "[")
	tag := xmltree.WithAttribute(last.StartTag(text), "id", fmt.Sprintf("%s[%d]", stem, form))
	t := f.targetAfter(source, f.readSource(sourceUnit.Child("source"), map[string]bool{}), "state", needsReview)
	t.start, t.end, t.required = last.End, last.End, true
	t.before = last.Indentation(text) + tag + source.Indentation(text) + text[source.Start:source.End] +
		source.Indentation(text) + strings.TrimLeft(t.before, markup.ASCIISpace)
	t.after += last.Indentation(text) + text[last.InnerEnd:last.End]
	f.targets = append(f.targets, t)
}
