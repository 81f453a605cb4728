package verbs

import (
	"slices"
	"strings"

	"nmtx/internal/tense/verbs/inflect"
)

// The French treebanks have few singular imperatives, and most are spelled as a noun, an adjective or a
// participle is. The rules here correct the network's labels for those, before the sentence is parsed.

const singularImperative = inflect.Imperatif & inflect.Tu

var (
	finiteLabel     = Label{POS: "VERB", Tag: TagFinite}.prepared()
	determinerLabel = Label{POS: "DET"}.prepared()
	nounLabel       = Label{POS: "NOUN"}.prepared()

	// beforeImperative lists the words after which a clause can start with its verb.
	beforeImperative = setOf(`, : ; " - ! . et ou puis mais alors maintenant ensuite plaît plait prie`)
	// objectStarts lists the first words of an object. They hardly ever follow a noun or an adjective.
	objectStarts = setOf(`le la les l' un une mon ma mes ton ta tes son sa ses notre nos votre vos ce cet cette ces
		ça cela ceci celui celle ceux celles quelque quelques chaque plusieurs`)
	// articles lists the definite articles, which are also object pronouns.
	articles  = setOf("le la les l'")
	negations = setOf("pas plus jamais point rien")
	// partitives lists the words that start either an object or the complement of a noun.
	partitives = setOf("de d' du des")
	// ofDialogue lists words that show that someone is being spoken to.
	ofDialogue = setOf("je j' me m' moi mon ma mes tu te t' toi ton ta tes nous ça")
	// closedClasses lists the parts of speech of words such as "entre" and "contre", which are rarely verbs.
	closedClasses = setOf("ADP ADV AUX CCONJ DET NUM PRON SCONJ")
)

// findImperatives labels each singular imperative as a finite verb, and its object as a noun.
func (t *Tagger) findImperatives(ts wordInfos) {
	last := -1 // the latest imperative
	for i := range ts {
		if !ts.opensClause(i) {
			continue
		}
		word := &ts[i]
		next := ts.at(i + 1).key
		if (next == "-y" || next == "-en") && word.slots&inflect.Present&inflect.Tu != 0 {
			word.slots |= singularImperative // it takes an s before those: "penses-y"
		}
		if !word.label.finite && ts.isMissedImperative(i, last, t.Labels) {
			if !word.listed {
				word.readAsImperative()
			}
			word.label = t.intern(&finiteLabel)
		}
		if word.label.finite && word.slots&inflect.Imperatif != 0 && (last >= 0 || !ts.hasMainVerb(0, i)) {
			last = i
			t.labelObject(ts, i)
		}
	}
}

// opensClause reports whether word i is the first of a sentence or of a part of one, but for "ne" and its pronouns.
func (ts wordInfos) opensClause(i int) bool {
	if start := ts.cliticStart(i); isNe(ts.at(start).key) {
		i = start
	}
	return i == 0 || beforeImperative[ts[i-1].key]
}

// readAsImperative makes a word that ends in e the imperative of a verb in -er that is not listed.
func (t *wordInfo) readAsImperative() {
	t.stem, t.ending = strings.TrimSuffix(t.key, "e"), "er"
	t.slots = inflect.French("aime")[0].Slots
}

// isMissedImperative reports whether word i, which opens a clause and is not labelled as a finite verb, is a
// singular imperative. previous is an earlier imperative of the sentence, or -1.
func (ts wordInfos) isMissedImperative(i, previous int, labels []Label) bool {
	t, next := &ts[i], ts.at(i+1)
	usual := "" // its commonest part of speech in the treebank
	if t.entry.Seen > NeverSeen {
		usual = labels[t.entry.Top].POS
	}
	guessed := !t.listed && usual == "" && len(t.key) > 4 && strings.HasSuffix(t.key, "e")
	conjugated := t.listed && t.slots&singularImperative != 0
	plainWord := t.shape&^(capital|small|caseless) == 0
	if !guessed && !conjugated || !plainWord {
		return false
	}
	if ts.cliticStart(i) < i {
		return negations[next.key]
	}
	isName := usual == "PROPN" || t.shape&capital != 0 && i > 0 && ts[i-1].label.POS != "PUNCT"
	if isName || closedClasses[usual] {
		return false
	}
	first := i == 0 || i == 1 && ts[0].label.POS == "PUNCT"
	switch {
	case !first && previous < 0 && !ts.followsOpening(i):
		return false
	case objectStarts[next.key]:
		return ts.startsObject(i+1, t.listed) && (t.listed || !ts.hasMainVerb(i+3, len(ts)))
	case !t.listed:
		return false
	case previous >= 0: // "ferme les yeux et dors", but not "sois gentille et calme"
		joined := ts[i-1].label.POS == "CCONJ" || ts[i-1].key == "puis"
		afterQuality := ts.at(i-2).label.POS == "ADJ" || ts.at(i-2).label.Tag == TagPastParticiple
		return joined && !afterQuality && (next.label.POS == "PUNCT" || t.label.POS != "NOUN")
	}
	return first && ts.standsAsImperative(i)
}

