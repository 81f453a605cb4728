package verbs

import (
	"slices"
	"strings"
)

// maxScan is the most words that a rule looks at on either side of a verb. It keeps the time linear in the length of a
// sentence.
const maxScan = 40

// analysis is a tagged and parsed sentence, as the rules read it.
type analysis struct {
	words []Word
	infos wordInfos
	// preparsed says that the tags and the tree come from another parser. The rules then follow that tree, and correct
	// no tag.
	preparsed bool
}

// noWord is what analysis.word returns for an index outside the sentence.
var noWord Word

func (a analysis) word(i int) *Word {
	if i < 0 || i >= len(a.words) {
		return &noWord
	}
	return &a.words[i]
}

func (a analysis) key(i int) string { return a.infos.at(i).key }

// findPhrases starts a phrase at each finite verb that no earlier phrase has taken.
func findPhrases(lang string, a analysis) (phrases []Phrase) {
	grow := a.englishPhrase
	if lang == "fr" {
		a.chooseTenses()
		grow = a.frenchPhrase
	}
	taken := make([]bool, len(a.words))
	for i := range a.words {
		if taken[i] || !IsFinite(&a.words[i]) {
			continue
		}
		p := grow(i, taken)
		p.Main = p.Words[len(p.Words)-1]
		for _, j := range p.Words {
			taken[j] = true
		}
		// Keep the phrases in the order of their main verbs.
		at := len(phrases)
		for at > 0 && phrases[at-1].Main > p.Main {
			at--
		}
		phrases = slices.Insert(phrases, at, p)
	}
	return phrases
}

// inTree returns the verb that follows auxiliary i in the tree: the next auxiliary or copula of its head,
// or that head. It returns -1 if there is none.
func (a analysis) inTree(i int) int {
	head := a.words[i].Head
	if !strings.HasPrefix(a.words[i].Relation, "aux") || head < 0 {
		return -1
	}
	for j := i + 1; j < min(len(a.words), i+maxScan) && j != head; j++ {
		if w := &a.words[j]; w.Head == head && (w.Relation == "cop" || strings.HasPrefix(w.Relation, "aux")) {
			return j
		}
	}
	if head > i && IsVerb(a.words[head].POS) {
		return head
	}
	return -1
}

// mustFollowTree reports whether another parser has attached word i, so that its tree alone says what comes next.
func (a analysis) mustFollowTree(i int) bool { return a.preparsed && a.words[i].Relation != "" }

// asideEnd returns the index of the comma, dash or bracket that closes a parenthetical which opens at word i. It
// returns i if none opens there.
func (a analysis) asideEnd(i int) int {
	closer := a.key(i)
	switch closer {
	case "(":
		closer = ")"
	case ",", "-":
	default:
		return i
	}
	for j := i + 1; j < min(len(a.words), i+maxScan/2); j++ {
		if a.key(j) == closer {
			return j
		}
	}
	return i
}

// isQuestion reports whether the next mark that ends a sentence after word i is a question mark.
func (a analysis) isQuestion(i int) bool {
	for end := min(len(a.words), i+2*maxScan); i < end; i++ {
		if key := a.key(i); key == "?" || key == "!" || key == "." {
			return key == "?"
		}
	}
	return false
}
