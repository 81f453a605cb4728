package verbs

import (
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs/inflect"
)

// englishPhrase returns the phrase that starts at the finite verb at index first, by following its chain of
// auxiliaries. taken marks the words of earlier phrases.
func (a analysis) englishPhrase(first int, taken []bool) Phrase {
	// tenses["en"] has four tenses for each time: simple, perfect, continuous, and both.
	// A tense's place is the sum of its time's and its aspects'.
	const (
		past, present, future, conditional = 0, 4, 8, 12
		perfect, continuous                = 1, 2
	)
	p := Phrase{Words: append(make([]int, 0, 2), first), Voice: names.Active}
	aspect := 0
	for at := first; ; {
		next := a.englishNext(at, at == first)
		if next < 0 || taken[next] {
			break
		}
		aux, verb := &a.words[at], &a.words[next]
		switch {
		case aux.Tag == "MD" || aux.Lemma == "do":
			a.correct(verb, "VB")
		case aux.Lemma == "have":
			aspect |= perfect
			a.correct(verb, "VBN")
		case verb.Tag == "VBG":
			aspect |= continuous
		default:
			p.Voice = names.Passive
			a.correct(verb, "VBN")
		}
		p.Words = append(p.Words, next)
		at = next
	}
	tense := present + aspect
	switch tag := a.words[first].Tag; {
	case tag == "MD" && futureModals[a.key(first)]:
		tense = future + aspect
	case tag == "MD":
		tense = conditional
	case tag == "VBD":
		tense = past + aspect
	}
	p.Tense = tenses["en"][tense]
	return p
}

var (
	futureModals = setOf("will shall 'll ll wo sha wil")
	// floating words can stand between an auxiliary and its verb, as adverbs do.
	floating = setOf(`all both each myself yourself himself herself itself ourselves yourselves themselves
		" not n't`)
	subjects = setOf("i you he she it we they there u")
)

// correct gives a verb the tag that its auxiliary calls for.
func (a analysis) correct(w *Word, tag string) {
	if !a.preparsed {
		w.Tag, w.Mood = tag, ""
	}
}

// englishNext returns the verb that word i is the auxiliary of, or -1.
func (a analysis) englishNext(i int, finite bool) int {
	aux := &a.words[i]
	wanted := inflect.Participle
	switch {
	case aux.Tag == "MD" || aux.Lemma == "do" && finite:
		wanted = inflect.Base
	case aux.Lemma == "be":
		wanted |= inflect.Gerund
	case aux.Lemma != "have" && aux.Lemma != "get":
		return -1
	}
	inTree := a.inTree(i)
	isBe := aux.Lemma == "be"
	if a.mustFollowTree(i) {
		if isBe && !a.fits(inTree, wanted, true) {
			return -1
		}
		return inTree
	}
	taggedAux := aux.POS == "AUX"
	if aux.Lemma == "get" && !taggedAux {
		return -1
	}

	// The candidates are, in order: the next word but for adverbs, the verb in the tree, and one further on.
	inverted := finite && a.isInverted(i)
	near := a.skipEnglish(i+1, inverted)
	if a.key(i) == "ought" && a.key(near) == "to" {
		near = a.skipEnglish(near+1, false)
	}
	lenient := taggedAux && a.word(near-1).POS != "PUNCT" && (!isBe || near == i+1)
	if a.fits(near, wanted, lenient) {
		beforeAux := !isBe && a.words[near].POS == "AUX"
		// Before a noun, a participle is an adjective: "they have limited means".
		beforeNoun := a.word(near+1).Tag == "NN" || a.word(near+1).Tag == "NNS"
		if taggedAux || beforeAux || inverted || aux.Lemma == "have" && !beforeNoun {
			return near
		}
		return -1
	}
	if a.fits(inTree, wanted, inverted && !isBe) && (!isBe || inverted || !a.hasNoun(i, inTree)) {
		return inTree
	}
	if !taggedAux || aux.Lemma == "get" {
		return -1
	}
	return a.searchEnglish(i, wanted, inverted)
}

