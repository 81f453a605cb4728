package inflect

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// muteH lists the starts of common words whose h allows elision.
var muteH = strings.Fields("habi hébe héri hési heure hist homm honn hono horl horr hôp hosp hôte huil hum hy")

// StartsWithVowel reports whether a lower-case French word calls for elision before it. Only a dictionary tells that
// of most words in h.
func StartsWithVowel(word string) (isVowel, isSure bool) {
	first, _ := utf8.DecodeRuneInString(word)
	if first == 'h' {
		isVowel = slices.ContainsFunc(muteH, func(start string) bool { return strings.HasPrefix(word, start) })
		return isVowel, isVowel || strings.HasPrefix(word, "hai") || strings.HasPrefix(word, "haï")
	}
	return word == "y" || strings.ContainsRune("aàâeéèêiîoôuœ", first), true
}

// slips has what a model writes where it joins an ending to another of a verb's stems, and the right spelling.
var slips = [][2]string{
	{"ea", "a"}, {"ei", "i"}, {"ee", "e"}, {"cea", "ça"}, {"ca", "ça"}, {"çi", "ci"}, {"ga", "gea"},
	{"é", "e"}, {"è", "e"}, {"è", "é"}, {"ll", "l"}, {"tt", "t"}, {"is", "iss"},
}

// Respell returns the finite form of a listed verb that a lower-case word misses by one slip, as "aimeait" misses
// "aimait". It returns "" for a word that is listed, or is not so close to one.
func Respell(word string) string {
	if French(word) != nil {
		return ""
	}
	_, _, slots := Guess(word)
	isMeant := func(r Reading) bool { return r.Slots&slots&Finite != 0 }
	for _, slip := range slips {
		if at := strings.LastIndex(word, slip[0]); at > 0 {
			if form := word[:at] + slip[1] + word[at+len(slip[0]):]; slices.ContainsFunc(French(form), isMeant) {
				return form
			}
		}
	}
	return ""
}
