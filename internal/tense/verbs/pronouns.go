package verbs

import (
	"strings"

	"nmtx/internal/tense/verbs/inflect"
)

const (
	singular    = inflect.Je | inflect.Tu | inflect.Il
	thirdPerson = inflect.Il | inflect.Ils
	noPerson    = inflect.Infinitive // marks a clitic that is never reflexive
)

// clitics lists the words that stand between a French subject and its verb, each with the persons for which it is
// reflexive.
var clitics = map[string]inflect.Slots{
	"me": inflect.Je, "m'": inflect.Je, "te": inflect.Tu, "t'": inflect.Tu, "se": thirdPerson, "s'": thirdPerson,
	"nous": inflect.Nous, "vous": inflect.Vous,
	"ne": noPerson, "n'": noPerson, "le": noPerson, "la": noPerson, "les": noPerson, "l'": noPerson,
	"lui": noPerson, "leur": noPerson, "y": noPerson, "en": noPerson,
}

// frenchSubjects gives the person of each subject pronoun.
var frenchSubjects = map[string]inflect.Slots{
	"je": inflect.Je, "j'": inflect.Je, "tu": inflect.Tu, "nous": inflect.Nous, "vous": inflect.Vous,
	"il": inflect.Il, "elle": inflect.Il, "on": inflect.Il, "c'": inflect.Il, "ça": inflect.Il, "cela": inflect.Il,
	"ils": inflect.Ils, "elles": inflect.Ils,
}

// isEnclitic reports whether a word is a pronoun that a hyphen joins to the verb before it, as in "dit-il".
func isEnclitic(key string) bool { return len(key) > 1 && key[0] == '-' && enclitics[key[1:]] }

func isNe(key string) bool { return key == "ne" || key == "n'" }

// cliticStart returns the first of the clitics before word i, or i.
func (ts wordInfos) cliticStart(i int) int {
	const most = 5
	start := i
	for start > i-most && clitics[ts.at(start-1).key] != 0 {
		start--
	}
	return start
}

// subjectBefore returns the person of the pronoun that stands where the subject of word i would, or 0.
func (ts wordInfos) subjectBefore(i int) inflect.Slots {
	start := ts.cliticStart(i)
	if person := frenchSubjects[ts.at(start-1).key]; person != 0 {
		return person
	}
	// Nous and vous are objects too, so they count only if the verb agrees. After ne they are objects.
	for ; start < i && !isNe(ts[start].key); start++ {
		if person := frenchSubjects[ts[start].key]; person&ts[i].slots != 0 {
			return person
		}
	}
	return 0
}

// What the pronouns around a French word say of its being a finite verb.
const (
	cannotBeFinite = iota
	noPronoun
	disagrees
	mayBeImperative // it starts the sentence, and has the form of an imperative
	hasSubject
	hasEnclitic
	hasNe
)

// agreement returns what the pronouns around word i say of its being a finite verb, as one of the constants above.
func (ts wordInfos) agreement(i int) uint64 {
	t := &ts[i]
	if t.slots&inflect.Finite == 0 || clitics[t.key] != 0 {
		return cannotBeFinite
	}
	start := ts.cliticStart(i)
	switch person := ts.subjectBefore(i); {
	case isEnclitic(ts.at(i + 1).key):
		return hasEnclitic
	case start < i && isNe(ts[start].key) && t.key != "plus":
		return hasNe
	case person&t.slots != 0:
		return hasSubject
	case person != 0:
		return disagrees
	case i == 0 && t.slots&inflect.Imperatif != 0:
		return mayBeImperative
	}
	return noPronoun
}

// constrain lowers the scores, [labels], of the labels that French word i cannot have, given its conjugation and the
// pronouns around it. The treebanks are too small to teach that for the first and second persons.
func (ts wordInfos) constrain(i int, labels []Label, scores []float32) {
	const penalty = 1000
	t := &ts[i]
	sure := ts.mustBeFinite(i)
	for class := range labels {
		l := &labels[class]
		needs := l.frenchSlots()
		lacksForm := needs != 0 && t.slots&needs == 0 && (t.listed || t.entry.Flags&VerbForm == 0)
		otherVerb := l.Lemma != "" && t.listed && t.stem != l.Lemma
		if sure && !l.finite || l.verb && t.neverVerb() || lacksForm || otherVerb {
			scores[class] -= penalty
		}
	}
}

