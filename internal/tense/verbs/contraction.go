package verbs

import "nmtx/internal/tense/verbs/inflect"

// The English treebank has few sentences in which 's is "has", so the network mostly takes it for "is" or for
// a possessive. The rules here correct that where the participle cannot be passive.

var (
	hasLabel        = Label{POS: "AUX", Tag: "VBZ", Lemma: "have"}.prepared()
	participleLabel = Label{POS: "VERB", Tag: "VBN"}.prepared()

	// neverPassive lists participles that always make a perfect after 's, and rarelyPassive those that
	// mostly do, even with no object.
	neverPassive = setOf(`been got gotten had become come happened occurred arrived died fallen risen appeared
		disappeared vanished emerged remained seemed existed belonged consisted lasted`)
	rarelyPassive = setOf(`gone stayed lived worked slept sat stood lain knelt waited begun started stopped ceased
		changed grown improved increased decreased escaped fled returned travelled traveled moved run swum walked
		danced behaved lied laughed cried smiled talked listened looked apologized apologised complained replied
		confessed succeeded failed managed tried decided agreed refused promised learned learnt forgotten recovered
		resigned quit graduated matured progressed deteriorated arisen expired ended exploded snowed rained
		suffered survived struggled`)
	// activeOfPeople lists the participles that are passive only if the subject is a thing: "what's left", but "she's
	// left".
	activeOfPeople = setOf(`left eaten drunk won written read heard spoken studied played flown driven sung
		practised practiced visited answered`)
	// neverAttributive lists the participles that cannot qualify a noun.
	neverAttributive = setOf("been got gotten had become come gone")
	// keepsNounInPassive lists the participles that a name, a price or a title can follow in the passive.
	keepsNounInPassive = setOf(`called named nicknamed dubbed termed titled entitled labelled labeled considered
		deemed rated ranked priced spelled spelt pronounced aged allowed owed`)
	// adverbialNouns head a phrase that says when or how, and so is no object: "it's cleaned every day".
	adverbialNouns = setOf(`day days week weeks month months year years morning mornings afternoon evening night
		nights weekend weekends hour hours minutes times today tonight tomorrow yesterday way ways round bit
		monday tuesday wednesday thursday friday saturday sunday mondays sundays spring summer autumn winter
		care advantage`)
	objectPronouns = setOf(`me you him her it us them myself yourself himself herself itself ourselves themselves
		something anything nothing everything someone anyone everyone somebody anybody nobody everybody`)
	personalSubjects = setOf("he she who someone somebody everyone everybody anyone anybody nobody")
	questionWords    = setOf("what where how why when who")
)

// findContractedHas relabels each 's that is "has", and its participle.
func (t *Tagger) findContractedHas(ts wordInfos) {
	for i := range ts {
		if ts[i].key != "'s" || i == 0 || ts[i-1].key == "let" {
			continue
		}
		verb := ts.participleAfter(i)
		if verb < 0 || !ts.isPerfect(i, verb) {
			continue
		}
		ts[i].label = t.intern(&hasLabel)
		if ts[verb].label.Tag != "VBN" {
			ts[verb].label = t.intern(&participleLabel)
		}
	}
}

// participleAfter returns the word after the 's at i that is spelled as a participle, or -1.
// Adverbs may come between, and in a question so may a subject of one word.
func (ts wordInfos) participleAfter(i int) int {
	j := i + 1
	asks := questionWords[ts[i-1].key] || ts.at(i-2).key == "how" // "how long's it been"
	if asks && (subjects[ts.at(j).key] || ts.at(j).label.POS == "PROPN") {
		j++
	}
	for j < i+maxScan/8 && (ts.at(j).label.POS == "ADV" || floating[ts.at(j).key] && ts.at(j).key != `"`) {
		j++
	}
	t := ts.at(j)
	isParticiple := t.key == "been" || t.parts&inflect.Participle != 0 && (t.listed || t.label.verb)
	if !isParticiple || t.label.POS == "PROPN" {
		return -1
	}
	return j
}

// isPerfect reports whether the 's at i and the participle at verb can hardly be anything but a perfect.
func (ts wordInfos) isPerfect(i, verb int) bool {
	t, next := &ts[verb], ts.at(verb+1)
	hasAgent := next.key == "by" && !neverPassive[t.key]
	if hasAgent || t.label.POS == "NOUN" && next.label.Tag != "DT" && next.label.Tag != "PRP$" {
		return false
	}
	// A possessive has its noun after the participle, and another verb for its clause: "Tom's lost dog barks".
	mayQualify := next.label.POS == "NOUN" || next.label.POS == "PROPN" || next.label.POS == "ADJ"
	if ts[i].label.Tag == "POS" && mayQualify && !neverAttributive[t.key] && !ts.lacksVerb(i, verb) {
		return false
	}
	personal := personalSubjects[ts[i-1].key] || ts[i-1].label.POS == "PROPN"
	isAdjective := t.label.POS == "ADJ" && ts[i].label.verb
	switch {
	case neverPassive[t.key]:
		return true
	case rarelyPassive[t.key], activeOfPeople[t.key] && personal:
		return !isAdjective || ts.hasObject(verb)
	case isAdjective && (next.label.POS == "PRON" || next.key == "that"): // "she's surprised you came"
		return false
	}
	return ts.hasObject(verb)
}

// lacksVerb reports whether the sentence has no finite verb but for the 's at i and its participle.
func (ts wordInfos) lacksVerb(i, participle int) bool {
	for j := max(0, i-maxScan); j < min(len(ts), i+maxScan); j++ {
		if j != i && j != participle && ts[j].label.finite {
			return false
		}
	}
	return ts[len(ts)-1].label.Tag == "." // a title has no verb either
}

// hasObject reports whether a noun phrase follows the participle, where its passive would have none.
func (ts wordInfos) hasObject(verb int) bool {
	start := verb + 1
	if ts.at(start).label.Tag == "RP" { // "made up her mind"
		start++
	}
	first := ts.at(start)
	if objectPronouns[first.key] && first.label.Tag != "PRP$" {
		return !ts.at(start + 1).label.finite // or else it is the subject of a clause
	}
	if keepsNounInPassive[ts[verb].key] {
		return false
	}
	// Look for the head, past the words that can qualify it.
	for j := start; j < start+maxScan/8; j++ {
		switch t := ts.at(j); {
		case adverbialNouns[t.key]:
			return ts.at(j+1).key == "of" && t.key != "care" && t.key != "advantage"
		case t.label.POS == "NOUN" || t.label.POS == "PROPN":
			return true
		case t.label.POS == "DET" || t.label.POS == "ADJ" || t.label.POS == "NUM" || t.label.Tag == "PRP$":
		case t.label.POS == "ADV" && j > start && ts[j-1].label.POS == "DET": // "a very good"
		default: // "done that", "lost both of them"
			return j == start+1 && first.label.Tag == "DT" && first.key != "all"
		}
	}
	return false
}
