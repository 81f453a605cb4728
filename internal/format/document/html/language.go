package html

import (
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// readLanguage reports whether an element is to be translated, going by its lang attribute, and if so sets that
// attribute to the target language. tagEnd is the end of its start tag.
func (r *Reader) readLanguage(element string, attributes []xmltree.Attribute, tagEnd int) bool {
	lang, stated := attributeValue(attributes, "lang")
	if !stated {
		lang, stated = attributeValue(attributes, "xml:lang")
	}
	o := r.Src.Options
	if !stated && element == "html" && r.isChapter && o.TargetLang != "" {
		r.addAttribute(tagEnd, "xml:lang", o.TargetTag())
		lang = o.SourceLang
	}
	if _, known := language.Parse(lang); !known || lang == strings.Repeat("x", len(lang)) {
		return true
	}
	if element == "html" {
		r.lang = language.Canonical(lang)
	}
	// A page may have the wrong language from its template, and its parts then agree with it.
	isForeign := parse.Differ(lang, o.SourceLang) && (r.lang == "" || parse.Differ(lang, r.lang))
	if _, switchesLanguage := attributeValue(attributes, "hreflang"); isForeign || switchesLanguage {
		return false
	}
	turns := element == "html" && o.TargetLang != "" &&
		language.IsRightToLeft(lang) != language.IsRightToLeft(o.TargetLang)
	direction := map[bool]string{false: "ltr", true: "rtl"}[language.IsRightToLeft(o.TargetLang)]
	for _, a := range attributes {
		switch name := strings.ToLower(a.Name); {
		case name == "lang" || name == "xml:lang":
			r.setLanguage(a, o.TargetTag())
		case name == "dir" && turns:
			r.setLanguage(a, direction)
			turns = false
		}
	}
	if turns {
		r.addAttribute(tagEnd, "dir", direction)
	}
	return true
}

// setLanguage replaces the value of an attribute, unless a template fills it in.
func (r *Reader) setLanguage(a xmltree.Attribute, value string) {
	if value != "" && a.Start < a.End && len(r.Tags.Within(a.Start, a.End)) == 0 {
		r.fixes = append(r.fixes, parse.Replace(a.Start, a.End, value))
	}
}
