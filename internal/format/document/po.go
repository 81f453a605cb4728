package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// notText matches the header, and messages that ask for the translators' names or for a setting such as default:LTR.
var notText = regexp.MustCompile(`^(?:translator[-_]credits|Your names|Your emails|(?:default|calendar)(?::\w+)+|)$`)

// A catalogue is a parsed PO or POT file.
type catalogue struct {
	src       *source
	header    *poEntry // nil if there is none
	language  string   // the code in the header, or ""
	newFields []poHeaderField
	forms     pluralForms
	labels    labels
	tasks     []poTask
	segments  []Segment
	pairs     []Pair
	// omissions holds the entries that get no task, although they have text and no translation.
	omissions []Omission
}

// A poTask is an entry to translate.
type poTask struct {
	entry *poEntry
	forms []*poMessage // the source of each msgstr
}

func parsePO(src *source) (*content, error) {
	entries, err := readPOEntries(src)
	if err != nil {
		return nil, err
	}
	c := &catalogue{src: src}
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.id.value())
		if e.isHeader() && c.header == nil {
			c.header = e
		}
	}
	if err := c.planHeader(entries); err != nil {
		return nil, err
	}
	c.labels = findLabels(ids)
	for _, e := range entries {
		switch {
		case notText.MatchString(e.id.value()):
		case !e.isTranslated() && src.options.PairsOnly:
		case !e.isTranslated():
			c.addTask(e)
		case !e.hasFlag("fuzzy"):
			c.addPairs(e)
		}
	}
	return &content{segments: c.segments, pairs: c.pairs, render: c.render}, nil
}

// addTask adds the segments of an entry. It leaves one untranslated if msgfmt might refuse any translation of it.
func (c *catalogue) addTask(e *poEntry) {
	const invalid = "it is not a format string of the kind that its flag names, or one too complex for nmtx"
	omit := func(reason string) { c.omissions = append(c.omissions, Omission{c.src.line(e.id.start), reason}) }
	syntax, known := formatSyntaxOf(e.flags)
	if !known {
		omit("its -format flags are unknown, or at odds with each other")
		return
	}
	singular := newPOMessage(e.id.value(), syntax, c.labels)
	if singular == nil {
		omit(invalid)
		return
	}
	forms := []*poMessage{singular}
	if e.isPlural() {
		plural := newPOMessage(e.plural.value(), syntax, c.labels)
		if plural == nil {
			omit(invalid)
			return
		}
		if !sameNewlinesAtEnds(singular.raw, plural.raw) {
			omit(`its singular and plural differ in a \n at one end`)
			return
		}
		forms = slices.Repeat([]*poMessage{plural}, c.forms.count)
		// Where 21 takes the form of 1, a singular such as "One file" would be wrong for it.
		if c.forms.count > 1 && syntax.canStandFor(singular.text, plural.text, c.forms.onlyOne) {
			forms[c.forms.one] = singular
		}
	}
	for i, m := range forms {
		if slices.Index(forms, m) < i {
			continue
		}
		m.first = len(c.segments)
		for _, text := range m.segments {
			c.segments = append(c.segments, Segment{Text: text, Line: c.src.line(e.id.start)})
		}
	}
	c.tasks = append(c.tasks, poTask{e, forms})
}

func sameNewlinesAtEnds(a, b string) bool {
	return strings.HasPrefix(a, "\n") == strings.HasPrefix(b, "\n") &&
		strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n")
}

// addPairs adds an entry's translation, or those of its singular and plural.
func (c *catalogue) addPairs(e *poEntry) {
	add := func(from poField, form int) {
		source, accelerator := c.labels.strip(from.value())
		target := accelerator.remove(e.translations[form].value())
		pair := Pair{Source: onOneLine(source), Target: onOneLine(target), Line: c.src.line(from.start)}
		pair.TargetLang = c.language
		if pair.Source != "" && pair.Target != "" && utf8.ValidString(source) && utf8.ValidString(target) {
			c.pairs = append(c.pairs, pair)
		}
	}
	switch {
	case !e.isPlural():
		add(e.id, 0)
	case len(e.translations) != c.forms.count: // it is not known which form is which
	case c.forms.one == c.forms.many:
		add(e.plural, c.forms.many)
	default:
		add(e.id, c.forms.one)
		add(e.plural, c.forms.many)
	}
}

// onOneLine returns s with one space for each run of spaces, tabs and line breaks. No-break spaces stay.
func onOneLine(s string) string {
	return strings.Join(strings.FieldsFunc(printable(s), func(r rune) bool { return r == ' ' || r == '\t' }), " ")
}

func (c *catalogue) render(translations []markup.Text) (string, []Omission) {
	lineEnd := c.src.lineEnd()
	omissions := slices.Clone(c.omissions)
	edits := c.headerEdits()
	for _, task := range c.tasks {
		e := task.entry
		switch {
		case e.hasFlag("fuzzy"):
		case e.flagsAt >= 0:
			edits = append(edits, edit{e.flagsAt, e.flagsAt, " fuzzy,"})
		default:
			edits = append(edits, edit{e.start, e.start, "#, fuzzy" + lineEnd})
		}
		var lines []string
		allValid := true
		for i, m := range task.forms {
			keyword := "msgstr"
			if e.isPlural() {
				keyword = fmt.Sprintf("msgstr[%d]", i)
			}
			message, valid := m.translate(translations)
			allValid = allValid && valid
			lines = append(lines, poFieldLines(keyword, message, !e.hasFlag("no-wrap"))...)
		}
		if !allValid {
			const reason = "its translation would take other arguments as a format string"
			omissions = append(omissions, Omission{c.src.line(e.id.start), reason})
		}
		last := e.translations[len(e.translations)-1]
		edits = append(edits, edit{e.translations[0].start, last.end(), strings.Join(lines, lineEnd)})
	}
	return c.src.apply(edits), omissions
}