// frenchSlots returns the places in a conjugation that a word with this label can have, or 0 if it says nothing.
func (l *Label) frenchSlots() inflect.Slots {
	switch {
	case !l.verb:
		return 0
	case l.finite:
		return inflect.Finite
	case l.Tag == TagPresentParticiple:
		return inflect.PresentParticiple
	case l.Tag == TagInfinitive:
		return inflect.Infinitive
	case l.Tag == TagPastParticiple:
		return inflect.PastParticiple
	}
	return 0
}

// neverVerb reports whether only its ending makes a word look like a verb, as with "jamais" and "personne".
func (t *wordInfo) neverVerb() bool {
	return !t.listed && t.entry.Seen > SeenRarely && t.entry.Flags&VerbForm == 0 || isEnclitic(t.key)
}

// mustBeFinite reports whether the pronouns around word i, or its ending, leave no doubt that it is a finite verb.
func (ts wordInfos) mustBeFinite(i int) bool {
	t := &ts[i]
	if t.neverVerb() {
		return false
	}
	switch ts.agreement(i) {
	case hasEnclitic, hasNe:
		return true
	case hasSubject:
		// In "pour elle la porte", the pronoun belongs to the preposition.
		subject := ts.cliticStart(i) - 1
		key := ts.at(subject).key
		stressed := key == "elle" || key == "elles" || key == "cela" || key == "ça"
		afterPreposition := stressed && ts.at(subject-1).label.POS == "ADP"
		return t.listed && !afterPreposition
	case mayBeImperative:
		return ts.startsImperative()
	}
	// Many nouns are spelled as these forms are: "porte", "portions".
	const likeNouns = singular&(inflect.Present|inflect.Subjonctif) |
		inflect.Nous&(inflect.Imparfait|inflect.Subjonctif)
	onlyFinite := t.slots&^inflect.Finite == 0 && t.slots&likeNouns == 0
	return t.listed && t.entry.Seen == NeverSeen && t.shape&capital == 0 && onlyFinite
}

// afterImperative lists the words that often follow an imperative.
var afterImperative = setOf(`! le la les l' un une ton ta tes mon ma mes ce cet cette ces ça cela votre vos notre nos
	son sa ses pas bien donc ici tout`)

// startsImperative reports whether a first word that can be an imperative is one. Many are nouns or prepositions too.
func (ts wordInfos) startsImperative() bool {
	t := &ts[0]
	if !t.listed {
		return false
	}
	next, end := ts.at(1).key, ts[len(ts)-1].key
	persons := t.slots & inflect.Imperatif
	alsoParticiple := t.slots&inflect.PastParticiple != 0
	alsoNoun := t.entry.Flags&NounLemma != 0
	switch {
	case persons&inflect.Vous != 0:
		return !alsoParticiple || afterImperative[next]
	case t.entry.Seen > SeenRarely && t.entry.Flags&VerbForm == 0 && !alsoNoun:
		return false
	case persons&inflect.Nous != 0, afterImperative[next], strings.HasSuffix(next, "ement") && end != "?":
		return true
	}
	return end == "!" || end == "." && !alsoNoun && !alsoParticiple
}

// isReflexive reports whether the form of être at i has a pronoun of its own person.
func (a analysis) isReflexive(i int) bool {
	slots := a.infos[i].slots
	if person := a.person(i); person != 0 {
		slots &= person
	}
	start := a.infos.cliticStart(i)
	for j := start; j < i; j++ {
		switch person := clitics[a.key(j)]; {
		case person == thirdPerson:
			return true
		case person == noPerson || person&slots == 0:
		case person&(inflect.Nous|inflect.Vous) == 0 || j > start || isEnclitic(a.key(i+1)):
			return true
		}
	}
	return false
}

// person returns the person of the subject pronoun before or after verb i, or 0 if there is none.
func (a analysis) person(i int) inflect.Slots {
	if after := a.key(i + 1); isEnclitic(after) && frenchSubjects[after[1:]]&a.infos[i].slots != 0 {
		return frenchSubjects[after[1:]]
	}
	return a.infos.subjectBefore(i)
}