// fits reports whether word i is a verb in one of the forms.
// If lenient, a finite form that is spelled the same will do.
func (a analysis) fits(i int, forms inflect.Parts, lenient bool) bool {
	switch w := a.word(i); w.Tag {
	case "VB":
		return forms&inflect.Base != 0
	case "VBP":
		return forms&inflect.Base != 0 && lenient && w.Lemma != "be"
	case "VBN":
		return forms&inflect.Participle != 0
	case "VBD":
		return forms&inflect.Participle != 0 && lenient && w.Lemma != "be" && w.Lemma != "do"
	case "VBG":
		return forms&inflect.Gerund != 0
	}
	return false
}

// isInverted reports whether the finite verb at i stands before its subject.
func (a analysis) isInverted(i int) bool {
	after := i + 1
	if a.key(after) == "n't" {
		after++
	}
	before := a.word(i - 1)
	switch {
	case subjects[a.key(i-1)]:
		return false
	case subjects[a.key(after)] && a.key(after) != "it" && a.key(after) != "there":
		return true
	case before == &noWord || before.Tag == "WRB" || a.key(i-1) == "nor" || a.key(i-1) == "neither":
		return a.words[i].Mood == ""
	}
	if !a.isQuestion(i) {
		return false
	}
	opensClause := before.POS == "PUNCT" || before.POS == "CCONJ" || before.POS == "ADV"
	return opensClause || subjects[a.key(after)] || a.afterQuestionWord(i)
}

// afterQuestionWord reports whether a word such as "what" comes before word i with no verb between them.
func (a analysis) afterQuestionWord(i int) bool {
	for j := i - 1; j >= max(0, i-maxScan/8) && !IsVerb(a.words[j].POS); j-- {
		if tag := a.words[j].Tag; (tag == "WP" || tag == "WDT" || tag == "WRB") && a.key(j) != "that" {
			return true
		}
	}
	return false
}

// skipEnglish returns the first word from i on that is neither an adverb nor in a parenthetical. If subject is set, it
// also skips one pronoun, as the inverted subject.
func (a analysis) skipEnglish(i int, subject bool) int {
	for end := min(len(a.words), i+maxScan); i < end; i++ {
		switch w := &a.words[i]; {
		case w.POS == "ADV" && w.Tag != "WRB" || floating[a.key(i)]:
		case subject && w.POS == "PRON" && w.Tag != "PRP$":
			subject = false
		case a.asideEnd(i) > i && !subjects[a.key(i+1)]:
			i = a.asideEnd(i)
		case w.POS == "ADP" && englishAdverbials[a.key(i+1)]:
			i++
		default:
			return i
		}
	}
	return i
}

// englishAdverbials lists the words that form an adverbial with the preposition before them, as in "in fact".
var englishAdverbials = setOf(`fact course least last all particular general turn part effect future addition
	principle practice once`)

// hasNoun reports whether a noun or an adjective between words from and to depends on from or on an earlier word.
func (a analysis) hasNoun(from, to int) bool {
	for i := from + 1; i < to; i++ {
		w := &a.words[i]
		nominal := w.POS == "NOUN" || w.POS == "PROPN" || w.POS == "ADJ"
		if nominal && w.Head <= from {
			return true
		}
	}
	return false
}

// searchEnglish scans the rest of the clause for the main verb of auxiliary i, where the parser has attached none. It
// returns -1 if it finds none.
func (a analysis) searchEnglish(i int, wanted inflect.Parts, inverted bool) int {
	be := a.words[i].Lemma == "be"
	if be && !inverted {
		return -1
	}
	for j := i + 1; j < min(len(a.words), i+maxScan/2); j++ {
		w, before := &a.words[j], &a.words[j-1]
		switch {
		case before.Tag == "TO":
			if be {
				return -1
			}
		case a.fits(j, wanted, inverted && !be) && before.POS != "DET" && before.POS != "ADP":
			return j
		case w.POS == "CCONJ" && j == i+1 && a.word(j+1).POS == "AUX": // can and must
			return -1
		case IsFinite(w), w.POS == "SCONJ", w.POS == "PUNCT" && a.key(j) != `"` && !inverted: // the clause has ended
			return -1
		case be && w.POS == "ADP" && a.key(j) != "of", be && w.POS == "ADJ" && a.word(j+1).POS != "NOUN":
			// A predicate has begun, so this "be" is a copula.
			return -1
		}
	}
	return -1
}
