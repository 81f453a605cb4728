package verbs

import (
	"unicode"
	"unicode/utf8"

	"nmtx/internal/tense/verbs/inflect"
	"nmtx/internal/tense/verbs/perceptron"
)

// wordInfo holds what the tagger knows about a word before and after labelling it. Its numbers are hashes or small
// codes, which are the network's input features.
type wordInfo struct {
	key   string // the normalized spelling; see Key
	entry *Entry
	label *Label

	word   uint64    // a hash of the key; 0 if the treebank lacks the word
	class  uint64    // a hash of the set of tags that it has in the treebank
	top    uint64    // a hash of the commonest of those tags, and of how often the word was seen
	shape  uint64    // the kinds of character in it
	suffix [3]uint64 // hashes of its last one, two and three characters

	// The remaining fields describe the word read as a verb.
	stem, ending string // the lemma is stem+ending
	lemma        uint64
	forms        uint64        // bits for the verb forms that the word can be, and for listed
	listed       bool          // the verb is in the conjugation tables or the lexicon, so its forms are not a guess
	slots        inflect.Slots // its possible tenses and persons, in French
	parts        inflect.Parts // its possible forms, in English
}

// noInfo is what wordInfos.at returns for an index outside the sentence.
var noInfo = wordInfo{entry: &unseen, label: &Label{}, word: 1, class: 1}

// wordInfos holds the features of each word of a sentence.
type wordInfos []wordInfo

func (ts wordInfos) at(i int) *wordInfo {
	if i < 0 || i >= len(ts) {
		return &noInfo
	}
	return &ts[i]
}

// The bits of a word's shape, which say what kinds of character it has.
const (
	capital = 1 << iota // the first letter is a capital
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

// appendInfos appends the features of each word to ts, from its spelling and the given lexicon. cased says that the
// line has a capital letter.
func (h *Header) appendInfos(ts wordInfos, l Lexicon, words []Word, cased bool) wordInfos {
	for i := range words {
		key := Key(words[i].Form)
		ts = append(ts, wordInfo{key: key, entry: l.find(key), label: noInfo.label, shape: shapeOf(words[i].Form)})
		t := &ts[len(ts)-1]
		if !cased {
			t.shape |= caseless
		}
		t.class = uint64(t.entry.Class)
		if t.entry.Seen > NeverSeen {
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

// readEnglish fills in what the word would be as an English verb.
func (t *wordInfo) readEnglish(l Lexicon) {
	isVerbLemma := func(stem, ending string) bool { return l.flags(stem, ending)&VerbLemma != 0 }
	t.stem, t.ending, t.parts, t.listed = inflect.English(t.key, isVerbLemma)
	alsoNoun := l.flags(t.stem, t.ending)&NounLemma != 0
	t.forms = uint64(t.parts)<<2 | bit(t.listed)<<1 | bit(alsoNoun)
}

// readFrench fills in what the word would be as a French verb.
func (t *wordInfo) readFrench() {
	readings := inflect.French(t.key)
	// Capitals often lack their accent.
	if readings == nil && t.shape&capital != 0 && t.entry.Seen <= SeenRarely && t.key[0] == 'e' {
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

// IsSymbol reports whether a word has only characters other than cased letters, digits and hyphens.
func IsSymbol(form string) bool { return shapeOf(form) == symbol }
