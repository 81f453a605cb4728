package message

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// A Catalog gathers the messages of one file of an app. A parser adds each string, which gives the file its segments,
// and plans how the translation is written.
type Catalog struct {
	parse.Result
	Source *parse.Source
	// SyntaxOf returns the syntax of a string. A parser may change it between strings.
	SyntaxOf     func(text string) Syntax
	Accelerators Accelerators
	// Forms are the plural forms of the target language. With nil, a plural keeps the forms that it has.
	Forms []plurals.Form

	plans []func(*Writer)
	err   error
}

// NewCatalog returns an empty catalog for a file.
func NewCatalog(src *parse.Source, syntaxOf func(string) Syntax) *Catalog {
	c := &Catalog{Source: src, SyntaxOf: syntaxOf, Forms: plurals.Of(src.Options.TargetLang)}
	c.Write = c.write
	return c
}

// Finish returns the result of the parse. It fails if the context has ended or the messages take too much memory.
func (c *Catalog) Finish() (*parse.Result, error) { return &c.Result, c.err }

// A Value is a string of a catalog that is being translated.
type Value struct {
	raw string
	at  int // its offset in the file
	// frame is the string with a slot for each of its selections. It is nil if the string stays as it is.
	frame      *Message
	selections []selection
}

// A place describes where a text lies, which may be inside the selections of a string.
type place struct {
	at, depth int
	dialect   *dialect // that of the enclosing selection, or nil
	count     count    // the directive for which the model reads number
	number    string
}

// syntaxOf returns the function that gives the syntax of a text in the place.
func (p place) syntaxOf(c *Catalog) func(string) Syntax {
	if p.dialect == nil {
		return c.SyntaxOf
	}
	return func(text string) Syntax {
		conflicts := func(d *dialect) bool { return strings.ContainsAny(d.special, p.dialect.special) }
		return append(slices.DeleteFunc(slices.Clone(c.SyntaxOf(text)), conflicts), p.dialect)
	}
}

const (
	// maxSelectionDepth bounds the nesting of selections, each of which may multiply the branches by six.
	maxSelectionDepth = 4
	// valueBytes is about the memory that a value takes beside its text, of which it keeps textCopies.
	valueBytes, textCopies = 500, 4
)

// Add adds the segments of a string, which is decoded and lies at an offset of the file.
func (c *Catalog) Add(text string, at int) *Value { return c.addValue(text, place{at: at}) }

func (c *Catalog) addValue(text string, p place) *Value {
	v := &Value{raw: text, at: p.at}
	if c.err == nil && !c.Source.Options.PairsOnly {
		c.err = c.Source.Charge(p.at, valueBytes+textCopies*len(text))
	}
	if c.err != nil || c.Source.Options.PairsOnly {
		return v
	}
	selections, valid := findSelections(text)
	if !valid || len(selections) > 0 && (p.depth == maxSelectionDepth || strings.Contains(text, slot(0))) {
		c.Omit(p.at, "its plural, select or choice is malformed, or nested too deeply")
		return v
	}
	frame := text
	if len(selections) > 0 {
		frame = frameOf(text, selections)
		if selections[0].kind == choice {
			p.dialect = messageFormat
		}
		p.dialect = cmp.Or(p.dialect, icu)
	}
	if v.frame = New(frame, p.syntaxOf(c)(frame), c.Accelerators); v.frame == nil {
		c.Omit(p.at, "it is not a valid format string")
		return v
	}
	v.frame.showNumber(p.count, p.number)
	v.frame.AddTo(&c.Result, c.Source.Line(p.at))
	for i := range selections {
		c.addBranches(&selections[i], p)
	}
	v.selections = selections
	return v
}

// frameOf returns a text with a slot for each selection. A lone selection takes in the text around it.
func frameOf(text string, selections []selection) string {
	if len(selections) == 1 && selections[0].takeIn(text) {
		return slot(0)
	}
	var frame strings.Builder
	at := 0
	for i, s := range selections {
		frame.WriteString(text[at:s.Start] + slot(i))
		at = s.End
	}
	return frame.String() + text[at:]
}

// Omit reports that the text at an offset stays untranslated.
func (c *Catalog) Omit(at int, reason string) {
	c.Omissions = append(c.Omissions, c.Source.Omit(at, reason))
}

// IsText reports whether the string of a key is for people to read. It reports those of which that is in doubt.
func (c *Catalog) IsText(key, text string, at int) bool {
	if IsIdentifier(text) {
		return false
	}
	if MayBeIdentifier(key, text) {
		c.Omit(at, fmt.Sprintf("%.40q may be an identifier", text))
		return false
	}
	return true
}

// A Form is one plural form of a translation.
type Form struct {
	Category string
	Source   int // the index of the source's form that it translates
	Value    *Value
}

// AddPlural adds the segments for each of the target's forms of a plural, given at least one form of the source.
func (c *Catalog) AddPlural(texts []parse.Text, at int) []Form {
	source := newPluralSource(texts, c.SyntaxOf, c.Source.Options.SourceLang)
	return c.addForms(source, c.formsFor(texts), place{at: at})
}

