// Package gettext translates PO and POT files. Each entry without a translation gets one, flagged fuzzy, and the
// header gets the target's language, its plural forms and the charset UTF-8. Existing translations, comments and
// obsolete entries stay.
package gettext

import (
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
	parse.Result
	src          *parse.Source
	header       *entry // nil if there is none
	newFields    []headerField
	forms        plurals.Forms
	accelerators message.Accelerators
	pending      []pendingEntry
}

// A pendingEntry is an entry that needs a translation.
type pendingEntry struct {
	entry *entry
	forms []*message.Message // the source of each msgstr
}

// Parse reads a PO or POT file.
func Parse(src *parse.Source) (*parse.Result, error) {
	entries, err := readEntries(src)
	if err != nil {
		return nil, err
	}
	c := &catalogue{src: src}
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
	c.accelerators = message.FindAccelerators(ids)
	for _, e := range entries {
		switch {
		case notText.MatchString(e.id.value):
		case !e.isTranslated() && src.Options.PairsOnly:
		case !e.isTranslated():
			c.addPending(e)
		case !e.hasFlag("fuzzy"):
			c.addPairs(e)
		}
	}
	c.Write = c.write
	return &c.Result, nil
}

// addPending adds the segments of an entry, or an omission if msgfmt might refuse any translation of it.
func (c *catalogue) addPending(e *entry) {
	const invalid = "it is not a format string of the kind that its flag names, or one too complex for nmtx"
	omit := func(reason string) { c.Omissions = append(c.Omissions, c.src.Omit(e.id.Start, reason)) }
	syntax, known := message.SyntaxOf(e.flags)
	if !known {
		omit("its -format flags are unknown, or at odds with each other")
		return
	}
	singular := message.New(e.id.value, syntax, c.accelerators)
	if singular == nil {
		omit(invalid)
		return
	}
	forms := []*message.Message{singular}
	if e.isPlural() {
		plural := message.New(e.plural.value, syntax, c.accelerators)
		if plural == nil {
			omit(invalid)
			return
		}
		if !sameNewlinesAtEnds(e.id.value, e.plural.value) {
			omit(`its singular and plural differ in a \n at one end`)
			return
		}
		forms = slices.Repeat([]*message.Message{plural}, c.forms.Count)
		// Where 21 takes the form of 1, a singular such as "One file" would be wrong for it.
		if c.forms.Count > 1 && singular.CanStandFor(plural, c.forms.OnlyOne) {
			forms[c.forms.One] = singular
		}
	}
	for i, m := range forms {
		if slices.Index(forms, m) == i {
			m.AddTo(&c.Result, c.src.Line(e.id.Start))
		}
	}
	c.pending = append(c.pending, pendingEntry{e, forms})
}

func sameNewlinesAtEnds(a, b string) bool {
	return strings.HasPrefix(a, "\n") == strings.HasPrefix(b, "\n") &&
		strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n")
}

// addPairs adds an entry's translation, or those of its singular and plural.
func (c *catalogue) addPairs(e *entry) {
	add := func(from keywordField, form int) {
		source, accelerator := c.accelerators.Strip(from.value)
		target := accelerator.Remove(e.translations[form].value)
		pair := parse.Pair{Line: c.src.Line(from.Start), TargetLang: c.TargetLang}
		pair.Source = markup.CollapseSpace(markup.Printable(source))
		pair.Target = markup.CollapseSpace(markup.Printable(target))
		if pair.Source != "" && pair.Target != "" && utf8.ValidString(source) && utf8.ValidString(target) {
			c.Pairs = append(c.Pairs, pair)
		}
	}
	switch {
	case !e.isPlural():
		add(e.id, 0)
	case len(e.translations) != c.forms.Count: // it is not known which form is which
	case c.forms.One == c.forms.Many:
		add(e.plural, c.forms.Many)
	default:
		add(e.id, c.forms.One)
		add(e.plural, c.forms.Many)
	}
}

func (c *catalogue) write(translations []markup.Text) (string, []parse.Omission) {
	lineEnd := c.src.LineEnd()
	var omissions []parse.Omission
	edits := []parse.Edit{c.headerEdit()}
	for _, pending := range c.pending {
		e := pending.entry
		switch {
		case e.hasFlag("fuzzy"):
		case e.flagsAt >= 0:
			edits = append(edits, parse.Replace(e.flagsAt, e.flagsAt, " fuzzy,"))
		default:
			edits = append(edits, parse.Replace(e.start, e.start, "#, fuzzy"+lineEnd))
		}
		var lines []string
		allValid := true
		for i, m := range pending.forms {
			keyword := "msgstr"
			if e.isPlural() {
				keyword = fmt.Sprintf("msgstr[%d]", i)
			}
			translation, valid := m.Translate(translations)
			allValid = allValid && valid
			lines = append(lines, fieldLines(keyword, translation, !e.hasFlag("no-wrap"))...)
		}
		if !allValid {
			const reason = "its translation would take other arguments as a format string"
			omissions = append(omissions, c.src.Omit(e.id.Start, reason))
		}
		last := e.translations[len(e.translations)-1]
		edits = append(edits, parse.Replace(e.translations[0].Start, last.End, strings.Join(lines, lineEnd)))
	}
	return c.src.Apply(edits), omissions
}
