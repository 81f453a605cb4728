package office

import (
	"regexp"

	"nmtx/internal/format/xmltree"
)

// A style is a named format of Word or OpenDocument.
type style struct {
	look
	parent string
}

// codeStyle matches the names that Word, LibreOffice, pandoc and most authors give to styles for code.
var codeStyle = regexp.MustCompile(`(?i)^(?:` +
	`(?:html|inline|source|program)? ?code ?(?:block|inline|listing|sample|snippet|text|line)?|verbatim|` +
	`html (?:keyboard|preformatted|sample|typewriter|variable)|macro(?: text)?|` +
	`source text|preformatted text|teletype|user entry)(?: ?char)? ?\d*$`)

// styleOf returns the look of a style. It is code if a style that it is based on is.
func (p *pass) styleOf(name string) look {
	s, isKnown := p.styles[name]
	if !isKnown {
		return look{key: name}
	}
	l := s.look
	const maxAncestors = 10 // a faulty file may base a style on itself
	for i := 0; i < maxAncestors && s.parent != ""; i++ {
		s = p.styles[s.parent]
		l.isCode = l.isCode || s.isCode
	}
	return l
}

func (p *pass) isCodeParagraph(e *xmltree.Element) bool {
	if e.Name == "w:p" {
		return p.styleOf(e.Child("w:pPr").Child("w:pStyle").Get("w:val")).isCode
	}
	return p.styleOf(e.Get("text:style-name")).isCode
}
