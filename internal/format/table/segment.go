package table

import (
	"encoding/xml"
	"slices"
	"strings"

	"nmtx/internal/format/codetext"
)

// The inline codes of TMX hold the markup of the original document. Some mark an end of a span, such as
// bold text. The others stand alone, for a line break, a variable, a picture and the like.
var (
	spanCodes  = []string{"bpt", "ept", "it"}
	aloneCodes = []string{"ph", "ut"}
)

// segment is the text of a seg element.
type segment struct {
	// text has a space for a code that separates words, and a placeholder for one that stands for something.
	text string
	// withoutCodes has nothing for any code.
	withoutCodes string
}

// inlineCode is an element of spanCodes or aloneCodes.
type inlineCode struct {
	Number string     `xml:"x,attr"` // the same in each language of a unit
	Type   string     `xml:"type,attr"`
	Native string     `xml:",chardata"`
	Notes  []struct{} `xml:"sub"`
}

func (s *segment) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	var text codetext.Builder
	var withoutCodes strings.Builder
	for depth := 1; depth > 0; {
		token, err := d.Token()
		switch t := token.(type) {
		case xml.CharData:
			text.Add(string(t))
			withoutCodes.Write(t)
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if slices.Contains(spanCodes, t.Name.Local) || slices.Contains(aloneCodes, t.Name.Local) {
				var code inlineCode
				err = d.DecodeElement(&code, &t)
				text.AddCode(codetext.Code{
					Native:   code.Native,
					Number:   code.Number,
					Type:     code.Type,
					EndsSpan: slices.Contains(spanCodes, t.Name.Local),
					HasNote:  len(code.Notes) > 0,
				})
			} else {
				depth++
			}
		}
		if err != nil {
			return err
		}
	}
	*s = segment{text: text.String(), withoutCodes: withoutCodes.String()}
	return nil
}
