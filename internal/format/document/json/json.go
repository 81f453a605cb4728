// Package json translates the string values of JSON resource files: i18next, Flutter's ARB, a browser extension's
// messages.json, FormatJS and their like. Keys, comments and layout stay.
package json

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/message"
	"nmtx/internal/format/parse"
)

var (
	// control is a terminal's colour code, a control character that is not white space, or a link to another message.
	control = regexp.MustCompile(markup.ColourCode + `|[\x00-\x08\x0e-\x1f]|` + message.LinkedMessage)
	// chromeSyntax also matches a browser extension's $NAME$, $1 and escaped dollar sign.
	chromeSyntax = regexp.MustCompile(control.String() + `|\$[\w@]+\$|\$[1-9]|\$\$`)
	// mediaWikiSyntax also matches $1.
	mediaWikiSyntax = regexp.MustCompile(control.String() + `|\$[1-9]\d*`)
)

// dataEscapes decodes the only escapes that identifiers and encoded data have.
var dataEscapes = strings.NewReplacer(`\/`, "/", `\r`, "\r", `\n`, "\n")

// resources is a parsed JSON file.
type resources struct {
	// Catalog takes the strings that have plural forms or select among texts.
	*message.Catalog
	chrome bool           // it is a browser extension's messages.json
	schema bool           // it is a JSON Schema, whose only texts are its titles and descriptions
	syntax *regexp.Regexp // matches the variables and control codes that must survive translation
	locale markup.Span    // the value of an ARB file's "@@locale"
	style  escapeStyle
}

// Parse reads a JSON file, which may have comments.
func Parse(src *parse.Source) (*parse.Result, error) {
	choice, err := src.Options.RootChoice()
	if err != nil {
		return nil, err
	}
	root, err := readTree(src)
	if err != nil {
		return nil, err
	}
	r := &resources{Catalog: message.NewCatalog(src, message.Template), chrome: isChromeMessages(root), syntax: control}
	if r.chrome {
		r.syntax = chromeSyntax
	}
	for _, member := range root.members {
		switch member.key {
		case "@@locale":
			r.locale, r.SourceLang = member.Span, src.Text[member.Start:member.End]
		case "@metadata":
			r.syntax = mediaWikiSyntax
		case "$schema":
			r.schema = strings.Contains(src.Text[member.Start:member.End], "json-schema.org")
		}
	}
	r.Entries = r.collect(root, nil, choice).Group
	r.Plan(r.writeLocale)
	if err := src.CheckLanguages(r.locale.Start, r.SourceLang, ""); err != nil {
		return nil, err
	}
	return r.Finish()
}

// isChromeMessages reports whether every entry is an object with a "message", as in a browser extension.
func isChromeMessages(root node) bool {
	for _, entry := range root.members {
		if !isMetadataKey(entry.key) && (entry.key == "" || !entry.has("message")) {
			return false
		}
	}
	return true
}

func isMetadataKey(key string) bool {
	return strings.HasPrefix(key, "@") || key == "$schema" || key == "_comment" || key == "//"
}

// collect adds the segments of a value, which keys leads to from the top of the file, and returns its entry.
// An object is a group, and an array is one entry with all the texts in it.
func (r *resources) collect(v node, keys []string, choice parse.KeyChoice) parse.Entry {
	e := parse.Entry{Key: v.key, Value: v.whole(), FirstSegment: len(r.Segments)}
	e.Start, e.End = v.keyAt, e.Value.End
	isText := !r.schema || v.key == "title" || strings.HasSuffix(strings.ToLower(v.key), "description")
	if v.isString && (choice == parse.Default && isText || choice == parse.Chosen) && r.Source.Context.Err() == nil {
		e.Texts = []parse.Text{{String: unescape(r.Source.Text[v.Start:v.End])}}
		if !r.Source.Options.PairsOnly {
			r.addString(v, choice == parse.Chosen)
		}
	}
	if names := r.addCalendar(v, choice); names != nil {
		e.Texts, e.EndSegment = names, len(r.Segments)
		return e
	}
	if v.isObject {
		e.Group = &parse.Group{Inner: v.Start + 1, Separator: ",", Reindent: true}
		e.Group.Entries = make([]parse.Entry, 0, len(v.members))
	}
	only := "" // the key of the message, if the other members only describe it
	switch {
	case r.chrome && len(keys) == 1:
		only = "message"
	case v.has("defaultMessage"):
		only = "defaultMessage"
	}
	plurals := r.pluralsOf(v)
	for i, member := range v.members {
		child := parse.Entry{Key: member.key, Span: markup.Span{Start: member.keyAt, End: member.whole().End}}
		switch path := append(keys, member.key); {
		case isMetadataKey(member.key) || only != "" && member.key != only:
		case plurals[i] != nil && plurals[i].isText:
			child = r.collect(member, path, r.Source.Options.Choose(choice, path))
			child.Key = plurals[i].stem + "*"
		case plurals[i] != nil:
			child = r.collectForm(member, plurals[i], r.Source.Options.Choose(choice, path))
		case member.key == "":
			child = r.collect(member, keys, choice)
		default:
			child = r.collect(member, path, r.Source.Options.Choose(choice, path))
		}
		if v.isObject {
			e.Group.Entries = append(e.Group.Entries, child)
		} else {
			e.Texts = appendTexts(e.Texts, strconv.Itoa(i), child)
		}
	}
	e.EndSegment = len(r.Segments)
	return e
}

