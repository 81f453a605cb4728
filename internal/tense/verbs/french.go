package verbs

import (
	"strings"

	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs/inflect"
)

// frenchTenses names the tense of a finite verb alone, and as the auxiliary of a compound tense.
var frenchTenses = map[string]struct{ simple, compound string }{
	TagPresent:             {names.Present, names.PasseCompose},
	TagImparfait:           {names.Imparfait, names.PlusQueParfait},
	TagPasseSimple:         {names.PasseSimple, names.PasseAnterieur},
	TagFutur:               {names.Futur, names.FuturAnterieur},
	TagConditionnel:        {names.Conditionnel, names.ConditionnelPasse},
	TagSubjonctif:          {names.Subjonctif, names.Subjonctif},
	TagSubjonctifImparfait: {names.Subjonctif, names.Subjonctif},
	TagImperatif:           {names.Imperatif, names.Imperatif},
}

// withEtre lists the verbs whose compound tenses take être without being reflexive.
var withEtre = setOf(`advenir aller apparaître arriver décéder demeurer descendre devenir entrer intervenir
	monter mourir naître partir parvenir passer provenir réapparaître redescendre redevenir remonter renaître
	rentrer repartir repasser ressortir rester retomber retourner revenir sortir survenir tomber venir`)

// frenchPhrase returns the phrase that starts at the finite verb at index first, by following its chain of
// auxiliaries. taken marks the words of earlier phrases.
func (a analysis) frenchPhrase(first int, taken []bool) Phrase {
	tense := frenchTenses[a.words[first].Tag]
	p := Phrase{Words: append(make([]int, 0, 2), first), Tense: tense.simple, Voice: names.Active}
	at := first
	if infinitive := a.afterVenirDe(first); infinitive >= 0 && !taken[infinitive] {
		p.Words = append(p.Words, infinitive)
		p.Tense = names.PasseRecent
		at = infinitive
	}
	for {
		next := a.participleOf(at)
		if next < 0 || taken[next] {
			return p
		}
		if a.isPassive(at, next) {
			p.Voice = names.Passive
		} else if at == first {
			p.Tense = tense.compound
		}
		if w := &a.words[next]; w.Tag != TagPastParticiple && !a.preparsed {
			w.POS = "VERB"
			w.Tag = TagPastParticiple
			w.Lemma = a.infos[next].lemmaIn(inflect.PastParticiple)
		}
		p.Words = append(p.Words, next)
		at = next
	}
}

// afterVenirDe returns the infinitive of a passé récent that starts at word i, or -1.
func (a analysis) afterVenirDe(i int) int {
	if a.words[i].Lemma != "venir" || a.words[i].Tag != TagPresent {
		return -1
	}
	de := a.skipFrench(i + 1)
	if a.key(de) != "de" && a.key(de) != "d'" {
		return -1
	}
	for i = de + 1; i < de+maxScan/4; i++ {
		switch t := a.infos.at(i); {
		case a.word(i).Tag == TagInfinitive || t.listed && t.slots == inflect.Infinitive && !a.preparsed:
			return i
		case clitics[t.key] == 0 && a.word(i).POS != "ADV" && t.key != "tout":
			return -1
		}
	}
	return -1
}

// participleOf returns the participle that word i is the auxiliary of, or -1.
func (a analysis) participleOf(i int) int {
	aux := &a.words[i]
	avoir := aux.Lemma == "avoir"
	if !avoir && aux.Lemma != "être" {
		return -1
	}
	inTree := a.inTree(i)
	if a.mustFollowTree(i) {
		return inTree
	}
	near := a.skipFrench(i + 1)
	w, t := a.word(near), a.infos.at(near)
	afterCe := a.key(i-1) == "c'" || a.key(i+1) == "-ce"
	if !avoir && afterCe && w.POS != "VERB" && !withEtre[t.stem] { // "c'est fini" has an adjective
		return -1
	}
	if w.Tag == TagPastParticiple {
		return near
	}
	needed := avoir && aux.POS == "AUX" || !avoir && a.isReflexive(i) // a participle must come

	// The tagger may have taken the participle for a noun or an adjective.
	if !a.preparsed && t.mayBePastParticiple() {
		switch {
		case needed, w.POS == "VERB", avoir && w.POS != "NOUN":
			return near
		case !avoir && (withEtre[t.lemmaIn(inflect.PastParticiple)] || a.key(near+1) == "par"):
			return near
		}
	}
	if a.word(inTree).Tag == TagPastParticiple && (needed || w.POS == "ADP" || w.POS == "PUNCT") {
		return inTree
	}
	if !needed {
		return -1
	}
	for j := near; j < min(len(a.words), i+maxScan/2) && !IsFinite(&a.words[j]); j++ {
		if a.words[j].Tag != TagPastParticiple {
			continue
		}
		// After avoir, a determiner starts an object, and the participle belongs to that.
		if !avoir || j > near && w.POS != "DET" || a.key(j) == "été" {
			return j
		}
	}
	return -1
}

// mayBePastParticiple reports whether the word is spelled as a past participle. For a verb that the conjugation tables
// lack, only an ending with é counts.
func (t *wordInfo) mayBePastParticiple() bool {
	return t.slots&inflect.PastParticiple != 0 && (t.listed || strings.Contains(t.key[len(t.stem):], "é"))
}

var (
	// frenchFloating words can stand between an auxiliary and its participle, as adverbs do.
	frenchFloating = setOf(`tout tous toutes rien chacun chacune pas plus jamais bien même moi-même toi-même
		lui-même elle-même nous-mêmes vous-même vous-mêmes eux-mêmes elles-mêmes "`)
	// frenchAdverbials make an adverb with the word before them: en effet, d'ailleurs, un peu.
	frenchAdverbials = setOf(`effet outre ailleurs nouveau doute abord ores lors suite contre conséquent
		exemple moins peu fait revanche réalité partie particulier général principe longtemps peine cesse
		ailleurs tout même présent fois`)
)

// skipFrench returns the first word from i on that cannot stand between an auxiliary and its participle.
func (a analysis) skipFrench(i int) int {
	for end := min(len(a.words), i+maxScan); i < end; i++ {
		switch key, pos := a.key(i), a.words[i].POS; {
		case pos == "ADV" && key != "que" && key != "qu'" || frenchFloating[key] || isEnclitic(key):
		case (pos == "ADP" || key == "un" || key == "une" || key == "du") && frenchAdverbials[a.key(i+1)]:
			i++
		case key == "et" && a.key(i-1) == "ores", key == "à" && a.key(i-1) == "tout":
		case a.asideEnd(i) > i:
			i = a.asideEnd(i)
		default:
			return i
		}
	}
	return i
}

// isPassive reports whether an auxiliary and its participle form a passive, as in "est menacé", and not a compound
// tense, as in "est parti" and "s'est levé".
func (a analysis) isPassive(aux, participle int) bool {
	w := &a.words[aux]
	switch {
	case w.Lemma != "être" || a.preparsed && w.Relation == "aux:tense":
		return false
	case a.preparsed && w.Relation == "aux:pass" || w.Tag == TagPastParticiple:
		return true
	}
	return !a.isReflexive(aux) && !withEtre[a.infos[participle].lemmaIn(inflect.PastParticiple)]
}

// lemmaIn returns the first verb that has the word in one of the slots.
func (t *wordInfo) lemmaIn(slots inflect.Slots) string {
	for _, r := range inflect.French(t.key) {
		if r.Slots&slots != 0 {
			return r.Lemma
		}
	}
	return t.stem + t.ending
}
