package document

import (
	"cmp"
	"fmt"
	"strings"
)

// This file reads what XLIFF 1.2 keeps of a gettext catalogue: its header and its plural forms.

// localeOf returns the target language of a <file> as gettext spells it.
func (f *xliffFile) localeOf(file *xmlNode) string {
	language := file.get("target-language")
	if !sameBaseLanguage(language, f.language()) {
		language = cmp.Or(f.language(), language)
	}
	return strings.ReplaceAll(language, "-", "_")
}

func isGettextHeader(unit *xmlNode) bool { return unit.get("restype") == "x-gettext-domain-header" }

// readGettextHeader takes the header's plural forms, if it has valid ones and the file is for no other language.
func (f *xliffFile) readGettextHeader(unit *xmlNode) {
	declared := unit.inherited("target-language")
	if declared != "" && f.language() != "" && !sameBaseLanguage(declared, f.language()) {
		return
	}
	if forms, err := parsePluralForms(xliffWords(cmp.Or(unit.child("target"), unit.child("source")))); err == nil {
		f.forms = forms
	}
}

// readPlurals reads a group with a unit for each plural form. The first unit's source is the singular,
// and the second's the plural. Units are added or closed until there is one for each form of the language.
func (f *xliffFile) readPlurals(group *xmlNode) error {
	units := group.all("trans-unit")
	for _, unit := range units {
		if _, err := f.sourceOf(unit); err != nil {
			return err
		}
	}
	if len(units) < 2 || f.forms.count == 0 {
		return f.units(group, func(unit *xmlNode) error { return f.readTransUnit(unit, unit) })
	}
	singular, plural := units[0], units[1]
	// Where the form of 1 is that of 21 too, as in Russian, "One file" cannot stand for "%d files".
	placeholders := func(unit *xmlNode) int {
		source := unit.child("source")
		content := f.src.text[source.innerStart:source.innerEnd]
		return strings.Count(content, "%") + strings.Count(content, "{") + strings.Count(content, "<")
	}
	if f.forms.count == 1 || !f.forms.onlyOne && placeholders(singular) < placeholders(plural) {
		singular = plural
	}
	targetsBefore := len(f.targets)
	for form := range max(len(units), f.forms.count) {
		from := plural
		if form == f.forms.one {
			from = singular
		}
		translating := len(f.targets) > targetsBefore
		switch {
		case form < min(len(units), f.forms.count):
			if err := f.readTransUnit(units[form], from); err != nil {
				return err
			}
		case translating && form >= len(units):
			f.addPluralUnit(units[len(units)-1], from, form)
		case translating && isBlankElement(units[form].child("target")):
			f.setAttributes(units[form], "translate", "no")
		}
	}
	return nil
}

// addPluralUnit adds a unit like last after it, whose target translates the source of the unit from.
func (f *xliffFile) addPluralUnit(last, from *xmlNode, form int) {
	text := f.src.text
	source := last.child("source")
	stem, _, _ := strings.Cut(last.get("id"), "[")
	tag := withAttribute(last.startTag(text), "id", fmt.Sprintf("%s[%d]", stem, form))
	t := f.newTarget(source, readXLIFFText(f.src, &f.content, from.child("source"), map[string]bool{}),
		"state", xliffNeedsReview)
	t.start, t.end = last.end, last.end
	t.before = last.indentation(text) + tag + source.indentation(text) + text[source.start:source.end] +
		source.indentation(text) + strings.TrimLeft(t.before, asciiSpace)
	t.after += last.indentation(text) + text[last.innerEnd:last.end]
	f.targets = append(f.targets, t)
}
