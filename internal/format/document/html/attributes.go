package html

import (
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// attributeValue returns the value of an attribute in lower case, and whether the tag has it.
func attributeValue(attributes []xmltree.Attribute, name string) (string, bool) {
	i := slices.IndexFunc(attributes, func(a xmltree.Attribute) bool { return strings.EqualFold(a.Name, name) })
	if i < 0 {
		return "", false
	}
	return strings.ToLower(attributes[i].Value), true
}

// An attributeRun is the value of an attribute, which is a segment of its own. The mark of an
// inline tag shows the translator the source's bytes, and gets the translated value when it is written.
type attributeRun struct {
	*inline.Run
	quote      string // what encloses the value; empty if it has no quotes
	isArgument bool   // the value is a shortcode's argument, in which entities are not decoded
}

var (
	textAttributes = nameSet(`alt title placeholder label abbr
		aria-label aria-description aria-placeholder aria-roledescription aria-valuetext`)
	// textMetadata holds the names and properties of the <meta> elements whose content people read.
	textMetadata = nameSet(`description keywords og:title og:description og:image:alt
		twitter:title twitter:description twitter:image:alt`)
	buttonTypes = nameSet("submit reset button")
)

// addAttributes makes runs of the attributes that hold text.
func (r *Reader) addAttributes(element string, attributes []xmltree.Attribute) {
	if element == "link" || element == "style" {
		return // their titles name sets of style sheets
	}
	ownName, named := attributeValue(attributes, "name")
	property, _ := attributeValue(attributes, "property")
	inputType, _ := attributeValue(attributes, "type")
	for _, a := range attributes {
		name := strings.ToLower(a.Name)
		isMetadata := element == "meta" && name == "content" && (textMetadata[ownName] || textMetadata[property])
		isLabel := element == "input" && name == "value" && buttonTypes[inputType]
		if !textAttributes[name] && !isMetadata && !isLabel {
			if element == "meta" && name == "content" && property == "og:locale" {
				r.setLanguage(a, r.Src.Options.TargetLocale())
			}
			continue
		}
		var value inline.Collector
		r.addTemplated(&value, a.Start, a.End, entity)
		switch runs := value.TakeRuns(); {
		case len(runs) == 0:
		case isLabel && named && inputType == "submit":
			r.Omissions = append(r.Omissions, r.Src.Omit(a.Start, "the form sends this button's label as its value"))
		case a.Quote == "" && (runs[0].Start != a.Start || runs[0].End != a.End):
			r.Omissions = append(r.Omissions, r.Src.Omit(a.Start, "the attribute needs quotes around its value"))
		default:
			for _, run := range runs {
				r.attributes = append(r.attributes, attributeRun{Run: run, quote: a.Quote})
			}
		}
	}
}

// AddTitle makes runs of Text[start:end], which is the title of a Markdown link between the given quotes.
func (r *Reader) AddTitle(start, end int, quote string) {
	if top := r.Elements.top(); top.noTranslate || top.literal {
		return
	}
	var value inline.Collector
	r.addTemplated(&value, start, end, entity)
	for _, run := range value.TakeRuns() {
		r.attributes = append(r.attributes, attributeRun{Run: run, quote: quote})
	}
}

// addAttribute adds an attribute to the start tag that ends at tagEnd.
func (r *Reader) addAttribute(tagEnd int, name, value string) {
	r.fixes = append(r.fixes, parse.Replace(tagEnd-1, tagEnd-1, " "+name+`="`+doubleQuotedEscaper.Replace(value)+`"`))
}

// keepOptionValue copies the text of an <option> that has no value attribute into a new one, so that the form still
// sends the untranslated text. It reports whether the text may then be translated.
func (r *Reader) keepOptionValue(attributes []xmltree.Attribute, tagEnd int) bool {
	hasValue := func(a xmltree.Attribute) bool { return strings.Contains(strings.ToLower(a.Name), "value") }
	text, _, _ := strings.Cut(r.Text[tagEnd:], "<")
	if slices.ContainsFunc(attributes, hasValue) || !strings.ContainsFunc(text, unicode.IsLetter) {
		return true
	}
	if len(r.Tags.Within(tagEnd, tagEnd+len(text))) == 0 {
		r.addAttribute(tagEnd, "value", markup.CollapseSpace(text))
		return true
	}
	var content inline.Collector
	r.addTemplated(&content, tagEnd, tagEnd+len(text), entity)
	if len(content.TakeRuns()) > 0 {
		r.Omissions = append(r.Omissions, r.Src.Omit(tagEnd, "the form sends the text of this option as its value"))
	}
	return false
}

// AttributeRuns returns the runs of the attribute values and the arguments of shortcodes to translate.
// It is called once, when all the text has been read.
func (r *Reader) AttributeRuns() []*inline.Run {
	for _, argument := range r.Tags.TextArguments(r.Src.Text) {
		var value inline.Collector
		value.AddWords(r.Src.Text, argument.Start, argument.End)
		for _, run := range value.TakeRuns() {
			r.attributes = append(r.attributes, attributeRun{Run: run, quote: `"`, isArgument: true})
		}
	}
	var runs []*inline.Run
	for _, a := range r.attributes {
		runs = append(runs, a.Run)
	}
	return runs
}

// In Markdown, a bar would end a table's cell even inside a tag, a backslash would escape the quote after a
// link's title, and goldmark reads no tag that has U+FFFD.
var (
	doubleQuotedEscaper = strings.NewReplacer(`"`, "&quot;", "|", "&#124;", `\`, "&#92;", "\ufffd", "&#65533;")
	singleQuotedEscaper = strings.NewReplacer("'", "&#39;", "|", "&#124;", `\`, "&#92;", "\ufffd", "&#65533;")
)

// argumentEscaper replaces what would end an argument or its tag. Site generators share no escapes for these
// characters, so each becomes a similar character.
var argumentEscaper = strings.NewReplacer(`"`, "”", `\`, "⧵", "{", "(", "}", ")", "|", "¦")

// AttributePatches returns the edits that translate attributes, and those that set the language and keep the
// values of options.
func (r *Reader) AttributePatches(translations []parse.Translation) []parse.Edit {
	patches := slices.Clone(r.fixes)
	for _, a := range r.attributes {
		if !a.Changed(translations) {
			continue
		}
		escaper := doubleQuotedEscaper
		if a.quote == "'" {
			escaper = singleQuotedEscaper
		}
		layout := a.LayOut(translations)
		if a.isArgument {
			layout.Escape(argumentEscaper.Replace)
		} else {
			layout.Escape(r.escape).Escape(escaper.Replace)
		}
		value := inline.Patched{Text: r.Src.Text}.Write(a.Start, a.End, []inline.Placed{{Run: a.Run, Layout: layout}})
		if a.quote == "" {
			value = `"` + value + `"`
		}
		patches = append(patches, parse.Replace(a.Start, a.End, value))
	}
	return patches
}
