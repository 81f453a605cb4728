package mend

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// alphabets holds the non-ASCII lower-case letters of each language, roughly in order of frequency.
var alphabets = map[string]string{
	"fr": "éàèêçôîûùâœïëüÿæñ", "de": "üäöß", "es": "óíáéñúü", "it": "àèùòéì", "pt": "ãçéáíóêõúàâô",
	"ro": "ăîșțâşţ", "ca": "àéóèíòçúïü", "nl": "ëéïèö", "sv": "äåöé", "da": "åøæé", "nb": "åøæé", "no": "åøæé",
	"fi": "äöå", "pl": "łęąóżśćńź", "cs": "íáěéřýžčšůúňťďó", "hu": "éáöóőíüúű", "tr": "ıüşçğöâ",
}

// missingLetters returns the letters of a language that a model cannot write.
func missingLetters(lang string, writes func(rune) bool) []rune {
	var missing []rune
	for _, r := range alphabets[lang] + strings.ToUpper(alphabets[lang]) {
		if !writes(r) && !slices.Contains(missing, r) {
			missing = append(missing, r)
		}
	}
	return missing
}

func (m *Mender) lacks(letter rune) bool { return slices.Contains(m.missing, letter) }

// ligatures respells the letters that Unicode does not decompose into a base letter and an accent.
var ligatures = strings.NewReplacer(
	"œ", "oe", "Œ", "Oe", "æ", "ae", "Æ", "Ae", "ß", "ss", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "ı", "i")

// withoutAccents returns s without its accents and ligatures.
func withoutAccents(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(ligatures.Replace(s)))
}

// A Trial is a letter that might fill a gap.
type Trial struct {
	Letter rune
	// Text is the sentence with that letter spelled in ASCII, such as oe for œ, so that the model can score it.
	Text string
}

// maxTriedGaps bounds the cost of a sentence that is full of gaps.
const maxTriedGaps = 3

// Trials returns, for each of the first gaps of a draft, the letters that might fill it.
func (m *Mender) Trials(d codec.Draft) [][]Trial {
	var all [][]Trial
	for _, span := range firstGaps(d) {
		g := gapAt(d, span.Start)
		var trials []Trial
		for _, letter := range m.missing {
			// A capital can only start a word, and a lower-case letter cannot start a sentence.
			misplaced := unicode.IsUpper(letter) && g.left != "" || unicode.IsLower(letter) && g.startsSentence()
			if g.inCapitals() {
				misplaced = unicode.IsLower(letter)
			}
			if misplaced || g.alone() && !g.startsSentence() { // a gap by itself may be any symbol
				continue
			}
			spelled := strings.TrimSpace(d.Replace(span, withoutAccents(string(letter))).Text)
			if !slices.ContainsFunc(trials, func(t Trial) bool { return t.Text == spelled }) {
				trials = append(trials, Trial{letter, spelled})
			}
		}
		all = append(all, trials)
	}
	return all
}

// Fill writes a letter into each of the gaps for which Trials returned a list. A 0 leaves the gap unfilled.
func Fill(d codec.Draft, letters []rune) codec.Draft {
	for i, span := range slices.Backward(firstGaps(d)) {
		if letters[i] != 0 {
			d = d.Replace(span, string(letters[i]))
		}
	}
	return d
}

func firstGaps(d codec.Draft) []token.Span {
	var spans []token.Span
	for at, r := range d.Text {
		if r == codec.Gap && len(spans) < maxTriedGaps {
			spans = append(spans, token.Span{Start: at, End: at + gapBytes})
		}
	}
	return spans
}
