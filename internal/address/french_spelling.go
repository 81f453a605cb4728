package address

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/tense/verbs/inflect"
)

// elided gives the spelling that a word has before a vowel.
var elided = map[string]string{"te": "t'", "ne": "n'", "me": "m'", "que": "qu'"}

// fitElision spells word i for the word after it, if either has changed. It reports false if it is unsure.
func (r *recaster) fitElision(i int) bool {
	if r.changed[i] == "" && r.changed[i+1] == "" {
		return true
	}
	key, next := r.current(i), r.current(i+1)
	for full, short := range elided {
		if key != full && key != short {
			continue
		}
		isVowel, isSure := inflect.StartsWithVowel(next)
		if r.changed[i] = full; isVowel {
			r.changed[i] = short
		}
		return isSure
	}
	// Only "aller" changes its first letter, and "l'allez" does not tell "le" from "la".
	wasVowel, _ := inflect.StartsWithVowel(r.key(i + 1))
	isVowel, _ := inflect.StartsWithVowel(next)
	return wasVowel == isVowel || key != "l'" && key != "le" && key != "la"
}

func (r *recaster) current(i int) string {
	if form := r.changed[i]; form != "" {
		return form
	}
	return r.key(i)
}

// tokens returns the tokens of the rewritten sentence, or nil if an elision is unsure.
func (r *recaster) tokens() []string {
	var tokens []string
	for i, w := range r.words {
		if !r.fitElision(i) {
			return nil
		}
		form := w.Form
		if changed := r.changed[i]; changed != "" && changed != r.keys[i] {
			form = casedLike(w.Form, changed)
		}
		if i > 0 && w.Token == r.words[i-1].Token {
			tokens[len(tokens)-1] += form
		} else {
			tokens = append(tokens, form)
		}
	}
	return tokens
}

// casedLike gives a word in lower case the capitals of the word that it replaces.
func casedLike(old, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	initial, _ := utf8.DecodeRuneInString(old)
	switch {
	case old == strings.ToUpper(old) && utf8.RuneCountInString(strings.TrimRight(old, "'’")) > 1:
		return strings.ToUpper(word)
	case unicode.IsUpper(initial):
		return string(unicode.ToUpper(first)) + word[size:]
	}
	return word
}
