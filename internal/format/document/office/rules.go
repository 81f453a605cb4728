package office

import (
	"maps"
	"regexp"

	"nmtx/internal/format/xmltree"
)

// A kind says what an element is to the paragraph that holds it.
type kind int

const (
	hidden      kind = iota // it takes no part in the sentence, like a picture or the anchor of a note
	visible                 // it stays as it is and reads as a word, like an equation or a page number
	lineBreak               // it ends the segment, unless the sentence goes on
	barrier                 // it always ends the segment, like a tab
	dropped                 // it would be wrong in a translation, like the mark of a spelling mistake
	properties              // it describes its parent, and comes first in it
	textContent             // its content is text
	character               // it stands for rule.text
	textRun                 // it gives its content a format, which replaces any other
	textSpan                // it adds to the format of its content
	wrapper                 // it must stay around its words, like a tracked insertion
	link                    // a wrapper that is a link
	unwrapped               // only its rule.content counts, like the words under a reading aid
	rangeStart              // it starts a range, like a bookmark, that the element with the same rule.id ends
	rangeEnd
	fieldCharacter // it starts, divides or ends a field of Word
	fieldCode      // it holds the code of such a field
)

// A rule says how to treat an element. The zero rule looks for text in its children, and hides it from a sentence.
type rule struct {
	kind kind
	// dialect is set if the element is a paragraph.
	dialect *dialect
	// text is what a character stands for, and id is the attribute by which the ends of a range find each other.
	text, id string
	// content names the child that holds a wrapper's content, if that is not the wrapper itself.
	content string
	// attributes lists the attributes whose values are translated.
	attributes []textAttribute
	// stays reports whether nothing in the element is translated. A wrapper that stays is visible.
	stays func(*walker, *xmltree.Element) bool
	// note does what is particular to the element, such as learning the meaning of a style.
	note func(*walker, *xmltree.Element)
	// localize sets the target's language or direction on the element. Only the pass that writes calls it.
	localize func(*walker, *xmltree.Element)
	// isSettings marks the root of a part that is localized even if it has no text.
	isSettings bool
}

// A textAttribute is an attribute that people read.
type textAttribute struct {
	name      string
	maxLength int // in UTF-16 units, or 0 for no limit
}

// A dialect says how one vocabulary spells the text of a paragraph.
type dialect struct {
	// textTag is the start tag around text, without its brackets and prefix. If it is "", text is bare.
	textTag string
	// noise matches what does not show in the properties of a run, such as its language.
	noise *regexp.Regexp
	// codes matches what has a meaning of its own in the text, and captures those codes that read as words.
	codes *regexp.Regexp
	// decode and encode read and write the escapes that the dialect has besides XML's. They may be nil.
	decode, encode func(string) string
	// collapsesSpace says that white space reads as in HTML, and that further spaces are elements.
	collapsesSpace bool
	// isCell says that the text is the value of a cell, or a copy of one.
	isCell bool
	// maxLength is the most UTF-16 units that its program takes, or 0 for no limit.
	maxLength int
}

// plainText is the dialect of an element that holds nothing but text.
var plainText = &dialect{}

// rules holds the rule of each element, by its name with the prefix that [prefixes] gives its namespace.
var rules = map[string]rule{}

func init() {
	for _, vocabulary := range []map[string]rule{
		metadataRules(), wordRules(), drawingRules(), excelRules(), openDocumentRules(), epubRules(),
	} {
		maps.Copy(rules, vocabulary)
	}
}

func always(*walker, *xmltree.Element) bool { return true }

// texts returns attributes that have no limit on their length.
func texts(names ...string) []textAttribute {
	attributes := make([]textAttribute, len(names))
	for i, name := range names {
		attributes[i].name = name
	}
	return attributes
}

// metadataRules covers the Dublin Core, which all the formats use.
func metadataRules() map[string]rule {
	return map[string]rule{
		"dc:title":       {dialect: plainText},
		"dc:description": {dialect: plainText},
		"dc:subject":     {dialect: plainText},

		"cp:coreProperties": {isSettings: true, localize: (*walker).setLanguageElement},
	}
}

const dublinCore = "http://purl.org/dc/elements/1.1/"

// prefixes gives each namespace the prefix that the rules know it by.
var prefixes = func() map[string]string {
	const (
		ecma      = "http://schemas.openxmlformats.org/"
		microsoft = "http://schemas.microsoft.com/office/"
		oasis     = "urn:oasis:names:tc:opendocument:xmlns:"
	)
	known := map[string]string{
		dublinCore: "dc",

		ecma + "package/2006/content-types":                                    "types",
		ecma + "package/2006/relationships":                                    "rel",
		ecma + "package/2006/metadata/core-properties":                         "cp",
		ecma + "markup-compatibility/2006":                                     "mc",
		microsoft + "word/2010/wordml":                                         "w14",
		microsoft + "word/2012/wordml":                                         "w15",
		microsoft + "word/2010/wordprocessingShape":                            "p",
		microsoft + "drawing/2014/chartex":                                     "cx",
		microsoft + "spreadsheetml/2009/9/main":                                "x14",
		microsoft + "excel/2006/main":                                          "xm",
		microsoft + "spreadsheetml/2018/threadedcomments":                      "thread",
		"urn:schemas-microsoft-com:vml":                                        "v",
		oasis + "drawing:1.0":                                                  "draw",
		oasis + "svg-compatible:1.0":                                           "svg",
		oasis + "xsl-fo-compatible:1.0":                                        "fo",
		"urn:oasis:names:tc:opendocument:xmlns:container":                      "container",
		"http://www.w3.org/2001/04/xmlenc#":                                    "enc",
		"http://www.idpf.org/2007/opf":                                         "opf",
		"http://www.daisy.org/z3986/2005/ncx/":                                 "ncx",
		"urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0": "calcext",
		"urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0":     "field",
	}
	for _, name := range []string{"office", "style", "text", "table", "manifest", "presentation"} {
		known[oasis+name+":1.0"] = name
	}
	// Each of these has a transitional and a strict namespace. Shapes are described alike wherever they are.
	for _, row := range []struct{ family, name, prefix string }{
		{"wordprocessingml", "main", "w"}, {"spreadsheetml", "main", "x"}, {"presentationml", "main", "p"},
		{"drawingml", "main", "a"}, {"drawingml", "chart", "c"}, {"drawingml", "wordprocessingDrawing", "wp"},
		{"drawingml", "picture", "p"}, {"drawingml", "spreadsheetDrawing", "p"}, {"drawingml", "chartDrawing", "p"},
		{"officeDocument", "math", "m"}, {"officeDocument", "relationships", "r"},
	} {
		known[ecma+row.family+"/2006/"+row.name] = row.prefix
		known["http://purl.oclc.org/ooxml/"+row.family+"/"+row.name] = row.prefix
	}
	return known
}()
