package json

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// decodeString decodes the inside of a valid string. It also returns, for each byte of the result
// and for its end, the offset in raw of the character that gave it.
func decodeString(raw string) (decoded string, offsets []int) {
	var out []byte
	for at := 0; at < len(raw); {
		r, size := nextRune(raw[at:])
		out = utf8.AppendRune(out, r)
		for len(offsets) < len(out) {
			offsets = append(offsets, at)
		}
		at += size
	}
	return string(out), append(offsets, len(raw))
}

// unescape decodes the inside of a valid string.
func unescape(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw
	}
	decoded, _ := decodeString(raw)
	return decoded
}

// nextRune returns the character that raw starts with, and the number of bytes that spell it.
func nextRune(raw string) (r rune, size int) {
	const unit = len(`\u0000`)
	unitAt := func(at int) rune {
		value, _ := strconv.ParseUint(raw[at+2:at+unit], 16, 16) // the string is valid
		return rune(value)
	}
	switch {
	case raw[0] != '\\':
		return utf8.DecodeRuneInString(raw)
	case raw[1] != 'u':
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, raw[1])]), 2
	case strings.HasPrefix(raw[unit:], `\u`):
		if pair := utf16.DecodeRune(unitAt(0), unitAt(unit)); pair != utf8.RuneError {
			return pair, 2 * unit
		}
	}
	return unitAt(0), unit
}

// An escapeStyle is the way that a file spells the characters which JSON lets it escape or not.
type escapeStyle struct {
	escapes  map[rune]string // the first escape of each character
	literal  [utf8.RuneSelf]bool
	escaped  bool // some visible character outside ASCII is escaped
	unicode  bool // some character outside ASCII is not
	upperHex bool
}

// learn notes the spellings inside a string.
func (s *escapeStyle) learn(raw string) {
	for len(raw) > 0 {
		r, size := nextRune(raw)
		switch {
		case raw[0] != '\\' && r < utf8.RuneSelf:
			s.literal[r] = true
		case raw[0] != '\\':
			s.unicode = true
		case s.escapes[r] == "":
			if s.escapes == nil {
				s.escapes = map[rune]string{}
			}
			s.escapes[r] = raw[:size]
			s.escaped = s.escaped || r >= utf8.RuneSelf && !markup.IsInvisible(r)
			s.upperHex = s.upperHex || strings.ContainsAny(raw[:size], "ABCDEF")
		}
		raw = raw[size:]
	}
}

// escape spells text for the inside of a string.
func (s *escapeStyle) escape(text string) string {
	format := `\u%04x`
	if s.upperHex {
		format = `\u%04X`
	}
	var out strings.Builder
	for _, r := range text {
		ascii := r < utf8.RuneSelf
		sign := strings.ContainsRune(`"\/<>&'=+`, r) // some writers escape these, so that JSON is safe in HTML
		switch {
		case s.escapes[r] != "" && (sign && !s.literal[r] || markup.IsInvisible(r) && r != ' '):
			out.WriteString(s.escapes[r])
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\t':
			out.WriteString(`\t`)
		case r == '\n':
			out.WriteString(`\n`)
		case r < ' ':
			fmt.Fprintf(&out, format, r)
		case !ascii && s.escaped && !s.unicode:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, format, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
