package mend

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// alphabets holds, by language, the small letters that it has beyond ASCII, about the commonest first.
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

// undivided spells the letters that Unicode does not divide into a plain letter and an accent.
var undivided = strings.NewReplacer(
	"œ", "oe", "Œ", "Oe", "æ", "ae", "Æ", "Ae", "ß", "ss", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "ı", "i")

// plain returns s without its accents and ligatures.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(undivided.Replace(s)))
}

// A Trial is a letter that might fill a gap.
type Trial struct {
	Letter rune
	// Text is the sentence with that letter in plain spelling, such as oe for œ, which the model can score.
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
			// A capital starts a word, and a small letter no sentence.
			misplaced := unicode.IsUpper(letter) && g.left != "" || unicode.IsLower(letter) && g.startsSentence()
			if misplaced || g.alone() && !g.startsSentence() { // that may be any symbol
				continue
			}
			spelled := strings.TrimSpace(d.Replace(span, plain(string(letter))).Text)
			if !slices.ContainsFunc(trials, func(t Trial) bool { return t.Text == spelled }) {
				trials = append(trials, Trial{letter, spelled})
			}
		}
		all = append(all, trials)
	}
	return all
}

// Fill writes a letter into each of the gaps that Trials told of. A 0 leaves its gap.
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
