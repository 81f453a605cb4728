package verbs

import (
	"unicode"
	"unicode/utf8"

	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/tense/verbs/perceptron"
)

// token is what the tagger knows of a word. Its numbers are hashes or small codes, ready to be features.
type token struct {
	key   string
	entry *entry
	label *label

	word   uint64 // 0 if the treebank lacks it
	class  uint64 // the tags that it has there
	top    uint64 // the commonest of them, and how often it was seen
	shape  uint64
	suffix [3]uint64

	// As a verb:
	stem, ending string // together its lemma
	lemma        uint64
	forms        uint64        // which forms it can be, and how sure that is
	listed       bool          // the verb is known, not guessed
	slots        inflect.Slots // in French
	parts        inflect.Parts // in English
}

// blank stands beyond both ends of a sentence.
var blank = token{entry: &unseen, label: &label{}, word: 1, class: 1}

// tokens is a sentence.
type tokens []token

func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &blank
	}
	return &ts[i]
}

// The bits of a shape.
const (
	capital = 1 << iota // at the start
	innerCapital
	small
	digit
	hyphen
	symbol
	caseless // nothing in the line is a capital, so a small letter says nothing
)

func shapeOf(form string) (shape uint64) {
	for i, c := range form {
		switch {
		case 'a' <= c && c <= 'z' || unicode.IsLower(c):
			shape |= small
		case unicode.IsUpper(c) && i == 0:
			shape |= capital
		case unicode.IsUpper(c):
			shape |= innerCapital
		case unicode.IsDigit(c):
			shape |= digit
		case c == '-':
			shape |= hyphen
		default:
			shape |= symbol
		}
	}
	return shape
}

func hasCapital(words []Word) bool {
	for i := range words {
		if shapeOf(words[i].Form)&(capital|innerCapital) != 0 {
			return true
		}
	}
	return false
}

// observe appends a token for each word, by the given lexicon.
func (h *header) observe(ts tokens, l lexicon, words []Word, cased bool) tokens {
	for i := range words {
		key := keyOf(words[i].Form)
		ts = append(ts, token{key: key, entry: l.find(key), label: blank.label, shape: shapeOf(words[i].Form)})
		t := &ts[len(ts)-1]
		if !cased {
			t.shape |= caseless
		}
		if t.class = uint64(t.entry.Class); t.entry.Seen > 0 {
			t.word = perceptron.Hash(key)
			t.top = perceptron.Join(h.Labels[t.entry.Top].kind, uint64(t.entry.Seen))
		}
		rest := key
		for n := range t.suffix {
			_, size := utf8.DecodeLastRuneInString(rest)
			rest = rest[:len(rest)-size]
			t.suffix[n] = perceptron.Hash(key[len(rest):])
		}
		if h.Lang == "fr" {
			t.readFrench()
		} else {
			t.readEnglish(l)
		}
		if t.listed {
			t.lemma = perceptron.Join(perceptron.Hash(t.stem), perceptron.Hash(t.ending))
		}
	}
	return ts
}

func (t *token) readEnglish(l lexicon) {
	t.stem, t.ending, t.parts, t.listed = inflect.English(t.key, func(stem, ending string) bool { return l.flags(stem, ending)&verbLemma != 0 })
	t.forms = uint64(t.parts)<<2 | bit(t.listed)<<1 | bit(l.flags(t.stem, t.ending)&nounLemma != 0)
}

func (t *token) readFrench() {
	readings := inflect.French(t.key)
	if readings == nil && t.shape&capital != 0 && t.entry.Seen < 2 && t.key[0] == 'e' { // capitals often lack their accent
		for _, key := range [...]string{"é" + t.key[1:], "ê" + t.key[1:]} {
			if r := inflect.French(key); r != nil {
				t.key, readings = key, r
				break
			}
		}
	}
	if t.listed = len(readings) > 0; t.listed {
		t.stem = readings[0].Lemma
	} else {
		t.stem, t.ending, t.slots = inflect.Guess(t.key)
	}
	for _, r := range readings {
		t.slots |= r.Slots
	}
	// Persons and tenses are pooled, since the treebanks have few examples of most.
	const unmarked = inflect.Present | inflect.Subjonctif | inflect.Imperatif
	for _, group := range [...]inflect.Slots{
		unmarked & inflect.Il, unmarked & inflect.Tu, inflect.Finite &^ (unmarked & (inflect.Je | inflect.Tu | inflect.Il)),
		inflect.Infinitive, inflect.PresentParticiple, inflect.PastParticiple,
	} {
		t.forms = t.forms<<1 | bit(t.slots&group != 0)
	}
	t.forms = t.forms<<1 | bit(t.listed)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
