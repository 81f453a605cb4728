package verbs

import (
	"unicode"
	"unicode/utf8"

	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/tense/verbs/perceptron"
)

// wordInfo is what the tagger knows of a word. Its numbers are hashes or small codes, ready to be features.
type wordInfo struct {
	key   string
	entry *entry
	label *label

	word   uint64    // a hash of the key; 0 if the treebank lacks the word
	class  uint64    // a hash of the set of tags that it has in the treebank
	top    uint64    // a hash of the commonest of those tags, and of how often the word was seen
	shape  uint64    // the kinds of character in it
	suffix [3]uint64 // hashes of its last one, two and three characters

	// As a verb:
	stem, ending string // together its lemma
	lemma        uint64
	forms        uint64        // which forms it can be, and how sure that is
	listed       bool          // the verb is known, not guessed
	slots        inflect.Slots // in French
	parts        inflect.Parts // in English
}

// blank stands beyond both ends of a sentence.
var blank = wordInfo{entry: &unseen, label: &label{}, word: 1, class: 1}

// tokens is a sentence.
type tokens []wordInfo

func (ts tokens) at(i int) *wordInfo {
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
		ts = append(ts, wordInfo{key: key, entry: l.find(key), label: blank.label, shape: shapeOf(words[i].Form)})
		t := &ts[len(ts)-1]
		if !cased {
			t.shape |= caseless
		}
		t.class = uint64(t.entry.Class)
		if t.entry.Seen > neverSeen {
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

// readEnglish fills in what the token would be as an English verb.
func (t *wordInfo) readEnglish(l lexicon) {
	isVerbLemma := func(stem, ending string) bool { return l.flags(stem, ending)&verbLemma != 0 }
	t.stem, t.ending, t.parts, t.listed = inflect.English(t.key, isVerbLemma)
	alsoNoun := l.flags(t.stem, t.ending)&nounLemma != 0
	t.forms = uint64(t.parts)<<2 | bit(t.listed)<<1 | bit(alsoNoun)
}

// readFrench fills in what the token would be as a French verb.
func (t *wordInfo) readFrench() {
	readings := inflect.French(t.key)
	// Capitals often lack their accent.
	if readings == nil && t.shape&capital != 0 && t.entry.Seen <= seenRarely && t.key[0] == 'e' {
		for _, key := range [...]string{"é" + t.key[1:], "ê" + t.key[1:]} {
			if r := inflect.French(key); r != nil {
				t.key, readings = key, r
				break
			}
		}
	}
	t.listed = len(readings) > 0
	if t.listed {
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
		unmarked & inflect.Il,
		unmarked & inflect.Tu,
		inflect.Finite &^ (unmarked & singular),
		inflect.Infinitive,
		inflect.PresentParticiple,
		inflect.PastParticiple,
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
