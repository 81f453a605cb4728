package protect

import (
	"unicode"
	"unicode/utf8"
)

const (
	emojiStyle = '\ufe0f'
	keycap     = '\u20e3'
	joiner     = '\u200d'
)

// isPicture reports whether a character is an emoji or a similar symbol. The first range includes emoji that are newer
// than Go's Unicode tables.
func isPicture(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= '\u2300' && r <= '\u2bff' && unicode.Is(unicode.So, r) ||
		r == '©' || r == '®' || r == '™'
}

// modifiesPicture reports whether a character modifies the emoji before it. The range holds the tag characters of
// regional flags.
func modifiesPicture(r rune) bool {
	return r == emojiStyle || r == '\ufe0e' || r == keycap || r == joiner || r >= 0xe0020 && r <= 0xe007f
}

// emojiBytes returns the length of the run of emoji with which s starts. Taking the whole run keeps flags,
// skin tones and joined emoji whole.
func emojiBytes(s string) int {
	end := 0
	for end < len(s) {
		r, size := utf8.DecodeRuneInString(s[end:])
		next, _ := utf8.DecodeRuneInString(s[end+size:])
		styled := (next == emojiStyle || next == keycap) && !unicode.IsSpace(r)
		if !isPicture(r) && !styled && (end == 0 || !modifiesPicture(r)) {
			break
		}
		end += size
	}
	return end
}
