package verbs

import (
	"strings"

	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs/inflect"
)

// frenchTenses names the tense of a finite verb alone, and as the auxiliary of a compound tense.
var frenchTenses = map[string]struct{ simple, compound string }{
	frPresent:             {names.Present, names.PasseCompose},
	frImparfait:           {names.Imparfait, names.PlusQueParfait},
	frPasseSimple:         {names.PasseSimple, names.PasseAnterieur},
	frFutur:               {names.Futur, names.FuturAnterieur},
	frConditionnel:        {names.Conditionnel, names.ConditionnelPasse},
	frSubjonctif:          {names.Subjonctif, names.Subjonctif},
	frSubjonctifImparfait: {names.Subjonctif, names.Subjonctif},
	frImperatif:           {names.Imperatif, names.Imperatif},
}

// withEtre lists the verbs whose compound tenses take être without being reflexive.
var withEtre = setOf(`advenir aller apparaître arriver décéder demeurer descendre devenir entrer intervenir
	monter mourir naître partir parvenir passer provenir réapparaître redescendre redevenir remonter renaître
	rentrer repartir repasser ressortir rester retomber retourner revenir sortir survenir tomber venir`)

// frenchPhrase follows the chain of auxiliaries from the finite verb at first.
func (a analysis) frenchPhrase(first int, taken []bool) Phrase {
	tense := frenchTenses[a.words[first].Tag]
	p := Phrase{Words: append(make([]int, 0, 2), first), Tense: tense.simple, Voice: Active}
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
			p.Voice = Passive
		} else if at == first {
			p.Tense = tense.compound
		}
		if w := &a.words[next]; w.Tag != frPastParticiple && !a.trusted {
			w.POS = "VERB"
			w.Tag = frPastParticiple
			w.Lemma = a.tokens[next].lemmaIn(inflect.PastParticiple)
		}
		p.Words = append(p.Words, next)
		at = next
	}
}

// afterVenirDe returns the infinitive of a passé récent that starts at word i, or -1.
func (a analysis) afterVenirDe(i int) int {
	if a.words[i].Lemma != "venir" || a.words[i].Tag != frPresent {
		return -1
	}
	de := a.skipFrench(i + 1)
	if a.key(de) != "de" && a.key(de) != "d'" {
		return -1
	}
	for i = de + 1; i < de+reach/4; i++ {
		switch t := a.tokens.at(i); {
		case a.word(i).Tag == frInfinitive || t.listed && t.slots == inflect.Infinitive && !a.trusted:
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
	w, t := a.word(near), a.tokens.at(near)
	afterCe := a.key(i-1) == "c'" || a.key(i+1) == "-ce"
	if !avoir && afterCe && w.POS != "VERB" && !withEtre[t.stem] { // "c'est fini" has an adjective
		return -1
	}
	if w.Tag == frPastParticiple {
		return near
	}
	needed := avoir && aux.POS == "AUX" || !avoir && a.isReflexive(i) // a participle must come

	// The tagger may have taken the participle for a noun or an adjective.
	if !a.trusted && t.mayBePastParticiple() {
		switch {
		case needed, w.POS == "VERB", avoir && w.POS != "NOUN":
			return near
		case !avoir && (withEtre[t.lemmaIn(inflect.PastParticiple)] || a.key(near+1) == "par"):
			return near
		}
	}
	if a.word(inTree).Tag == frPastParticiple && (needed || w.POS == "ADP" || w.POS == "PUNCT") {
		return inTree
	}
	if !needed {
		return -1
	}
	for j := near; j < min(len(a.words), i+reach/2) && !isFinite(&a.words[j]); j++ {
		if a.words[j].Tag != frPastParticiple {
			continue
		}
		// After avoir, a determiner starts an object, and the participle belongs to that.
		if !avoir || j > near && w.POS != "DET" || a.key(j) == "été" {
			return j
		}
	}
	return -1
}

// mayBePastParticiple goes by the spelling. Of a verb that is not listed, it believes only an ending with é.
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

// skipFrench passes over what can stand between an auxiliary and its participle.
func (a analysis) skipFrench(i int) int {
	for end := min(len(a.words), i+reach); i < end; i++ {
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

// isPassive tells "est menacé" from "est parti" and "s'est levé".
func (a analysis) isPassive(aux, participle int) bool {
	w := &a.words[aux]
	switch {
	case w.Lemma != "être" || a.trusted && w.Relation == "aux:tense":
		return false
	case a.trusted && w.Relation == "aux:pass" || w.Tag == frPastParticiple:
		return true
	}
	return !a.isReflexive(aux) && !withEtre[a.tokens[participle].lemmaIn(inflect.PastParticiple)]
}

// lemmaIn returns the first verb that has the token in one of the slots.
func (t *wordInfo) lemmaIn(slots inflect.Slots) string {
	for _, r := range inflect.French(t.key) {
		if r.Slots&slots != 0 {
			return r.Lemma
		}
	}
	return t.stem + t.ending
}
