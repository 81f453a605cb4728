package office

import (
	"strings"
	"unicode"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// A target is the target language as office programs name it.
type target struct {
	tag string // as the user gave it, or "" if the language is unknown
	// Spelling checkers go by language and region, so region is the likeliest if the tag names none.
	language, region, locale string
	script                   scriptClass
	isRightToLeft            bool
	turns                    bool // its direction is not the source's
}

// A scriptClass is one of the three classes of scripts, for each of which a format has a language of its own.
type scriptClass int

const (
	western scriptClass = iota
	eastAsian
	complexScript
)

func newTarget(o parse.Options) target {
	tag, ok := language.Parse(o.TargetLang)
	if !ok {
		return target{}
	}
	region, _ := tag.Region()
	t := target{tag: tag.String(), language: language.Primary(o.TargetLang), region: region.String()}
	t.locale = t.language + "-" + t.region
	if !region.IsCountry() {
		t.region, t.locale = "none", t.tag
	}
	t.isRightToLeft = language.IsRightToLeft(o.TargetLang)
	t.turns = t.isRightToLeft != language.IsRightToLeft(o.SourceLang)
	const complexScripts = "Beng Deva Gujr Guru Khmr Knda Laoo Mlym Mymr Sinh Taml Telu Thai"
	switch script := language.Script(o.TargetLang); {
	case strings.Contains("Hans Hant Jpan Kore", script):
		t.script = eastAsian
	case t.isRightToLeft || strings.Contains(complexScripts, script):
		t.script = complexScript
	}
	return t
}

// byDirection returns the first value for a target that is written from left to right, and else the second.
func (t target) byDirection(leftToRight, rightToLeft string) string {
	if t.isRightToLeft {
		return rightToLeft
	}
	return leftToRight
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Thaana, unicode.Syriac, unicode.Nko, unicode.Adlam)
}

// change sets an attribute if the element has it.
func (w *walker) change(e *xmltree.Element, name, value string) {
	if _, ok := e.Find(name); ok {
		w.edit(e.Set(name, value))
	}
}

// remove removes an element.
func (w *walker) remove(e *xmltree.Element) { w.edit(parse.Replace(e.Start, e.Load().End, "")) }

// atEnd makes Insert add a last child.
func atEnd(*xmltree.Element) bool { return false }

// setLanguageElement changes the first dc:language in a work's metadata, or adds one.
func (w *walker) setLanguageElement(metadata *xmltree.Element) {
	if e := metadata.Child("dc:language"); e == nil {
		w.edit(metadata.Insert(`<dc:language xmlns:dc="`+dublinCore+`">`+w.target.tag+`</dc:language>`, atEnd))
	} else if e.InnerStart == e.End {
		w.edit(e.Insert(w.target.tag, atEnd))
	} else {
		w.edit(parse.Replace(e.InnerStart, e.InnerEnd, w.target.tag))
	}
}
