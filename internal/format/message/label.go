package message

import (
	"strings"
	"unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/token"
)

// anyMarker takes both markers for accelerators, but only where the shape of the word shows that they are.
var anyMarker = Accelerators{markers: map[string]bool{"&": true, "_": true}}

// StripAccelerator is Accelerators.Strip for a message that comes with no file to give evidence. So that a name such
// as _id stays whole, an underscore counts only in a label that starts with a capital.
func StripAccelerator(message string) (string, Accelerator) {
	if !strings.ContainsAny(message, "&_") {
		return message, Accelerator{}
	}
	label, a := anyMarker.Strip(message)
	if a.marker == "_" && !unicode.IsUpper(token.RuneAt(label, 0)) {
		return message, Accelerator{}
	}
	return label, a
}

// Refit takes the translation of a label whose accelerator was old, and returns it for the same label with a instead.
// Either may be the zero Accelerator. A key that the translator chose stays. Refit returns false if the translation
// has a marker that may be no accelerator.
func (a Accelerator) Refit(translation markup.Text, old Accelerator) (markup.Text, bool) {
	if a.marker == old.marker {
		return translation, true
	}
	plain := translation.Plain()
	if a.marker != "" && strings.Contains(plain, a.marker) {
		return translation, false
	}
	before, after, found := strings.Cut(plain, old.marker)
	if old.marker == "" || !found {
		return a.insert(translation), true
	}
	// A marker inside a word that starts in lower case is as likely part of a name.
	word := before[strings.LastIndexByte(before, ' ')+1:]
	isName := old.marker == "_" && markup.StartsLower(word)
	if isName || strings.Contains(after, old.marker) || !markup.IsAlphanumeric(token.RuneAt(after, 0)) {
		return translation, false
	}
	return translation.MapPlain(func(s string) string {
		if a.marker == "" {
			return old.Remove(s)
		}
		return strings.Replace(s, old.marker, a.marker, 1)
	}), true
}
