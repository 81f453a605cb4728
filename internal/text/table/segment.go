package table

import (
	"cmp"
	"encoding/xml"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The inline codes of TMX hold the markup of the original document. Some mark an end of a span, such as
// bold text. The others stand alone, for a line break, a variable, a picture and the like.
var (
	spanCodes  = []string{"bpt", "ept", "it"}
	aloneCodes = []string{"ph", "ut"}
)

// What a code may hold, in HTML, Word's XML or RTF.
var (
	breakMarkup = regexp.MustCompile(`(?i)^(</?(w:)?(br|hr|p|div|li|ul|ol|td|th|tr|h[1-6]|tab|lb|cr)\b|` +
		`\{?\\(par|line|tab|cell|page|n|r|t)\b)`)
	styleMarkup = regexp.MustCompile(`(?i)^(</?(a|b|i|u|s|em|strong|span|font|sub|sup|code|small|wbr|cf)\b|\{?\\|\}$)`)
	entity      = regexp.MustCompile(`^&#?\w+;$`)
)

// breakTypes are the values of a code's type attribute for a line, column and page break, and a tab.
var breakTypes = []string{"lb", "cb", "pb", "x-lb", "x-br", "x-tab"}

// segment is the text of a seg element.
type segment struct {
	// text has a space for a code that separates words, and a placeholder for one that stands for something.
	text string
	// withoutCodes has nothing for any code.
	withoutCodes string
}

// inlineCode is an element of spanCodes or aloneCodes.
type inlineCode struct {
	XMLName xml.Name
	Number  string `xml:"x,attr"` // the same in each language of a unit
	Type    string `xml:"type,attr"`
	Native  string `xml:",chardata"`
	// Notes are texts inside the code, such as a footnote's, which are no part of the sentence.
	Notes []struct{} `xml:"sub"`
}

func (s *segment) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	var text segmentText
	var withoutCodes strings.Builder
	for depth := 1; depth > 0; {
		token, err := d.Token()
		switch t := token.(type) {
		case xml.CharData:
			text.add(string(t))
			withoutCodes.Write(t)
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if slices.Contains(spanCodes, t.Name.Local) || slices.Contains(aloneCodes, t.Name.Local) {
				var code inlineCode
				err = d.DecodeElement(&code, &t)
				text.addCode(code)
			} else {
				depth++
			}
		}
		if err != nil {
			return err
		}
	}
	*s = segment{text: text.built.String(), withoutCodes: withoutCodes.String()}
	return nil
}

// segmentText builds the text of a segment.
type segmentText struct {
	built strings.Builder
	// atBreak is set if a code has separated what was written from what comes next.
	atBreak bool
	// unnamed counts the placeholders that had to be made up.
	unnamed int
}

func (s *segmentText) add(text string) {
	if text == "" {
		return
	}
	last, _ := utf8.DecodeLastRuneInString(s.built.String())
	first, _ := utf8.DecodeRuneInString(text)
	if s.atBreak && s.built.Len() > 0 && !unicode.IsSpace(last) && !unicode.IsSpace(first) {
		s.built.WriteByte(' ')
	}
	s.atBreak = false
	s.built.WriteString(text)
}

func (s *segmentText) addCode(code inlineCode) {
	native := strings.TrimSpace(code.Native)
	isWhiteSpace := native == "" && code.Native != ""
	switch {
	case isWhiteSpace || breakMarkup.MatchString(native) || slices.Contains(breakTypes, code.Type):
		s.atBreak = true
	case slices.Contains(spanCodes, code.XMLName.Local) || styleMarkup.MatchString(native):
	case len(code.Notes) > 0:
		s.atBreak = true
	case entity.MatchString(native):
		s.add(html.UnescapeString(native))
	case native == "" || native[0] == '<':
		s.unnamed++
		s.add("{" + cmp.Or(code.Number, strconv.Itoa(s.unnamed)) + "}")
	default:
		s.add(native)
	}
}
