package message

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/internal/format/markup"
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
	// takesWhole says that it is a whole string with segments, the first of which may get an approved translation.
	takesWhole bool
	first      int
	// frame is the string with a slot for each of its selections. It is nil if the string stays as it is.
	frame      *Message
	selections []selection
	// known is its translation if that needs no model, or else "".
	known string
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
	entryBytes             = 200
)

// Add adds the segments of a string, which is decoded and lies at an offset of the file.
func (c *Catalog) Add(text string, at int) *Value { return c.offer(c.addValue(text, place{at: at})) }

// offer lets a translation memory replace the whole of the value that was added last.
// A string such as "75%-84%" has nothing for a model, so it gets a segment whose translation is not used.
func (c *Catalog) offer(v *Value) *Value {
	if v.first == len(c.Segments) && v.frame != nil && v.selections == nil {
		plain := markup.Text{String: markup.CollapseSpace(markup.Printable(v.frame.text.Plain()))}
		if !plain.HasLetters() && number.MatchString(plain.String) {
			c.Segments = append(c.Segments, parse.Segment{Text: plain, Line: c.Source.Line(v.at)})
		}
	}
	if v.takesWhole = v.first < len(c.Segments); v.takesWhole {
		c.Segments[v.first].Message = &parse.Message{Text: v.raw, Segments: len(c.Segments) - v.first}
	}
	return v
}

func (c *Catalog) addValue(text string, p place) *Value {
	v := &Value{raw: text, at: p.at, first: len(c.Segments)}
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

// Warn reports that a person should check the translation of the text at an offset.
func (c *Catalog) Warn(at int, reason string) {
	c.Omit(at, reason)
	c.Omissions[len(c.Omissions)-1].Written = true
}

// OrdinalWarning is the reason to check the translation of an ordinal.
const OrdinalWarning = "an ordinal keeps the forms and the endings of the source language"

// choice returns what Options.Keys makes of a path of keys.
func (c *Catalog) choice(keys []string) parse.KeyChoice {
	choice, err := c.Source.Options.RootChoice()
	c.err = cmp.Or(c.err, err)
	for i := range keys {
		choice = c.Source.Options.Choose(choice, keys[:i+1])
	}
	return choice
}

// Wants reports whether the string that keys lead to is translated: the user chose it, or it is no identifier.
func (c *Catalog) Wants(keys []string, text string) bool {
	choice := c.choice(keys)
	return choice == parse.Chosen || choice == parse.Default && !c.Source.Options.PairsOnly && !IsIdentifier(text)
}

// WantsAmongSettings is Wants for a format that also holds settings. It reports a string that may be one, and
// leaves it out.
func (c *Catalog) WantsAmongSettings(keys []string, text string, at int) bool {
	if !c.Wants(keys, text) {
		return false
	}
	if len(keys) > 0 && MayBeIdentifier(keys[len(keys)-1], text) && c.choice(keys) != parse.Chosen {
		c.Omit(at, fmt.Sprintf("%.40q may be an identifier", text))
		return false
	}
	return true
}

// AddEntry appends an entry to a group. The entry's segments are those that add gives the catalog.
func (c *Catalog) AddEntry(group *parse.Group, e parse.Entry, add func()) {
	e.FirstSegment = len(c.Segments)
	add()
	e.EndSegment = len(c.Segments)
	group.Entries = append(group.Entries, e)
	c.err = cmp.Or(c.err, c.Source.Charge(e.Start, entryBytes))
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
	for _, form := range forms {
		s := source.sampleFor(form)
		p.count, p.number = s.count, s.number
		v := c.addValue(s.text, p)
		v.raw = source.texts[s.index].String
		for i := v.first; i < len(c.Segments); i++ {
			c.Segments[i].Category = cmp.Or(c.Segments[i].Category, form.Category)
		}
		if p.depth == 0 {
			c.offer(v)
		}
		added = append(added, Form{form.Category, s.index, v})
	}
	return added
}

// Plan adds a step to the writing of the file.
func (c *Catalog) Plan(step func(*Writer)) { c.plans = append(c.plans, step) }

// A Writer gathers the edits that translate a file.
type Writer struct {
	// Changed says that some translation in the file differs from its source. A file in which none does is left as it
	// is, with its language and its plural forms.
	Changed      bool
	Translations []parse.Translation

	source    *parse.Source
	edits     []parse.Edit
	omissions []parse.Omission
}

func (c *Catalog) write(translations []parse.Translation) (string, []parse.Omission) {
	w := Writer{Changed: c.AnyChanged(translations), Translations: translations, source: c.Source}
	for _, step := range c.plans {
		step(&w)
	}
	return c.Source.Apply(w.edits), slices.Compact(w.omissions)
}

// Replace puts text in place of the bytes [start, end) of the file.
func (w *Writer) Replace(start, end int, text string) {
	w.edits = append(w.edits, parse.Replace(start, end, text))
}

// Apply makes edits to the file.
func (w *Writer) Apply(edits ...parse.Edit) { w.edits = append(w.edits, edits...) }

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

// Report records a fault in the translation of the text at an offset.
func (w *Writer) Report(o *Outcome, at int, fault Fault) {
	omission := w.source.Omit(at, string(fault))
	omission.Written = fault == Misplaced
	w.omissions = append(w.omissions, omission)
	o.Notes, o.Failed = append(o.Notes, string(fault)), o.Failed || fault == Invalid
}

// Translate returns the translation of a value, and reports a fault in it.
func (w *Writer) Translate(v *Value) Outcome {
	if v.frame == nil {
		return Outcome{Text: v.raw, Failed: true}
	}
	if v.takesWhole && w.Translations[v.first].Whole != "" {
		return w.approved(v, w.Translations[v.first].Whole)
	}
	if v.known != "" && w.Changed {
		return Outcome{Text: v.known, Changed: v.known != v.raw}
	}
	var o Outcome
	var fault Fault
	o.Text, fault = v.frame.Translate(w.Translations)
	o.Changed = o.Text != v.frame.raw
	o.Notes, o.Failed = v.frame.Review(w.Translations)
	if fault != "" {
		w.Report(&o, v.at, fault)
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

// approved returns a person's translation of a whole value as it is, unless the program or the file could not read it.
func (w *Writer) approved(v *Value, text string) Outcome {
	_, valid := findSelections(text)
	if v.selections == nil {
		_, valid = v.frame.syntax.parse(text)
	}
	isForeign := func(r rune) bool {
		return r != '\n' && markup.Printable(string(r)) != string(r) && !strings.ContainsRune(v.raw, r)
	}
	if valid && utf8.ValidString(text) && !strings.ContainsFunc(text, isForeign) {
		return Outcome{Text: text, Changed: text != v.raw}
	}
	o := Outcome{Text: v.raw}
	w.Report(&o, v.at, Invalid)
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