// followsOpening reports whether all that precedes word i is "s'il te plaît", or a few words and a comma.
func (ts wordInfos) followsOpening(i int) bool {
	const longest = 3
	last := i - 1
	if ts[last].key == "," {
		last--
	}
	if endsPlease(ts.at(last).key) {
		return last <= longest
	}
	return (last < i-1 || ts[last].label.POS == "ADV") && last < longest && !ts.hasMainVerb(0, i)
}

// startsObject reports whether word i, one of objectStarts, starts the object of the word before it. afterListed says
// that the earlier word is a known verb; otherwise it may be a name and the subject, as in "Sophie la regarde".
func (ts wordInfos) startsObject(i int, afterListed bool) bool {
	next := ts.at(i + 1)
	switch {
	case !articles[ts[i].key]:
		return true
	case next.key == "plus" || next.key == "moins" || clitics[next.key] != 0: // "chose la plus rare"
		return false
	case next.label.finite:
		return next.mayBeNoun() && (afterListed || ts[len(ts)-1].key == "!")
	}
	return afterListed || next.shape&capital == 0 // "Alexandre le Grand"
}

// mayBeNoun reports whether the treebank has the word as a noun, unless it is far more often a verb.
func (t *wordInfo) mayBeNoun() bool {
	return t.entry.Flags&NounLemma != 0 && t.label.POS != "AUX" && t.key != "est" && t.key != "fait"
}

// standsAsImperative reports whether a sentence's first word, which has no object after it, is an imperative. The
// sentence must end in a full stop or an exclamation mark and have no other main verb, and the next words must not
// suggest a noun.
func (ts wordInfos) standsAsImperative(i int) bool {
	next, afterNext := ts.at(i+1), ts.at(i+2)
	if next.key == "," { // "écoute, je le sais"
		return frenchSubjects[afterNext.key]&(inflect.Je|inflect.Tu) != 0
	}
	end := ts[len(ts)-1].key
	if end != "." && end != "!" || ts.hasMainVerb(i+1, len(ts)) {
		return false
	}
	alsoNoun := ts[i].entry.Flags&NounLemma != 0
	switch pos := next.label.POS; {
	case partitives[next.key]:
		return isNe(afterNext.key) || !alsoNoun && ts[i].label.POS != "ADJ"
	case pos == "NUM":
		return afterNext.label.POS == "NOUN" && next.shape&digit == 0
	case pos == "PUNCT":
		return next.key == "!" && !alsoNoun
	case pos == "ADP" || pos == "ADV": // "danse avec moi", but not "voyage en Italie"
		return !alsoNoun || end == "!" || slices.ContainsFunc(ts, func(t wordInfo) bool { return ofDialogue[t.key] })
	default:
		return pos == "PRON" || pos == "SCONJ" || pos == "PROPN"
	}
}

// hasMainVerb reports whether the words from start up to end have a finite verb that is not in a subordinate
// clause. Such a clause is taken to end at its first finite verb.
func (ts wordInfos) hasMainVerb(start, end int) bool {
	if end-start > maxScan { // so long a stretch is no part of an imperative
		return true
	}
	subordinate := false
	for j := start; j < end; j++ {
		switch t := &ts[j]; {
		case t.label.POS == "SCONJ" || t.label.Mood == MoodRelative || t.key == "que" || t.key == "qu'":
			subordinate = true
		case !t.label.finite:
		case !subordinate:
			return true
		default:
			subordinate = false
		}
	}
	return false
}

// labelObject corrects the object of the imperative at i where it was taken for a pronoun and a verb, as in
// "ferme la porte". No second verb can stand there.
func (t *Tagger) labelObject(ts wordInfos, i int) {
	j := i + 1
	for j < i+maxScan/8 && (isEnclitic(ts.at(j).key) || negations[ts.at(j).key] || ts.at(j).label.POS == "ADV") {
		j++
	}
	if articles[ts.at(j).key] && ts.at(j+1).label.finite && ts[j+1].mayBeNoun() {
		ts[j].label = t.intern(&determinerLabel)
		ts[j+1].label = t.intern(&nounLabel)
	}
}
