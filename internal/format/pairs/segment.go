package pairs

import (
	"encoding/xml"
	"slices"

	"nmtx/internal/format/codetext"
)

// The inline codes of TMX hold the markup of the original document. Some mark an end of a span, such as
// bold text. The others stand alone, for a line break, a variable, a picture and the like.
var (
	spanCodes       = []string{"bpt", "ept", "it"}
	standaloneCodes = []string{"ph", "ut"}
)

// segment is the text of a <seg>, with a space for an inline code that separates words, and a placeholder for one
// that stands for content.
type segment string

// inlineCode is an element of spanCodes or standaloneCodes.
type inlineCode struct {
	Number string     `xml:"x,attr"` // the same in each language of a unit
	Type   string     `xml:"type,attr"`
	Native string     `xml:",chardata"`
	Notes  []struct{} `xml:"sub"`
}

func (s *segment) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	var text codetext.Builder
	for depth := 1; depth > 0; {
		token, err := d.Token()
		switch t := token.(type) {
		case xml.CharData:
			text.Add(string(t))
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if slices.Contains(spanCodes, t.Name.Local) || slices.Contains(standaloneCodes, t.Name.Local) {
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
	*s = segment(text.String())
	return nil
}
