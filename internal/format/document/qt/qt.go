// Package qt translates the .ts files of Qt Linguist. Each message without a translation gets one that is marked
// unfinished, with a <numerusform> for each of the forms that Qt gives the language. Existing translations stay.
package qt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// A file is a parsed .ts file.
type file struct {
	*message.Catalog
	text string
	// isTemplate says that the file's own language is the source's, so that its translations are only better sources.
	isTemplate bool
	ownForms   []plurals.Form // the forms of the file's own language
}

// Parse reads a .ts file.
func Parse(src *parse.Source) (*parse.Result, error) {
	if !strings.HasPrefix(strings.TrimSpace(src.Text), "<") {
		return nil, src.Errorf(0, "this is no file of Qt Linguist, and nmtx does not read TypeScript")
	}
	root, err := xmltree.Parse(src)
	if err != nil {
		return nil, err
	}
	if root.Name.Local != "TS" {
		return nil, src.Errorf(root.Start, "the root element is <%s>, not Qt's <TS>", root.Name.Local)
	}
	f := &file{Catalog: message.NewCatalog(src, message.Qt), text: src.Text}
	if err := f.readLanguages(root); err != nil {
		return nil, err
	}
	var sources []string
	for _, context := range root.All("context") {
		for _, m := range context.All("message") {
			sources = append(sources, textOf(m.Child("source")))
		}
	}
	f.Accelerators = message.FindAccelerators(sources, "&")
	f.Entries = groupIn(root)
	for _, context := range root.All("context") {
		name := textOf(context.Child("name"))
		group := groupIn(context)
		for _, m := range context.All("message") {
			if err := f.readMessage(m, name, group); err != nil {
				return nil, err
			}
		}
		f.Entries.Entries = append(f.Entries.Entries, parse.Entry{Key: name, Span: spanOf(context), Group: group})
	}
	return f.Finish()
}

func spanOf(n *xmltree.Node) markup.Span { return markup.Span{Start: n.Start, End: n.End} }

// groupIn returns an empty group for the contexts or the messages in an element.
func groupIn(n *xmltree.Node) *parse.Group {
	if name := n.Child("name"); name != nil {
		return &parse.Group{Inner: name.End}
	}
	if n.InnerStart == n.End {
		return &parse.Group{Inner: -1}
	}
	return &parse.Group{Inner: n.InnerStart}
}

func (f *file) readLanguages(root *xmltree.Node) error {
	options := f.Source.Options
	declared := root.Get("language")
	f.SourceLang = root.Get("sourcelanguage")
	if err := f.Source.CheckLanguages(root.Start, f.SourceLang, declared); err != nil {
		return err
	}
	sourceLang := cmp.Or(f.SourceLang, options.SourceLang, "en")
	f.isTemplate = declared != "" && !parse.Differ(declared, sourceLang) &&
		language.Primary(declared) != language.Primary(options.TargetLang)
	if !f.isTemplate {
		f.TargetLang = declared
	}
	f.ownForms = plurals.InQt(cmp.Or(declared, options.TargetLang))
	f.Forms = plurals.InQt(cmp.Or(f.TargetLang, options.TargetLang))
	if f.TargetLang == "" && options.TargetLang != "" {
		tag := xmltree.WithAttribute(f.text[root.Start:root.InnerStart], "language", options.TargetLocale())
		f.Plan(func(w *message.Writer) { w.Replace(root.Start, root.InnerStart, tag) })
	}
	return nil
}

// textOf returns the text of an element, which may be nil. Of several <lengthvariant>s it is the first.
func textOf(n *xmltree.Node) string {
	if n == nil {
		return ""
	}
	var text strings.Builder
	for _, child := range cmp.Or(n.Child("lengthvariant"), n).Children {
		text.WriteString(child.Text)
		if value := child.Get("value"); child.Is("byte") {
			if strings.HasPrefix(value, "x") {
				value = "0" + value
			}
			code, _ := strconv.ParseInt(value, 0, 32) // Qt also reads a faulty value as 0
			text.WriteRune(rune(code))
		}
	}
	return text.String()
}