// addCalendar adds an array of the days or the months, and returns its texts. For any other value it returns nil.
func (r *resources) addCalendar(v node, choice parse.KeyChoice) []parse.Text {
	const most = 12
	if v.isObject || len(v.members) > most || choice != parse.Chosen && (choice != parse.Default || r.schema) {
		return nil
	}
	var items []message.Item
	for i, member := range v.members {
		if !member.isString {
			return nil
		}
		items = append(items, r.itemOf(member))
		items[i].Name = strconv.Itoa(i)
	}
	if !r.AddCalendar(items, false) {
		return nil
	}
	return message.TextsOf(items)
}

// appendTexts appends the texts in and below an element of an array, with names that start with its own.
func appendTexts(texts []parse.Text, name string, element parse.Entry) []parse.Text {
	element.Key = name
	for keys, e := range (&parse.Group{Entries: []parse.Entry{element}}).Messages() {
		for _, text := range e.Texts {
			text.Name = strings.TrimSuffix(strings.Join(keys, ".")+"."+text.Name, ".")
			texts = append(texts, text)
		}
	}
	return texts
}

// addString adds a segment for each line of a string. It leaves out an identifier, unless the user chose its key.
func (r *resources) addString(v node, chosen bool) {
	raw := r.Source.Text[v.Start:v.End]
	r.style.learn(raw)
	if !chosen && message.IsIdentifier(dataEscapes.Replace(raw)) {
		return
	}
	if !chosen && message.MayBeIdentifier(v.key, raw) {
		r.Omissions = append(r.Omissions, r.Source.Omit(v.Start, fmt.Sprintf("%.40q may be an identifier", raw)))
		return
	}
	decoded, offsets := decodeString(raw)
	if message.HasSelection(decoded) && r.syntax == control {
		r.AddItem(r.itemOf(v))
		return
	}
	if strings.HasSuffix(v.key, "_ordinal_other") {
		r.Warn(v.Start, message.OrdinalWarning)
	}
	first := len(r.Segments)
	var places []markup.Span // the source bytes of each segment
	for _, line := range messageLines(decoded) {
		if text := r.marked(decoded[line.Start:line.End]); text.HasLetters() {
			r.Segments = append(r.Segments, parse.Segment{Text: text, Line: r.Source.Line(v.Start)})
			places = append(places, markup.Span{Start: v.Start + offsets[line.Start], End: v.Start + offsets[line.End]})
		}
	}
	if places != nil {
		r.Segments[first].Message = &parse.Message{Text: decoded, Segments: len(places)}
		whole := v.Span
		r.Plan(func(w *message.Writer) { r.writeString(w, whole, first, places) })
	}
}

// messageLines cuts a message at its line breaks, except those inside braces, which lay out an ICU plural.
func messageLines(text string) []markup.Span {
	balanced := strings.Count(text, "{") == strings.Count(text, "}")
	var lines []markup.Span
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '{' && balanced:
			depth++
		case r == '}' && balanced:
			depth--
		case markup.IsLineBreak(r) && depth <= 0:
			lines = append(lines, markup.Span{Start: start, End: i}.Trimmed(text))
			start = i
		}
	}
	return append(lines, markup.Span{Start: start, End: len(text)}.Trimmed(text))
}

// marked returns a line with marks on its control codes, and on the variables of Chrome or MediaWiki.
func (r *resources) marked(line string) markup.Text {
	var b markup.Builder
	at := 0
	for _, match := range r.syntax.FindAllStringIndex(line, -1) {
		b.Plain(markup.Printable(line[at:match[0]]))
		if variable := line[match[0]:match[1]]; variable == "$$" {
			b.Plain("$")
		} else {
			b.Standalone(variable)
		}
		at = match[1]
	}
	b.Plain(markup.Printable(line[at:]))
	return b.Text()
}

// writeString writes the translation of a string, whose segments start at first and lie in places.
func (r *resources) writeString(w *message.Writer, whole markup.Span, first int, places []markup.Span) {
	if approved := w.Translations[first].Whole; approved != "" {
		w.Replace(whole.Start, whole.End, r.style.escape(approved))
		return
	}
	for i, place := range places {
		translation := w.Translations[first+i].Text
		if translation.Equal(r.Segments[first+i].Text) {
			continue
		}
		if r.chrome {
			translation = translation.MapPlain(func(s string) string { return strings.ReplaceAll(s, "$", "$$") })
		}
		w.Replace(place.Start, place.End, r.style.escape(strings.TrimSpace(translation.String)))
	}
}

func (r *resources) writeLocale(w *message.Writer) {
	if target := r.Source.Options.TargetLocale(); r.SourceLang != "" && target != "" && w.Changed {
		w.Replace(r.locale.Start, r.locale.End, r.style.escape(target))
	}
}
