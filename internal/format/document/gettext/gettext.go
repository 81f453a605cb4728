// Package gettext translates PO and POT files. Each entry without a translation gets one, flagged fuzzy, and the
// header gets the target's language, its plural forms and the charset UTF-8. Existing translations, comments and
// obsolete entries stay.
package gettext

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// notText matches the header, and messages that ask for the translators' names or for a setting such as default:LTR.
var notText = regexp.MustCompile(`^(?:translator[-_]credits|Your names|Your emails|(?:default|calendar)(?::\w+)+|)$`)

// A catalogue is a parsed PO or POT file.
type catalogue struct {
	*message.Catalog
	src       *parse.Source
	header    *entry // nil if there is none
	newFields []headerField
	forms     plurals.Forms
}

// Parse reads a PO or POT file.
func Parse(src *parse.Source) (*parse.Result, error) {
	entries, err := readEntries(src)
	if err != nil {
		return nil, err
	}
	c := &catalogue{Catalog: message.NewCatalog(src, nil), src: src}
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.id.value)
		if e.isHeader() && c.header == nil {
			c.header = e
		}
	}
	if err := c.planHeader(entries); err != nil {
		return nil, err
	}
	c.Accelerators = message.FindAccelerators(ids)
	c.Forms = c.forms.List(cmp.Or(c.TargetLang, src.Options.TargetLang))
	c.Plan(func(w *message.Writer) { w.Apply(c.headerEdit()) })
	c.Entries = &parse.Group{Inner: len(strings.TrimRight(src.Text, markup.ASCIISpace))}
	for _, e := range entries {
		first := len(c.Segments)
		switch {
		case notText.MatchString(e.id.value):
		case !e.isTranslated() && src.Options.PairsOnly:
		case !e.isTranslated():
			c.addPending(e)
		case !e.hasFlag("fuzzy"):
			c.addPairs(e)
		}
		c.describe(e, first)
	}
	c.describeObsolete()
	return c.Finish()
}

// addPending adds the segments of an entry, or an omission if msgfmt might refuse any translation of it.
func (c *catalogue) addPending(e *entry) {
	const invalid = "it is not a format string of the kind that its flag names, or one too complex for nmtx"
	omit := func(reason string) {
		c.Omit(e.id.Start, reason)
		c.Plan(func(w *message.Writer) { w.Apply(c.noteEdits(e, []string{reason})...) })
	}
	syntax, known := message.SyntaxOf(e.flags)
	if !known {
		omit("its -format flags are unknown, or conflict")
		return
	}
	singular := message.New(e.id.value, syntax, c.Accelerators)
	if singular == nil {
		omit(invalid)
		return
	}
	c.SyntaxOf = func(string) message.Syntax { return syntax }
	if !e.isPlural() {
		c.planEntry(e, []message.Form{{Value: c.Add(e.id.value, e.id.Start)}})
		return
	}
	plural := message.New(e.plural.value, syntax, c.Accelerators)
	if plural == nil {
		omit(invalid)
		return
	}
	if !sameNewlinesAtEnds(e.id.value, e.plural.value) {
		omit(`its singular and plural differ in a \n at one end`)
		return
	}
	sources := []parse.Text{{Category: plurals.Other, String: e.plural.value}}
	// msgfmt lets a form leave arguments out only if no number above 1 takes it.
	if singular.CanStandFor(plural, c.forms.OnlyOne) {
		sources = append(sources, parse.Text{Category: "one", String: e.id.value})
	}
	c.planEntry(e, c.AddPlural(sources, e.id.Start))
}

// planEntry plans to write the translation of each msgstr.
func (c *catalogue) planEntry(e *entry, forms []message.Form) {
	c.Plan(func(w *message.Writer) {
		o := w.TranslateAll(forms)
		if slices.ContainsFunc(o.Texts, func(text string) bool { return !sameNewlinesAtEnds(e.id.value, text) }) {
			w.Omit(e.id.Start, `its approved translation differs from it in a \n at one end`)
			o.Failed = true
		}
		w.Apply(c.noteEdits(e, o.Notes)...)
		if !o.Failed {
			w.Apply(c.translationEdits(e, o.Texts)...)
		}
	})
}

func sameNewlinesAtEnds(a, b string) bool {
	return strings.HasPrefix(a, "\n") == strings.HasPrefix(b, "\n") &&
		strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n")
}

// addPairs adds an entry's translation, or those of all its plural forms.
func (c *catalogue) addPairs(e *entry) {
	add := func(from keywordField, form int, plural bool) {
		source, accelerator := c.Accelerators.Strip(from.value)
		target := accelerator.Remove(e.translations[form].value)
		pair := parse.Pair{
			Line: c.src.Line(from.Start), Plural: plural, TargetLang: c.TargetLang, Context: e.context.value,
		}
		pair.Source = markup.CollapseSpace(markup.Printable(source))
		pair.Target = markup.CollapseSpace(markup.Printable(target))
		if pair.Source != "" && pair.Target != "" && utf8.ValidString(source) && utf8.ValidString(target) {
			c.Pairs = append(c.Pairs, pair)
		}
	}
	if !e.isPlural() {
		add(e.id, 0, false)
		return
	}
	// If the header's rule is missing or wrong, the singular is first and the plural last, as in nearly every language.
	one, many, guessed := c.forms.One, c.forms.Many, len(e.translations) != c.forms.Count
	if guessed {
		one, many = 0, len(e.translations)-1
	}
	if one != many {
		add(e.id, one, guessed)
	}
	add(e.plural, many, guessed)
	for form, translation := range e.translations {
		isSame := func(other keywordField) bool { return other.value == translation.value }
		isNew := !isSame(e.translations[one]) && !isSame(e.translations[many])
		if isNew && slices.IndexFunc(e.translations, isSame) == form {
			add(e.plural, form, true)
		}
	}
}

// notePrefix starts the translator's comment that says why an entry needs a check, or has no translation.
const notePrefix = "# nmtx: "

// noteEdits writes notes as comments before an entry, and deletes the notes that an earlier run wrote there.
func (c *catalogue) noteEdits(e *entry, notes []string) []parse.Edit {
	var edits []parse.Edit
	for _, note := range notes {
		edits = append(edits, parse.Replace(e.first, e.first, notePrefix+note+c.src.LineEnd()))
	}
	for _, old := range e.notes {
		edits = append(edits, parse.Replace(old.Start, old.End, ""))
	}
	return edits
}

// translationEdits gives an entry its msgstr for each plural form, and the flag fuzzy.
func (c *catalogue) translationEdits(e *entry, forms []string) []parse.Edit {
	lineEnd := c.src.LineEnd()
	var lines []string
	for i, form := range forms {
		keyword := "msgstr"
		if e.isPlural() {
			keyword = fmt.Sprintf("msgstr[%d]", i)
		}
		lines = append(lines, fieldLines(keyword, form, !e.hasFlag("no-wrap"))...)
	}
	last := e.translations[len(e.translations)-1]
	edits := []parse.Edit{parse.Replace(e.translations[0].Start, last.End, strings.Join(lines, lineEnd))}
	return append(edits, c.fuzzyEdits(e)...)
}

// fuzzyEdits gives an entry the flag fuzzy, unless it has that.
func (c *catalogue) fuzzyEdits(e *entry) []parse.Edit {
	switch {
	case e.hasFlag("fuzzy"):
		return nil
	case e.flagsAt >= 0:
		return []parse.Edit{parse.Replace(e.flagsAt, e.flagsAt, " fuzzy,")}
	}
	return []parse.Edit{parse.Replace(e.start, e.start, "#, fuzzy"+c.src.LineEnd())}
}