// escape spells a text as lupdate does.
func (f *file) escape(text string) string {
	var out strings.Builder
	for _, r := range quoteEscaper.Replace(xmltree.Escaper.Replace(text)) {
		switch {
		case r == '\n':
			out.WriteString(f.Source.LineEnd())
		case r < ' ' && r != '\t':
			fmt.Fprintf(&out, `<byte value="x%x"/>`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var quoteEscaper = strings.NewReplacer(`"`, "&quot;", "'", "&apos;")

// translationsOf returns the texts of a message's <translation>, or nil if all are empty.
func (f *file) translationsOf(translation *xmltree.Node, isPlural bool) []parse.Text {
	if translation == nil {
		return nil
	}
	texts := []parse.Text{{String: textOf(translation)}}
	if forms := translation.All("numerusform"); isPlural && len(forms) > 0 {
		texts = nil
		for i, form := range forms {
			switch {
			case f.ownForms == nil:
				texts = append(texts, parse.Text{Name: strconv.Itoa(i), String: textOf(form)})
			case i < len(f.ownForms): // Qt does not use the further forms that some tools write
				texts = append(texts, parse.Text{Category: f.ownForms[i].Category, String: textOf(form)})
			}
		}
	}
	texts = slices.DeleteFunc(texts, func(t parse.Text) bool { return strings.TrimSpace(t.String) == "" })
	return append([]parse.Text(nil), texts...)
}

func (f *file) readMessage(m *xmltree.Node, context string, group *parse.Group) error {
	source, translation := m.Child("source"), m.Child("translation")
	state, id := translation.Get("type"), m.Get("id")
	if source == nil && id == "" {
		return f.Source.Errorf(m.Start, "<message> has no <source>; add one, or run lupdate again")
	}
	isPlural, comment := m.Get("numerus") == "yes", textOf(m.Child("comment"))
	e := parse.Entry{
		Key: cmp.Or(id, textOf(source)+"\x04"+comment), Context: strings.TrimSpace(context + " " + comment),
		Span: spanOf(m), Texts: []parse.Text{{String: textOf(source)}}, FirstSegment: len(f.Segments),
		Targets: f.translationsOf(translation, isPlural), Retired: state == "obsolete" || state == "vanished",
		Edit: func(change parse.Change) []parse.Edit { return f.edit(translation, change) },
	}
	if source != nil {
		e.Value = spanOf(source)
	}
	if isPlural {
		e.Key, e.Texts[0].Category = e.Key+"\x04%n", plurals.Other
	}
	sources := e.Texts
	if f.isTemplate && e.Targets != nil {
		sources, e.Targets = e.Targets, nil
	}
	e.Unreviewed = e.Targets != nil && state == "unfinished"
	switch {
	case e.Retired:
	case e.Targets != nil && state != "unfinished":
		f.AddPairs(e, f.TargetLang)
	case e.Targets != nil || sources[0].String == "" || message.ForbidsTranslation(textOf(m.Child("extracomment"))):
	case isPlural && f.Forms == nil && !f.Source.Options.PairsOnly:
		f.Omit(m.Start, "Qt's plural forms for the target language are unknown")
	default:
		f.addMessage(m, sources, isPlural)
	}
	e.EndSegment = len(f.Segments)
	group.Entries = append(group.Entries, e)
	return nil
}

var typeAttribute = regexp.MustCompile(`\s+type\s*=\s*["']\w*["']`)

// edit changes a message's <translation>, which may be nil.
func (f *file) edit(translation *xmltree.Node, change parse.Change) []parse.Edit {
	if translation == nil {
		return nil
	}
	// Like lupdate, it retires a finished translation as vanished and any other as obsolete.
	tag, state := f.text[translation.Start:translation.InnerStart], translation.Get("type")
	switch {
	case change == parse.Clear:
		return []parse.Edit{parse.Replace(translation.Start, translation.End, unfinished+"</translation>")}
	case change == parse.MarkForReview, change == parse.Restore && state == "obsolete":
		tag = xmltree.WithAttribute(tag, "type", "unfinished")
	case change == parse.Restore:
		tag = typeAttribute.ReplaceAllString(tag, "")
	case change == parse.Retire && state == "unfinished":
		tag = xmltree.WithAttribute(tag, "type", "obsolete")
	case change == parse.Retire:
		tag = xmltree.WithAttribute(tag, "type", "vanished")
	}
	return []parse.Edit{parse.Replace(translation.Start, translation.InnerStart, tag)}
}

const (
	unfinished = `<translation type="unfinished">`
	// notePrefix starts the translator's comment that says why a message needs a check.
	notePrefix = "nmtx: "
)

// addMessage adds the segments of a message, and plans its <translation>.
func (f *file) addMessage(m *xmltree.Node, sources []parse.Text, isPlural bool) {
	at := cmp.Or(m.Child("source"), m).Start
	var forms []message.Form
	if isPlural {
		forms = f.AddPlural(sources, at)
	} else {
		forms = []message.Form{{Value: f.Add(sources[0].String, at)}}
	}
	f.Plan(func(w *message.Writer) {
		o := w.TranslateAll(forms)
		var content string
		switch {
		case o.Failed && !f.isTemplate:
			f.write(w, m, nil, o.Notes)
			return
		case o.Failed:
		case isPlural:
			content = f.numerusForms(m, o.Texts)
		default:
			content = f.escape(o.Texts[0])
		}
		f.write(w, m, &content, o.Notes)
	})
}

// numerusForms returns the content of a plural's <translation>, laid out like the one that it replaces.
func (f *file) numerusForms(m *xmltree.Node, texts []string) string {
	before, last := "", ""
	if old := m.Child("translation"); old != nil && old.Child("numerusform") != nil {
		before = old.Child("numerusform").Indentation(f.text)
		inner := f.text[old.InnerStart:old.InnerEnd]
		last = inner[len(strings.TrimRight(inner, markup.ASCIISpace)):]
	}
	var content strings.Builder
	for _, text := range texts {
		content.WriteString(before + "<numerusform>" + f.escape(text) + "</numerusform>")
	}
	return content.String() + last
}

// write gives a message a <translation> with the content, unless that is nil, and a comment with the notes, unless a
// translator has written one.
func (f *file) write(w *message.Writer, m *xmltree.Node, content *string, notes []string) {
	old, comment := m.Child("translation"), m.Child("translatorcomment")
	if comment != nil && strings.HasPrefix(textOf(comment), notePrefix) {
		w.Replace(comment.Start-len(comment.Indentation(f.text)), comment.End, "")
		comment = nil
	}
	gap := cmp.Or(old, m.Child("source"), m).Indentation(f.text)
	place := markup.Span{End: len(strings.TrimRight(f.text[:m.InnerEnd], markup.ASCIISpace))}
	place.Start = place.End
	if old != nil {
		place = markup.Span{Start: old.Start - len(gap), End: old.End}
	}
	written := f.text[place.Start:place.End]
	if content != nil {
		written = gap + unfinished + *content + "</translation>"
	}
	if comment == nil && len(notes) > 0 {
		written = gap + "<translatorcomment>" + notePrefix + f.escape(strings.Join(notes, "; ")) +
			"</translatorcomment>" + written
	}
	w.Replace(place.Start, place.End, written)
}
