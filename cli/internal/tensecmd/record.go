package tensecmd

import (
	"strconv"
	"strings"

	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// phrase is a verb phrase as Pairs and Predict write it.
type phrase struct {
	Words  []string `json:"words"`
	Tokens []int    `json:"tokens"`
	Lemma  string   `json:"lemma"`
	Tense  string   `json:"tense"`
	Voice  string   `json:"voice"`
}

// newPhrase describes the i-th phrase of a sentence.
func newPhrase(s verbs.Sentence, i int) phrase {
	p := s.Phrases[i]
	return phrase{
		Words:  verbpair.Forms(s, p),
		Tokens: verbpair.Tokens(s, p),
		Lemma:  s.Words[p.Main].Lemma,
		Tense:  p.Tense,
		Voice:  p.Voice,
	}
}

// quotedPhrase is a phrase with the text around it.
type quotedPhrase struct {
	phrase
	Sentence string `json:"sentence"`
}

// quotedTokens is how many tokens on each side of a verb are written with it. Without a bound, the output
// would grow with the square of a line's length.
const quotedTokens = 100

// newQuotedPhrase describes the i-th phrase of the sentence that was made of tokens.
func newQuotedPhrase(s verbs.Sentence, i int, tokens []string) quotedPhrase {
	verb := s.Words[s.Phrases[i].Main].Token
	from := max(verb-quotedTokens, 0)
	to := min(verb+quotedTokens+1, len(tokens))
	return quotedPhrase{newPhrase(s, i), strings.Join(tokens[from:to], " ")}
}

// record is a line of the output of Pairs.
type record struct {
	Line    int          `json:"line"`
	English quotedPhrase `json:"en"`
	French  quotedPhrase `json:"fr"`
}

// recordColumns are the titles of record.cells.
var recordColumns = []string{
	"line",
	"en_words", "en_lemma", "en_tense", "en_voice",
	"fr_words", "fr_lemma", "fr_tense", "fr_voice",
	"en_sentence", "fr_sentence",
}

func (r record) cells() []string {
	cells := []string{strconv.Itoa(r.Line)}
	for _, p := range []quotedPhrase{r.English, r.French} {
		cells = append(cells, asText(strings.Join(p.Words, " ")), asText(p.Lemma), p.Tense, p.Voice)
	}
	return append(cells, asText(r.English.Sentence), asText(r.French.Sentence))
}

// asText keeps a spreadsheet from reading a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
