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
	entry                    *entry
	forms                    []*message.Message // the source of each msgstr; nil if the entry cannot be translated
	fault                    string             // why the entry cannot be translated, if forms is nil
	firstSegment, endSegment int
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
	c.Write = c.write
	return &c.Result, nil
}

// addPending adds the segments of an entry, or an omission if msgfmt might refuse any translation of it.
func (c *catalogue) addPending(e *entry) {
	const invalid = "it is not a format string of the kind that its flag names, or one too complex for nmtx"
	omit := func(reason string) {
		c.Omissions = append(c.Omissions, c.src.Omit(e.id.Start, reason))
		c.pending = append(c.pending, pendingEntry{entry: e, fault: reason})
	}
	syntax, known := message.SyntaxOf(e.flags)
	if !known {
		omit("its -format flags are unknown, or conflict")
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
		// In a language where 21 takes the same plural form as 1, a singular such as "One file" would be wrong for 21.
		if c.forms.Count > 1 && singular.CanStandFor(plural, c.forms.OnlyOne) {
			forms[c.forms.One] = singular
		}
	}
	first := len(c.Segments)
	for i, m := range forms {
		if slices.Index(forms, m) == i {
			m.AddTo(&c.Result, c.src.Line(e.id.Start))
		}
	}
	c.pending = append(c.pending, pendingEntry{e, forms, "", first, len(c.Segments)})
}

func sameNewlinesAtEnds(a, b string) bool {
	return strings.HasPrefix(a, "\n") == strings.HasPrefix(b, "\n") &&
		strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n")
}

// addPairs adds an entry's translation, or those of all its plural forms.
func (c *catalogue) addPairs(e *entry) {
	add := func(from keywordField, form int, plural bool) {
		source, accelerator := c.accelerators.Strip(from.value)
		target := accelerator.Remove(e.translations[form].value)
		pair := parse.Pair{Line: c.src.Line(from.Start), Plural: plural, TargetLang: c.TargetLang, Context: e.context.value}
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

func (c *catalogue) write(translations []parse.Translation) (string, []parse.Omission) {
	var omissions []parse.Omission
	edits := []parse.Edit{c.headerEdit()}
	for _, pending := range c.pending {
		e := pending.entry
		notes, withheld := parse.Review(translations[pending.firstSegment:pending.endSegment])
		var forms []string
		fault := message.Fault(pending.fault)
		for _, m := range pending.forms {
			form, formFault := m.Translate(translations)
			forms = append(forms, form)
			if fault != message.Invalid {
				fault = cmp.Or(formFault, fault)
			}
		}
		if fault != "" {
			notes = append(notes, string(fault))
		}
		if fault != "" && forms != nil {
			omission := c.src.Omit(e.id.Start, string(fault))
			omission.Written = fault == message.Misplaced
			omissions = append(omissions, omission)
		}
		edits = append(edits, c.noteEdits(e, notes)...)
		if forms != nil && !withheld && fault != message.Invalid {
			edits = append(edits, c.translationEdits(e, forms)...)
		}
	}
	return c.src.Apply(edits), omissions
}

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
