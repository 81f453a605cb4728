package verbs

import "nmtx/internal/tense/verbs/inflect"

var (
	// neverReflexiveCommand lists the verbs for which "-nous" or "-vous" is always an inverted subject.
	neverReflexiveCommand = setOf("avoir être pouvoir devoir vouloir savoir")
	// beforeInversion lists the words after which a statement inverts its subject.
	beforeInversion = setOf("peut-être aussi ainsi doute peine encore")
	secondPerson    = setOf("tu te t' toi ton ta tes -toi")
)

// isCommand reports whether verb i, which has the form of an imperative, is one: it has no subject.
func (a analysis) isCommand(i int) bool {
	t := &a.tokens[i]
	if a.tokens.subjectBefore(i) != 0 {
		return false
	}
	start := a.tokens.cliticStart(i)
	if after := a.key(i + 1); isEnclitic(after) {
		switch person := frenchSubjects[after[1:]]; {
		case after == "-ce" || person != 0 && person&(inflect.Nous|inflect.Vous) == 0:
			return false
		case person&t.slots == 0 || t.slots&inflect.Present == 0:
			return true
		}
		return start == i && !a.isQuestion(i) && !neverReflexiveCommand[t.stem] && !beforeInversion[a.key(i-1)]
	}
	if start < i && !isNe(a.key(start)) { // the pronouns of a command follow it, unless it is negative
		return false
	}
	before := start - 1
	for before > start-4 && a.word(before).POS == "ADV" {
		before--
	}
	pos, key := a.word(before).POS, a.key(before)
	alsoThirdPerson := t.slots&inflect.Il != 0
	startsSentence := before < 0 || before == 0 && pos == "PUNCT" || key == "!" || key == "."
	if startsSentence || key == ":" && !alsoThirdPerson {
		return !alsoThirdPerson || !a.isQuestion(i)
	}
	if pos == "PUNCT" || pos == "CCONJ" || pos == "INTJ" || endsPlease(key) {
		return a.commandAfterBreak(i, before)
	}
	return t.slots&(inflect.Present|inflect.Subjonctif) == 0
}

// endsPlease reports whether a word is the last of "s'il vous plaît" or "je vous prie".
func endsPlease(key string) bool { return key == "plaît" || key == "prie" }

// commandAfterBreak decides for a verb that follows a comma or a conjunction, and so may share an earlier subject.
func (a analysis) commandAfterBreak(i, mark int) bool {
	slots := a.tokens[i].slots
	subordinate := a.words[0].POS == "SCONJ" || a.key(0) == "s'" || a.key(0) == "je" && a.key(mark-1) == "prie"
	afterClause := subordinate && a.words[mark].POS != "CCONJ"
	const shortSentence = 12 // words
	shared := false          // whether an earlier subject fits the verb
	addressed := a.key(len(a.words)-1) == "!" && len(a.words) < shortSentence
	for j := max(0, i-reach); j < min(len(a.words), i+reach); j++ {
		addressed = addressed || secondPerson[a.key(j)]
		switch {
		case j >= i:
		case a.words[j].Tag == frImperatif:
			return slots&inflect.Il == 0 || a.words[mark].POS == "CCONJ" || addressed
		case frenchSubjects[a.key(j)]&slots != 0 && !endsPlease(a.key(j+1)), a.key(j) == "moi", a.key(j) == "moi-même":
			shared = true
		}
	}
	return (!shared || afterClause) && (slots&inflect.Il == 0 || addressed)
}