// formsFor returns the forms that a plural gets. A source's "zero" stays, since most frameworks use it for 0 in any
// language.
func (c *Catalog) formsFor(texts []parse.Text) []plurals.Form {
	has := func(category string) bool {
		return slices.ContainsFunc(texts, func(t parse.Text) bool { return t.Category == category })
	}
	forms := slices.Clone(c.Forms)
	if forms == nil {
		forms = plurals.Of(c.Source.Options.SourceLang)
		if forms == nil {
			forms = plurals.Of("en")
		}
		forms = slices.DeleteFunc(forms, func(f plurals.Form) bool {
			return f.Category != plurals.Other && !has(f.Category)
		})
	}
	if has("zero") && forms[0].Category != "zero" {
		forms = slices.Insert(forms, 0, plurals.Form{Category: "zero", Numbers: []string{"0"}})
	}
	return forms
}

func (c *Catalog) addForms(source pluralSource, forms []plurals.Form, p place) []Form {
	var added []Form
	values := map[sample]*Value{} // forms with the same source and no count share a translation
	for _, form := range forms {
		s := source.sampleFor(form)
		if values[s] == nil {
			p.count, p.number = s.count, s.number
			values[s] = c.addValue(s.text, p)
			values[s].raw = source.texts[s.index].String
		}
		added = append(added, Form{form.Category, s.index, values[s]})
	}
	return added
}

// Plan adds a step to the writing of the file.
func (c *Catalog) Plan(step func(*Writer)) { c.plans = append(c.plans, step) }

// A Writer gathers the edits that translate a file.
type Writer struct {
	// Changed says that some translation in the file differs from its source. A file in which none does is left as it
	// is, with its language and its plural forms.
	Changed bool

	source       *parse.Source
	translations []parse.Translation
	edits        []parse.Edit
	omissions    []parse.Omission
}

// Edits returns the edits that the plans make, for a format that has others too.
func (c *Catalog) Edits(translations []parse.Translation) ([]parse.Edit, []parse.Omission) {
	w := Writer{Changed: c.AnyChanged(translations), source: c.Source, translations: translations}
	for _, step := range c.plans {
		step(&w)
	}
	return w.edits, slices.Compact(w.omissions)
}

func (c *Catalog) write(translations []parse.Translation) (string, []parse.Omission) {
	edits, omissions := c.Edits(translations)
	return c.Source.Apply(edits), omissions
}

// Replace puts text in place of the bytes [start, end) of the file.
func (w *Writer) Replace(start, end int, text string) {
	w.edits = append(w.edits, parse.Replace(start, end, text))
}

// Omit reports that the text at an offset stays untranslated.
func (w *Writer) Omit(at int, reason string) {
	w.omissions = append(w.omissions, w.source.Omit(at, reason))
}

// An Outcome is the translation of a Value.
type Outcome struct {
	Text    string // the source, unless Changed
	Changed bool
	// Failed says that some part of it has no translation that is fit to write.
	Failed bool
	Notes  []string // why a person should check it
}

// Translate returns the translation of a value, and reports a fault in it.
func (w *Writer) Translate(v *Value) Outcome {
	if v.frame == nil {
		return Outcome{Text: v.raw, Failed: true}
	}
	var o Outcome
	var fault Fault
	o.Text, fault = v.frame.Translate(w.translations)
	o.Changed = o.Text != v.frame.raw
	o.Notes, o.Failed = v.frame.Review(w.translations)
	if fault != "" {
		omission := w.source.Omit(v.at, string(fault))
		omission.Written = fault == Misplaced
		w.omissions = append(w.omissions, omission)
		o.Notes, o.Failed = append(o.Notes, string(fault)), o.Failed || fault == Invalid
	}
	var slots []string
	for i, s := range v.selections {
		var texts []string
		for _, b := range s.branches {
			inner := w.Translate(b.value)
			texts = append(texts, inner.Text)
			o.Changed, o.Failed = o.Changed || inner.Changed, o.Failed || inner.Failed
			o.Notes = append(o.Notes, inner.Notes...)
		}
		slots = append(slots, slot(i), s.write(texts))
	}
	if !o.Changed {
		o.Text = v.raw
	} else if slots != nil {
		o.Text = strings.NewReplacer(slots...).Replace(o.Text)
	}
	return o
}

// Outcomes sums up the translations of the forms of an entry in a bilingual file, which gets all of them or none.
type Outcomes struct {
	Texts  []string
	Failed bool
	Notes  []string // sorted, and each once
}

// TranslateAll returns the translations of forms.
func (w *Writer) TranslateAll(forms []Form) Outcomes {
	var all Outcomes
	for _, form := range forms {
		o := w.Translate(form.Value)
		all.Texts, all.Notes = append(all.Texts, o.Text), append(all.Notes, o.Notes...)
		all.Failed = all.Failed || o.Failed
	}
	slices.Sort(all.Notes)
	all.Notes = slices.Compact(all.Notes)
	return all
}
