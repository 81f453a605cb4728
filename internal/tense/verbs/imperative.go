package verbs

import "nmtx/internal/tense/verbs/inflect"

var (
	// neverReflexiveImperative lists the verbs for which "-nous" or "-vous" is always an inverted subject.
	neverReflexiveImperative = setOf("avoir être pouvoir devoir vouloir savoir")
	// beforeInversion lists the words after which a statement inverts its subject.
	beforeInversion = setOf("peut-être aussi ainsi doute peine encore")
	secondPerson    = setOf("tu te t' toi ton ta tes -toi")
	// beforeSubject lists the verbs that often precede their subject: "parmi eux, figure un peintre".
	beforeSubject = setOf(`arriver commencer débuter demeurer éclater exister figurer manquer régner rester
		subsister`)
)

// isImperative reports whether verb i, which has the form of an imperative, is one: it has no subject.
func (a analysis) isImperative(i int) bool {
	t := &a.infos[i]
	if a.infos.subjectBefore(i) != 0 {
		return false
	}
	start := a.infos.cliticStart(i)
	if after := a.key(i + 1); isEnclitic(after) {
		switch person := frenchSubjects[after[1:]]; {
		case after == "-ce" || person != 0 && person&(inflect.Nous|inflect.Vous) == 0:
			return false
		case person&t.slots == 0 || t.slots&inflect.Present == 0:
			return true
		}
		return start == i && !a.isQuestion(i) && !neverReflexiveImperative[t.stem] && !beforeInversion[a.key(i-1)]
	}
	// The pronouns of an imperative follow it, unless it is negative. Speech drops the "ne": "t'inquiète pas".
	if start < i && !isNe(a.key(start)) {
		return start == 0 && clitics[a.key(0)]&(inflect.Je|inflect.Tu) != 0 && a.key(i+1) == "pas" && !a.isQuestion(i)
	}
	before := start - 1
	for before > start-4 && a.word(before).POS == "ADV" {
		before--
	}
	pos, key := a.word(before).POS, a.key(before)
	alsoThirdPerson := t.slots&inflect.Il != 0
	startsSentence := before < 0 || before == 0 && pos == "PUNCT" || key == "!" || key == "."
	if startsSentence || key == ":" && !alsoThirdPerson {
		return !alsoThirdPerson || !a.isQuestion(i) || a.hasQuestionTag()
	}
	if pos == "PUNCT" || pos == "CCONJ" || pos == "INTJ" || endsPlease(key) {
		return a.imperativeAfterBreak(i, before)
	}
	return t.slots&(inflect.Present|inflect.Subjonctif) == 0
}

// endsPlease reports whether a word is the last of "s'il vous plaît" or "je vous prie".
func endsPlease(key string) bool { return key == "plaît" || key == "plait" || key == "prie" }

// hasQuestionTag reports whether only the last few words ask something: "entre, veux-tu ?".
func (a analysis) hasQuestionTag() bool {
	const longest = 6 // words, with the comma and the question mark
	for j := len(a.words) - longest; j < len(a.words); j++ {
		if a.key(j) == "," {
			return true
		}
	}
	return false
}

// followsOnlyAnOpening reports whether the comma at index mark is the sentence's first punctuation, and has no main
// verb before it. Such a comma ends a name, an adverbial or a subordinate clause, and not a subject.
func (a analysis) followsOnlyAnOpening(mark int) bool {
	if a.key(mark) != "," || a.infos.hasMainVerb(0, mark) {
		return false
	}
	for j := range mark {
		if a.words[j].POS == "PUNCT" {
			return false
		}
	}
	// Writers do put a comma after a long subject.
	startsNounPhrase := a.words[0].POS == "DET" || a.words[0].POS == "NOUN" || a.words[0].POS == "PROPN" ||
		a.words[0].POS == "PRON" || a.words[0].POS == "NUM"
	return !startsNounPhrase || mark == 1 || a.key(0) == "quoi"
}

// imperativeAfterBreak reports whether verb i is an imperative, where it follows the comma or conjunction at index
// mark and so may share an earlier clause's subject.
func (a analysis) imperativeAfterBreak(i, mark int) bool {
	slots := a.infos[i].slots
	mayBeOne := slots&singularImperative != 0 && !beforeSubject[a.infos[i].stem] && a.key(i+1) != ","
	if mayBeOne && a.followsOnlyAnOpening(mark) {
		return !a.isQuestion(i) || a.hasQuestionTag()
	}
	subordinate := a.words[0].POS == "SCONJ" || a.key(0) == "s'" || a.key(0) == "je" && a.key(mark-1) == "prie"
	afterClause := subordinate && a.words[mark].POS != "CCONJ"
	const shortSentence = 12 // words
	shared := false          // whether an earlier subject fits the verb
	addressed := a.key(len(a.words)-1) == "!" && len(a.words) < shortSentence
	for j := max(0, i-maxScan); j < min(len(a.words), i+maxScan); j++ {
		addressed = addressed || secondPerson[a.key(j)]
		switch {
		case j >= i:
		case a.words[j].Tag == TagImperatif:
			return slots&inflect.Il == 0 || a.words[mark].POS == "CCONJ" || addressed
		case frenchSubjects[a.key(j)]&slots != 0 && !endsPlease(a.key(j+1)), a.key(j) == "moi", a.key(j) == "moi-même":
			shared = true
		}
	}
	return (!shared || afterClause) && (slots&inflect.Il == 0 || addressed)
}
