package pairs

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/transform"
)

// damageMark takes the place of a character that XML forbids. Unicode keeps it for a program's own use.
const (
	damageMark      = '\ufdd0'
	damageReference = "&#xFDD0;"
)

const (
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
	// maxLookahead is the most bytes that repair looks at: two references.
	maxLookahead = 2 * len("&#x123456789012;")
)

var reference = regexp.MustCompile(`^&#(x[0-9a-fA-F]{1,12}|[0-9]{1,12});`)

// referenceRepairer changes XML on its way to the parser, which would refuse a whole file for one character. Two
// references to the halves of a UTF-16 pair become one. A control character, or a reference to anything that XML
// forbids, becomes a reference to damageMark. It changes only ASCII bytes, so it works for any encoding that extends
// ASCII.
type referenceRepairer struct{ inCDATA bool }

func (m *referenceRepairer) Reset() { m.inCDATA = false }

func (m *referenceRepairer) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		if !atEOF && len(rest) < maxLookahead {
			return written, read, transform.ErrShortSrc
		}
		if len(dst)-written < maxLookahead {
			return written, read, transform.ErrShortDst
		}
		repaired, size := m.repair(rest)
		written += copy(dst[written:], repaired)
		read += size
	}
	return written, read, nil
}

// repair returns what to put in place of the first size bytes of text.
func (m *referenceRepairer) repair(text []byte) (repaired []byte, size int) {
	switch b := text[0]; {
	case b == '<' && bytes.HasPrefix(text, []byte(cdataStart)):
		m.inCDATA = true
	case b == ']' && bytes.HasPrefix(text, []byte(cdataEnd)):
		m.inCDATA = false
	case b == '&' && !m.inCDATA:
		return repairReference(text)
	case isXMLCharacter(rune(b)) || b == 0 || b == '\x1b':
		// NUL is left to be refused, since it means unmarked UTF-16. ISO-2022-JP needs the escape character.
	case m.inCDATA:
		return []byte(cdataEnd + damageReference + cdataStart), 1
	default:
		return []byte(damageReference), 1
	}
	return text[:1], 1
}

func repairReference(text []byte) (repaired []byte, size int) {
	first, size := parseReference(text)
	if size == 0 || isXMLCharacter(first) {
		return text[:1], 1
	}
	second, secondSize := parseReference(text[size:])
	if whole := utf16.DecodeRune(first, second); whole != unicode.ReplacementChar {
		return fmt.Appendf(nil, "&#%d;", whole), size + secondSize
	}
	return []byte(damageReference), size
}

// parseReference reads the character reference at the start of text. Its size is 0 if there is none.
func parseReference(text []byte) (r rune, size int) {
	match := reference.FindSubmatch(text)
	if match == nil {
		return 0, 0
	}
	base := 10
	digits, isHex := bytes.CutPrefix(match[1], []byte("x"))
	if isHex {
		base = 16
	}
	number, _ := strconv.ParseInt(string(digits), base, 32) // too large a number gives the largest, no character
	return rune(number), len(match[0])
}

// isXMLCharacter is the production Char of XML 1.0.
func isXMLCharacter(r rune) bool {
	if r < ' ' {
		return r == '\t' || r == '\n' || r == '\r'
	}
	return r <= unicode.MaxRune && !utf16.IsSurrogate(r) && r != 0xfffe && r != 0xffff
}
